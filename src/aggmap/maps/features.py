"""Read a table's features a block at a time: their statistics, the filter and the scaling."""

import re
from collections.abc import Iterable, Iterator
from numbers import Real

import numpy as np
import pandas as pd

from aggmap.errors import InputError, listing

BOUNDED_SCALINGS = ("clipped", "root")
SCALINGS = ("minmax", *BOUNDED_SCALINGS, "standard", None)

_BLOCK_VALUES = 2**22  # 32 MB of float64
_ROUNDING = 1e-13  # A range this small beside the values, as of 0.1 + 0.2 and 0.3, is no range.


def by_name(names: Iterable[str]) -> list[str]:
    """Sort names as a person would, ``x2`` before ``x10``."""

    def key(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name

    return sorted(names, key=key)


def block_length(n_samples: int) -> int:
    """How many features to hold in float64 at once."""
    return int(np.clip(_BLOCK_VALUES // max(n_samples, 1), 1, 1024))


def feature_blocks(table: pd.DataFrame) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield a range of columns and their values: a float64 copy, one contiguous row a feature.

    Sums along such rows do not depend on the table's column order or memory layout.
    """
    step = block_length(len(table))
    for start in range(0, table.shape[1], step):
        span = slice(start, start + step)
        values = _numbers(table.iloc[:, span])
        if np.isinf(values).any():
            infinite = [name for name in table if np.isinf(_numbers(table[[name]])).any()]
            raise InputError(
                f"The table holds infinity in {listing(infinite)}, as the log of zero would give. "
                "Replace it with a number, or with NaN for a missing value."
            )
        yield span, values


def _numbers(table: pd.DataFrame) -> np.ndarray:
    others = [name for name, dtype in table.dtypes.items() if dtype.kind not in "biuf"]
    if text := [name for name in others if not all(map(_is_number, table[name].dropna()))]:
        raise InputError(
            f"Features must be numbers, unlike {listing(text)}. Drop or encode these columns."
        )
    if others:
        table = table.astype(object).fillna(np.nan)
    return np.array(table.to_numpy(np.float64, na_value=np.nan).T, order="C")


def _is_number(value: object) -> bool:
    return isinstance(value, Real | np.bool_)


def describe(table: pd.DataFrame) -> pd.DataFrame:
    """The ``min``, ``range``, ``mean`` and ``variance`` of each feature, missing values aside.

    A feature that is constant or always missing has a range and a variance of exactly 0.
    """
    statistics = np.empty((table.shape[1], 4))
    for span, values in feature_blocks(table):
        low = np.nan_to_num(np.fmin.reduce(values, axis=1))
        high = np.nan_to_num(np.fmax.reduce(values, axis=1))
        count = (~np.isnan(values)).sum(axis=1)
        mean = np.nansum(values, axis=1) / np.maximum(count, 1)
        variance = np.nansum((values - mean[:, None]) ** 2, axis=1) / np.maximum(count - 1, 1)
        varies = high - low > _ROUNDING * np.maximum(abs(low), abs(high))
        statistics[span] = np.column_stack([low, (high - low) * varies, mean, variance * varies])
    return pd.DataFrame(statistics, table.columns, ["min", "range", "mean", "variance"])


def medians(table: pd.DataFrame) -> np.ndarray:
    """Of each feature, missing values aside; NaN if it has no other."""
    return np.concatenate([pd.DataFrame(values.T).median() for _, values in feature_blocks(table)])


def most_variable(
    variance: pd.Series, threshold: float | None, most: int | None, key: str = "variance_threshold"
) -> list[str]:
    """The features that pass the variance filter, sorted by name, which also breaks ties.

    ``key`` is the user's name for the threshold.
    """
    kept = variance.loc[by_name(variance.index)]
    if threshold is not None:
        kept = kept[kept > threshold]
    if kept.empty:
        raise InputError(
            f"No feature has a variance above {key}={threshold}; the largest is "
            f"{variance.max():.3g}. Lower the threshold."
        )
    return by_name(kept.sort_values(ascending=False, kind="stable").index[:most])


def scaling_terms(statistics: pd.DataFrame, scaling: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The ``offset`` and ``factor`` of ``(x - offset) * factor``.

    A constant feature has the factor 0: nothing can be learnt from it, so whatever it holds in
    later samples must not reach the network.
    """
    if scaling is None:
        return np.zeros(len(statistics)), np.ones(len(statistics))
    if scaling == "standard":
        offset, spread = statistics["mean"].to_numpy(), np.sqrt(statistics["variance"].to_numpy())
    else:
        offset, spread = statistics["min"].to_numpy(), statistics["range"].to_numpy()
    return offset, np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
