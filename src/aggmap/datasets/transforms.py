"""Transforms that use one sample at a time, so that none can carry anything between folds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from aggmap.errors import InputError
from aggmap.spec.dataset import Transform
from aggmap.spec.parts import feature_prefix

_BLOCK = 256  # rows held in double precision at a time
_ALL = slice(None)


def apply_transform(table: pd.DataFrame, steps: Sequence[Transform]) -> pd.DataFrame:
    """Transform each row on its own. Missing values stay missing.

    Parameters
    ----------
    table : DataFrame of shape (n_samples, n_features)
    steps : sequence of Transform
        Applied in order, each to all features or to those of its ``block``.

    Returns
    -------
    DataFrame of shape (n_samples, n_features), float32

    Examples
    --------
    >>> apply_transform(pd.DataFrame([[0, 3]]), [Transform(name="log2p1")]).to_numpy().tolist()
    [[0.0, 2.0]]
    """
    if not steps:
        return table.astype(np.float32)
    result = np.empty(table.shape, np.float32)
    for start in range(0, len(table), _BLOCK):
        block = table.iloc[start : start + _BLOCK]
        values = np.ascontiguousarray(block.to_numpy(np.float32), dtype=float)
        for step in steps:
            own = table.columns.str.startswith(feature_prefix(step.block)) if step.block else _ALL
            values[:, own] = _apply(step, np.ascontiguousarray(values[:, own]), block.loc[:, own])
        result[start : start + _BLOCK] = values
    return pd.DataFrame(result, table.index, table.columns, copy=False)


def _apply(step: Transform, values: np.ndarray, block: pd.DataFrame) -> np.ndarray:
    name, pseudocount = step.name, step.pseudocount

    def refuse(wrong: np.ndarray, remedy: str) -> None:
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(
                f"`transform: {name}` cannot take the value {values[row, column]:g} of feature "
                f"{block.columns[column]!r} in sample {block.index[row]!r}. {remedy}"
            )

    if step.bound is not None:
        return values.clip(-step.bound, step.bound)
    if name == "floor":
        return values.clip(0)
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
