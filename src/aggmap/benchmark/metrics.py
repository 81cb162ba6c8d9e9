"""Scores of class probabilities, for one test set or for many resamples of it at once."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from aggmap.errors import InputError, suggestion

METRICS = (
    *("roc_auc", "pr_auc", "accuracy", "balanced_accuracy", "sensitivity", "specificity"),
    *("kappa", "mcc", "log_loss", "brier"),
)
LOWER_IS_BETTER = frozenset({"log_loss", "brier"})

# A probability of zero costs a large, finite log loss, as in scikit-learn.
_LEAST_PROBABILITY = np.finfo(float).eps


def score(metric: str, codes: ArrayLike, probabilities: ArrayLike) -> float:
    """Score class probabilities against the true classes.

    Parameters
    ----------
    metric : str
        One of `METRICS`.
    codes : array of int, shape (n_samples,)
        Each sample's class, as a column of ``probabilities``.
    probabilities : array of shape (n_samples, n_classes)
        Of two classes the last is positive. With more, one-against-the-rest scores are averaged
        over the classes that occur in ``codes``.

    Returns
    -------
    float
        NaN where the metric is undefined, such as ROC-AUC on samples of one class.

    Examples
    --------
    >>> score("roc_auc", [0, 0, 1], [[0.9, 0.1], [0.4, 0.6], [0.4, 0.6]])
    0.75
    """
    if metric not in METRICS:
        raise InputError(f"There is no metric {metric!r}. {suggestion(metric, METRICS)}")
    codes = np.asarray(codes)
    return weighted_scores(codes, probabilities, np.ones((len(codes), 1)))[metric].item()


def weighted_scores(
    codes: np.ndarray, probabilities: ArrayLike, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """Every metric under each column of ``weights``, of shape (n_samples, n_resamples)."""
    probabilities = np.asarray(probabilities, dtype=float)
    if not np.isfinite(probabilities).all():
        raise InputError("Some class probabilities are missing or infinite, so there is no score.")
    with np.errstate(divide="ignore", invalid="ignore"):
        return (
            _ranking_scores(codes, probabilities, weights)
            | _decision_scores(codes, probabilities, weights)
            | _losses(codes, probabilities, weights)
        )


def metric_range(metric: str, n_classes: int) -> tuple[float, float]:
    """The least and the greatest value that ``metric`` can take."""
    if metric == "log_loss":
        return 0.0, float(-np.log(_LEAST_PROBABILITY))
    if metric == "brier" and n_classes > 2:
        return 0.0, 2.0
    return (-1.0, 1.0) if metric in ("kappa", "mcc") else (0.0, 1.0)


def chance_level(metric: str, class_counts: ArrayLike) -> float:
    """The best score without looking at a sample. NaN where a constant answer can be perfect."""
    shares = np.asarray(class_counts) / np.sum(class_counts)
    if metric in ("sensitivity", "specificity") and len(shares) == 2:
        return np.nan
    present = np.flatnonzero(shares)
    guess = np.tile(shares, (len(present), 1))
    return weighted_scores(present, guess, shares[present, None])[metric].item()


def judged_classes(n_classes: int) -> list[int]:
    """The classes that are each scored against the rest: of two, only the positive one."""
    return [1] if n_classes == 2 else list(range(n_classes))


def _ranking_scores(
    codes: np.ndarray, probabilities: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    areas = np.array(
        [
            _areas(codes == code, probabilities[:, code], weights)
            for code in judged_classes(probabilities.shape[1])
        ]
    )
    return {"roc_auc": _macro(areas[:, 0]), "pr_auc": _macro(areas[:, 1])}


def _areas(
    positive: np.ndarray, probability: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """ROC-AUC and average precision of one class.

    Only the positives' probabilities matter as thresholds. Samples are summed into the bins above,
    at and below each of them, so that one sort serves every resample.
    """
    thresholds = np.unique(-probability[positive])
    bins = thresholds.searchsorted(-probability) + thresholds.searchsorted(-probability, "right")
    n_bins = 2 * len(thresholds) + 1
    totals = _sum_by(bins + n_bins * positive, 2 * n_bins, weights)
    hits, misses = totals[n_bins + 1 :: 2], totals[:n_bins]
    tied = misses[1::2]
    true_positives, false_positives = hits.cumsum(0), (misses[:-1:2] + tied).cumsum(0)
    n_positive, n_negative = hits.sum(0), misses.sum(0)

    misordered = (hits * (false_positives - tied / 2)).sum(0) / (n_positive * n_negative)
    precision = true_positives / (true_positives + false_positives)
    average_precision = (hits * precision).sum(0, where=hits > 0) / n_positive
    return 1 - misordered, np.where(n_negative > 0, average_precision, np.nan)


def _decision_scores(
    codes: np.ndarray, probabilities: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    n_classes = probabilities.shape[1]
    calls = probabilities.argmax(axis=1)
    true, called = _sum_by(codes, n_classes, weights), _sum_by(calls, n_classes, weights)
    right = _sum_by(np.where(calls == codes, codes, n_classes), n_classes + 1, weights)[:-1]
    total = true.sum(0)

    recall = right / true
    specificity = 1 - (called - right) / (total - true)
    if n_classes > 2:
        specificity[true == 0] = np.nan
    expected = (true * called).sum(0)
    excess = right.sum(0) * total - expected
    spread = np.sqrt((total**2 - (true**2).sum(0)) * (total**2 - (called**2).sum(0)))
    needing_two_classes = {
        "balanced_accuracy": _macro(recall),
        "kappa": excess / (total**2 - expected),
        # Always giving one answer scores 0. As NaN, a method's worst folds would drop out.
        "mcc": np.where(spread > 0, excess / spread, 0.0),
    }
    two_classes = np.count_nonzero(true, axis=0) > 1
    return {
        "accuracy": right.sum(0) / total,
        "sensitivity": _macro(recall[judged_classes(n_classes)]),
        "specificity": _macro(specificity[judged_classes(n_classes)]),
    } | {name: np.where(two_classes, value, np.nan) for name, value in needing_two_classes.items()}


def _losses(
    codes: np.ndarray, probabilities: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    n_classes = probabilities.shape[1]
    truth = codes[:, None] == np.arange(n_classes)
    losses = {
        "log_loss": -np.log(probabilities[truth].clip(_LEAST_PROBABILITY, 1)),
        "brier": ((probabilities - truth) ** 2)[:, judged_classes(n_classes)].sum(1),
    }
    total = weights.sum(0)
    return {name: loss @ weights / total for name, loss in losses.items()}


def _sum_by(bins: np.ndarray, n_bins: int, weights: np.ndarray) -> np.ndarray:
    samples = np.arange(len(bins))
    return csr_array((np.ones(len(bins)), (bins, samples)), shape=(n_bins, len(bins))) @ weights


def _macro(by_class: np.ndarray) -> np.ndarray:
    defined = np.isfinite(by_class)
    return by_class.sum(0, where=defined) / defined.sum(0)
