"""From one method's predictions to its scores by fold, and their mean with an interval."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from aggmap.datasets.record import Design
from aggmap.stats.intervals import (
    Estimate,
    chance_p_value,
    corrected_error,
    effective_size,
    pooled_size,
    resampling_weights,
    score_interval,
    variance_inflation,
)
from aggmap.stats.metrics import METRICS, Metrics, Resamples
from aggmap.stats.predictions import Predictions

# Fewer folds train each other so much that they agree by construction, and hide the uncertainty.
FEWEST_FOLDS_FOR_SPREAD = 4


def needs_bootstrap(design: Design, n_folds: int) -> bool:
    """Whether the standard error comes from resampling groups, or from how the folds differ."""
    return design in ("cohorts", "fixed") or n_folds < FEWEST_FOLDS_FOR_SPREAD


class Scores:
    """One method's scores on one dataset, with their uncertainty.

    Parameters
    ----------
    seed : int
        Seeds the bootstrap. Methods with the same seed and groups get the same draws.
    n_samples : int, optional
        Of the dataset, with those that are never tested. A comparison on one test set needs it to
        allow for the luck of training.
    always_resample : bool
        Use the bootstrap under any design, so as to pair scores whose folds differ.
    """

    def __init__(
        self,
        predictions: Predictions,
        design: Design,
        seed: int,
        metrics: Metrics = METRICS,
        n_samples: int | None = None,
        always_resample: bool = False,
    ):
        self.predictions, self.design, self.seed, self.metrics = predictions, design, seed, metrics
        self._repeats, self._numbers = np.array(list(predictions.folds)).T
        self._n_folds = max(Counter(self._repeats).values())
        self._resamples = always_resample or needs_bootstrap(design, self._n_folds)
        if self._n_folds > 1:
            self._test_share = 1 / self._n_folds
        else:
            self._test_share = len(predictions.codes) / len(self._repeats) / (n_samples or np.inf)
        by_fold = np.hstack([self._score(rows) for rows in predictions.folds.values()])
        self.by_fold = dict(zip(metrics, by_fold, strict=True))

    def fold_table(self) -> pd.DataFrame:
        """Every metric in every fold, as columns ``repeat, fold, metric, value``."""
        index = pd.MultiIndex.from_tuples(self.predictions.folds, names=["repeat", "fold"])
        table = pd.DataFrame(self.by_fold, index).rename_axis(columns="metric")
        return table.stack().reset_index(name="value")

    def summary(self) -> pd.DataFrame:
        """Each metric's mean over the folds in which it is defined, with a 95% interval."""
        rows = []
        for name, by_fold in self.by_fold.items():
            score, chance = self.estimate(name), self.chance(name)
            defined = by_fold[np.isfinite(by_fold)]
            p_chance = chance_p_value(score, chance, self._inflation(name, paired=False))
            interval = score_interval(score)
            rows.append((name, score.mean, _sd(defined), *interval, len(defined), chance, p_chance))
        columns = ["metric", "mean", "sd", "ci_low", "ci_high", "n_folds", "chance", "p_chance"]
        return pd.DataFrame(rows, columns=columns)

    def estimate(self, name: str, minus: Self | None = None) -> Estimate:
        """The mean of one metric, or its lead over another method on the same groups."""
        metric, n_classes = self.metrics[name], len(self.predictions.classes)
        mean = _mean(self.by_fold[name]) - (_mean(minus.by_fold[name]) if minus else 0)
        most_freedom, errors = self.predictions.groups.max(), []
        if self._resamples:
            resampled = self._resampled[name] - (minus._resampled[name] if minus else 0)
            inflation = self._inflation(name, paired=bool(minus))
            errors.append((_sd(resampled) * np.sqrt(inflation), most_freedom))
        # Batch effects act on whole cohorts, which no resampling of their groups can show.
        if not self._resamples or self.design == "cohorts":
            scores, n_repeats = self._distinct_folds(name, minus)
            if not self._resamples or len(scores) >= FEWEST_FOLDS_FOR_SPREAD:
                error = corrected_error(scores, self._test_share, n_repeats)
                errors.append((error, min(len(scores) - n_repeats, most_freedom)))
        estimates = (Estimate(metric, n_classes, mean, *it, self._sizes[name]) for it in errors)
        return max(estimates, key=lambda it: it.margin)

    def chance(self, name: str) -> float:
        """The best score that can be expected without any link between features and classes."""
        metric, defined = self.metrics[name], np.isfinite(self.by_fold[name])
        if not defined.any():
            return np.nan
        samples, groups = (sizes[defined] for sizes in self._class_sizes)
        if self.design == "cohorts":  # a batch effect can give each cohort an answer of its own
            chance = _mean_over_folds(metric.chance, samples)
        else:
            chance = metric.chance((samples / samples.sum(axis=1, keepdims=True)).sum(axis=0))
        if metric.random_score:
            return max(chance, _mean_over_folds(metric.random_score, groups))
        return chance

    def _distinct_folds(self, name: str, minus: Self | None) -> tuple[np.ndarray, int]:
        """The defined scores or leads, and the number of distinct splits that they come from."""
        scores, repeats = self.by_fold[name] - (minus.by_fold[name] if minus else 0), self._repeats
        if self.design != "cv":  # the repeats of an unchanging split differ only in seeds
            scores = np.array([_mean(scores[self._numbers == it]) for it in set(self._numbers)])
            repeats = np.zeros(len(scores))
        return scores[np.isfinite(scores)], len(set(repeats[np.isfinite(scores)]))

    def _inflation(self, name: str, paired: bool) -> float:
        if self._n_folds == 1 and not paired:
            return 1.0  # the score of one test set describes the fitted model, not the method
        n_defined = np.isfinite(self.by_fold[name]).sum() / len(set(self._repeats))
        return variance_inflation(n_defined, self._test_share)

    @cached_property
    def _resampled(self) -> dict[str, np.ndarray]:
        """Each metric's mean over folds in each resample. A group's draws hold in every repeat."""
        groups, total = self.predictions.groups, 0.0
        weights = resampling_weights(groups.max() + 1, self.seed)
        by_fold = np.array(list(self.by_fold.values()))
        for own, rows in zip(by_fold.T, self.predictions.folds.values(), strict=True):
            drawn = self._score(rows, weights[groups[rows]])
            # A draw that lacks a class keeps the fold's own score, so that no fold leaves the mean.
            total += np.nan_to_num(np.where(np.isnan(drawn), own[:, None], drawn))
        n_defined = np.isfinite(by_fold).sum(axis=1, keepdims=True)
        return dict(zip(self.metrics, total / np.where(n_defined, n_defined, np.nan), strict=True))

    @cached_property
    def _class_sizes(self) -> np.ndarray:
        """The number of samples, and that of groups, each by fold and class."""
        n_classes, sizes = len(self.predictions.classes), []
        for rows in self.predictions.folds.values():
            codes = self.predictions.codes[rows]
            once_a_group = np.unique(self.predictions.groups[rows] * n_classes + codes) % n_classes
            sizes.append([np.bincount(it, minlength=n_classes) for it in (codes, once_a_group)])
        return np.swapaxes(sizes, 0, 1)

    @cached_property
    def _sizes(self) -> dict[str, float]:
        """By metric, the `effective_size` of one repeat's test sets together."""
        by_fold = []
        for rows, by_class in zip(
            self.predictions.folds.values(), self._class_sizes[1], strict=True
        ):
            n_groups = len(set(self.predictions.groups[rows]))
            by_fold.append([effective_size(it, by_class, n_groups) for it in self.metrics.values()])
        pooled = {}
        for name, sizes in zip(self.metrics, np.transpose(by_fold), strict=True):
            defined = np.isfinite(self.by_fold[name])
            repeats = (sizes[defined & (self._repeats == it)] for it in set(self._repeats))
            pooled[name] = _mean(np.array([pooled_size(it) for it in repeats]))
        return pooled

    def _score(self, rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Of shape (n_metrics, n_resamples)."""
        test = Resamples(
            self.predictions.codes[rows], self.predictions.probabilities[rows], weights
        )
        return np.array([metric(test) for metric in self.metrics.values()])


def _mean_over_folds(score: Callable[[np.ndarray], float], class_sizes: np.ndarray) -> float:
    distinct, counts = np.unique(class_sizes, axis=0, return_counts=True)
    return np.average([score(it) for it in distinct], weights=counts)


def _mean(scores: np.ndarray) -> float:
    defined = scores[np.isfinite(scores)]
    return defined.mean() if len(defined) else np.nan


def _sd(scores: np.ndarray) -> float:
    return scores.std(ddof=1) if len(scores) > 1 else np.nan
