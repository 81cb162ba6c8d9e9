"""What a test for the positive of two classes would do in a clinic."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from aggmap.stats.intervals import ALPHA, score_interval
from aggmap.stats.metrics import METRICS, Metric, Resamples, positives
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores

SPECIFICITY = 0.9

_COLUMNS = ["measure", "mean", "ci_low", "ci_high"]
_RATES = {name: METRICS[name] for name in ("sensitivity", "specificity")}
_LEAST_PROBABILITY = 1e-7  # what float32 can tell from 1

# A value, and the ends of its interval.
Triple = tuple[float, float, float]


def clinic_table(scores: Scores, inner: Predictions | None) -> pd.DataFrame:
    """``measure, mean, ci_low, ci_high``. Those at a threshold need the ``inner`` predictions."""
    rows = calibration(scores.predictions)
    if inner is not None:
        rows = _at_threshold(scores, inner) | rows
    return pd.DataFrame([(name, *row) for name, row in rows.items()], columns=_COLUMNS)


def threshold_for(negatives: np.ndarray, specificity: float = SPECIFICITY) -> float:
    """The score that a new negative stays at or below with a chance of at least ``specificity``.

    That is the k-th of n with the chance k / (n + 1). Of too few, it is the highest.

    >>> threshold_for(np.arange(1, 20))
    18.0
    """
    rank = int(np.ceil(round(specificity * (len(negatives) + 1), 9)))
    return float(np.sort(negatives)[min(rank, len(negatives)) - 1])


def predictive_values(
    sensitivity: Triple, specificity: Triple, prevalence: float
) -> dict[str, Triple]:
    """By Bayes' rule. Both rise with both rates, so an interval's ends come from theirs."""
    hits, passes = prevalence * np.array(sensitivity), (1 - prevalence) * np.array(specificity)
    with np.errstate(invalid="ignore"):
        ppv = hits / (hits + 1 - prevalence - passes)
        npv = passes / (passes + prevalence - hits)
    return {"ppv": tuple(ppv), "npv": tuple(npv)}


def calibration(predictions: Predictions) -> dict[str, Triple]:
    """Cox's slope, and the intercept at a slope of 1, over the pooled test samples."""
    stated = predictions.probabilities[:, 1].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    log_odds, true, groups = logit(stated), predictions.codes == 1, predictions.groups
    ones, unknown = np.ones((len(true), 1)), (np.nan, np.nan, np.nan)
    if true.all() or not true.any():
        return {"calibration_slope": unknown, "calibration_intercept": unknown}
    # Where a threshold separates the classes, the best slope is infinite.
    cases, controls = log_odds[true], log_odds[~true]
    overlap = cases.min() < controls.max() and controls.min() < cases.max()
    slope = _logistic(np.c_[ones, log_odds], 0, true, groups) if overlap else unknown
    return {
        "calibration_slope": slope,
        "calibration_intercept": _logistic(ones, log_odds, true, groups),
    }


def net_benefit(true: np.ndarray, stated: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Vickers and Elkin's: true positives per sample, less false ones at each threshold's odds."""
    treated = stated >= thresholds[:, None]
    odds = thresholds / (1 - thresholds)
    return (treated & true).mean(axis=1) - odds * (treated & ~true).mean(axis=1)


def roc_band(scores: Scores, false_positive_rates: np.ndarray) -> np.ndarray:
    """Pointwise 95% intervals (2, n_rates) of the mean sensitivity, as for any other score."""

    @lru_cache(maxsize=1)
    def curves(test: Resamples) -> np.ndarray:
        return sensitivities(
            test.codes == 1, test.probabilities[:, 1], false_positive_rates, test.weights
        )

    def at(place: int) -> Metric:
        return Metric(str(place), "sensitivity", lambda test: curves(test)[place], positives)

    metrics = {str(place): at(place) for place in range(len(false_positive_rates))}
    by_rate = Scores(scores.predictions, scores.design, scores.seed, metrics)
    return np.transpose([score_interval(by_rate.estimate(name)) for name in metrics])


def sensitivities(
    true: np.ndarray, stated: np.ndarray, false_positive_rates: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The ROC curve (n_rates, n_resamples) under each column of ``weights``; NaN for one class."""
    order = np.argsort(-stated)
    last_of_ties = np.r_[np.diff(stated[order]) != 0, True]
    curves = np.full((len(false_positive_rates), weights.shape[1]), np.nan)
    for column, own in enumerate(weights[order].T):
        misses, hits = (np.r_[0, (own * it[order]).cumsum()[last_of_ties]] for it in (~true, true))
        if misses[-1] and hits[-1]:
            curves[:, column] = np.interp(
                false_positive_rates, misses / misses[-1], hits / hits[-1]
            )
    return curves


def _at_threshold(scores: Scores, inner: Predictions) -> dict[str, Triple]:
    """Each outer fold's test samples are called by the threshold of its own inner predictions."""
    tested = scores.predictions
    called, thresholds = np.empty(len(tested.codes), bool), []
    for fold, rows in tested.folds.items():
        own = inner.folds[fold]
        thresholds.append(threshold_for(inner.probabilities[own, 1][inner.codes[own] == 0]))
        called[rows] = tested.probabilities[rows, 1] > thresholds[-1]
    calls = tested.with_probabilities(np.c_[~called, called].astype(float))
    rates = Scores(calls, scores.design, scores.seed, _RATES)
    estimates = {name: rates.estimate(name) for name in _RATES}
    found = {name: (it.mean, *score_interval(it)) for name, it in estimates.items()}
    prevalence = tested.codes.mean()
    return {
        "threshold": (float(np.median(thresholds)), np.nan, np.nan),
        **found,
        "prevalence": (prevalence, np.nan, np.nan),
        **predictive_values(found["sensitivity"], found["specificity"], prevalence),
    }


def _logistic(
    design: np.ndarray, offset: np.ndarray | float, true: np.ndarray, groups: np.ndarray
) -> Triple:
    """The last coefficient of a logistic regression, with errors clustered by group."""
    from scipy.optimize import minimize  # slow to import

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        sums = design @ weights + offset
        return np.sum(np.logaddexp(0, sums) - true * sums), design.T @ (expit(sums) - true)

    def curvature(weights: np.ndarray) -> np.ndarray:
        fitted = expit(design @ weights + offset)
        return (design.T * fitted * (1 - fitted)) @ design

    best = minimize(
        loss, np.zeros(design.shape[1]), method="trust-exact", jac=True, hess=curvature
    ).x
    influence = (true - expit(design @ best + offset)) * (
        design @ np.linalg.pinv(curvature(best))[-1]
    )
    n_groups = groups.max() + 1
    error = np.sqrt(np.sum(np.bincount(groups, influence) ** 2) * n_groups / max(n_groups - 1, 1))
    margin = stdtrit(n_groups - 1, 1 - ALPHA / 2) * error
    return best[-1], best[-1] - margin, best[-1] + margin
