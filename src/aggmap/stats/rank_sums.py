"""Whether each feature, taken alone, differs between the classes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from aggmap.datasets.record import Dataset

_MOST_FOR_EXACT = 8  # on the smaller side, as in SciPy
_BLOCK = 1000  # features ranked at a time


@dataclass(frozen=True)
class _RankSums:
    """Mann and Whitney's U of each feature, less its mean, and its variance without an effect."""

    excess: np.ndarray
    variance: np.ndarray
    n_inside: np.ndarray
    n_outside: np.ndarray


def rank_sum_tests(dataset: Dataset) -> dict[str, pd.DataFrame]:
    """Two-sided tests of each class against the rest; of two classes, of the positive one.

    Samples are compared only within a batch or a left-out cohort (van Elteren's test). A fixed test
    set takes no part. A group counts once on a side, by the mean of its samples in the batch that
    has most of them, and missing values are left out.

    Returns
    -------
    dict of DataFrames by class, with a row for each feature
        ``direction``: "higher" or "lower" in the class; empty without a difference.
        ``p_value``, and ``q_value``: Benjamini and Hochberg's, over all features.
        ``auc``: the chance that the feature is higher in the class, with the test's weights.
        ``difference``: of the means. ``effect_size``: that in pooled SDs, as Hedges' g.
    """
    names = dataset.classes[-1:] if len(dataset.classes) == 2 else dataset.classes
    return {name: _test_class(dataset, dataset.labels == name) for name in names}


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A row for each group, in the order of their names: the means of the values that it has."""
    return pd.DataFrame(values, copy=False).groupby(groups).mean().to_numpy()


def _test_class(dataset: Dataset, is_inside: np.ndarray) -> pd.DataFrame:
    values, groups = dataset.table.to_numpy(), dataset.group_ids
    sides = [
        [group_means(values[rows], groups[rows]) for rows in (it & is_inside, it & ~is_inside)]
        for it in _strata(dataset, is_inside)
        if 0 < is_inside[it].sum() < it.sum()
    ]
    excess, p_values = np.zeros(values.shape[1]), np.ones(values.shape[1])
    auc, difference, effect_size = np.full((3, values.shape[1]), np.nan)
    for start in range(0, values.shape[1] if sides else 0, _BLOCK):
        block = slice(start, start + _BLOCK)
        strata = [(a[:, block], b[:, block]) for a, b in sides]
        with np.errstate(invalid="ignore", divide="ignore"):
            excess[block], p_values[block], auc[block] = _test(strata)
            difference[block], effect_size[block] = _effect_sizes(strata)
    columns = {
        "direction": np.select([excess > 0, excess < 0], ["higher", "lower"], ""),
        "p_value": p_values,
        "q_value": scipy.stats.false_discovery_control(p_values),
        "auc": auc,
        "difference": difference,
        "effect_size": effect_size,
    }
    return pd.DataFrame(columns, dataset.table.columns)


def _strata(dataset: Dataset, is_inside: np.ndarray) -> list[np.ndarray]:
    """Masks of the samples that may be compared with each other."""
    cohorts = dataset.folds if dataset.design == "cohorts" else None
    samples = pd.DataFrame({"group": dataset.group_ids, "side": is_inside})
    samples = samples.assign(batch=dataset.batches, cohort=cohorts)
    if dataset.design == "fixed":
        samples = samples[dataset.folds == ""]
    samples["stratum"] = samples.groupby(["batch", "cohort"], dropna=False).ngroup()
    # A patient who was measured in several batches must still count only once.
    counts = samples.groupby(["group", "side", "stratum"]).size().reset_index(name="n")
    fullest = counts.sort_values("n", kind="stable").drop_duplicates(["group", "side"], keep="last")
    counted = samples.reset_index(names="row").merge(fullest)
    return [np.isin(range(len(is_inside)), rows) for _, rows in counted.groupby("stratum")["row"]]


def _test(strata: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, ...]:
    """The signed statistics, the p-values and the AUCs, from each stratum's (inside, outside)."""
    sums = [_rank_sums(*sides) for sides in strata]
    weights = np.array([(it.variance > 0) / (it.n_inside + it.n_outside + 1) for it in sums])
    excess = np.sum(weights * [it.excess for it in sums], axis=0)
    sd = np.sqrt(np.sum(weights**2 * [it.variance for it in sums], axis=0))
    distance = np.maximum(np.abs(excess) - weights.max(axis=0) / 2, 0)  # corrected for continuity
    p_values = 2 * scipy.stats.norm.sf(distance / np.where(sd > 0, sd, 1))
    is_only_stratum = (weights > 0) & (np.count_nonzero(weights, axis=0) == 1)
    for sides, own, is_only in zip(strata, sums, is_only_stratum, strict=True):
        _make_exact(p_values, *sides, own, is_only)
    pairs = sum(it.n_inside * it.n_outside / (it.n_inside + it.n_outside + 1) for it in sums)
    return excess, p_values, 0.5 + excess / pairs


def _effect_sizes(strata: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    """The class's coefficient in a regression with a term for each stratum, and Hedges' g."""
    moments = np.array([[_moments(side) for side in sides] for sides in strata])
    counts, means, squares = np.moveaxis(moments, 2, 0)  # each (n_strata, 2, n_features)
    weights = counts.prod(axis=1) / np.maximum(counts.sum(axis=1), 1)
    difference = np.sum(weights * (means[:, 0] - means[:, 1]), axis=0) / weights.sum(axis=0)
    freedom = np.maximum(counts - 1, 0).sum(axis=(0, 1))
    sd = np.sqrt(squares.sum(axis=(0, 1)) / freedom)
    return difference, (1 - 3 / (4 * freedom - 1)) * difference / np.where(sd > 0, sd, np.nan)


def _moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's count, mean and sum of squared deviations."""
    count = np.sum(~np.isnan(values), axis=0)
    mean = np.nansum(values, axis=0, dtype=float) / np.maximum(count, 1)
    return count, mean, np.nansum((values - mean) ** 2, axis=0)


def _rank_sums(inside: np.ndarray, outside: np.ndarray) -> _RankSums:
    values = np.vstack([inside, outside])
    is_known = ~np.isnan(values)
    n, n_inside = is_known.sum(axis=0), is_known[: len(inside)].sum(axis=0)
    # Ranked last, missing values change no other rank.
    ranks = scipy.stats.rankdata(np.where(is_known, values, np.inf), axis=0)
    centred = np.where(is_known, ranks - (n + 1) / 2, 0)
    spread = np.sum(centred**2, axis=0) / np.maximum(n * (n - 1), 1)
    excess = centred[: len(inside)].sum(axis=0)
    return _RankSums(excess, n_inside * (n - n_inside) * spread, n_inside, n - n_inside)


def _make_exact(
    p_values: np.ndarray,
    inside: np.ndarray,
    outside: np.ndarray,
    sums: _RankSums,
    eligible: np.ndarray,
) -> None:
    """Overwrite the p-values of features with a small side and no ties of their own."""
    sizes = np.column_stack([sums.n_inside, sums.n_outside])
    small = np.flatnonzero(eligible & (sizes.min(axis=1) <= _MOST_FOR_EXACT))
    ordered = np.sort(np.vstack([inside[:, small], outside[:, small]]), axis=0)
    untied = small[~np.any(ordered[1:] == ordered[:-1], axis=0)]
    for size in np.unique(sizes[untied], axis=0):
        alike = untied[(sizes[untied] == size).all(axis=1)]
        # Sorted, the missing values come last.
        first = np.sort(inside[:, alike], axis=0)[: size[0]].astype(np.float64)
        second = np.sort(outside[:, alike], axis=0)[: size[1]].astype(np.float64)
        p_values[alike] = scipy.stats.mannwhitneyu(first, second, method="exact").pvalue
