"""What all layouts share: table in, images out. They differ only in where features go."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from aggmap.addresses import find
from aggmap.archive import Arrays, StrPath, read_archive, write_archive
from aggmap.columns import as_pandas, match_columns
from aggmap.errors import InputError
from aggmap.maps import parameters
from aggmap.maps.distances import METRICS, feature_distances, supplied_distances
from aggmap.maps.features import (
    BOUNDED_SCALINGS,
    SCALINGS,
    by_name,
    describe,
    feature_blocks,
    medians,
    most_variable,
    scaling_terms,
)
from aggmap.maps.geometry import Geometry
from aggmap.maps.grid import assign_cells, grid_shape
from aggmap.maps.limits import check_feature_count
from aggmap.maps.tree import grow_tree

_KIND, _VERSION = "map", 1
# The classes that a saved map can name, with their modules.
_BUILT_IN = {
    "AggMap": "aggmap.maps.aggmap",
    **dict.fromkeys(["OrderedLayout", "RandomLayout", "RefinedLayout"], "aggmap.maps.rivals"),
}


@dataclass(frozen=True)
class Features:
    """What a layout knows when it places the kept features."""

    names: list[str]  # sorted
    varies: np.ndarray  # a mask over the names
    distances: np.ndarray  # between those that vary; not to be changed
    seed: int
    n_samples: int


class Layout(TransformerMixin, BaseEstimator):
    """Base of the transformers from a table to images. See `AggMap` for the interface."""

    imputer: Any = None  # for layouts that were pickled without it
    _fill: np.ndarray | None = None  # what stands in for each feature's missing values

    def __init__(
        self,
        n_channels: int = 5,
        *,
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
        self.n_channels = n_channels
        self.scaling = scaling
        self.imputer = imputer
        self.variance_threshold = variance_threshold
        self.max_features = max_features
        self.feature_groups = feature_groups
        self.shape = shape
        self.geometry = geometry
        self.metric = metric
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the map from ``X``, (n_samples, n_features). Labels are never used."""
        self.check_params()
        X = as_pandas(X)
        table = _as_table(X)
        if table.empty:
            raise InputError(f"The table is empty: its shape is {table.shape}.")
        self._columns = [str(name) for name in table.columns]
        self._named = isinstance(X, pd.DataFrame)
        table = match_columns(table, self.geometry.features if self.geometry else self._columns)
        statistics = describe(table)
        self.geometry_ = self.geometry or self._fit_geometry(table, statistics["variance"])
        kept = statistics.loc[list(self.geometry_.features)]
        return self._learn_scaling(table, kept)._cut_channels()

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The images of the samples, (n_samples, rows, columns, channels), float32."""
        return self.to_images(self.scale(X))

    def scale(self, X: ArrayLike) -> np.ndarray:
        """The scaled values, (n_samples, n_kept), float32, in the order of ``features_``."""
        table = self.select(X)
        scaled = np.empty(table.shape, np.float32)
        for span, values in feature_blocks(table):
            if self._fill is not None:
                np.copyto(values, self._fill[span, None], where=np.isnan(values))
            values -= self.offset_[span, None]
            values *= self.factor_[span, None]
            values[np.isnan(values)] = 0
            if self.scaling in BOUNDED_SCALINGS:
                np.clip(values, 0, 1, out=values)
            if self.scaling == "root":
                np.sqrt(values, out=values)
            scaled[:, span] = values.T
        return scaled

    @property
    def imputed_(self) -> pd.Series:
        """By feature, what ``imputer`` puts in place of a missing value. Empty without one."""
        return (
            pd.Series(dtype=float)
            if self.imputer is None
            else pd.Series(self._fill, self.features_)
        )

    def select(self, X: ArrayLike) -> pd.DataFrame:
        """The unscaled columns of ``features_``: by name, or by position where names are absent."""
        check_is_fitted(self, "positions_")
        X = as_pandas(X)
        table = _as_table(X)
        named = isinstance(X, pd.DataFrame) and (self._named or X.columns.isin(self._columns).any())
        if not named:
            if table.shape[1] != self.n_features_in_:
                raise InputError(
                    f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            table = table.set_axis(self._columns, axis="columns")
        return match_columns(table, self.geometry_.features)

    def to_images(self, scaled: np.ndarray) -> np.ndarray:
        """Put each value of ``scaled``, (n_samples, n_kept), in its cell and channel."""
        check_is_fitted(self, "positions_")
        images = np.zeros((len(scaled), np.prod(self.image_shape_)), np.float32)
        images[:, self._slots] = scaled
        return images.reshape(len(scaled), *self.image_shape_)

    def with_channels(self, n_channels: int) -> Self:
        """A fitted copy whose tree is cut into ``n_channels``. No feature changes its cell."""
        check_is_fitted(self, "positions_")
        parameters.check_count("n_channels", n_channels)
        return copy(self).set_params(n_channels=n_channels, feature_groups=None)._cut_channels()

    def with_scaling(self, scaling: str | None, X: ArrayLike) -> Self:
        """A fitted copy that learns another ``scaling`` from ``X``."""
        parameters.check_choice("scaling", scaling, SCALINGS)
        table = self.select(X)
        return copy(self).set_params(scaling=scaling)._learn_scaling(table, describe(table))

    def turned(self, degrees: float) -> Self:
        """A fitted copy whose embedding is turned before it is assigned to the grid.

        Features keep their channels and most of their neighbours, but not their cells.
        """
        check_is_fitted(self, "positions_")
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return self.with_cells(assign_cells(self.geometry_.embedding @ [[cos, sin], [-sin, cos]]))

    def with_cells(self, cells: np.ndarray) -> Self:
        """A fitted copy with other cells, (n_kept, 2), on the same grid."""
        moved = copy(self)
        moved.geometry_ = replace(self.geometry_, cells=cells)
        channels = self.positions_["channel"].to_numpy()
        return moved._draw_up(channels, self.channel_names_, self.image_shape_[:2])

    def distances(self, table: pd.DataFrame) -> np.ndarray:
        """The float32 matrix of distances between the columns of ``table``, under ``metric``."""
        if not isinstance(self.metric, str):
            matrix = parameters.labelled_matrix(self.metric, self._columns)
            return supplied_distances(matrix, list(table.columns))
        if self.metric in ("supplied", "precomputed"):
            raise InputError("Set metric to the matrix of distances itself. Saved maps omit it.")
        parameters.check_choice("metric", self.metric, METRICS)
        return feature_distances(table, self.metric)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """The settings (JSON) and plain arrays that `layout_from_state` needs."""
        check_is_fitted(self, "positions_")
        settings, arrays = self.geometry_.state()
        params = self.get_params(deep=False)
        # A supplied matrix is too large to keep; the geometry stands in for it.
        supplied = not isinstance(self.metric, str)
        params["metric"] = "supplied" if supplied else self.metric
        params.pop("imputer", None)  # what it learnt is kept
        settings |= {
            "class": type(self).__name__,
            "prefitted": params.pop("geometry") is not None or supplied,
            "columns": self._columns,
            "named": self._named,
            "channel_names": self.channel_names_,
            "image": list(self.image_shape_[:2]),
        }
        if self.feature_groups is not None:
            params["feature_groups"] = self._groups()
        arrays |= {
            "channels": self.positions_["channel"].to_numpy(),
            "offset": self.offset_,
            "factor": self.factor_,
        }
        if self._fill is not None:
            arrays["fill"] = self._fill
        return settings | {"params": parameters.storable(params)}, arrays

    def save(self, path: StrPath) -> None:
        """Write the fitted map as plain arrays with a format version. It holds no samples."""
        write_archive(path, _KIND, _VERSION, *self.state())

    @staticmethod
    def load(path: StrPath) -> "Layout":
        """Read a saved map, as the class that saved it. No stored code is run."""
        return layout_from_state(*read_archive(path, _KIND, _VERSION))

    @property
    def n_features_in_(self) -> int:
        return len(self._columns)

    @property
    def feature_names_in_(self) -> np.ndarray:
        if not self._named:
            raise AttributeError("The layout was fitted on an array, which has no feature names.")
        return np.array(self._columns, dtype=object)

    def place(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """Return the embedding (x, y) and the cells (row, column), each (n_features, 2)."""
        raise NotImplementedError

    def _solver_used(self) -> str | None:
        return None

    def _grid(self, n_features: int) -> tuple[int, int]:
        return grid_shape(n_features)

    def _check_features(self, names: list[str]) -> None:
        """Refuse what this layout cannot place, before the costly steps."""
        check_feature_count(len(names))
        parameters.padded_shape(self.shape, self._grid(len(names)))
        if self.feature_groups is not None:
            parameters.groups_of(names, self.feature_groups, self._columns)

    def check_params(self) -> None:
        parameters.check_count("n_channels", self.n_channels)
        parameters.check_choice("scaling", self.scaling, SCALINGS)
        if self.max_features is not None:
            parameters.check_count("max_features", self.max_features)
        if not isinstance(self.variance_threshold, Real | None):
            raise InputError(f"variance_threshold must be a number: {self.variance_threshold!r}.")
        if not isinstance(self.geometry, Geometry | None):
            raise InputError(
                "geometry must be a fitted layout's geometry_, or Geometry.load(path)."
            )

    def _fit_geometry(self, table: pd.DataFrame, variance: pd.Series) -> Geometry:
        names = most_variable(variance, self.variance_threshold, self.max_features)
        self._check_features(names)
        varies = (variance.loc[names] > 0).to_numpy() | (not isinstance(self.metric, str))
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        # One thread: the order of a threaded sum could tip a tie, and so change the whole map.
        with threadpool_limits(1):
            distances = self.distances(table.loc[:, np.array(names, dtype=object)[varies]])
            features = Features(names, varies, distances, int(seed), len(table))
            embedding, cells = self.place(features)
        tree, grid = grow_tree(distances), self._grid(len(names))
        return Geometry(tuple(names), varies, tree, embedding, cells, grid, self._solver_used())

    def _learn_scaling(self, table: pd.DataFrame, kept: pd.DataFrame) -> Self:
        """``kept`` holds the statistics of the kept features."""
        if self.imputer is None:
            self._fill = medians(table[kept.index]) if self.scaling in BOUNDED_SCALINGS else None
        else:
            table = table[kept.index]
            self._fill = np.asarray(clone(self.imputer).fit(table).statistics_, float)
            kept = describe(table.where(table.notna(), self._fill[None].repeat(len(table), 0)))
        self.offset_, self.factor_ = scaling_terms(kept, self.scaling)
        return self

    def _groups(self) -> dict[str, str]:
        return parameters.groups_of(self.geometry_.features, self.feature_groups, self._columns)

    def _cut_channels(self) -> Self:
        if self.feature_groups is None:
            channels = self.geometry_.channels(self.n_channels)
            names = [f"channel {channel}" for channel in range(channels.max() + 1)]
        else:
            groups = list(self._groups().values())
            names = by_name(set(groups))
            channels = pd.Index(names).get_indexer(pd.Index(groups))
        return self._draw_up(channels, names, self.shape)

    def _draw_up(self, channels: np.ndarray, channel_names: list[str], shape: Any) -> Self:
        geometry = self.geometry_
        height, width = parameters.padded_shape(shape, geometry.shape)
        # An odd spare row goes on top and an odd spare column on the right, as published.
        rows = geometry.cells[:, 0] + (height - geometry.shape[0] + 1) // 2
        columns = geometry.cells[:, 1] + (width - geometry.shape[1]) // 2
        x, y = geometry.embedding.T
        self.features_ = np.array(geometry.features, dtype=object)
        self.channel_names_ = channel_names
        self.image_shape_ = (height, width, len(channel_names))
        self.positions_ = pd.DataFrame(
            {"row": rows, "column": columns, "channel": channels, "x": x, "y": y},
            index=pd.Index(geometry.features, name="feature"),
        )
        self._slots = np.ravel_multi_index((rows, columns, channels), self.image_shape_)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def layout_from_state(settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Layout:
    """Rebuild the fitted layout that gave this `Layout.state`.

    A file can name only a built-in class. Any other comes back as a plain `Layout`, which
    transforms in the same way.
    """
    name = settings["class"]
    layout: Layout = find(f"{_BUILT_IN[name]}.{name}")() if name in _BUILT_IN else Layout()
    known = layout.get_params().keys() & settings["params"].keys()
    layout.set_params(**{name: settings["params"][name] for name in known})
    layout.geometry_ = Geometry.from_state(settings, arrays)
    if settings["prefitted"] or type(layout) is Layout:
        layout.geometry = layout.geometry_
    layout._columns, layout._named = settings["columns"], settings["named"]
    layout.offset_, layout.factor_ = arrays["offset"], arrays["factor"]
    layout._fill = arrays.get("fill")
    return layout._draw_up(arrays["channels"], settings["channel_names"], settings["image"])


def _as_table(X: ArrayLike) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    array = check_array(X, ensure_all_finite=False)
    return pd.DataFrame(array, columns=[f"x{i}" for i in range(array.shape[1])], copy=False)
