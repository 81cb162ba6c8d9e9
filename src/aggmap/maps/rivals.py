"""Other ways to place features. They share AggMap's channels, so that only the cells differ."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aggmap.archive import StrPath
from aggmap.errors import InputError, listing
from aggmap.maps.embeddings import embed, with_constants
from aggmap.maps.geometry import Geometry
from aggmap.maps.grid import assign_cells, first_cells, grid_shape
from aggmap.maps.layout import Features, Layout
from aggmap.maps.limits import MAX_FEATURES_TWO_MATRICES, check_feature_count

_SWEEPS = 5  # of REFINED's hill climbing, as published


class OrderedLayout(Layout):
    """Fill the grid row by row, in a given order.

    Parameters
    ----------
    order : sequence of str or path, optional
        Feature names, or a text file with one a line: by chromosome position, this is the layout
        of Lyu and Haque (2018). It may name further features. The default is the table's own
        order, which restores square images; their pixels keep their cells even if
        ``variance_threshold`` drops some.

    The other parameters, and the attributes, are those of `AggMap`.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> digits = load_digits()
    >>> images = OrderedLayout(n_channels=1, scaling=None).fit_transform(digits.data)
    >>> np.array_equal(images[..., 0], digits.images)
    True
    """

    def __init__(
        self,
        order: Sequence[str] | StrPath | None = None,
        *,
        n_channels: int = 5,
        scaling: str | None = "minmax",
        imputer: Any = None,
        variance_threshold: float | None = None,
        max_features: int | None = None,
        feature_groups: Any = None,
        shape: tuple[int, int] | None = None,
        geometry: Geometry | None = None,
        metric: Any = "correlation",
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_channels,
            scaling=scaling,
            imputer=imputer,
            variance_threshold=variance_threshold,
            max_features=max_features,
            feature_groups=feature_groups,
            shape=shape,
            geometry=geometry,
            metric=metric,
            random_state=random_state,
        )
        self.order = order

    def _check_features(self, names: list[str]) -> None:
        super()._check_features(names)
        self._sequence(names)

    def _grid(self, n_features: int) -> tuple[int, int]:
        return grid_shape(len(self._columns) if self._holds_images() else n_features)

    def place(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        sequence = self._sequence(features.names)
        rank = {name: index for index, name in enumerate(sequence)}
        return _without_embedding(first_cells(len(sequence))[[rank[n] for n in features.names]])

    def _holds_images(self) -> bool:
        square = math.sqrt(len(self._columns)).is_integer()
        return square and self.order is None and self.max_features is None

    def _sequence(self, names: list[str]) -> list[str]:
        """The names that get a cell, in order."""
        if self._holds_images():
            return self._columns
        source, order = "order", self._columns if self.order is None else self.order
        if isinstance(order, str | os.PathLike):
            source = os.fspath(order)
            try:
                order = [line.strip() for line in Path(order).read_text("utf-8-sig").splitlines()]
            except (OSError, UnicodeError) as error:
                raise InputError(
                    f"Cannot read {source} ({error}). order must be a list of feature names, or "
                    "a UTF-8 text file with one a line."
                ) from error
        listed, kept = dict.fromkeys(map(str, order)), set(names)
        if absent := [name for name in names if name not in listed]:
            raise InputError(f"{source} lacks {listing(absent)}. List every feature of the table.")
        return [name for name in listed if name in kept]


class RandomLayout(Layout):
    """Place the features at random: the control that shows whether the map matters at all.

    The parameters and attributes are those of `AggMap`, without the embedding's and the solver.
    """

    def place(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        cells = first_cells(len(features.names))
        return _without_embedding(np.random.default_rng(features.seed).permutation(cells))


class RefinedLayout(Layout):
    """REFINED (Bazgir et al. 2020): MDS, an optimal assignment, then hill climbing.

    In each of five sweeps, a feature swaps with the neighbour that brings the distances on the
    grid closest to those between features. Correlation and cosine distances are first made
    Euclidean, as the method expects.

    The parameters and attributes are those of `AggMap`, without the embedding's and the solver.
    """

    def _check_features(self, names: list[str]) -> None:
        super()._check_features(names)
        check_feature_count(len(names), MAX_FEATURES_TWO_MATRICES, "REFINED")

    def place(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        distances = features.distances
        if isinstance(self.metric, str) and self.metric in ("correlation", "cosine"):
            distances = np.sqrt(distances)  # in proportion to the distance of unit vectors
        embedding = with_constants(embed("mds", distances, features.seed), features.varies)
        cells = assign_cells(embedding)
        cells[features.varies] = refine_cells(cells[features.varies], distances)
        return embedding, cells


def refine_cells(cells: np.ndarray, distances: np.ndarray, sweeps: int = _SWEEPS) -> np.ndarray:
    """The ``cells``, (n_features, 2), after REFINED's swaps between neighbours."""
    from aggmap.maps.kernels import climb_hill

    bordered = cells + 1
    occupant = np.full(bordered.max(axis=0, initial=0) + 2, -1)
    occupant[*bordered.T] = np.arange(len(cells))
    coordinates = np.array(bordered.T, np.float32, order="C")
    climb_hill(distances, *coordinates, occupant, sweeps)
    return coordinates.T.astype(np.int64) - 1


def _without_embedding(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return cells[:, ::-1].astype(np.float32), cells
