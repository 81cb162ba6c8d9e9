"""The manual's measured figures, written from results/reference/.

A page asks for a block with a line ``<!-- reference: NAME ARGUMENT... -->``. All from there to the
next ``<!-- end -->`` is replaced by what the method ``NAME`` of `PaperBlocks` or
`LeaderboardBlocks` returns.
"""

import re
import shlex
from functools import cache, partial
from pathlib import Path

from aggmap.paper.stored import verdict_tables
from aggmap.plan.catalogue import Catalogue
from aggmap.report.manual_leaderboard import LeaderboardBlocks
from aggmap.report.manual_papers import PaperBlocks
from aggmap.results.leaderboard import SUITE, group_scores, leaderboard
from aggmap.results.reference import Reference

_BLOCK = re.compile(r"(<!-- reference: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def derived_files(project: Path) -> dict[Path, str]:
    """What each file should hold that follows from the stored results: verdicts, and pages."""
    reference = Reference.of(project)
    verdicts = verdict_tables(reference, project / "workflow")
    files = {reference.file(name): reference.text(table) for name, table in verdicts.items()}
    scores_of_group = cache(partial(group_scores, reference, Catalogue(project / "workflow", {})))
    files[reference.file("leaderboard")] = reference.text(leaderboard(scores_of_group(SUITE)))
    on_papers = PaperBlocks(project, verdicts["reproduction"], verdicts["conclusions"])
    on_leaderboard = LeaderboardBlocks(scores_of_group)

    def fill(match: re.Match[str]) -> str:
        name, *arguments = shlex.split(match[2])
        blocks = on_papers if hasattr(on_papers, name) else on_leaderboard
        return match[1] + getattr(blocks, name)(*arguments) + match[3]

    for page in [project / "README.md", *sorted((project / "docs").glob("*.md"))]:
        text, n_blocks = _BLOCK.subn(fill, page.read_text("utf-8"))
        if n_blocks:
            files[page] = text
    return files


def outdated_files(project: Path) -> dict[Path, str]:
    """Those of `derived_files` that hold something else."""
    return {
        file: text
        for file, text in derived_files(project).items()
        if not file.exists() or file.read_text("utf-8") != text
    }
