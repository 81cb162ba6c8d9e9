"""Values below the limit of detection: how many a feature has, and what stands in for them.

The tables here are already transformed. ``log`` and ``pseudocount`` are as in `Detection`.
"""

import numpy as np
import pandas as pd

from aggmap.errors import InputError

_SHARE_OF_MINIMUM = {"half_minimum": 0.5, "zero": 0.0}


def detected_features(
    table: pd.DataFrame, min_detected: float, log: str | None, pseudocount: float
) -> pd.Index:
    """The features that are neither missing nor zero in at least this share of the samples."""
    shares = _detected(table.to_numpy(np.float32), log, pseudocount).mean(axis=0)
    if shares.max() < min_detected:
        raise InputError(
            f"No feature is detected in {min_detected:.0%} of the training samples; the best is in "
            f"{shares.max():.0%}. Lower `min_detected`."
        )
    return table.columns[shares >= min_detected]


def low_values(
    table: pd.DataFrame, strategy: str, log: str | None, pseudocount: float
) -> np.ndarray:
    """What replaces each feature's missing values under ``impute: strategy``."""
    values = table.to_numpy(np.float32)
    if strategy == "half_minimum":
        if log is None and (values < 0).any():
            raise InputError(
                "`impute: half_minimum` cannot take negative values. If the table is already "
                "logged, set `impute: minimum`."
            )
        values = np.where(_detected(values, log, pseudocount), values, np.nan)
    least = np.fmin.reduce(values, dtype=float)
    # A feature that no training sample has lies at least as low as any other.
    least[np.isnan(least)] = np.nan_to_num(np.fmin.reduce(least))
    if strategy != "minimum":
        least = _logged(
            _SHARE_OF_MINIMUM[strategy] * _unlogged(least, log, pseudocount), log, pseudocount
        )
    return least.astype(np.float32)


def _detected(values: np.ndarray, log: str | None, pseudocount: float) -> np.ndarray:
    if log == "clr" and pseudocount:  # each sample's zeros lie at a level of its own
        return values > np.fmin.reduce(values, axis=1, keepdims=True)
    zero = _logged(np.zeros(1), log, pseudocount).astype(np.float32)
    return ~np.isnan(values) & (values != zero)


def _logged(values: np.ndarray, log: str | None, pseudocount: float) -> np.ndarray:
    with np.errstate(divide="ignore"):
        match log:
            case "log2p1":
                return np.log2(values + 1)
            case "log10":
                return np.log10(values + pseudocount)
            case "clr":  # as a ratio to the sample's geometric mean
                return np.log(values)
    return values


def _unlogged(values: np.ndarray, log: str | None, pseudocount: float) -> np.ndarray:
    match log:
        case "log2p1":
            return np.exp2(values) - 1
        case "log10":
            return 10**values - pseudocount
        case "clr":
            return np.exp(values)
    return values
