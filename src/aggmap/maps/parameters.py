"""Checks of a layout's parameters, and the forms in which they are used and saved."""

import os
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from aggmap.errors import InputError, listing, suggestion


def check_choice(name: str, value: object, choices: Collection) -> None:
    if value not in list(choices):
        raise InputError(f"Unknown {name} {value!r}. {suggestion(value, choices)}")


def check_count(name: str, value: Any, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def labelled_matrix(metric: Any, columns: Sequence[str]) -> pd.DataFrame:
    """Supplied distances by feature name. Those of an array follow the table's ``columns``."""
    if isinstance(metric, pd.DataFrame):
        return metric
    if np.shape(metric) != (len(columns), len(columns)):
        raise InputError(
            f"metric must be a name or a {len(columns)} x {len(columns)} matrix of distances "
            f"between the table's columns, but its shape is {np.shape(metric)}."
        )
    return pd.DataFrame(metric, columns, columns, copy=False)


def groups_of(features: Sequence[str], groups: Any, columns: Sequence[str]) -> dict[str, str]:
    """The group of each feature, from a mapping or from one name for each of ``columns``."""
    if not hasattr(groups, "items"):
        if len(groups) != len(columns):
            raise InputError(
                f"feature_groups has {len(groups):,} names for {len(columns):,} columns. Give "
                "one for each column, or a mapping from feature to group."
            )
        groups = dict(zip(columns, groups, strict=True))
    known = {str(name): str(group) for name, group in groups.items() if not pd.isna(group)}
    if absent := [name for name in features if name not in known]:
        raise InputError(f"feature_groups has no group for {listing(absent)}. Give each one.")
    return {name: known[name] for name in features}


def padded_shape(shape: Any, grid: tuple[int, int]) -> tuple[int, int]:
    """The rows and columns of the image: ``shape``, which must hold the ``grid``, or the grid's."""
    if shape is None:
        return grid
    whole = np.shape(shape) == (2,) and all(isinstance(side, Integral) for side in shape)
    if not whole or shape[0] < grid[0] or shape[1] < grid[1]:
        raise InputError(
            f"shape must be (rows, columns) and hold the grid of {grid[0]} x {grid[1]}, not "
            f"{shape!r}. Enlarge it, leave it out, or lower max_features."
        )
    return int(shape[0]), int(shape[1])


def storable(value: Any) -> Any:
    """A parameter as JSON can hold it. A generator of random numbers is forgotten."""
    if isinstance(value, Mapping | pd.Series):
        return {str(key): storable(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.random.RandomState):
        return None
    if isinstance(value, np.generic):
        return value.item()
    return [storable(item) for item in value] if pd.api.types.is_list_like(value) else value
