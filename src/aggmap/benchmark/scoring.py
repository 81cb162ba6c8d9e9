"""From one cell's saved predictions to its scores by fold and their summary.

Predictions are a table with the columns ``repeat, fold, sample, group, label`` and one column
``p_<class>`` for each class. ``group`` names the patient, or else repeats the sample.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from aggmap.benchmark.intervals import (
    Estimate,
    corrected_error,
    effective_patients,
    pooled_count,
    resampling_weights,
    score_interval,
)
from aggmap.benchmark.metrics import METRICS, weighted_scores
from aggmap.datasets.record import Design
from aggmap.errors import InputError, listing


def score_folds(frame: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """Every metric in every fold, as columns ``repeat, fold, metric, value``."""
    scores = _score_table(list(_split(frame, classes)))
    return scores.rename_axis(columns="metric").stack().reset_index(name="value")


def summarise(
    frame: pd.DataFrame,
    classes: Sequence[str],
    design: Design,
    seed: int,
    test_share: float | None = None,
) -> pd.DataFrame:
    """Each metric's mean over folds, with a 95% interval.

    Parameters
    ----------
    frame : DataFrame
        One cell's predictions.
    classes : sequence of str
        Of two, the last is the positive class.
    design : {"cv", "folds", "cohorts", "fixed"}
        The first two take Nadeau and Bengio's interval, the others a bootstrap over patients.
    seed : int
        Seeds the bootstrap.
    test_share : float, optional
        A fold's test samples as a share of its training and test samples together. By default,
        one over the number of folds.

    Returns
    -------
    DataFrame
        Columns ``metric, mean, sd, ci_low, ci_high, n_folds``. Folds in which a metric is
        undefined are left out of its row.
    """
    evidence = Evidence.gather(frame, classes, design, seed, test_share)
    rows = []
    for metric, scores in evidence.scores.items():
        estimate = evidence.estimate(metric)
        rows.append(
            (metric, estimate.mean, scores.std(), *score_interval(estimate), scores.count())
        )
    return pd.DataFrame(rows, columns=["metric", "mean", "sd", "ci_low", "ci_high", "n_folds"])


@dataclass(frozen=True)
class Evidence:
    """A cell's scores with what their uncertainty is judged from. Subtract two to pair them.

    Attributes
    ----------
    scores : DataFrame
        Indexed by repeat and fold, with a column for each metric.
    splits : DataFrame
        The same, with the repeats of an unchanging split averaged: they add seeds, not patients.
    resampled : DataFrame or None
        The mean score in each bootstrap resample, where the design takes a bootstrap.
    patients : dict
        The effective number of test patients, by metric.
    """

    scores: pd.DataFrame
    splits: pd.DataFrame
    resampled: pd.DataFrame | None
    patients: dict[str, float]
    n_patients: int
    n_classes: int
    test_share: float

    @classmethod
    def gather(
        cls,
        frame: pd.DataFrame,
        classes: Sequence[str],
        design: Design,
        seed: int,
        test_share: float | None = None,
    ) -> Self:
        folds = list(_split(frame, classes))
        scores = _score_table(folds)
        n_folds = frame.groupby("repeat")["fold"].nunique().max()
        bootstrap = design in ("cohorts", "fixed") or n_folds == 1
        return cls(
            scores=scores,
            splits=scores if design == "cv" else scores.groupby("fold").mean(),
            resampled=_resample(folds, scores, seed) if bootstrap else None,
            patients=_count_patients(folds, scores),
            n_patients=frame["group"].nunique(),
            n_classes=len(classes),
            test_share=test_share or 1 / n_folds,
        )

    def __sub__(self, other: Self) -> Self:
        return replace(
            self,
            scores=self.scores - other.scores,
            splits=self.splits - other.splits,
            resampled=None if self.resampled is None else self.resampled - other.resampled,
        )

    def estimate(self, metric: str) -> Estimate:
        if self.resampled is None:
            splits = self.splits[metric].dropna().to_numpy()
            error, n_units = corrected_error(splits, self.test_share), len(splits)
        else:
            error, n_units = self.resampled[metric].std(), self.n_patients
        mean = self.scores[metric].mean()
        return Estimate(metric, self.n_classes, mean, error, n_units - 1, self.patients[metric])


@dataclass(frozen=True)
class _Fold:
    repeat: int
    number: int
    codes: np.ndarray
    probabilities: np.ndarray
    groups: np.ndarray

    def score(self, weights: np.ndarray) -> pd.DataFrame:
        scores = weighted_scores(self.codes, self.probabilities, weights)
        return pd.DataFrame(np.column_stack([scores[m] for m in METRICS]), columns=METRICS)


def _split(frame: pd.DataFrame, classes: Sequence[str]) -> Iterator[_Fold]:
    codes = pd.Index(classes).get_indexer(frame["label"])
    if (codes < 0).any():
        strangers = frame["label"][codes < 0].unique()
        raise InputError(f"The labels {listing(strangers)} are not among {listing(classes)}.")
    probabilities = frame[[f"p_{name}" for name in classes]].to_numpy(float)
    groups = frame["group"].to_numpy(str)
    for (repeat, number), rows in sorted(frame.groupby(["repeat", "fold"]).indices.items()):
        yield _Fold(repeat, number, codes[rows], probabilities[rows], groups[rows])


def _score_table(folds: list[_Fold]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(
        [(fold.repeat, fold.number) for fold in folds], names=["repeat", "fold"]
    )
    return pd.concat(fold.score(np.ones((len(fold.codes), 1))) for fold in folds).set_axis(index)


def _resample(folds: list[_Fold], scores: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Draw patients anew within each fold. Every repeat and every method gets the same draws."""
    resampled = []
    for fold in folds:
        weights = resampling_weights(fold.groups, np.random.default_rng([seed, fold.number]))
        # A draw that lacks a class keeps the fold's own score, so that no fold leaves the mean.
        resampled.append(fold.score(weights).fillna(scores.loc[fold.repeat, fold.number]))
    return pd.concat(resampled).groupby(level=0).mean()


def _count_patients(folds: list[_Fold], scores: pd.DataFrame) -> dict[str, float]:
    counts = []
    for fold in folds:
        codes = range(fold.probabilities.shape[1])
        by_class = np.array([len(set(fold.groups[fold.codes == code])) for code in codes])
        total = len(set(fold.groups))
        counts.append([effective_patients(metric, by_class, total) for metric in METRICS])
    defined = pd.DataFrame(counts, scores.index, METRICS).where(scores.notna())
    by_repeat = defined.groupby("repeat").agg(lambda column: pooled_count(column.to_numpy()))
    return by_repeat.mean().to_dict()
