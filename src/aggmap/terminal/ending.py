"""What a run says when it has succeeded, which depends on what it was asked for."""

from collections.abc import Collection
from pathlib import Path

from aggmap.plan.paths import DOWNLOADS
from aggmap.plan.plan import Plan
from aggmap.report.brief import FINDINGS

WARNING = "Warning: "


def closing_words(plan: Plan, outputs: Collection[str]) -> str:
    """``outputs`` are the files that the targets need, be they new or up to date."""
    folder = plan.folder
    for output, reported in ((folder / "report.html", folder), (folder / "partial",) * 2):
        if output.as_posix() in outputs:
            page = (reported / "report.html").resolve()
            return f"{_text_of(reported / FINDINGS)}\nThe report is {page}"
    if plan.paths.CHECKED in outputs:
        return _text_of(Path(plan.paths.CHECKED))
    ours = [file for file in outputs if Path(file).is_relative_to(folder)]
    if all(file.startswith(plan.paths.RECEIPTS) for file in ours):
        return f"The files are in {DOWNLOADS.resolve()}" if ours else ""
    return f"{warnings_of(plan)}\nThe results are in {folder.resolve()}".lstrip()


def warnings_of(plan: Plan) -> str:
    """Those that checking the inputs gave."""
    lines = _text_of(Path(plan.paths.CHECKED)).splitlines()
    return "\n".join(line for line in lines if line.startswith(WARNING))


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.is_file() else ""
