"""The parts of the manual's leaderboard that no run's report has."""

import numpy as np
import pandas as pd

from aggmap.report.blocks import Table
from aggmap.report.topics.leaderboard import higher_on, lead_cell
from aggmap.results.leaderboard import lead

_WIDTHS = {"up to 500 features": 500, "501 to 2,000 features": 2000, "over 2,000 features": np.inf}


def contrast_table(scores: pd.DataFrame, method: str, other: str) -> Table:
    """One method's lead over another: on all tasks, by kind of omics, and by the table's width."""
    widths = pd.cut(scores["n_features"], [0, *_WIDTHS.values()], labels=list(_WIDTHS))
    subsets = [("all", scores), *scores.groupby("omics"), *scores.groupby(widths, observed=True)]
    leads = {name: lead(own, method, other) for name, own in subsets if name}
    rows = [[name, lead_cell(ahead), higher_on(ahead)] for name, ahead in leads.items()]
    return Table("", ["Tasks", f"ROC-AUC of `{method}` minus `{other}`", "Higher on"], rows)
