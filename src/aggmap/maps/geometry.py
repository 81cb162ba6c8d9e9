"""The costly part of a map, which channel counts, scalings and methods can share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from aggmap.archive import Arrays, StrPath, read_archive, write_archive
from aggmap.maps.tree import cut_tree

_KIND, _VERSION = "map geometry", 1
_ARRAYS = ("varies", "tree", "embedding", "cells")


@dataclass(frozen=True, eq=False, repr=False)
class Geometry:
    """The kept features, their tree and their cells. Immutable.

    Attributes
    ----------
    features : tuple of str
        Sorted by name. The arrays follow this order.
    varies : ndarray of shape (n_features,), bool
        False for the constant features, which have cells but are not in the tree.
    tree : ndarray of shape (n_varying - 1, 4)
        Complete linkage of the varying features, in SciPy's format.
    embedding : ndarray of shape (n_features, 2)
        x and y before the assignment to cells.
    cells : ndarray of shape (n_features, 2)
        Row and column, before any padding.
    shape : tuple of int
        The grid's rows and columns, before any padding.
    solver : {"auction", "lapjv"}, optional
        What assigned the cells, for a layout that offers the choice.
    """

    features: tuple[str, ...]
    varies: np.ndarray
    tree: np.ndarray
    embedding: np.ndarray
    cells: np.ndarray
    shape: tuple[int, int]
    solver: str | None = None

    def __post_init__(self) -> None:
        for name in _ARRAYS:
            getattr(self, name).flags.writeable = False

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Geometry: {len(self.features):,} features on {self.shape[0]} x {self.shape[1]}>"

    def channels(self, n_channels: int) -> np.ndarray:
        """The channel of each feature. Constant features join the first rather than waste one."""
        channels = np.zeros(len(self.features), np.int64)
        channels[self.varies] = cut_tree(self.tree, n_channels)
        return channels

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """The settings (JSON) and plain arrays that `from_state` needs."""
        settings = {
            "features": list(self.features),
            "grid": list(self.shape),
            "solver": self.solver,
        }
        return settings, {name: getattr(self, name) for name in _ARRAYS}

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """Rebuild the geometry that gave this `state`."""
        return cls(
            features=tuple(settings["features"]),
            shape=tuple(settings["grid"]),
            solver=settings.get("solver"),
            **{name: arrays[name] for name in _ARRAYS},
        )

    def save(self, path: StrPath) -> None:
        """Write plain arrays with a format version."""
        write_archive(path, _KIND, _VERSION, *self.state())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what `save` wrote."""
        return cls.from_state(*read_archive(path, _KIND, _VERSION))
