"""From one method's predictions to its scores by fold, and their mean with an interval."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from aggmap.datasets.record import Design
from aggmap.stats.intervals import (
    Estimate,
    corrected_error,
    effective_size,
    pooled_size,
    resampling_weights,
    score_interval,
)
from aggmap.stats.metrics import METRICS, Metrics, Resamples
from aggmap.stats.predictions import Predictions


def score_folds(predictions: Predictions, metrics: Metrics) -> pd.DataFrame:
    """A row for each repeat and fold, and a column for each metric."""
    folds = dict(predictions.folds())
    scores = [_score(predictions, rows, metrics)[0] for rows in folds.values()]
    index = pd.MultiIndex.from_tuples(folds, names=["repeat", "fold"])
    return pd.DataFrame(scores, index, pd.Index(metrics, name="metric"))


def resampled_means(
    predictions: Predictions, metrics: Metrics, draw: Callable[[int, np.ndarray], np.ndarray]
) -> pd.DataFrame:
    """Each metric's mean over folds, with a row for each resample.

    ``draw`` gives the `Resamples` weights of a fold, from its number and its rows' positions.
    """
    total, n_folds = 0, 0
    for (_, number), rows in predictions.folds():
        own = _score(predictions, rows, metrics)
        drawn = _score(predictions, rows, metrics, draw(number, rows))
        # A draw that lacks a class keeps the fold's own score, so that no fold leaves the mean.
        total += np.nan_to_num(np.where(np.isnan(drawn), own, drawn))
        n_folds += np.isfinite(own)
    return pd.DataFrame(total / np.where(n_folds, n_folds, np.nan), columns=list(metrics))


def sample_sizes(predictions: Predictions, rows: np.ndarray, metrics: Metrics) -> list[float]:
    """Each metric's `effective_size` in the test set that ``rows`` form."""
    groups, codes = predictions.groups[rows], predictions.codes[rows]
    by_class = [len(set(groups[codes == code])) for code in range(len(predictions.classes))]
    return [effective_size(it, np.array(by_class), len(set(groups))) for it in metrics.values()]


@dataclass(frozen=True)
class Scores:
    """A method's scores, with what their uncertainty is judged from. Subtract two to pair them.

    Attributes
    ----------
    by_fold : DataFrame
        As from `score_folds`.
    resampled : DataFrame or None
        As from `resampled_means`, where the design takes a bootstrap.
    sizes : Series
        The `effective_size` of one repeat's test sets together, by metric.
    """

    predictions: Predictions
    design: Design
    metrics: Metrics
    by_fold: pd.DataFrame
    resampled: pd.DataFrame | None
    sizes: pd.Series

    @classmethod
    def of(
        cls, predictions: Predictions, design: Design, seed: int, metrics: Metrics = METRICS
    ) -> Self:
        """Score ``predictions``. All repeats and methods with one ``seed`` get the same draws."""

        def draw(fold: int, rows: np.ndarray) -> np.ndarray:
            return resampling_weights(predictions.groups[rows], np.random.default_rng([seed, fold]))

        by_fold, resampled = score_folds(predictions, metrics), None
        if design in ("cohorts", "fixed") or _folds_a_repeat(by_fold) == 1:
            resampled = resampled_means(predictions, metrics, draw)
        sizes = [sample_sizes(predictions, rows, metrics) for _, rows in predictions.folds()]
        defined = pd.DataFrame(sizes, by_fold.index, by_fold.columns).where(by_fold.notna())
        by_repeat = defined.groupby("repeat").agg(lambda column: pooled_size(column.to_numpy()))
        return cls(predictions, design, metrics, by_fold, resampled, by_repeat.mean())

    def __sub__(self, other: Self) -> Self:
        resampled = None if self.resampled is None else self.resampled - other.resampled
        return replace(self, by_fold=self.by_fold - other.by_fold, resampled=resampled)

    def estimate(self, metric: str) -> Estimate:
        scores = self.by_fold[metric]
        if self.resampled is None:
            # The repeats of an unchanging split add seeds, not samples.
            splits = (scores if self.design == "cv" else scores.groupby("fold").mean()).dropna()
            error = corrected_error(splits.to_numpy(), 1 / _folds_a_repeat(self.by_fold))
            freedom = len(splits) - 1
        else:
            error, freedom = self.resampled[metric].std(), self.predictions.groups.max()
        n_classes, size = len(self.predictions.classes), self.sizes[metric]
        return Estimate(self.metrics[metric], n_classes, scores.mean(), error, freedom, size)

    def summary(self) -> pd.DataFrame:
        """Each metric's mean over the folds in which it is defined, with a 95% interval."""
        rows = [
            (name, it.mean(), it.std(), *score_interval(self.estimate(name)), it.count())
            for name, it in self.by_fold.items()
        ]
        return pd.DataFrame(rows, columns=["metric", "mean", "sd", "ci_low", "ci_high", "n_folds"])


def _score(
    predictions: Predictions, rows: np.ndarray, metrics: Metrics, weights: np.ndarray | None = None
) -> np.ndarray:
    test = Resamples(predictions.codes[rows], predictions.probabilities[rows], weights)
    return np.column_stack([metric(test) for metric in metrics.values()])


def _folds_a_repeat(by_fold: pd.DataFrame) -> int:
    return by_fold.groupby("repeat").size().max()
