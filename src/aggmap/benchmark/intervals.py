"""Standard errors, 95% intervals and paired tests that claim no more than the patients can show.

A standard error estimated from the scores is zero when they all agree, as on ten test patients who
are all classified correctly. So each interval also has a least width, set by the patients' number.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri, stdtr, stdtrit

from aggmap.benchmark.metrics import LOWER_IS_BETTER, chance_level, judged_classes, metric_range

ALPHA = 0.05
N_RESAMPLES = 1000

_TAIL = ALPHA / 2
_COUNTING_CALLS = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "kappa", "mcc")


@dataclass(frozen=True)
class Estimate:
    """A mean score, or a mean difference of scores, and the evidence behind it."""

    metric: str
    n_classes: int
    mean: float
    standard_error: float
    degrees_of_freedom: int
    patients: float

    @property
    def margin(self) -> float:
        return stdtrit(self.degrees_of_freedom, 1 - _TAIL) * self.standard_error


def corrected_error(fold_scores: np.ndarray, test_share: float) -> float:
    """Nadeau and Bengio's standard error of a mean over folds whose training sets overlap."""
    if len(fold_scores) < 2:
        return np.nan
    overlap = test_share / (1 - test_share)
    return float(np.sqrt((1 / len(fold_scores) + overlap) * fold_scores.var(ddof=1)))


def resampling_weights(groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """How often each sample's patient is drawn, of shape (n_samples, `N_RESAMPLES`)."""
    names, patient = np.unique(groups, return_inverse=True)
    draws = rng.integers(len(names), size=(N_RESAMPLES, len(names)))
    counts = np.array([np.bincount(draw, minlength=len(names)) for draw in draws], dtype=float)
    return np.ascontiguousarray(counts.T)[patient]


def effective_patients(metric: str, by_class: np.ndarray, total: int) -> float:
    """The number of coin tosses that would be as informative about ``metric`` as one test set.

    ``by_class`` counts the patients with a sample in each class, ``total`` all patients.
    """
    inside = by_class[judged_classes(len(by_class))]
    outside = by_class.sum() - inside
    counts = {
        "roc_auc": 3 * inside * outside / (inside + outside + 1),  # Mann and Whitney's variance
        "pr_auc": inside,
        "sensitivity": inside,
        "specificity": outside,
        **dict.fromkeys(("balanced_accuracy", "kappa", "mcc"), by_class),
    }.get(metric, np.array([total]))
    return min(pooled_count(counts), total)


def pooled_count(counts: np.ndarray) -> float:
    """The count behind a plain mean of proportions, each with its own count: small ones weigh."""
    counts = counts[counts > 0]
    return float(len(counts) ** 2 / (1 / counts).sum()) if len(counts) else np.nan


def score_interval(estimate: Estimate) -> tuple[float, float]:
    """The t interval, widened to the least width and kept within the metric's range."""
    least_low, least_high = _least_interval(estimate)
    low, high = np.clip(
        [
            np.minimum(estimate.mean - estimate.margin, least_low),
            np.maximum(estimate.mean + estimate.margin, least_high),
        ],
        *metric_range(estimate.metric, estimate.n_classes),
    )
    return low, high


def paired_test(difference: Estimate) -> tuple[float, float, float]:
    """The interval and two-sided p-value of a difference: 0 is outside just where p < `ALPHA`."""
    size, least_error = abs(difference.mean), _least_error(difference)
    statistic = size / np.maximum(difference.standard_error, np.finfo(float).eps)
    p_value = 2 * np.maximum(
        stdtr(difference.degrees_of_freedom, -statistic), ndtr(-size / least_error)
    )
    margin = np.maximum(difference.margin, ndtri(1 - _TAIL) * least_error)
    span = np.ptp(metric_range(difference.metric, difference.n_classes))
    low, high = np.clip([difference.mean - margin, difference.mean + margin], -span, span)
    return low, high, p_value


def paired_error(difference: Estimate) -> float:
    """The standard error of a difference, or the least one that its patients allow."""
    return float(np.maximum(difference.standard_error, _least_error(difference)))


def _least_interval(estimate: Estimate) -> tuple[float, float]:
    mean, patients, span = estimate.mean, estimate.patients, _span(estimate)
    if estimate.metric in LOWER_IS_BETTER:
        # A kind of patient this rare may have been missed, and might get no more than a guess.
        unseen = 1 - _TAIL ** (1 / patients)
        return mean * (1 - unseen), mean + unseen * max(span - mean, 0)
    # Clopper and Pearson's interval, with the score read as a share of correct calls.
    right = patients * np.clip(1 - (1 - mean) / span, 0, 1)
    wrong = patients - right
    low = betaincinv(right, wrong + 1, _TAIL) if right > 0 else 0.0
    high = betaincinv(right + 1, wrong, 1 - _TAIL) if wrong > 0 else 1.0
    return 1 - span * (1 - low), 1 - span * (1 - high)


def _least_error(difference: Estimate) -> float:
    """One patient's worth of score; for counts of correct calls, McNemar's error on top of it."""
    one_patient = _span(difference) / difference.patients
    discordant = abs(difference.mean) / one_patient if difference.metric in _COUNTING_CALLS else 0
    return one_patient * np.sqrt(1 + discordant)


def _span(estimate: Estimate) -> float:
    """How far a score moves from all right to all wrong, or a loss from perfect to guessing."""
    if estimate.metric in LOWER_IS_BETTER:
        return _guessing_loss(estimate.metric, estimate.n_classes)
    if estimate.metric in ("kappa", "mcc"):
        return estimate.n_classes / (estimate.n_classes - 1)
    return 1.0


@cache
def _guessing_loss(metric: str, n_classes: int) -> float:
    return chance_level(metric, np.ones(n_classes))
