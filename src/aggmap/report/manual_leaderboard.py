"""The manual's blocks on the leaderboard."""

from collections.abc import Callable
from dataclasses import asdict

import numpy as np
import pandas as pd

from aggmap.report.blocks import Table
from aggmap.report.markdown import IN_BULLET, captioned, markdown_table
from aggmap.report.topics.leaderboard import (
    board_table,
    higher_on,
    lead_cell,
    lead_table,
    omics_table,
)
from aggmap.report.wording import heading, series, with_interval
from aggmap.results.leaderboard import BASELINE, SUITE, Lead, lead, leaderboard

_NOT_RUN = "Not run.\n\n"
_WIDTHS = {"up to 500 features": 500, "501 to 2,000 features": 2000, "over 2,000 features": np.inf}


class LeaderboardBlocks:
    """Each public method gives one block as Markdown."""

    def __init__(self, scores_of_group: Callable[[str], pd.DataFrame]):
        self._scores_of_group = scores_of_group

    def leaderboard_headline(self) -> str:
        """The README's bullets, of those that the stored results allow."""
        return self._blend_bullet() + self._map_bullet() + IN_BULLET

    def leaderboard(self, group: str) -> str:
        """The stored methods on a group of datasets, with what was cut down for any of them."""
        scores, titles = self._on_group(group)
        if not titles:
            return _NOT_RUN
        text = captioned(board_table(scores, titles))
        cut_down = scores[scores["cut_down"] != ""].groupby("cut_down", sort=False)["method"]
        rows = [
            [series(titles[method] for method in methods), heading(note)]
            for note, methods in cut_down.unique().items()
        ]
        return text + (markdown_table(["Cut down", "How"], rows) if rows else "")

    def leads(self, group: str, method: str) -> str:
        scores, titles = self._on_group(group)
        return captioned(lead_table(scores, method, titles)) if method in titles else _NOT_RUN

    def by_omics(self, group: str) -> str:
        scores, titles = self._on_group(group)
        return captioned(omics_table(scores, titles)) if titles else _NOT_RUN

    def contrast(self, group: str, method: str, other: str) -> str:
        """One method's lead over another: on all tasks, by kind of omics, and by width."""
        scores, titles = self._on_group(group)
        if not {method, other} <= titles.keys():
            return _NOT_RUN
        widths = pd.cut(scores["n_features"], [0, *_WIDTHS.values()], labels=list(_WIDTHS))
        subsets = [
            ("all", scores),
            *scores.groupby("omics"),
            *scores.groupby(widths, observed=True),
        ]
        leads = {name: lead(own, method, other) for name, own in subsets if name}
        rows = [
            [name, lead_cell(ahead), higher_on(ahead)]
            for name, ahead in leads.items()
            if ahead.n_datasets > 1  # one task gives no interval
        ]
        header = ["Tasks", f"ROC-AUC of `{method}` minus `{other}`", "Higher on"]
        return captioned(Table("", header, rows))

    def _blend_bullet(self) -> str:
        suite, panels = self._scores_of_group(SUITE), self._scores_of_group("tcga_panels")
        if not all({"blend", BASELINE} <= set(each["method"]) for each in (suite, panels)):
            return ""
        designed, unseen = lead(suite, "blend", BASELINE), lead(panels, "blend", BASELINE)
        board = list(leaderboard(suite)["method"])
        place = board.index("blend") + 1
        return (
            f"- **Our `blend` needs no settings, and is number {place} of {len(board)} methods "
            f"on {designed.n_datasets} omics tasks**, on most of which it was designed."
            f"\n  Its mean ROC-AUC there is above tuned logistic regression's by "
            f"{_in_words(designed)}.\n  On {unseen.n_datasets} other tasks, the "
            f"difference is {_in_words(unseen)}.\n"
        )

    def _map_bullet(self) -> str:
        suite = self._scores_of_group(SUITE)
        if not {"aggmapnet", "aggmapnet_random", BASELINE} <= set(suite["method"]):
            return ""
        of_map = lead(suite, "aggmapnet", "aggmapnet_random")
        of_network = lead(suite, "aggmapnet", BASELINE)
        is_cut_down = (suite["cut_down"][suite["method"] == "aggmapnet"] != "").any()
        cut_down = ", in a cut-down run" if is_cut_down else ""
        verdict = "cannot be told from"
        if of_map.ci_low > 0 or of_map.ci_high < 0:
            verdict = "beats" if of_map.mean > 0 else "loses to"
        return (
            f"- **On the {of_map.n_datasets} tasks, AggMap's layout {verdict} a random one"
            f"{cut_down}.**\n  In AggMapNet's ROC-AUC, the map minus a random layout is "
            f"{_in_words(of_map)},\n  and the network minus logistic regression is "
            f"{_in_words(of_network)}.\n"
        )

    def _on_group(self, group: str) -> tuple[pd.DataFrame, dict[str, str]]:
        """The task scores, and what the manual calls each method."""
        scores = self._scores_of_group(group)
        return scores, {method: f"`{method}`" for method in scores["method"]}


def _in_words(ahead: Lead) -> str:
    return with_interval(pd.Series(asdict(ahead)))
