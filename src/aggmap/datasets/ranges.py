"""What the training samples were like, so that samples in other units get no prediction.

A model extrapolates with confidence: values that are already logged, or a thousand times too
large, give probabilities beyond 0.9999999. docs/your-data.md states the rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from aggmap.archive import Arrays
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import Transform

# What turns each logarithmic transform's values into base 2.
_TO_LOG2 = {"log2p1": 1.0, "log10": float(np.log2(10)), "clr": float(np.log2(np.e))}
_LEAST_SEEN = 10  # detected values, for a feature's range to be known
_FEWEST_FEATURES = 3  # one or two extreme values are biology
_FEWEST_FOR_LEVELS = 20  # of fewer features, all can be near zero by chance
_FURTHER_ABOVE = 2  # doublings: disease can raise a few related markers far


@dataclass(frozen=True)
class TrainingRanges:
    """Bounds for new samples. Sizes are log2 of absolute values, with the transform's log undone.

    Attributes
    ----------
    to_log2 : float or None
        The factor that gives sizes from transformed values, or None if these are no logs.
    features : ndarray of shape (2, n_features)
        Each feature's least and greatest ordinary size; NaN where too few values show them.
    levels : ndarray of shape (2, 3)
        The same for a sample's mean value, its largest and its third largest.
    least_present, least_detected : int
        How many of a sample's values must not be missing, and how many must lie above its least
        value, which in most tables is a zero.
    """

    to_log2: float | None
    features: np.ndarray
    levels: np.ndarray
    least_present: int
    least_detected: int

    @classmethod
    def of(cls, table: pd.DataFrame, transform: Sequence[Transform]) -> Self:
        """From the training samples, after ``transform``."""
        names = [step.name for step in transform if not step.block]  # blocks differ in scale
        to_log2 = next((_TO_LOG2[name] for name in reversed(names) if name in _TO_LOG2), None)
        values = table.to_numpy(np.float32)
        sizes, detected = _sizes(values, to_log2), _detected(values)
        known = detected.sum(axis=0) >= min(_LEAST_SEEN, len(values) // 2)
        if values.shape[1] <= _FEWEST_FEATURES and not to_log2:
            known &= ~(values < 0).any(axis=0)  # centred values can all be near zero by chance
        n_present = (~np.isnan(values)).sum(axis=1)
        return cls(
            to_log2,
            features=np.where(known, _bounds(sizes), np.nan),
            levels=_bounds(_levels(sizes)),
            # One failed training sample must not let every failed sample pass.
            least_present=int(max(n_present.min() / 2, np.median(n_present) / 5)),
            least_detected=int(detected.sum(axis=1).min() / 10),
        )

    def faults(self, table: pd.DataFrame) -> pd.Series:
        """What is wrong with each transformed sample, or ""."""
        values = table.to_numpy(np.float32)
        sizes, detected = _sizes(values, self.to_log2), _detected(values)
        # Zeros are the same in any unit, so in a sparse table they would hide the other values.
        judged = detected & ~np.isnan(self.features[0])
        most = np.maximum(judged.sum(axis=1) / 2, min(_FEWEST_FEATURES, values.shape[1]))
        too_low = (judged & (sizes < self.features[0])).sum(axis=1) >= most
        too_high = (judged & (sizes > self.features[1])).sum(axis=1) >= most
        if values.shape[1] >= _FEWEST_FOR_LEVELS:
            levels = _levels(sizes)
            # A logarithm takes most off the largest values; another unit moves them all.
            too_low |= (levels < self.levels[0])[:, :2].any(axis=1)
            too_high |= levels[:, 2] > self.levels[1, 2] + _FURTHER_ABOVE
        faults = {
            "are nearly empty": (~np.isnan(values)).sum(axis=1) < self.least_present,
            "are nearly all zero": detected.sum(axis=1) < self.least_detected,
            "lie far below the training samples, as if already logged": too_low,
            "lie far above the training samples, as if in other units": too_high,
        }
        return pd.Series(np.select(list(faults.values()), list(faults), ""), table.index)

    def check(self, table: pd.DataFrame) -> None:
        """Refuse, by name, the transformed samples that have a fault."""
        faults = self.faults(table)
        faults = faults[faults != ""]
        if len(faults):
            by_fault = faults.groupby(faults.to_numpy(), sort=False)
            found = "; ".join(f"{listing(samples.index)} {fault}" for fault, samples in by_fault)
            raise InputError(
                f"Of the new samples, {found}. Give them in the units of the training file, "
                "before any `transform`, or remove them. If they really are so, set `extrapolate` "
                "to true, and do not trust their probabilities."
            )

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """As JSON-ready settings and plain arrays, which together are the fields."""
        arrays = {"features": self.features, "levels": self.levels}
        return {name: value for name, value in vars(self).items() if name not in arrays}, arrays


def _sizes(values: np.ndarray, to_log2: float | None) -> np.ndarray:
    if to_log2:
        return values * np.float32(to_log2)
    with np.errstate(divide="ignore"):
        return np.log2(abs(values))


def _levels(sizes: np.ndarray) -> np.ndarray:
    """The size of each sample's mean value, largest and third largest, (n_samples, 3)."""
    present = ~np.isnan(sizes)
    with np.errstate(all="ignore"):
        means = np.exp2(sizes, dtype=float).sum(axis=1, where=present) / present.sum(axis=1)
        largest = -np.sort(-sizes)[:, :_FEWEST_FEATURES]
        return np.column_stack([np.log2(means), largest[:, 0], largest[:, -1]])


def _bounds(sizes: np.ndarray) -> np.ndarray:
    """Each column's range without its zeros, widened by half its width or by one doubling."""
    finite = np.where(np.isfinite(sizes), sizes, np.nan)
    low, high = np.fmin.reduce(finite), np.fmax.reduce(finite)
    margin = np.maximum(1, (high - low) / 2)
    return np.stack([low - margin, high + margin])


def _detected(values: np.ndarray) -> np.ndarray:
    if values.shape[1] <= _FEWEST_FEATURES:  # a small panel's least value is seldom a zero
        return np.nan_to_num(values) != 0
    return values > np.fmin.reduce(values, axis=1, keepdims=True)
