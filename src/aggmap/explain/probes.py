"""A fitted model as the explainers see it: values in, outputs out, and single values changed."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import is_regressor
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from aggmap.columns import match_columns
from aggmap.errors import InputError, listing, suggestion
from aggmap.explain.windows import WindowedNetwork
from aggmap.maps.layout import Layout
from aggmap.models.aggmapnet import AggMapNet
from aggmap.models.aggmapnet_plus import AggMapNetPlusClassifier
from aggmap.models.average import WeightedAverage

# Sample numbers (n,), feature numbers (n,), and the outputs (n, n_outputs) before and after.
Changes = Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]

BACKGROUNDS: dict[str, Callable[[np.ndarray], Any]] = {
    "mean": lambda values: np.nanmean(values, axis=0, dtype=np.float64),
    "median": lambda values: np.nanmedian(values, axis=0),
    "min": lambda values: np.nanmin(values, axis=0),
    "global_min": np.nanmin,
    "zero": lambda values: 0,
}

_BATCH_VALUES = 2**23  # 64 MB: large, because a forest's every call has a cost for each tree
_BATCH_ROWS = 2**14  # on a narrow table, a model's own work for each row is what takes memory


class Probe:
    """Any classifier with ``predict_proba``, or any regressor, on the table's own values."""

    def __init__(self, model: Any, table: ArrayLike) -> None:
        self.model = model
        self.classes = getattr(model, "classes_", None)
        if not (is_regressor(model) if self.classes is None else hasattr(model, "predict_proba")):
            raise InputError(
                f"{type(model).__name__} gives neither class probabilities nor a regression. "
                "Wrap a classifier in sklearn.calibration.CalibratedClassifierCV."
            )
        self.features = self._features(table)
        self.values = self.read(table)
        if not len(self.values):
            raise InputError("The table has no samples to explain.")
        self.samples = pd.Index(
            table.index if isinstance(table, pd.DataFrame) else range(len(self.values))
        )

    def read(self, table: ArrayLike) -> np.ndarray:
        """The values that get replaced, (n_samples, n_features)."""
        if self._named and isinstance(table, pd.DataFrame):
            table = match_columns(table, self.features)
        values = check_array(table, dtype=np.float64, order="C", ensure_all_finite="allow-nan")
        if values.shape[1] != len(self.features):
            raise InputError(f"Expected {len(self.features):,} features, not {values.shape[1]:,}.")
        return values

    def outputs(self, values: np.ndarray) -> np.ndarray:
        """Class probabilities or predicted values, (n, n_outputs), in batches of bounded size."""
        batches = np.split(values, range(self._batch_rows, len(values), self._batch_rows))
        outputs = np.concatenate([self._predict(batch) for batch in batches], dtype=np.float64)
        return outputs.reshape(len(values), -1)

    def codes(self, labels: ArrayLike) -> np.ndarray:
        """Each sample's class, as a position in `classes`."""
        labels = np.ravel(self.one_each(labels))
        codes = pd.Index(self.classes).get_indexer(labels)
        if (codes < 0).any():
            raise InputError(
                f"The model knows the classes {listing(self.model.classes_)}, not "
                f"{listing(pd.unique(labels[codes < 0]))}. Pass labels like those that trained it."
            )
        return codes

    def one_each(self, labels: ArrayLike) -> np.ndarray:
        labels = np.atleast_1d(labels)
        if len(labels) != len(self.values):
            raise InputError(f"Got {len(labels):,} labels for {len(self.values):,} samples.")
        return labels

    def output_names(self, n_outputs: int) -> pd.Index:
        if self.classes is None:
            return pd.RangeIndex(n_outputs, name="target")
        return pd.Index(self.classes, name="class")

    def changes(self, background: np.ndarray) -> Changes:
        """Put each feature of each sample to its background, unless it is there already."""
        original = self.outputs(self.values)
        pairs = np.flatnonzero((self.values != background) & ~np.isnan(background))
        for start in range(0, len(pairs), self._batch_rows):
            samples, features = np.divmod(pairs[start : start + self._batch_rows], len(background))
            rows = self.values[samples]
            rows[np.arange(len(rows)), features] = background[features]
            yield samples, features, original[samples], self.outputs(rows)

    @property
    def _batch_rows(self) -> int:
        return int(np.clip(_BATCH_VALUES // len(self.features), 1, _BATCH_ROWS))

    def _features(self, table: Any) -> pd.Index:
        self._named = isinstance(table, pd.DataFrame)
        if self._named:
            return pd.Index(getattr(self.model, "feature_names_in_", table.columns), name="feature")
        return pd.Index([f"x{i}" for i in range(np.shape(table)[-1])], name="feature")

    def _predict(self, values: np.ndarray) -> np.ndarray:
        table = pd.DataFrame(values, columns=self.features, copy=False) if self._named else values
        return (self.model.predict if self.classes is None else self.model.predict_proba)(table)


class ScaledProbe(Probe):
    """A model with a layout, on the scaled values of the features that its map kept."""

    def read(self, table: ArrayLike) -> np.ndarray:
        return self.model.layout_.scale(table)

    def _features(self, table: Any) -> pd.Index:
        return pd.Index(self.model.layout_.features_, name="feature")


class MapProbe(ScaledProbe):
    """An AggMapNet."""

    def __init__(self, model: AggMapNet, table: ArrayLike) -> None:
        self.layout = model.layout_
        self.cells, self._channels = _places(self.layout)
        super().__init__(model, table)

    def changes(self, background: np.ndarray) -> Changes:
        return self.overwrite(self.cells, self._channels, background)

    def overwrite(self, cells: np.ndarray, channels: ArrayLike, background: np.ndarray) -> Changes:
        """Write each of ``background`` (n,) to its cell (n, 2), in the ``channels`` of a mask."""
        for sample, values in enumerate(self.values):
            image = self.layout.to_images(values[None])[0]
            steps = np.where(channels, background[:, None] - image[tuple(cells.T)], 0)
            moved = np.flatnonzero(steps.any(axis=1))
            network = WindowedNetwork(self.model.weights_, image)
            before, after = network.outputs, network.changed_outputs(cells[moved], steps[moved])
            if self.classes is not None:
                before, after = softmax(before), softmax(after, axis=1)
            yield np.full(len(moved), sample), moved, np.broadcast_to(before, after.shape), after

    @property
    def _batch_rows(self) -> int:
        return max(1, _BATCH_VALUES // int(np.prod(self.layout.image_shape_)))

    def _predict(self, values: np.ndarray) -> np.ndarray:
        return self.model.predict_images(self.layout.to_images(values))


class PlusProbe(ScaledProbe):
    """An AggMapNet+: each member's windows, and the linear path."""

    def changes(self, background: np.ndarray) -> Changes:
        model = self.model
        places = [_places(member.layout) for member in model.members_]
        for sample, values in enumerate(self.values):
            moved = np.flatnonzero(values != background)
            steps = (background - values)[moved, None]
            were, are = [], []
            for member, (cells, channels) in zip(model.members_, places, strict=True):
                network = WindowedNetwork(member.weights, member.images(values[None])[0])
                were.append(network.outputs)
                are.append(network.changed_outputs(cells[moved], steps * channels[moved]))
            linear = model.linear_(values)
            after = model.combine(linear + steps * model.linear_.kernel[moved], are)
            before = np.broadcast_to(model.combine(linear, were), after.shape)
            yield np.full(len(moved), sample), moved, before, after

    def _predict(self, values: np.ndarray) -> np.ndarray:
        return self.model.predict_scaled(values)


class AverageProbe(Probe):
    """An ensemble, on the table's own values. Each member takes its own quickest path."""

    def changes(self, background: np.ndarray) -> Changes:
        original = self.outputs(self.values)
        shares = np.divide(self.model.weights, sum(self.model.weights))
        step = max(1, self._batch_rows // original.shape[1])
        for start in range(0, len(original), step):
            values = self.values[start : start + step]
            shifts = np.zeros((*values.shape, original.shape[1]))
            for member, share in zip(self.model.models, shares, strict=True):
                probe = probe_for(member, pd.DataFrame(values, columns=self.features))
                columns = self.features.get_indexer(probe.features)
                row = probe.read(pd.DataFrame([background], columns=self.features))[0]
                for samples, features, before, after in probe.changes(row):
                    shifts[samples, columns[features]] += share * (after - before)
            samples, features = np.nonzero(shifts.any(axis=2) & ~np.isnan(background))
            before = original[start + samples]
            yield start + samples, features, before, before + shifts[samples, features]


def probe_for(model: Any, table: ArrayLike) -> Probe:
    check_is_fitted(model)
    if isinstance(model, AggMapNet):
        return MapProbe(model, table)
    if isinstance(model, AggMapNetPlusClassifier):
        return PlusProbe(model, table)
    if isinstance(model, WeightedAverage) and isinstance(table, pd.DataFrame):
        return AverageProbe(model, table)
    return Probe(model, table)


def _places(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's cell (n, 2), and its channel as a mask (n, n_channels)."""
    masks = np.eye(layout.image_shape_[2], dtype=bool)
    return layout.positions_[["row", "column"]].to_numpy(), masks[layout.positions_["channel"]]


def background_row(reference: np.ndarray, name: str) -> np.ndarray:
    """One value for each column of ``reference``; NaN where it has none to go by."""
    if name not in BACKGROUNDS:
        raise InputError(f"Unknown background {name!r}. {suggestion(name, BACKGROUNDS)}")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN slice|Mean of empty slice")
        return np.full(reference.shape[1], BACKGROUNDS[name](reference), reference.dtype)
