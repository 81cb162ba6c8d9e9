"""The probes of AggMapNet and AggMapNet+, which change scaled values in their cells."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from aggmap.explain.probes import Changes, Probe, batch_rows
from aggmap.explain.windows import WindowedNetwork
from aggmap.maps.layout import Layout
from aggmap.models.aggmapnet import AggMapNet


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
        self.gives_logits = self.classes is not None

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
            yield np.full(len(moved), sample), moved, before[None], after

    @property
    def _batch_rows(self) -> int:
        return batch_rows(int(np.prod(self.layout.image_shape_)))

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
            yield np.full(len(moved), sample), moved, model.combine(linear, were)[None], after

    def _predict(self, values: np.ndarray) -> np.ndarray:
        return self.model.predict_scaled(values)


def _places(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's cell (n, 2), and its channel as a mask (n, n_channels)."""
    masks = np.eye(layout.image_shape_[2], dtype=bool)
    return layout.positions_[["row", "column"]].to_numpy(), masks[layout.positions_["channel"]]
