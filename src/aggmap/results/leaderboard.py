"""The methods of one experiment, ranked against logistic regression over its datasets."""

import pandas as pd

from aggmap.stats.significance import Families, pooled_test, rank_methods

BASELINE, METRIC = "lgr", "roc_auc"
COLUMNS = [
    *("method", "source", "n_datasets", "mean", "difference", "ci_low", "ci_high"),
    *("mean_rank", "cpu_seconds"),
]


def leaderboard(
    summary: pd.DataFrame, pairwise: pd.DataFrame, scores: pd.DataFrame, families: Families
) -> pd.DataFrame:
    """From one experiment's rows of those tables, best first. It has no rows without `BASELINE`.

    ``difference`` is the method's mean ROC-AUC minus the baseline's, and ``cpu_seconds`` its time
    for all folds of all datasets. ``source`` is "run".
    """
    summary, pairwise, scores = (it[it["metric"] == METRIC] for it in (summary, pairwise, scores))
    if BASELINE not in set(summary["method"]) or summary["dataset"].nunique() < 2:
        return pd.DataFrame(columns=COLUMNS)
    scores = scores[(scores["setting"] == "") & (scores["perturbation"] == "")]
    behind = pairwise[pairwise["method"] == BASELINE]
    mirrored = behind.assign(method=behind["other"], difference=-behind["difference"])
    tests = pd.concat([pairwise[pairwise["other"] == BASELINE], mirrored])
    leads = {name: pooled_test(rows, families)[:3] for name, rows in tests.groupby("method")}
    columns = [
        rank_methods(summary, families).set_index("method")[["n_datasets", "mean_rank"]],
        summary.groupby("method")["mean"].mean(),
        pd.DataFrame(leads, ["difference", "ci_low", "ci_high"]).T,
        scores.groupby("method")["fit_seconds"].sum().rename("cpu_seconds"),
    ]
    board = pd.concat(columns, axis="columns").reset_index(names="method")
    return board.assign(source="run")[COLUMNS]
