"""From each fold's importances to a table of biomarkers, and whether the folds agree on them."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from aggmap.datasets.record import Dataset

LEVEL = 0.05
STABLE_SHARE = 0.8

_N_DRAWS = 199
_FEATURES_PER_PLACE = 4  # a top list holds at most a quarter of the features
_BLOCK = 1000  # features ranked at a time


def biomarker_table(importances: pd.DataFrame, dataset: Dataset, top_k: int) -> pd.DataFrame:
    """Rank the features for each class; of two classes, for the positive one.

    Parameters
    ----------
    importances : DataFrame with columns repeat, fold, feature, class, importance
    dataset : Dataset
    top_k : int
        Length of a fold's top list, at most a quarter of the features. Only features of positive
        importance enter it, and a tie enters whole or not at all.

    Returns
    -------
    DataFrame
        ``class, rank, feature``: tied features share the last of their ranks.
        ``importance, importance_sd``: over folds. ``top_k_share``: of the folds.
        ``stable``: in the top list of 80% of the folds, with a q-value below 0.05. Folds share most
        training rows, so recurring is not enough: a feature that fits the labels by luck does too.
        ``direction``: "higher" or "lower" in the class; empty without a difference.
        ``p_value, q_value``: see `rank_sum_tests`.
    """
    top_k = _list_length(top_k, dataset)
    tables = [
        _class_table(name, by_fold, dataset, top_k)
        for name, by_fold in _by_class(importances, dataset)
    ]
    return pd.concat(tables, ignore_index=True)


def fold_agreement(
    importances: pd.DataFrame, dataset: Dataset, top_k: int, seed: int
) -> pd.DataFrame:
    """Whether folds name the same features more often than they would without any signal.

    Folds are compared within a repeat, where their test samples are disjoint. One test set, however
    often it is repeated, gives NaN and False. Three true markers would drown in lists of twenty, so
    every length up to ``top_k`` is tried, and the p-value allows for that.

    Returns
    -------
    DataFrame with a row for each class
        ``class, n_folds, top_k``, the last as shortened for a narrow table.
        ``overlap``: the share of one fold's top list that another fold's has too.
        ``chance_overlap``: the same for a linear model of random outcomes on this table.
        ``rank_correlation``: Spearman's, over the features that either fold of a pair uses.
        ``p_value``: the larger of two: how often random outcomes overlap as much, and the best
        q-value of a feature that most folds list. The second guards against models that agree for
        reasons of their own, such as a liking for features of high variance.
        ``above_chance``: whether that is below 0.05.
        ``agreed_k``: the longest list that is shared beyond chance, or 0.
    """
    top_k = _list_length(top_k, dataset)
    by_class = dict(_by_class(importances, dataset))
    folds = next(iter(by_class.values())).index
    repeats = folds.get_level_values("repeat").to_numpy()
    numbers = ["overlap", "chance_overlap", "rank_correlation", "p_value"]
    table = pd.DataFrame({"class": list(by_class), "n_folds": len(folds), "top_k": top_k})
    table[numbers] = np.nan
    table = table.assign(above_chance=False, agreed_k=0)
    if not _has_several_test_sets(folds):
        return table

    rng = np.random.default_rng(seed)
    values = _unit_values(dataset, _contenders(importances, dataset, top_k, rng))
    draws = [_chance_places(values, repeats, top_k, rng) for _ in range(_N_DRAWS)]
    for row, (name, by_fold) in enumerate(by_class.items()):
        places = _places(by_fold, top_k)
        overlaps = _overlaps(places.to_numpy(), repeats, top_k)
        lengths = np.count_nonzero(places, axis=1)[:, None]  # a sparse model's lists are short
        null = np.array([_overlaps(draw * (draw <= lengths), repeats, top_k) for draw in draws])
        q_values = rank_sum_tests(dataset, name)["q_value"].where((places > 0).mean() > 0.5, 1)
        p_values = np.maximum(_max_t_p_values(overlaps, null), q_values.min())
        found = overlaps[-1], null[:, -1].mean(), _correlation(by_fold), p_values.min()
        table.loc[row, numbers] = found
        table.loc[row, "agreed_k"] = max(np.flatnonzero(p_values < LEVEL) + 1, default=0)
    return table.assign(above_chance=table["agreed_k"] > 0)


def rank_sum_tests(dataset: Dataset, name: str) -> pd.DataFrame:
    """Two-sided Mann-Whitney tests of class ``name`` against the rest, by feature.

    A patient counts once on a side, by the mean of their samples, and missing values are left out.
    The columns are direction, p_value and q_value (Benjamini-Hochberg over all features).
    """
    inside, outside = (
        dataset.table[side].groupby(dataset.units[side]).mean().to_numpy(np.float64)
        for side in (dataset.labels == name, dataset.labels != name)
    )
    n_pairs = np.sum(~np.isnan(inside), axis=0) * np.sum(~np.isnan(outside), axis=0)
    varies = (dataset.table.max() > dataset.table.min()).to_numpy()
    testable = np.flatnonzero(varies & (n_pairs > 0))
    wins, p_values = n_pairs / 2, np.ones(len(n_pairs))
    for start in range(0, len(testable), _BLOCK):
        block = testable[start : start + _BLOCK]
        wins[block], p_values[block] = scipy.stats.mannwhitneyu(
            inside[:, block], outside[:, block], nan_policy="omit"
        )
    p_values = np.nan_to_num(p_values, nan=1)
    columns = {
        "direction": np.select([wins > n_pairs / 2, wins < n_pairs / 2], ["higher", "lower"], ""),
        "p_value": p_values,
        "q_value": scipy.stats.false_discovery_control(p_values),
    }
    return pd.DataFrame(columns, dataset.table.columns)


def _by_class(importances: pd.DataFrame, dataset: Dataset) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each reported class, with its importances as (repeat, fold) x feature."""
    for name in dataset.classes[-1:] if len(dataset.classes) == 2 else dataset.classes:
        rows = importances[importances["class"] == name]
        by_fold = rows.pivot(index=["repeat", "fold"], columns="feature", values="importance")
        yield name, by_fold.reindex(columns=dataset.table.columns).fillna(0.0)


def _class_table(name: str, by_fold: pd.DataFrame, dataset: Dataset, top_k: int) -> pd.DataFrame:
    importance, share = by_fold.mean(), (_places(by_fold, top_k) > 0).mean()
    tests = rank_sum_tests(dataset, name)
    recurs = (share >= STABLE_SHARE) & (importance > 0) & _has_several_test_sets(by_fold.index)
    columns = {
        "class": name,
        "rank": importance.rank(method="max", ascending=False).astype(int),
        "feature": by_fold.columns,
        "importance": importance,
        "importance_sd": by_fold.std(),
        "top_k_share": share,
        "stable": recurs & (tests["q_value"] < LEVEL),
    }
    table = pd.DataFrame(columns).join(tests).reset_index(drop=True)
    return table.sort_values(["rank", "p_value", "feature"])


def _list_length(top_k: int, dataset: Dataset) -> int:
    return max(1, min(top_k, dataset.table.shape[1] // _FEATURES_PER_PLACE))


def _has_several_test_sets(folds: pd.Index) -> bool:
    return bool(folds.get_level_values("repeat").has_duplicates)


def _places(by_fold: pd.DataFrame, top_k: int) -> pd.DataFrame:
    """Each feature's place in each fold's top list, from 1; 0 if it has none."""
    ranks = by_fold.rank(axis=1, method="max", ascending=False).astype(int)
    return ranks.where((by_fold > 0) & (ranks <= top_k), 0)


def _overlaps(places: np.ndarray, repeats: np.ndarray, top_k: int) -> np.ndarray:
    """For lists of 1 to ``top_k``: the chance that a feature of one is in another of its repeat."""
    shared, possible = np.zeros((2, top_k + 1))
    for repeat in np.unique(repeats):
        folds = places[repeats == repeat][:, places.any(axis=0)]
        ordered = np.sort(np.where(folds > 0, folds, top_k + 1), axis=0)
        # A feature that enters one more list pairs, both ways, with each that it was in before.
        for n_before, entries in enumerate(ordered):
            entering = np.bincount(entries, minlength=top_k + 2)[1:]
            shared += 2 * n_before * entering
            possible += (len(folds) - 1) * entering
    return (shared.cumsum() / np.maximum(possible.cumsum(), 1))[:top_k]


def _max_t_p_values(observed: np.ndarray, null: np.ndarray) -> np.ndarray:
    """One-sided p-values of statistics (n,) that allow for trying all n, from draws (draws, n)."""
    from sklearn.preprocessing import StandardScaler  # slow to import

    z_scores = StandardScaler().fit_transform(np.vstack([observed, null]))
    return np.mean(z_scores.max(axis=1)[:, None] >= z_scores[0], axis=0)


def _correlation(by_fold: pd.DataFrame) -> float:
    correlations = []
    for _, folds in by_fold.groupby("repeat"):
        for one, other in combinations(folds.to_numpy(), 2):
            used = (one != 0) | (other != 0)  # to ignore the same features is not to agree
            is_ranked = all(np.unique(side[used]).size > 1 for side in (one, other))
            correlations.append(
                scipy.stats.spearmanr(one[used], other[used])[0] if is_ranked else 0
            )
    return float(np.mean(correlations))


def _contenders(
    importances: pd.DataFrame, dataset: Dataset, top_k: int, rng: np.random.Generator
) -> pd.Index:
    """The features that chance may pick: those ever used, so that a filter earns no agreement.

    A sparse model uses too few to leave chance a choice, so others fill up at random.
    """
    features = dataset.table.columns.sort_values()
    used = features.isin(importances.loc[importances["importance"] != 0, "feature"].unique())
    order = np.lexsort((rng.random(len(features)), ~used))
    return features[order[: max(used.sum(), _FEATURES_PER_PLACE * top_k)]]


def _unit_values(dataset: Dataset, features: pd.Index) -> np.ndarray:
    """Z-scores with a row for each patient; 0 where missing or constant."""
    values = dataset.table[features].groupby(dataset.units).mean()
    return ((values - values.mean()) / values.std()).fillna(0).to_numpy(np.float32)


def _chance_places(
    values: np.ndarray, repeats: np.ndarray, top_k: int, rng: np.random.Generator
) -> np.ndarray:
    """As `_places`, for one random outcome, and without the features that no fold lists.

    To first order, a linear model's held-out importance is a feature's covariance with the outcome
    in the training rows times that in the test rows. Every fold's test rows train the other folds,
    and features correlate, so such lists overlap far more than independent draws.
    """
    outcome = rng.standard_normal(len(values), np.float32)
    scores = []
    for n_folds in np.unique(repeats, return_counts=True)[1]:
        is_tested = rng.permutation(len(values)) % n_folds == np.arange(n_folds)[:, None]
        tested = (is_tested * outcome) @ values
        scores.append(tested * (tested.sum(axis=0) - tested))
    ranks = np.argsort(np.argsort(-np.vstack(scores))) + 1
    return (ranks * (ranks <= top_k))[:, ranks.min(axis=0) <= top_k]
