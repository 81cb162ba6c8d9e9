"""The kernels as TensorFlow operations, each with its own gradient."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from math import ceil, prod
from typing import Any, TypeVar

import numba
import numpy as np
import tensorflow as tf

from aggmap.models.neural.convolution import convolve
from aggmap.models.neural.sparse import kernels, winograd
from aggmap.models.neural.sparse.kernels import GROUP, Windows
from aggmap.models.neural.sparse.vectors import aligned

Result = TypeVar("Result")
N_THREADS = numba.config.NUMBA_NUM_THREADS
FEWEST_CELLS_PER_THREAD = 2000  # with fewer, starting it takes longer than its work
# In a batch. With fewer, transforming the weights costs more than it saves.
FEWEST_CELLS_FOR_WINOGRAD = 400

Pooling = tuple[Windows, Windows]  # down and across

# The GNU allocator keeps freed memory up to twice the largest block (of at most 32 MB) that it has
# seen freed. Without this, every step would hand its arrays back to the system and fault them in.
np.empty(31 * 2**20, np.uint8)


def pool_map_convolution(maps: Any, weights: Any, whole_map: bool) -> Any:
    """The max-pooled convolution of mostly empty ``maps``."""
    pooling = _pooling(maps.shape, whole_map)
    pooled_shape = (pooling[0].number, pooling[1].number, weights.shape[-1])
    sums_shape = (*maps.shape[:3], weights.shape[-1])
    row_shape = (GROUP, maps.shape[2], weights.shape[-1])

    def forward(maps: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        maxima, winners = (aligned(len(maps), *pooled_shape) for _ in range(2))

        def fill(part: slice) -> None:
            results = maxima[part], winners[part]
            kernels.convolve_and_pool_maps(
                maps[part], weights, *pooling, *results, aligned(*row_shape)
            )

        _in_threads(fill, maps.shape, multiple=GROUP)
        return maxima, winners

    def backward(maps: np.ndarray, upstream: np.ndarray, winners: np.ndarray) -> np.ndarray:
        def share(part: slice) -> np.ndarray:
            gradient, room = aligned(*weights.shape, zeros=True), aligned(*row_shape)
            kernels.add_map_gradient(
                maps[part], upstream[part], winners[part], *pooling, gradient, room
            )
            return gradient

        return _total(_in_threads(share, maps.shape, multiple=GROUP))

    def unpool(upstream: np.ndarray, winners: np.ndarray) -> np.ndarray:
        gradient = aligned(*sums_shape, zeros=True)
        kernels.unpool(upstream, winners, *pooling, gradient)
        return gradient

    @tf.custom_gradient
    def operation(maps: Any, weights: Any) -> tuple[Any, Callable[[Any], Any]]:
        maxima, winners = _call(forward, [maps, weights], [(maps.shape[0], *pooled_shape)] * 2)

        def gradients(upstream: Any) -> tuple[Any, Any]:
            (of_weights,) = _call(backward, [maps, upstream, winners], [weights.shape])
            # Only explanations need the maps' gradient. Training's graph drops these two steps.
            (of_sums,) = _call(unpool, [upstream, winners], [sums_shape])
            return tf.nn.conv2d_transpose(of_sums, weights, maps.shape, 1), of_weights

        return maxima, gradients

    return operation(maps, tf.convert_to_tensor(weights))


def pool_convolutions(inputs: Any, branches: Sequence[Any], whole_map: bool) -> Any:
    """The max-pooled convolutions of ``inputs`` with the weights of each branch, side by side.

    The branches' kernels are 5 x 5, 3 x 3 and 1 x 1, or less on a tiny map.
    """
    pooling = _pooling(inputs.shape, whole_map)
    *first_filters, n_filters = accumulate((it.shape[-1] for it in branches), initial=0)
    pooled_shape = (inputs.shape[0], pooling[0].number, pooling[1].number, n_filters)

    def pool_sums(*sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pool the sums of the last branches, or of all."""
        maxima, winners = aligned(*pooled_shape), aligned(*pooled_shape)
        for branch_sums, first in zip(sums, first_filters[-len(sums) :], strict=True):
            kernels.pool(branch_sums, *pooling, maxima, winners, first)
        return maxima, winners

    def convolve_and_pool(
        inputs: np.ndarray, first_weights: np.ndarray, last_sums: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        maxima, winners = pool_sums(last_sums)

        def fill(part: slice) -> None:
            for some, sums in winograd.convolve(inputs[part], first_weights):
                kernels.pool(sums, *pooling, maxima[part][some], winners[part][some], 0)

        _in_threads(fill, inputs.shape)
        return maxima, winners

    def forward(inputs: Any, branches: Sequence[Any]) -> list[Any]:
        if prod(inputs.shape[:3]) < FEWEST_CELLS_FOR_WINOGRAD:
            return _call(pool_sums, [convolve(inputs, it) for it in branches], [pooled_shape] * 2)
        arguments = [inputs, _transformed(branches[:-1]), convolve(inputs, branches[-1])]
        return _call(convolve_and_pool, arguments, [pooled_shape] * 2)

    def backward(
        inputs: np.ndarray, upstream: np.ndarray, winners: np.ndarray, *by_filter: np.ndarray
    ) -> list[np.ndarray]:
        input_gradient = aligned(*inputs.shape, zeros=True)

        def share(part: slice) -> list[np.ndarray]:
            gradients = [aligned(*weights.shape, zeros=True) for weights in by_filter]
            for weights, gradient, first in zip(by_filter, gradients, first_filters, strict=True):
                kernels.add_branch_gradients(
                    *(inputs[part], weights, upstream[part], winners[part], first, *pooling),
                    *(input_gradient[part], gradient, aligned(inputs.shape[2], len(weights))),
                )
            return gradients

        shares = _in_threads(share, inputs.shape)
        return [input_gradient, *map(_total, zip(*shares, strict=True))]

    @tf.custom_gradient
    def operation(inputs: Any, *branches: Any) -> tuple[Any, Callable[[Any], Any]]:
        maxima, winners = forward(inputs, branches)

        def gradients(upstream: Any) -> list[Any]:
            by_filter = [tf.transpose(weights, (3, 0, 1, 2)) for weights in branches]
            shapes = [each.shape for each in (inputs, *by_filter)]
            of_inputs, *of_weights = _call(
                backward, [inputs, upstream, winners, *by_filter], shapes
            )
            return [of_inputs, *(tf.transpose(each, (1, 2, 3, 0)) for each in of_weights)]

        return maxima, gradients

    return operation(inputs, *map(tf.convert_to_tensor, branches))


def _transformed(branches: Sequence[Any]) -> Any:
    """The branches' weights side by side, as `winograd.convolve` takes them."""
    margins = [[[(winograd.TAPS - side) // 2] * 2 for side in it.shape[:2]] for it in branches]
    padded = [tf.pad(it, [*own, [0, 0], [0, 0]]) for it, own in zip(branches, margins, strict=True)]
    joined = tf.concat(padded, axis=-1)
    transformed = tf.matmul(winograd.WEIGHT_TRANSFORM, tf.reshape(joined, (winograd.TAPS**2, -1)))
    return tf.reshape(transformed, (-1, *joined.shape[2:]))


def _pooling(shape: Sequence[int], whole_map: bool) -> Pooling:
    """One window over the whole map, or Keras' 3 x 3 windows at stride 2 with "same" padding."""
    down, across = (
        Windows(side, side, side, 0, 1)
        if whole_map
        else Windows(side, 3, 2, side % 2, ceil(side / 2))
        for side in shape[1:3]
    )
    return down, across


def _call(function: Callable[..., Any], arguments: list[Any], shapes: list[Any]) -> list[Any]:
    """``function`` of NumPy arrays as a step of the graph, whose results have these shapes."""
    results = tf.numpy_function(function, arguments, [tf.float32] * len(shapes), stateful=False)
    results = tf.nest.flatten(results)
    for result, shape in zip(results, shapes, strict=True):
        result.set_shape(shape)
    return results


def _in_threads(
    work: Callable[[slice], Result], shape: Sequence[int], multiple: int = 1
) -> list[Result]:
    """Give each thread a part of a batch of this ``shape``. A part's size is a ``multiple``."""
    n_samples, rows, columns, _ = shape
    size = max(n_samples / N_THREADS, FEWEST_CELLS_PER_THREAD / (rows * columns))
    size = multiple * ceil(size / multiple)
    parts = [slice(start, start + size) for start in range(0, n_samples, size)]
    if len(parts) == 1:
        return [work(parts[0])]
    with ThreadPoolExecutor(len(parts)) as threads:
        return list(threads.map(work, parts))


def _total(shares: Sequence[np.ndarray]) -> np.ndarray:
    """The sum, in a fixed order and in the first share's own memory."""
    total, *others = shares
    for other in others:
        total += other
    return total
