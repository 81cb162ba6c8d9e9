"""Samples on the network's device: held as compact rows, and expanded there a batch at a time."""

from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from aggmap.models.neural.backend import keras

if TYPE_CHECKING:
    from aggmap.maps.layout import Layout

ops = keras.ops

Expand = Callable[[Any], Any]  # from a tensor of compact rows to the network's input


class Samples:
    """A table that is copied to the device once. After that only row numbers travel."""

    def __init__(self, rows: np.ndarray, expand: Expand | None = None) -> None:
        self._rows = ops.convert_to_tensor(rows, "float32")
        self.expand: Expand = expand or ops.convert_to_tensor

    def __len__(self) -> int:
        return self._rows.shape[0]

    def rows(self, numbers: np.ndarray) -> Any:
        return ops.take(self._rows, numbers.astype(np.int32), axis=0)

    def inputs(self, numbers: np.ndarray) -> Any:
        """The network's input for the rows with these ``numbers``, whose shape leads its own."""
        inputs = self.expand(self.rows(numbers.ravel()))
        return ops.reshape(inputs, (*numbers.shape, *inputs.shape[1:]))

    def as_array(self, numbers: np.ndarray) -> np.ndarray:
        """`inputs`, brought back from the device."""
        return ops.convert_to_numpy(self.inputs(numbers))


def to_maps(layout: "Layout", less: np.ndarray | float = 0.0) -> Expand:
    """``layout.to_images(rows - less)`` for tensors."""
    *grid, n_channels = layout.image_shape_
    places = layout.positions_
    cells = np.ravel_multi_index((places["row"], places["column"]), grid)
    features, masks = np.zeros(prod(grid), np.int32), np.zeros((prod(grid), n_channels), np.float32)
    features[cells] = np.arange(len(cells))
    masks[cells, places["channel"]] = 1  # an empty cell takes the first feature, into no channel
    feature_of_cell, mask_of_cell = ops.convert_to_tensor(features), ops.convert_to_tensor(masks)
    centre = ops.convert_to_tensor(less, "float32")

    def expand(rows: Any) -> Any:
        values = ops.take(rows - centre, feature_of_cell, axis=1)
        return ops.reshape(ops.expand_dims(values, -1) * mask_of_cell, (-1, *grid, n_channels))

    return expand


def to_filtered_images(shifts: np.ndarray, side: int, mean: float, sd: float) -> Expand:
    """From rows of flat kernels to a standardised square image, with a channel for each kernel.

    ``shifts`` is the image convolved with each tap alone, (taps, pixels).
    """
    image_of_tap = ops.convert_to_tensor(shifts, "float32")

    def expand(rows: Any) -> Any:
        pixels = ops.matmul(ops.reshape(rows, (rows.shape[0], -1, len(shifts))), image_of_tap)
        images = ops.reshape(ops.transpose(pixels, (0, 2, 1)), (rows.shape[0], side, side, -1))
        return (images - mean) / sd

    return expand
