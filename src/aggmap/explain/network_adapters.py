"""The adapters of AggMapNet and AggMapNet+, which change scaled values in their cells."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from aggmap.explain.adapters import Changes, ModelAdapter, as_logits, batch_rows
from aggmap.explain.windows import WindowedNetwork
from aggmap.maps.layout import Layout
from aggmap.models.aggmapnet import AggMapNet


class ScaledAdapter(ModelAdapter):
    """A model with a layout, on the scaled values of the features that its map kept.

    Exact changes come from the window of each layer that a cell reaches. Their first-order estimate
    takes one backward pass for all features.
    """

    def __init__(self, model: Any, table: ArrayLike, exact: bool = True) -> None:
        super().__init__(model, table)
        self._exact, self.gives_logits = exact, self.classes is not None
        self.is_quick = not exact

    def changes(self, background: np.ndarray) -> Changes:
        return self._by_windows(background) if self._exact else self._by_gradients(background)

    def _by_windows(self, background: np.ndarray) -> Changes:
        raise NotImplementedError

    def _by_gradients(self, background: np.ndarray) -> Changes:
        outputs, features = self.outputs(self.values), np.arange(len(background))
        directions = np.eye(outputs.shape[1])
        if self.gives_logits:  # only their differences count, which saves the first one's pass
            outputs, directions = as_logits(outputs), directions[1:] - directions[0]
        size = batch_rows(len(background) * len(directions))
        for start in range(0, len(outputs), size):
            batch = self.model.input_gradients(self.values[start : start + size], directions)
            for sample, gradients in enumerate(batch, start):
                after = np.tile(outputs[sample], (len(features), 1))
                after[:, -len(directions) :] += (gradients * (background - self.values[sample])).T
                yield np.full(len(features), sample), features, outputs[sample, None], after

    def read(self, table: ArrayLike) -> np.ndarray:
        return self.model.layout_.scale(table)

    def _features(self, table: Any) -> pd.Index:
        return pd.Index(self.model.layout_.features_, name="feature")


class MapAdapter(ScaledAdapter):
    """An AggMapNet."""

    def __init__(self, model: AggMapNet, table: ArrayLike, exact: bool = True) -> None:
        self.layout = model.layout_
        self.cells, self._channels = _places(self.layout)
        super().__init__(model, table, exact)

    def _by_windows(self, background: np.ndarray) -> Changes:
        return self.overwrite(self.cells, self._channels, background)

    def overwrite(self, cells: np.ndarray, channels: ArrayLike, background: np.ndarray) -> Changes:
        """Write each of ``background`` (n,) to its cell (n, 2), in the ``channels`` of a mask."""
        for sample, values in enumerate(self.values):
            image = self.layout.to_images(values[None])[0]
            steps = np.where(channels, background[:, None] - image[tuple(cells.T)], 0)
            moved = np.flatnonzero(steps.any(axis=1))
            network = WindowedNetwork(self.model.weights_, image)
            before, after = network.outputs, network.changed_outputs(cells[moved], steps[moved])
            yield np.full(len(moved), sample), moved, before[None], after

    @property
    def _batch_rows(self) -> int:
        return batch_rows(int(np.prod(self.layout.image_shape_)))

    def _predict(self, values: np.ndarray) -> np.ndarray:
        return self.model.predict_images(self.layout.to_images(values))


class PlusAdapter(ScaledAdapter):
    """An AggMapNet+: each member's windows, and the linear path."""

    def _by_windows(self, background: np.ndarray) -> Changes:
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
            before = model.combine(linear, were)[None]
            yield np.full(len(moved), sample), moved, as_logits(before), as_logits(after)

    def _predict(self, values: np.ndarray) -> np.ndarray:
        return self.model.predict_scaled(values)


def _places(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's cell (n, 2), and its channel as a mask (n, n_channels)."""
    masks = np.eye(layout.image_shape_[2], dtype=bool)
    return layout.positions_[["row", "column"]].to_numpy(), masks[layout.positions_["channel"]]
