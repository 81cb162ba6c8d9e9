"""A 2-D convolution that stays fast on small maps and single samples."""

from typing import Any

from aggmap.models.backend import keras

ops = keras.ops

MOST_CELLS_FOR_PATCHES = 100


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
        n_images, rows, columns, _ = images.shape
        # Without AVX-512, oneDNN is 10 to 80 times slower in these two cases.
        if n_images == 1 or rows * columns <= MOST_CELLS_FOR_PATCHES:
            sums = self._multiply_patches(images)
        else:
            sums = ops.conv(images, self.kernel, padding="same")
        return sums + self.bias if self.use_bias else sums

    def _multiply_patches(self, images: Any) -> Any:
        _, rows, columns, _ = images.shape
        height, width, _, _ = self.kernel.shape
        padded = ops.pad(images, [(0, 0), (height // 2,) * 2, (width // 2,) * 2, (0, 0)])
        strips = ops.concatenate([padded[:, :, i : i + columns] for i in range(width)], axis=-1)
        patches = ops.concatenate([strips[:, i : i + rows] for i in range(height)], axis=-1)
        kernel = ops.reshape(self.kernel, (-1, self.filters))
        sums = ops.matmul(ops.reshape(patches, (-1, kernel.shape[0])), kernel)
        return ops.reshape(sums, (-1, rows, columns, self.filters))
