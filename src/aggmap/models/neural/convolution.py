"""A 2-D convolution that stays fast on small maps and single samples."""

from math import prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aggmap.models.neural.backend import keras

ops = keras.ops

MOST_CELLS_FOR_PATCHES = 25


class Convolution(keras.layers.Layer):
    """``Conv2D(filters, size, padding="same")`` for odd sizes, with two savings.

    The kernel holds only the taps that can touch the map, so the optimiser skips the rest.
    And where the library's convolution is slow, patches are multiplied as one matrix.
    """

    def __init__(self, filters: int, size: tuple[int, int], name: str, bias: bool = True) -> None:
        super().__init__(name=name)
        self.filters = filters
        self.size = size
        self.use_bias = bias

    def build(self, input_shape: tuple[int, ...]) -> None:
        _, rows, columns, channels = input_shape
        taps = min(self.size[0], 2 * rows - 1), min(self.size[1], 2 * columns - 1)
        self.kernel = self.add_weight((*taps, channels, self.filters), "zeros", name="kernel")
        if self.use_bias:
            self.bias = self.add_weight((self.filters,), "zeros", name="bias")

    def compute_output_shape(self, input_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*input_shape[:-1], self.filters)

    def call(self, images: Any) -> Any:
        sums = convolve(images, self.kernel)
        return sums + self.bias if self.use_bias else sums


def convolve(images: Any, kernel: Any) -> Any:
    """The cross-correlation with stride 1 and "same" zero padding."""
    if _suits_patches(images.shape, kernel.shape):
        return _multiply_patches(images, kernel)
    return ops.conv(images, kernel, padding="same")


def _suits_patches(images: tuple[int, ...], kernel: tuple[int, ...]) -> bool:
    n_images, rows, columns, _ = images
    overhangs = kernel[0] > rows or kernel[1] > columns
    # On a CPU without AVX-512, oneDNN takes 10 to 80 times longer in the first two cases.
    return overhangs or n_images == 1 or rows * columns <= MOST_CELLS_FOR_PATCHES


def _multiply_patches(images: Any, kernel: Any) -> Any:
    height, width, _, filters = kernel.shape
    patches = _with_neighbours(_with_neighbours(images, width, axis=2), height, axis=1)
    matrix = ops.reshape(kernel, (-1, filters))
    sums = ops.matmul(ops.reshape(patches, (-1, matrix.shape[0])), matrix)
    return ops.reshape(sums, (*images.shape[:3], filters))


def _with_neighbours(images: Any, size: int, axis: int) -> Any:
    """Give each cell the channels of the ``size`` cells around it along ``axis``, in order."""
    if size == 1:
        return images
    padded = ops.pad(images, [(size // 2,) * 2 if i == axis else (0, 0) for i in range(4)])
    *grid, channels = padded.shape
    neighbours = sliding_window_view(np.arange(prod(grid)).reshape(grid), size, axis)
    taken = ops.take(ops.reshape(padded, (-1, channels)), neighbours.ravel(), axis=0)
    return ops.reshape(taken, (*images.shape[:3], size * channels))
