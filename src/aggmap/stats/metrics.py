"""The metrics. To add one, add a `Metric` to `METRICS` at the end of this file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from aggmap.errors import InputError

# A probability of zero costs a large, finite log loss, as in scikit-learn.
_LEAST_PROBABILITY = np.finfo(float).eps
# The size of the test set on which a constant answer is scored.
_MANY_SAMPLES = 2**14


def judged_classes(n_classes: int) -> list[int]:
    """The classes that are each scored against the rest: of two, only the positive one."""
    return [1] if n_classes == 2 else list(range(n_classes))


class Resamples:
    """One test set under many weightings. What several metrics need is computed once.

    Parameters
    ----------
    codes : array of int, shape (n_samples,)
        Each sample's class, as a column of ``probabilities``.
    probabilities : array of shape (n_samples, n_classes)
        Of two classes the last is positive.
    weights : array of shape (n_samples, n_resamples), optional
        How often each sample counts in each resample. By default, each counts once.
    """

    def __init__(
        self, codes: ArrayLike, probabilities: ArrayLike, weights: np.ndarray | None = None
    ):
        self.codes = np.asarray(codes)
        self.probabilities = np.asarray(probabilities, dtype=float)
        if not np.isfinite(self.probabilities).all():
            raise InputError("Some class probabilities are missing or infinite: there is no score.")
        self.weights = np.ones((len(self.codes), 1)) if weights is None else weights
        self.n_classes = self.probabilities.shape[1]
        self.judged = judged_classes(self.n_classes)
        self.truth = self.codes[:, None] == np.arange(self.n_classes)
        self.calls = self.probabilities.argmax(axis=1)

    @cached_property
    def counts(self) -> np.ndarray:
        """By class and resample, the samples that are in it, that are called it, and both."""
        called = self.calls[:, None] == np.arange(self.n_classes)
        return np.array([it.T @ self.weights for it in (self.truth, called, self.truth & called)])

    @cached_property
    def areas(self) -> np.ndarray:
        """ROC-AUC and average precision, each by judged class and resample."""
        return np.stack([self._areas(code) for code in self.judged], axis=1)

    def mean(self, by_sample: np.ndarray) -> np.ndarray:
        return by_sample @ self.weights / self.weights.sum(0)

    def if_two_classes(self, scores: np.ndarray) -> np.ndarray:
        """``scores``, with NaN for the resamples that hold only one class."""
        return np.where(np.count_nonzero(self.counts[0], axis=0) > 1, scores, np.nan)

    def _areas(self, code: int) -> tuple[np.ndarray, np.ndarray]:
        from scipy.sparse import csc_array  # slow to import, and planning reads this module

        # Only the positives' probabilities matter as thresholds. Samples are summed into the bins
        # above, at and below each of them, so that one sort serves every resample.
        positive, order = self.truth[:, code], -self.probabilities[:, code]
        thresholds = np.unique(order[positive])
        n_bins = 2 * len(thresholds) + 1
        bins = thresholds.searchsorted(order) + thresholds.searchsorted(order, "right")
        one_hot = np.ones(len(order)), bins + n_bins * positive, np.arange(len(order) + 1)
        totals = csc_array(one_hot, shape=(2 * n_bins, len(order))) @ self.weights
        hits, misses = totals[n_bins + 1 :: 2], totals[:n_bins]
        tied = misses[1::2]
        true_positives, false_positives = hits.cumsum(0), (misses[:-1:2] + tied).cumsum(0)
        n_positive, n_negative = hits.sum(0), misses.sum(0)

        misordered = (hits * (false_positives - tied / 2)).sum(0) / (n_positive * n_negative)
        precision = true_positives / (true_positives + false_positives)
        average_precision = (hits * precision).sum(0, where=hits > 0) / n_positive
        return 1 - misordered, np.where(n_negative > 0, average_precision, np.nan)


@dataclass(frozen=True)
class Metric:
    """All that tuning, the statistics and the report know of a metric.

    Attributes
    ----------
    function
        Gives a score for each of the `Resamples`, NaN where it is undefined.
    sample_sizes
        From the number of groups in each class, the sizes of the samples that the score rests on.
        They set an interval's least width. By default, all groups form one sample.
    counts_calls
        Whether only the predicted classes matter, and not their probabilities.
    bounds, multiclass_bounds
        The least and the greatest score. The second holds beyond two classes, if it is given.
    random_score
        From the number of groups in each class, the mean score of random probabilities. It is
        needed only where that beats a constant answer, as a small test set's PR-AUC does.
    chance_corrected
        Whether the score is rescaled so that a guess gets 0.
    tunable
        Whether ``cv.tune_by`` may name it. Not so if a constant answer can be perfect.
    prominent
        Whether it stands in the report's first table.
    """

    name: str
    title: str
    function: Callable[[Resamples], np.ndarray]
    sample_sizes: Callable[[np.ndarray], np.ndarray] | None = None
    counts_calls: bool = False
    lower_is_better: bool = False
    bounds: tuple[float, float] = (0.0, 1.0)
    multiclass_bounds: tuple[float, float] | None = None
    random_score: Callable[[np.ndarray], float] | None = None
    chance_corrected: bool = False
    tunable: bool = True
    prominent: bool = False

    def __call__(self, resamples: Resamples) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.function(resamples)

    def score(self, codes: ArrayLike, probabilities: ArrayLike) -> float:
        """The score of one test set, whose arrays are as for `Resamples`.

        >>> METRICS["roc_auc"].score([0, 0, 1], [[0.9, 0.1], [0.4, 0.6], [0.4, 0.6]])
        0.75
        """
        return self(Resamples(codes, probabilities)).item()

    def range(self, n_classes: int) -> tuple[float, float]:
        return self.multiclass_bounds if self.multiclass_bounds and n_classes > 2 else self.bounds

    def chance(self, class_counts: ArrayLike) -> float:
        """The best score of a constant answer: the classes' shares, or always one class."""
        return _best_constant_score(self, tuple(np.asarray(class_counts) / np.sum(class_counts)))


Metrics = Mapping[str, Metric]


@lru_cache(maxsize=1024)
def _best_constant_score(metric: Metric, shares: tuple[float, ...]) -> float:
    present = np.flatnonzero(shares)
    weights = np.take(shares, present)[:, None] * _MANY_SAMPLES
    scores = [
        metric(Resamples(present, np.tile(answer, (len(present), 1)), weights)).item()
        for answer in (shares, *np.eye(len(shares))[present])
    ]
    return float((np.fmin if metric.lower_is_better else np.fmax).reduce(scores))


def _class_mean(by_class: np.ndarray) -> np.ndarray:
    defined = np.isfinite(by_class)
    return by_class.sum(0, where=defined) / defined.sum(0)


def _recalls(test: Resamples) -> np.ndarray:
    true, _, right = test.counts
    return right / true


def _specificity(test: Resamples) -> np.ndarray:
    true, called, right = test.counts
    by_class = 1 - (called - right) / (true.sum(0) - true)
    if test.n_classes > 2:
        by_class[true == 0] = np.nan
    return _class_mean(by_class[test.judged])


def _kappa(test: Resamples) -> np.ndarray:
    true, called, right = test.counts
    total, expected = true.sum(0), (true * called).sum(0)
    return test.if_two_classes((right.sum(0) * total - expected) / (total**2 - expected))


def _mcc(test: Resamples) -> np.ndarray:
    true, called, right = test.counts
    total = true.sum(0)
    excess = right.sum(0) * total - (true * called).sum(0)
    spread = np.sqrt((total**2 - (true**2).sum(0)) * (total**2 - (called**2).sum(0)))
    # Always giving one answer scores 0. As NaN, a method's worst folds would drop out.
    return test.if_two_classes(np.where(spread > 0, excess / spread, 0.0))


def _random_pr_auc(class_sizes: np.ndarray) -> float:
    n, n_positive = class_sizes.sum(), positives(class_sizes)
    n_positive = n_positive[n_positive > 0]
    mean_inverse_rank = np.mean(1 / np.arange(1, n + 1))
    return np.mean(n_positive - 1 + (n - n_positive) * mean_inverse_rank) / (n - 1)


def each_class(class_sizes: np.ndarray) -> np.ndarray:
    return class_sizes


def positives(class_sizes: np.ndarray) -> np.ndarray:
    return class_sizes[judged_classes(len(class_sizes))]


def negatives(class_sizes: np.ndarray) -> np.ndarray:
    return class_sizes.sum() - positives(class_sizes)


def ranked_pairs(class_sizes: np.ndarray) -> np.ndarray:
    """The number of coin tosses whose variance is that of Mann and Whitney's statistic."""
    return 3 * positives(class_sizes) * negatives(class_sizes) / (class_sizes.sum() + 1)


_BUILT_IN = [
    Metric(
        "roc_auc", "ROC-AUC", lambda test: _class_mean(test.areas[0]), ranked_pairs, prominent=True
    ),
    Metric(
        "pr_auc",
        "PR-AUC",
        lambda test: _class_mean(test.areas[1]),
        positives,
        random_score=_random_pr_auc,
    ),
    Metric(
        "accuracy",
        "accuracy",
        lambda test: test.mean(test.calls == test.codes),
        counts_calls=True,
        prominent=True,
    ),
    Metric(
        "balanced_accuracy",
        "balanced accuracy",
        lambda test: test.if_two_classes(_class_mean(_recalls(test))),
        each_class,
        counts_calls=True,
        prominent=True,
    ),
    Metric(
        "sensitivity",
        "sensitivity",
        lambda test: _class_mean(_recalls(test)[test.judged]),
        positives,
        counts_calls=True,
        tunable=False,
        prominent=True,
    ),
    Metric(
        "specificity",
        "specificity",
        _specificity,
        negatives,
        counts_calls=True,
        tunable=False,
        prominent=True,
    ),
    Metric(
        "kappa",
        "Cohen's kappa",
        _kappa,
        each_class,
        counts_calls=True,
        bounds=(-1.0, 1.0),
        chance_corrected=True,
    ),
    Metric(
        "mcc", "MCC", _mcc, each_class, counts_calls=True, bounds=(-1.0, 1.0), chance_corrected=True
    ),
    Metric(
        "log_loss",
        "log loss",
        lambda test: test.mean(-np.log(test.probabilities[test.truth].clip(_LEAST_PROBABILITY, 1))),
        lower_is_better=True,
        bounds=(0.0, float(-np.log(_LEAST_PROBABILITY))),
    ),
    Metric(
        "brier",
        "Brier score",
        lambda test: test.mean(((test.probabilities - test.truth) ** 2)[:, test.judged].sum(1)),
        lower_is_better=True,
        multiclass_bounds=(0.0, 2.0),
    ),
]
METRICS: Metrics = {metric.name: metric for metric in _BUILT_IN}
