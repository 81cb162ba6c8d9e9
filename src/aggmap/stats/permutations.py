"""A permutation test, from the predictions that were made under each permutation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from aggmap.stats.metrics import METRICS, Resamples
from aggmap.stats.predictions import Predictions

_ROUNDING = 1e-9  # equal scores must tie, in whatever order they were summed


def permutation_scores(
    table: pd.DataFrame, classes: Sequence[str], metrics: Sequence[str]
) -> pd.DataFrame:
    """``permutation, metric, value``: each mean over the folds in which it is defined."""
    predictions = Predictions(table, classes)
    by_fold = {}
    for fold, rows in table.groupby(["permutation", "fold"]).indices.items():
        test = Resamples(predictions.codes[rows], predictions.probabilities[rows])
        by_fold[fold] = {name: METRICS[name](test).item() for name in metrics}
    means = pd.DataFrame(by_fold).T.groupby(level=0).mean()
    return (
        means.rename_axis(index="permutation", columns="metric").stack().reset_index(name="value")
    )


def permutation_test(scores: pd.DataFrame) -> pd.DataFrame:
    """For each metric that is defined, how permutation 0, the true labels, ranks among the others.

    The true labels count as one more permutation, so no p-value is 0. Higher scores are better.
    """
    rows = []
    for metric, own in scores.groupby("metric", sort=False):
        values = own.set_index("permutation")["value"]
        observed, null = values[0], values.drop(0).dropna()
        p_value = (1 + np.sum(null >= observed - _ROUNDING)) / (1 + len(null))
        rows.append((metric, observed, p_value, len(null), null.mean(), null.quantile(0.95)))
    columns = ["metric", "observed", "p_value", "n_permutations", "null_mean", "null_95"]
    return pd.DataFrame(rows, columns=columns).dropna(subset="observed")
