"""Transforms that use one sample at a time, so that none can carry anything between folds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from aggmap.datasets.sources import as_list
from aggmap.errors import InputError, suggestion

_NAMES = ("log2p1", "log10", "clr", "cpm", "clip")
_BLOCK = 256  # rows held in double precision at a time


def apply_transform(table: pd.DataFrame, transform: Any) -> pd.DataFrame:
    """Transform each row on its own. Missing values stay missing.

    Parameters
    ----------
    table : DataFrame of shape (n_samples, n_features)
    transform : str, mapping, list or None
        "log2p1", "log10", "clr" or "cpm"; ``{"name": "clr", "pseudocount": 0.5}``;
        ``{"name": "clip", "bound": 5}``; or a list of these, applied in order.

    Returns
    -------
    DataFrame of shape (n_samples, n_features), float32

    Examples
    --------
    >>> apply_transform(pd.DataFrame([[0, 3]]), "log2p1").to_numpy().tolist()
    [[0.0, 2.0]]
    """
    steps = [step if isinstance(step, Mapping) else {"name": step} for step in as_list(transform)]
    if not steps:
        return table.astype(np.float32)
    result = np.empty(table.shape, np.float32)
    for start in range(0, len(table), _BLOCK):
        block = table.iloc[start : start + _BLOCK]
        values = np.ascontiguousarray(block.to_numpy(np.float32), dtype=float)
        for step in steps:
            values = _apply(step, values, block)
        result[start : start + _BLOCK] = values
    return pd.DataFrame(result, table.index, table.columns, copy=False)


def _apply(step: Mapping[str, Any], values: np.ndarray, block: pd.DataFrame) -> np.ndarray:
    name, pseudocount = step["name"], float(step.get("pseudocount", 0))

    def refuse(wrong: np.ndarray, remedy: str) -> None:
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(
                f"`transform: {name}` cannot take the value {values[row, column]:g} of feature "
                f"{block.columns[column]!r} in sample {block.index[row]!r}. {remedy}"
            )

    if name not in _NAMES:
        raise InputError(f"There is no transform {name!r}. {suggestion(name, _NAMES)}")
    if (name == "clip") != ("bound" in step):
        raise InputError("`clip` and `bound` go together: `transform: {name: clip, bound: 5}`.")
    if name == "clip":
        return values.clip(-step["bound"], step["bound"])
    refuse(values < 0, "Negative values suggest a table on a log scale: remove `transform`.")
    if name == "log2p1":
        return np.log2(values + 1)
    if name == "cpm":
        totals = np.nansum(values, axis=1, keepdims=True)
        refuse((totals == 0) & (values == 0), "That sample has no counts at all: remove it.")
        return 1e6 * values / np.where(totals > 0, totals, 1)
    refuse(
        values + pseudocount == 0,
        f"Add a pseudocount below the smallest real value: `transform: {{name: {name}, "
        "pseudocount: 0.5}` suits counts.",
    )
    if name == "log10":
        return np.log10(values + pseudocount)
    logs = np.log(values + pseudocount)
    present = np.isfinite(logs).sum(axis=1, keepdims=True)
    return logs - np.nansum(logs, axis=1, keepdims=True) / np.maximum(present, 1)
