"""From each fold's importances to a table of biomarkers, and whether the folds agree on them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from aggmap.datasets.record import Dataset
from aggmap.stats.intervals import ALPHA
from aggmap.stats.rank_sums import group_means

STABLE_SHARE = 0.8

_N_DRAWS = 199
_MOST_PLOTTED, _PERCENTILES = 6, (5, 25, 50, 75, 95)
_FEATURES_PER_PLACE = 4  # a top list holds at most a quarter of the features


def biomarker_table(
    importances: pd.DataFrame, tests: Mapping[str, pd.DataFrame], top_k: int
) -> pd.DataFrame:
    """Rank the features for each class that has ``tests``.

    Parameters
    ----------
    importances : DataFrame with columns repeat, fold, feature, class, importance
    tests : mapping
        The dataset's `rank_sum_tests`.
    top_k : int
        Length of a fold's top list, at most a quarter of the features. An importance of 0 or
        less does not enter it, and a tie enters whole or not at all.

    Returns
    -------
    DataFrame
        ``class, rank, feature``: tied features share the last of their ranks.
        ``importance, importance_sd``: over folds. ``top_k_share``: of the folds.
        ``stable``: in the top list of 80% of the folds, with a q-value below 0.05. Folds share most
        training rows, so recurring is not enough: a feature that fits the labels by luck does too.
        ``direction, p_value, q_value, auc, difference, effect_size``: see `rank_sum_tests`.
    """
    tables = [
        _class_table(name, _by_fold(importances, name, own.index), own, top_k)
        for name, own in tests.items()
    ]
    return pd.concat(tables, ignore_index=True)


def marker_levels(biomarkers: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """What box plots of the top features need, and no sample's own row.

    Returns
    -------
    DataFrame
        ``feature, batch, class, n`` and the percentiles ``p5, p25, p50, p75, p95`` of the values
        that are not missing. Features are in order of rank, and ``batch`` is empty for all samples.
    """
    ranked = biomarkers[biomarkers["importance"] > 0].sort_values("rank", kind="stable")
    features = ranked["feature"].unique()[:_MOST_PLOTTED]
    groupings = [it for it in (np.full(len(dataset.labels), ""), dataset.batches) if it is not None]
    rows = [
        (feature, *cell, values.count(), *values.quantile(np.divide(_PERCENTILES, 100)))
        for feature in features
        for batches in groupings
        for cell, values in dataset.table[feature].groupby([batches, dataset.labels])
    ]
    percentiles = [f"p{percent}" for percent in _PERCENTILES]
    return pd.DataFrame(rows, columns=["feature", "batch", "class", "n", *percentiles])


def fold_agreement(
    importances: pd.DataFrame,
    dataset: Dataset,
    tests: Mapping[str, pd.DataFrame],
    top_k: int,
    seed: int,
    held_out_loss: bool = False,
) -> pd.DataFrame:
    """Whether folds name the same features more often than they would without any signal.

    Folds are compared within a repeat, where their test samples are disjoint. One test set, however
    often it is repeated, gives NaN and False. Three true markers would drown in lists of twenty, so
    every length up to ``top_k`` is tried, and the p-value allows for that.

    ``held_out_loss`` says that the importances are rises in the loss on test rows. Those recur less
    by chance than any measure that depends on the training labels alone.

    Returns
    -------
    DataFrame with a row for each class
        ``class, n_folds, top_k``, the last as shortened for a narrow table.
        ``overlap``: the share of one fold's top list that another fold's has too.
        ``chance_overlap``: the same for a linear model of random outcomes on this table.
        ``rank_correlation``: Spearman's, over the features that either fold of a pair uses.
        ``best_k, best_overlap, best_chance_overlap``: the length at which the overlap is least
        likely by chance, and the two overlaps there. ``overlap_p_value``: how likely it is.
        ``best_q_value``: of the features that most folds list. It guards against models that agree
        for reasons of their own, such as a liking for features of high variance.
        ``p_value``: the larger of those two. ``above_chance``: whether that is below 0.05.
        ``agreed_k``: the longest list that is shared beyond chance, or 0.
    """
    features = dataset.table.columns
    top_k = _list_length(top_k, len(features))
    by_class = {name: _by_fold(importances, name, features) for name in tests}
    folds = next(iter(by_class.values())).index
    about = {"n_folds": len(folds), "top_k": top_k}
    if not _has_several_test_sets(folds):
        return pd.DataFrame([{"class": name, **about, **asdict(_Agreement())} for name in tests])

    rng, repeats = np.random.default_rng(seed), folds.get_level_values("repeat").to_numpy()
    values = _group_values(dataset, _contenders(importances, dataset, top_k, rng))
    draws = [_chance_places(values, repeats, top_k, held_out_loss, rng) for _ in range(_N_DRAWS)]
    rows = []
    for name, by_fold in by_class.items():
        found = _agreement(by_fold, tests[name]["q_value"], draws, top_k)
        rows.append({"class": name, **about, **asdict(found)})
    return pd.DataFrame(rows)


@dataclass(frozen=True)
class _Agreement:
    """One class's columns of `fold_agreement`. The defaults mean that it cannot be judged."""

    overlap: float = np.nan
    chance_overlap: float = np.nan
    rank_correlation: float = np.nan
    p_value: float = np.nan
    above_chance: bool = False
    agreed_k: int = 0
    best_k: int = 0
    best_overlap: float = np.nan
    best_chance_overlap: float = np.nan
    overlap_p_value: float = np.nan
    best_q_value: float = np.nan


def _agreement(
    by_fold: pd.DataFrame, q_values: pd.Series, draws: list[np.ndarray], top_k: int
) -> _Agreement:
    places, repeats = _places(by_fold, top_k), by_fold.index.get_level_values("repeat").to_numpy()
    overlaps = _overlaps(places.to_numpy(), repeats, top_k)
    lengths = np.count_nonzero(places, axis=1)[:, None]  # a sparse model's lists are short
    null = np.array([_overlaps(draw * (draw <= lengths), repeats, top_k) for draw in draws])
    overlap_p_values = _max_t_p_values(overlaps, null)
    best = np.flatnonzero(overlap_p_values == overlap_p_values.min())[-1]
    best_q_value = q_values.where((places > 0).mean() > 0.5, 1).min()
    p_values = np.maximum(overlap_p_values, best_q_value)
    return _Agreement(
        overlap=overlaps[-1],
        chance_overlap=null[:, -1].mean(),
        rank_correlation=_correlation(by_fold),
        p_value=p_values[best],
        above_chance=p_values[best] < ALPHA,
        agreed_k=int(np.max(np.flatnonzero(p_values < ALPHA) + 1, initial=0)),
        best_k=best + 1,
        best_overlap=overlaps[best],
        best_chance_overlap=null[:, best].mean(),
        overlap_p_value=overlap_p_values[best],
        best_q_value=best_q_value,
    )


def _by_fold(importances: pd.DataFrame, name: str, features: pd.Index) -> pd.DataFrame:
    """The importances for one class, as (repeat, fold) x feature."""
    rows = importances[importances["class"] == name]
    by_fold = rows.pivot(index=["repeat", "fold"], columns="feature", values="importance")
    return by_fold.reindex(columns=features).fillna(0.0)


def _class_table(name: str, by_fold: pd.DataFrame, tests: pd.DataFrame, top_k: int) -> pd.DataFrame:
    top_k = _list_length(top_k, len(tests))
    importance, share = by_fold.mean(), (_places(by_fold, top_k) > 0).mean()
    recurs = (share >= STABLE_SHARE) & (importance > 0) & _has_several_test_sets(by_fold.index)
    columns = {
        "class": name,
        "rank": importance.rank(method="max", ascending=False).astype(int),
        "feature": by_fold.columns,
        "importance": importance,
        "importance_sd": by_fold.std(),
        "top_k_share": share,
        "stable": recurs & (tests["q_value"] < ALPHA),
    }
    table = pd.DataFrame(columns).join(tests).reset_index(drop=True)
    return table.sort_values(["rank", "p_value", "feature"])


def _list_length(top_k: int, n_features: int) -> int:
    return max(1, min(top_k, n_features // _FEATURES_PER_PLACE))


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


def _group_values(dataset: Dataset, features: pd.Index) -> np.ndarray:
    """Z-scores with a row for each group; 0 where missing or constant."""
    values = pd.DataFrame(group_means(dataset.table[features].to_numpy(), dataset.group_ids))
    return ((values - values.mean()) / values.std()).fillna(0).to_numpy(np.float32)


def _chance_places(
    values: np.ndarray,
    repeats: np.ndarray,
    top_k: int,
    held_out_loss: bool,
    rng: np.random.Generator,
) -> np.ndarray:
    """As `_places`, for one random outcome, and without the features that no fold lists.

    To first order, a feature's effect in a linear model is the size of its covariance with the
    outcome in the training rows, and its rise in held-out loss is that covariance times the one in
    the test rows. Folds share most training rows, and features correlate, so such lists overlap
    far more than independent draws.
    """
    outcome = rng.standard_normal(len(values), np.float32)
    outcome -= outcome.mean()  # as an intercept would
    scores = []
    for n_folds in np.unique(repeats, return_counts=True)[1]:
        is_tested = rng.permutation(len(values)) % n_folds == np.arange(n_folds)[:, None]
        tested = (is_tested * outcome) @ values
        trained = tested.sum(axis=0) - tested
        scores.append(tested * trained if held_out_loss else np.abs(trained))
    return _top_places(np.vstack(scores), top_k)


def _top_places(scores: np.ndarray, top_k: int) -> np.ndarray:
    lowest = np.partition(scores, -top_k, axis=1)[:, -top_k, None]
    listed = scores[:, (scores >= lowest).any(axis=0)]
    ranks = np.argsort(np.argsort(-listed)) + 1
    return ranks * (ranks <= top_k)
