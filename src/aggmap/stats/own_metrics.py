"""Metrics from users' functions, which are called as scikit-learn's are: ``f(truth, answer)``."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from aggmap.addresses import find
from aggmap.errors import InputError
from aggmap.spec.metric import MetricSpec
from aggmap.stats.metrics import METRICS, Metric, Metrics, Resamples, each_class

_N_RANDOM_ANSWERS = 100


def all_metrics(own: Mapping[str, MetricSpec]) -> Metrics:
    """The built-in metrics, then the user's. A user's function is imported when it is called."""
    return {**METRICS, **{name: own_metric(name, spec) for name, spec in own.items()}}


def own_metric(name: str, spec: MetricSpec) -> Metric:
    low, high = spec.bounds
    metric = Metric(
        name,
        spec.title or name,
        partial(_scores, name, spec),
        each_class,
        counts_calls=spec.takes == "classes",
        lower_is_better=spec.lower_is_better,
        bounds=(low, high),
        prominent=True,
    )
    if metric.counts_calls or metric.lower_is_better:
        return metric
    return replace(metric, random_score=partial(_random_score, metric))


def check_metric(metric: Metric, n_classes: int) -> None:
    """Try a metric on right and on wrong answers, so that a fault shows before any training."""
    codes = np.arange(10 * n_classes) % n_classes
    confident = 0.9 * np.eye(n_classes)[codes] + 0.1 / n_classes
    right, wrong = (metric.score(codes, np.roll(confident, shift, axis=1)) for shift in (0, 1))
    if not (right < wrong if metric.lower_is_better else right > wrong):
        raise InputError(
            f"Config, at metrics.{metric.name}: right answers score {right:g} and wrong ones "
            f"{wrong:g}, which does not fit its `lower_is_better`."
        )


def _random_score(metric: Metric, class_sizes: np.ndarray) -> float:
    """Each draw is used with its mirror image too, which makes the mean exact for ROC-AUC."""
    n_classes = len(class_sizes)
    codes = np.arange(n_classes).repeat(class_sizes)
    noise = np.random.default_rng(0).uniform(size=(_N_RANDOM_ANSWERS // 2, len(codes), n_classes))
    noise -= noise.mean(axis=2, keepdims=True)
    return float(np.mean([metric.score(codes, (1 + it) / n_classes) for it in (*noise, *-noise)]))


def _scores(name: str, spec: MetricSpec, test: Resamples) -> np.ndarray:
    function = find(spec.function)
    answers = test.probabilities[:, 1] if test.n_classes == 2 else test.probabilities
    if spec.takes == "classes":
        answers = test.calls
    samples, scores = np.arange(len(answers)), np.full(test.weights.shape[1], np.nan)
    for column, counts in enumerate(test.weights.T.round().astype(int)):
        rows = samples.repeat(counts)
        try:
            # scikit-learn warns of each resample in which a class is never predicted.
            with warnings.catch_warnings(action="ignore"):
                scores[column] = float(function(test.codes[rows], answers[rows], **spec.params))
        except (ValueError, TypeError, ZeroDivisionError) as error:
            if len(np.unique(test.codes[rows])) == test.n_classes:  # else it is just undefined
                raise InputError(
                    f"Config, at metrics.{name}: {spec.function} fails when it is given the "
                    f"{spec.takes} of {test.n_classes} classes: {error}"
                ) from error
    low, high = spec.bounds
    if len(outside := scores[(scores.round(12) < low) | (scores.round(12) > high)]):
        raise InputError(
            f"Config, at metrics.{name}: it gave {outside[0]:g}, outside its `bounds` of {low:g} "
            f"to {high:g}. Give the least and the greatest score that it can take."
        )
    return scores
