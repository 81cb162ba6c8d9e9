"""Paired tests from the side of the best: of methods, or of a study's levels."""

from collections.abc import Mapping, Sequence

import pandas as pd

from aggmap.report.blocks import Table
from aggmap.report.wording import interval, number, p_value, yes_or_no
from aggmap.stats.intervals import ALPHA
from aggmap.stats.significance import both_ways


def leads_of_best(
    pairs: pd.DataFrame | None,
    metric: str,
    ranking: Sequence[str],
    first: str = "method",
    second: str = "other",
) -> pd.DataFrame:
    """The lead of ``ranking[0]`` over each other one that it was tested against, best first."""
    if pairs is None:
        return pd.DataFrame(columns=["p_holm"])
    both = both_ways(pairs[pairs["metric"] == metric], first, second)
    leads = both[both[first].isin(ranking[:1])].set_index(second)
    return leads.loc[[rival for rival in ranking if rival in leads.index]]


def lead_table(subject: str, leads: pd.DataFrame, names: Mapping[str, str]) -> Table:
    columns = {
        "Against": leads.index.map(names),
        "Lead": map(number, leads["difference"]),
        "95% interval": map(interval, leads["ci_low"], leads["ci_high"]),
        "p": map(p_value, leads["p_value"]),
        "Holm-adjusted p": map(p_value, leads["p_holm"]),
        "Distinguishable": map(yes_or_no, leads["p_holm"] < ALPHA),
    }
    note = "Holm's adjustment covers all pairs; the intervals are not adjusted."
    return Table.of(f"{subject}, by paired tests. {note}", columns)
