"""95% intervals and paired tests that claim no more than the test samples can show.

A standard error estimated from the scores is zero when they all agree, as on ten test samples that
are all classified correctly. So each interval also has a least width, set by the sample size.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import betainc, betaincinv, ndtr, ndtri, stdtr, stdtrit

from aggmap.stats.metrics import Metric

ALPHA = 0.05
N_RESAMPLES = 1000

_TAIL = ALPHA / 2


@dataclass(frozen=True)
class Estimate:
    """A mean score, or a mean difference of scores. ``sample_size`` is an `effective_size`."""

    metric: Metric
    n_classes: int
    mean: float
    standard_error: float
    degrees_of_freedom: float
    sample_size: float

    @property
    def margin(self) -> float:
        return stdtrit(self.degrees_of_freedom, 1 - _TAIL) * self.standard_error


def variance_inflation(n_folds: float, test_share: float) -> float:
    """Nadeau and Bengio's factor on the variance of a mean over folds, for the luck of training.

    Folds train each other's models, so a pattern that two of them share by chance counts twice.
    ``test_share`` is the share of all samples that one fold tests.
    """
    return 1 + n_folds * test_share / (1 - test_share)


def corrected_error(fold_scores: np.ndarray, test_share: float, n_repeats: int = 1) -> float:
    """The standard error of a mean over folds. Repeats reuse the samples, and do not shrink it."""
    if len(fold_scores) < 2:
        return np.nan
    n_folds = len(fold_scores) / n_repeats
    return np.sqrt(fold_scores.var(ddof=1) / n_folds * variance_inflation(n_folds, test_share))


@lru_cache(maxsize=1)
def resampling_weights(n_groups: int, seed: int) -> np.ndarray:
    """How often the bootstrap draws each group, of shape (n_groups, `N_RESAMPLES`)."""
    draws = np.random.default_rng(seed).integers(n_groups, size=(N_RESAMPLES, n_groups))
    return np.column_stack([np.bincount(draw, minlength=n_groups) for draw in draws]).astype(float)


def effective_size(metric: Metric, class_sizes: np.ndarray, n_groups: int) -> float:
    """The number of coin tosses that would be as informative about ``metric`` as one test set.

    ``class_sizes`` counts the groups with a sample in each class.
    """
    if metric.sample_sizes is None:
        return n_groups
    return min(pooled_size(metric.sample_sizes(class_sizes)), n_groups)


def pooled_size(sizes: np.ndarray) -> float:
    """The sample size behind a plain mean of proportions, each from a sample of its own size."""
    sizes = sizes[sizes > 0]
    return float(len(sizes) ** 2 / (1 / sizes).sum()) if len(sizes) else np.nan


def score_interval(score: Estimate) -> tuple[float, float]:
    """The t interval, widened to the least width and kept within the metric's range."""
    least_low, least_high = _least_interval(score)
    low = np.minimum(score.mean - score.margin, least_low)
    high = np.maximum(score.mean + score.margin, least_high)
    return tuple(np.clip([low, high], *score.metric.range(score.n_classes)))


def chance_p_value(score: Estimate, chance: float, inflation: float) -> float:
    """The one-sided p-value of a score against ``chance``; NaN for a loss.

    The sample size alone sets the variance under chance. Unlike a t-test over five folds, this
    keeps its power at the small levels that the best of many methods must reach.
    """
    if _is_loss(score.metric):
        return np.nan
    best, poor = _scale(score)
    observed, expected = np.clip((np.array([score.mean, chance]) - poor) / (best - poor), 0, 1)
    right = score.sample_size * observed
    exact = betainc(right, score.sample_size - right + 1, expected) if right else 1.0
    # On the arcsine scale, a share of n has the variance 1 / 4n, whatever its value.
    gap = np.arcsin(np.sqrt(observed)) - np.arcsin(np.sqrt(expected))
    return np.maximum(exact, ndtr(-gap * np.sqrt(4 * score.sample_size / inflation)))


def clearly_above_chance(ci_low: float, chance: float, p_chance: float, n_methods: int) -> bool:
    """The verdict on a row of the summary that is the best of ``n_methods``."""
    return bool(ci_low > chance and p_chance * n_methods < _TAIL)


def paired_test(difference: Estimate) -> tuple[float, float, float]:
    """The interval and two-sided p-value of a difference: 0 is outside just where p < `ALPHA`."""
    size, least_error = abs(difference.mean), _least_error(difference)
    statistic = size / np.maximum(difference.standard_error, np.finfo(float).eps)
    p_value = 2 * np.maximum(
        stdtr(difference.degrees_of_freedom, -statistic), ndtr(-size / least_error)
    )
    margin = np.maximum(difference.margin, ndtri(1 - _TAIL) * least_error)
    span = np.ptp(difference.metric.range(difference.n_classes))
    low, high = np.clip([difference.mean - margin, difference.mean + margin], -span, span)
    return low, high, p_value


def paired_error(difference: Estimate) -> float:
    """The standard error of a difference, or the least one that its sample size allows."""
    return float(np.maximum(difference.standard_error, _least_error(difference)))


def _least_interval(score: Estimate) -> tuple[float, float]:
    best, poor = _scale(score)
    share_wrong = (score.mean - best) / (poor - best)
    if _is_loss(score.metric):
        # A kind of sample this rare may have been missed, and might get no more than a guess.
        unseen = 1 - _TAIL ** (1 / score.sample_size)
        ends = share_wrong * (1 - unseen), share_wrong + unseen * max(1 - share_wrong, 0)
    else:
        # Clopper and Pearson's interval, with the score read as a share of wrong calls.
        wrong = score.sample_size * np.clip(share_wrong, 0, 1)
        right = score.sample_size - wrong
        ends = (
            betaincinv(wrong, right + 1, _TAIL) if wrong > 0 else 0.0,
            betaincinv(wrong + 1, right, 1 - _TAIL) if right > 0 else 1.0,
        )
    return tuple(np.sort(best + (poor - best) * np.array(ends)))


def _least_error(difference: Estimate) -> float:
    """One group's worth of score; for counts of correct calls, McNemar's error on top of it."""
    one_group = np.ptp(_scale(difference)) / difference.sample_size
    discordant = abs(difference.mean) / one_group if difference.metric.counts_calls else 0
    return one_group * np.sqrt(1 + discordant)


def _scale(estimate: Estimate) -> tuple[float, float]:
    """The score when all calls are right, and when all are wrong or, for a loss, guessed."""
    metric, n_classes = estimate.metric, estimate.n_classes
    low, high = metric.range(n_classes)
    if _is_loss(metric):
        return low, metric.chance(np.ones(n_classes))
    if metric.chance_corrected:
        return high, -high / (n_classes - 1)
    return (low, high) if metric.lower_is_better else (high, low)


def _is_loss(metric: Metric) -> bool:
    return metric.lower_is_better and not metric.counts_calls
