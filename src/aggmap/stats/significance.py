"""Which method is better: paired tests on one dataset; ranks and mean leads over several."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import scipy

from aggmap.errors import InputError
from aggmap.stats.intervals import ALPHA, paired_error, paired_test
from aggmap.stats.metrics import METRICS, Metrics
from aggmap.stats.scoring import Scores

# For each dataset, a name that it has in common with those that share samples with it.
Families = Mapping[str, str]

_PAIR = ["metric", "method", "other"]
_TEST = ["difference", "ci_low", "ci_high", "p_value"]
_RANK_COLUMNS = [
    *("metric", "method", "mean_rank", "wins", "n_datasets", "n_independent"),
    *("friedman_p", "critical_difference"),
]


def compare_methods(scores: Mapping[str, Scores]) -> pd.DataFrame:
    """Test every pair of methods. All must have been tested on the same samples in the same folds.

    Returns
    -------
    DataFrame
        A row for each metric and pair, with columns ``metric, method, other, difference`` (method
        minus other), ``ci_low, ci_high, p_value`` (both unadjusted), ``standard_error,
        degrees_of_freedom`` and ``p_holm`` (adjusted over that metric's pairs).
    """
    _check_paired(scores)
    rows = []
    for metric in dict.fromkeys(name for it in scores.values() for name in it.metrics):
        for pair in combinations(scores, 2):
            difference = scores[pair[0]].estimate(metric, minus=scores[pair[1]])
            error = paired_error(difference), difference.degrees_of_freedom
            rows.append((metric, *pair, difference.mean, *paired_test(difference), *error))
    return _with_holm(rows, [*_PAIR, *_TEST, "standard_error", "degrees_of_freedom"])


def pool_differences(pairwise: pd.DataFrame, families: Families | None = None) -> pd.DataFrame:
    """Each pair's mean difference over datasets, with Welch and Satterthwaite's interval.

    It speaks of these datasets, and not of others that are like them.

    Parameters
    ----------
    pairwise : DataFrame
        One experiment's rows from `compare_methods`, for all its datasets.
    families : mapping, optional
        Within a family, errors are taken as fully correlated. By default, all are independent.

    Returns
    -------
    DataFrame
        Columns ``metric, method, other, difference, ci_low, ci_high, p_value, n_datasets, p_holm``,
        for the pairs that have a test on two datasets or more.
    """
    rows = []
    for pair, tests in pairwise.dropna(subset="standard_error").groupby(_PAIR, sort=False):
        if len(tests) > 1:
            rows.append((*pair, *pooled_test(tests, families), len(tests)))
    return _with_holm(rows, [*_PAIR, *_TEST, "n_datasets"])


def pooled_test(
    tests: pd.DataFrame, families: Families | None
) -> tuple[float, float, float, float]:
    """The mean ``difference`` of one pair's tests, a row a dataset, with its interval and p."""
    by_family = tests.groupby(
        tests["dataset"].map(families).to_numpy() if families else np.arange(len(tests))
    )
    variances = (by_family["standard_error"].sum() / len(tests)) ** 2
    freedoms = by_family["degrees_of_freedom"].min()
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    mean, error = tests["difference"].mean(), np.sqrt(variances.sum())
    low, high = scipy.stats.t.interval(1 - ALPHA, freedom, mean, error)
    return mean, low, high, 2 * scipy.stats.t.sf(abs(mean) / error, freedom)


def _with_holm(rows: list[tuple], columns: list[str]) -> pd.DataFrame:
    pairs = pd.DataFrame(rows, columns=columns)
    return pairs.assign(p_holm=pairs.groupby("metric")["p_value"].transform(holm))


def both_ways(pairs: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """Each difference ``first`` minus ``second``, and the same pair the other way round."""
    mirrored = pairs.rename(
        columns={first: second, second: first, "ci_low": "ci_high", "ci_high": "ci_low"}
    )
    mirrored[["difference", "ci_low", "ci_high"]] *= -1
    return pd.concat([pairs, mirrored])


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's step-down adjustment. A NaN stays one, and does not count as a test."""
    ordered = p_values.dropna().sort_values()
    adjusted = (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(p_values.index)


def rank_methods(
    summary: pd.DataFrame, families: Families | None = None, metrics: Metrics = METRICS
) -> pd.DataFrame:
    """Rank methods over the datasets on which all of them have a score (Demšar 2006).

    Parameters
    ----------
    summary : DataFrame
        One experiment's rows, with columns ``dataset, method, metric, mean``.
    families : mapping, optional
        A family counts once, with its mean ranks. By default, each dataset counts.

    Returns
    -------
    DataFrame
        Columns ``metric, method, mean_rank`` (1 is best), ``wins`` (datasets on which no method
        is better), ``n_datasets, n_independent`` (families), ``friedman_p`` and Nemenyi's
        ``critical_difference``, both NaN for one family. It has no rows for fewer than two
        datasets or methods.
    """
    rows = []
    for metric, scores in summary.groupby("metric", sort=False):
        # Rounding keeps ties that the order of summation would break.
        means = scores.pivot(index="dataset", columns="method", values="mean").dropna().round(12)
        n_datasets, n_methods = means.shape
        if n_datasets < 2 or n_methods < 2:
            continue
        ranks = means.rank(axis=1, ascending=metrics[metric].lower_is_better)
        wins = ranks.eq(ranks.min(axis=1), axis=0).sum()
        if families:
            ranks = ranks.groupby(ranks.index.map(families)).mean()
        tests = np.nan, np.nan
        if len(ranks) > 1:
            tests = _friedman_p(ranks.rank(axis=1)), critical_difference(n_methods, len(ranks))
        overall = n_datasets, len(ranks), *tests
        for method, mean_rank in ranks.mean().sort_values(kind="stable").items():
            rows.append((metric, method, mean_rank, wins[method], *overall))
    return pd.DataFrame(rows, columns=_RANK_COLUMNS)


@cache
def critical_difference(n_methods: int, n_datasets: int) -> float:
    """The least difference of two mean ranks that Nemenyi's test calls significant."""
    studentized = scipy.stats.studentized_range.ppf(1 - ALPHA, n_methods, np.inf)
    return float(studentized * np.sqrt(n_methods * (n_methods + 1) / (12 * n_datasets)))


def _friedman_p(ranks: pd.DataFrame) -> float:
    decided = ranks[ranks.nunique(axis=1) > 1].to_numpy()
    if not len(decided):
        return 1.0
    if ranks.shape[1] == 2:  # where Friedman's test is the sign test
        return scipy.stats.binomtest(int((decided[:, 0] == 1).sum()), len(decided)).pvalue
    return scipy.stats.friedmanchisquare(*ranks.to_numpy().T).pvalue


def _check_paired(scores: Mapping[str, Scores]) -> None:
    tested = {}
    for method, each in scores.items():
        samples = each.predictions.table["sample"].to_numpy()
        tested[method] = {fold: set(samples[rows]) for fold, rows in each.predictions.folds.items()}
    for method, other in pairwise(tested):
        if tested[method] != tested[other]:
            raise InputError(
                f"{method!r} and {other!r} were not tested on the same samples in the same folds, "
                "so their scores cannot be paired. Evaluate both on the same saved splits."
            )
