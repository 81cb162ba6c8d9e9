"""Feature selection by stacked self-organising maps (Sokolovska et al. 2016, IJCNN)."""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any, Self

import joblib
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted, validate_data

from aggmap.errors import InputError
from aggmap.models.som import FeatureMap, train_map

POOLED = "all features"

# A search over the penalty of a later step asks for the same selection again and again, once a
# fold. The latest few are kept by a digest of data and settings; they hold only indices.
_recent: dict[str, tuple[list["Level"], np.ndarray, list[float]]] = {}
_MOST_RECENT = 16


@dataclass(frozen=True)
class Level:
    """One map of the stack. ``inputs`` are the table's columns that it was trained on."""

    source: str
    depth: int
    inputs: np.ndarray
    som: FeatureMap

    @property
    def outputs(self) -> np.ndarray:
        """The columns passed upward: one for each occupied unit."""
        return self.inputs[np.unique(self.som.representatives)]


class DeepSOMSelector(SelectorMixin, BaseEstimator):
    """Keep one feature for each cluster found by a stack of shrinking self-organising maps.

    Each map clusters standardised features and passes upward the one nearest each prototype. A
    feature pulls with the weight of the variance that it explains in those that it stands for.
    Without that, a large module would count as one stray feature from the second level on.

    Parameters
    ----------
    n_units : int, default=100
        Size of the last map, and so about the most features kept. At most half of the features.
    n_levels : int, default=3
        Maps for each source, and again for the pooled survivors.
    n_passes : int, default=20
        Batch updates of each map.
    feature_groups : array-like of shape (n_features,), optional
        Each column's data source. Sources weigh the same, whatever their size.
    supervised : bool, default=False
        Walk back down the levels, and keep the random changes that a linear SVM gains by.
    n_trials : int, default=40
        Changes tried at each level on the way down.
    random_state : int, optional

    Attributes
    ----------
    levels_ : list of Level
        From the bottom up.
    selected_ : ndarray of int
        The kept columns.
    accuracies_ : list of float
        If supervised: the SVM's cross-validated accuracy before the walk and after each level. It
        guided the search, so it is no estimate of performance.

    Examples
    --------
    >>> table = np.random.default_rng(0).normal(size=(40, 500))
    >>> DeepSOMSelector(n_units=25, random_state=0).fit_transform(table).shape[1] <= 25
    True
    """

    def __init__(
        self,
        n_units: int = 100,
        *,
        n_levels: int = 3,
        n_passes: int = 20,
        feature_groups: ArrayLike | None = None,
        supervised: bool = False,
        n_trials: int = 40,
        random_state: int | None = None,
    ) -> None:
        self.n_units = n_units
        self.n_levels = n_levels
        self.n_passes = n_passes
        self.feature_groups = feature_groups
        self.supervised = supervised
        self.n_trials = n_trials
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        if min(self.n_units, self.n_levels, self.n_passes) < 1:
            raise InputError("n_units, n_levels and n_passes must each be at least 1.")
        table = validate_data(self, X, dtype=[np.float64, np.float32])
        labels = np.asarray(y) if self.supervised else None
        if labels is not None and np.unique(labels, return_counts=True)[1].min() < 2:
            raise InputError("The supervised deep SOM needs labels, with two samples a class.")

        if self.random_state is None:
            found = self._select(table, labels)
        else:
            key = joblib.hash((table, labels, self.get_params()))
            found = _recent.pop(key) if key in _recent else self._select(table, labels)
            _recent[key] = found
            if len(_recent) > _MOST_RECENT:
                del _recent[next(iter(_recent))]
        self.levels_, self.selected_, self.accuracies_ = (part.copy() for part in found)
        return self

    def describe_levels(self) -> pd.DataFrame:
        """A row for each map: source, depth, rows, columns, n_in, n_out, quantisation_error."""
        check_is_fitted(self)
        rows = [
            {
                "source": level.source,
                "depth": level.depth,
                "rows": level.som.shape[0],
                "columns": level.som.shape[1],
                "n_in": len(level.inputs),
                "n_out": len(level.outputs),
                "quantisation_error": level.som.quantisation_error,
            }
            for level in self.levels_
        ]
        return pd.DataFrame(rows)

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)

    def _select(self, table: np.ndarray, labels: np.ndarray | None) -> Any:
        rng = np.random.default_rng(self.random_state)
        scaled = StandardScaler().fit_transform(table).astype(np.float32)
        varying = np.flatnonzero(np.ptp(table, axis=0) > 0)
        if not varying.size:
            raise InputError("Every feature is constant in the training rows: nothing to select.")
        levels = self._climb(scaled.T, varying, rng)
        if labels is None:
            return levels, levels[-1].outputs, []
        return levels, *_descend(levels, scaled, labels, self.n_trials, rng)

    def _climb(
        self, vectors: np.ndarray, columns: np.ndarray, rng: np.random.Generator
    ) -> list[Level]:
        """Stack maps on each source, and then on what survives of them all."""
        sources = self._sources(columns)
        weights = np.zeros(len(vectors))
        for members in sources.values():
            weights[members] = 1 / len(members)
        levels: list[Level] = []

        def stack(source: str, inputs: np.ndarray, last_size: float, depth: int) -> np.ndarray:
            for step, size in enumerate(
                np.geomspace(len(inputs), last_size, self.n_levels + 1)[1:]
            ):
                n_units = min(round(size), len(inputs))
                som = train_map(vectors[inputs], weights[inputs], n_units, self.n_passes, rng)
                levels.append(Level(source, depth + step, inputs, som))
                r = np.mean(vectors[inputs] * vectors[inputs[som.representatives]], axis=1)
                explained = weights[inputs] * r**2
                weights[inputs] = np.bincount(som.representatives, explained, len(inputs))
                inputs = levels[-1].outputs
            return inputs

        last_size = min(self.n_units, ceil(len(columns) / 2))
        if len(sources) > 1:
            survivors = []
            for source, members in sources.items():
                # Halfway, on a log scale, to an equal share of the last map.
                size = max(1, sqrt(len(members) * last_size / len(sources)))
                is_small = size >= len(members)
                survivors.append(members if is_small else stack(source, members, size, 1))
            columns = np.concatenate(survivors)
        stack(POOLED, columns, last_size, levels[-1].depth + 1 if levels else 1)
        return levels

    def _sources(self, columns: np.ndarray) -> dict[str, np.ndarray]:
        if self.feature_groups is None:
            return {POOLED: columns}
        groups = np.asarray(self.feature_groups, dtype=str)
        if groups.shape != (self.n_features_in_,):
            raise InputError(
                f"feature_groups has {groups.size:,} entries for {self.n_features_in_:,} features. "
                "Give one source name for each column, in the order of the columns."
            )
        return {str(name): columns[groups[columns] == name] for name in np.unique(groups[columns])}


def _descend(
    levels: list[Level],
    table: np.ndarray,
    labels: np.ndarray,
    n_trials: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, list[float]]:
    """From the top level down, swap a kept feature for a member of its unit, or drop it."""
    n_folds = min(3, np.unique(labels, return_counts=True)[1].min())
    splitter = StratifiedKFold(n_folds, shuffle=True, random_state=rng.integers(2**31))
    folds = list(splitter.split(table, labels))

    def accuracy(columns: np.ndarray) -> float:
        part, correct = table[:, columns], 0
        for train, test in folds:
            svm = LinearSVC(dual=False, tol=1e-2).fit(part[train], labels[train])
            correct += np.sum(svm.predict(part[test]) == labels[test])
        return float(correct / len(labels))

    selected = levels[-1].outputs
    accuracies = [accuracy(selected)]
    for depth in range(levels[-1].depth, 0, -1):
        best = accuracies[-1]
        maps = [level for level in levels if level.depth == depth]
        for _ in range(n_trials):
            old = rng.choice(selected)
            # Drawing the feature itself, or another that is kept already, drops it.
            drawn = rng.choice(_unit_members(maps, old))
            trial = np.setdiff1d(np.union1d(selected, drawn), old)
            if trial.size and (score := accuracy(trial)) > best:
                selected, best = trial, score
        accuracies.append(best)
    return selected, accuracies


def _unit_members(maps: list[Level], column: int) -> np.ndarray:
    for level in maps:
        if column in level.inputs:
            return level.inputs[level.som.units == level.som.units[level.inputs == column]]
    return np.array([column])  # its source was too small to be mapped
