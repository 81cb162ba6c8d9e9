"""AggMapNet's outputs after one cell changes, from only the window of each layer that it reaches.

A convolution is linear, so it passes on just the change. ReLU and pooling are not, so they are
recomputed in the window, from the activations of the unchanged image. Everything that is pooled
has passed a ReLU, so padding with zeros does not alter a maximum.
"""

from dataclasses import dataclass
from functools import cache
from itertools import count, product, takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aggmap.archive import Arrays

_NORM_EPSILON = 1e-3
_MOST_CELLS_ONE_BY_ONE = 100
_BATCH_CELLS = 9000  # first-layer window cells in a batch: few enough to stay in the cache


@dataclass(frozen=True)
class _Patches:
    """Equally large windows of one layer, each inside the map."""

    values: np.ndarray  # (n, height, width, channels)
    corners: np.ndarray  # (n, 2): top row and left column

    @property
    def size(self) -> np.ndarray:
        return np.array(self.values.shape[1:3])


class WindowedNetwork:
    """A trained AggMapNet, in NumPy, holding the activations of one image.

    Parameters
    ----------
    weights : dict
        An AggMapNet's ``weights_``.
    image : ndarray of shape (rows, columns, channels)

    Attributes
    ----------
    outputs : ndarray of shape (n_outputs,)
        For the unchanged image: logits, or a regressor's values.
    """

    def __init__(self, weights: Arrays, image: np.ndarray) -> None:
        self._stages = _convolutions(weights)
        self._dense = [
            (weights[f"{name}/kernel"], weights[f"{name}/bias"])
            for name in [*_numbered(weights, "dense{}", "/kernel"), "output"]
        ]
        self._inputs: list[np.ndarray] = []  # of each stage
        self._sums: list[np.ndarray] = []  # of each stage, before its ReLU
        self._padded: list[np.ndarray] = []  # after the ReLU, ready for pooling
        for kernels, bias in self._stages:
            self._inputs.append(_pool(self._padded[-1][None])[0] if self._padded else image)
            whole = _Patches(self._inputs[-1][None], np.zeros((1, 2), int))
            self._sums.append(_convolve(whole, kernels, whole.size).values[0] + bias)
            margins = [(side % 2, 1) for side in whole.size]
            self._padded.append(np.pad(np.maximum(self._sums[-1], 0), [*margins, (0, 0)]))
        last = np.maximum(self._sums[-1], 0)
        self._bands = [_running_maxima(last.max(axis=axis)) for axis in (1, 0)]
        self.outputs = self._head(last.max(axis=(0, 1))[None])[0]

    def changed_outputs(self, cells: np.ndarray, changes: np.ndarray) -> np.ndarray:
        """Outputs (n, n_outputs) after adding, one at a time, ``changes`` to ``cells``.

        ``cells`` is (n, 2), rows and columns, and ``changes`` is (n, channels).
        """
        reach = np.minimum(max(len(self._stages[0][0][0]), 13), self._inputs[0].shape[:2]).prod()
        step = max(1, _BATCH_CELLS // reach)
        outputs = np.empty((len(cells), len(self.outputs)))
        for start in range(0, len(cells), step):
            batch = slice(start, start + step)
            change = _Patches(changes[batch, None, None].astype(np.float32), cells[batch])
            active = self._activate(0, change)
            for stage in range(1, len(self._stages)):
                active = self._activate(stage, self._pooled_change(stage, active))
            outputs[batch] = self._head(self._global_maxima(active))
        return outputs

    def _activate(self, stage: int, change: _Patches) -> _Patches:
        """A stage's new activations, given the change in its input."""
        sums = self._sums[stage]
        reached = _convolve(change, self._stages[stage][0], np.array(sums.shape[:2]))
        values = _cut(sums, reached.corners, reached.size)
        values += reached.values
        return _Patches(np.maximum(values, 0, out=values), reached.corners)

    def _pooled_change(self, stage: int, active: _Patches) -> _Patches:
        """The change in a stage's input, given the new activations of the stage before."""
        before = self._inputs[stage]
        shape = np.array(before.shape[:2])
        padded_corners = active.corners + np.array(self._sums[stage - 1].shape[:2]) % 2
        size = np.minimum((active.size + 3) // 2, shape)
        corners = np.clip((padded_corners - 1) // 2, 0, shape - size)
        frames = _cut(self._padded[stage - 1], 2 * corners, 2 * size + 1)
        _windows(frames, active.size)[_each(padded_corners - 2 * corners)] = active.values
        return _Patches(_pool(frames) - _cut(before, corners, size), corners)

    def _global_maxima(self, active: _Patches) -> np.ndarray:
        """What is outside a window lies in the bands above, below, left and right of it."""
        maxima = [active.values.max(axis=(1, 2))]
        for (before, after), starts, side in zip(
            self._bands, active.corners.T, active.size, strict=True
        ):
            maxima += [before[starts], after[starts + side]]
        return np.max(maxima, axis=0)

    def _head(self, maxima: np.ndarray) -> np.ndarray:
        values = maxima.astype(np.float64)
        for kernel, bias in self._dense:
            values = np.maximum(values, 0) @ kernel + bias
        return values


def _numbered(weights: Arrays, layer: str, ending: str) -> list[str]:
    return list(takewhile(lambda name: name + ending in weights, map(layer.format, count(1))))


def _convolutions(weights: Arrays) -> list[tuple[list[np.ndarray], np.ndarray]]:
    """Each stage's parallel kernels, widest first, and their joined bias."""
    kernel, bias = weights["conv/kernel"], weights["conv/bias"]
    if "norm/gamma" in weights:  # once trained it is linear, and folds into the convolution
        gain = weights["norm/gamma"] / np.sqrt(weights["norm/moving_variance"] + _NORM_EPSILON)
        kernel = kernel * gain
        bias = (bias - weights["norm/moving_mean"]) * gain + weights["norm/beta"]
    stages = [([kernel], bias)]
    for block in _numbered(weights, "block{}", "_1x1/kernel"):
        branches = [f"{block}_{side}x{side}" for side in (5, 3, 1)]
        biases = np.concatenate([weights[f"{name}/bias"] for name in branches])
        stages.append(([weights[f"{name}/kernel"] for name in branches], biases))
    return stages


def _convolve(patches: _Patches, kernels: list[np.ndarray], shape: np.ndarray) -> _Patches:
    """Cross-correlate patches that are zero all around, on a map of ``shape``."""
    n, height, width, channels = patches.values.shape
    if height * width <= _MOST_CELLS_ONE_BY_ONE and (patches.size == shape).all():
        return _Patches(_convolve_by_cell(patches.values, kernels), patches.corners)
    # Twice the radius: a window at the map's edge slides inward, past what the kernel reaches.
    margin = len(kernels[0]) - 1
    size = np.minimum(patches.size + margin, shape)
    corners = np.clip(patches.corners - margin // 2, 0, shape - size)
    cells, branches = patches.values.reshape(-1, channels), []
    for kernel in kernels:
        side, n_filters = len(kernel), kernel.shape[-1]
        canvas = np.zeros((n, *patches.size + 2 * margin, n_filters), np.float32)
        reached, flipped = canvas[:, margin - side // 2 :, margin - side // 2 :], kernel[::-1, ::-1]
        if height == width == 1:  # one cell prints the whole kernel
            reached[:, :side, :side] = np.tensordot(cells, flipped, (1, 2))
        else:
            for down, across in np.ndindex(side, side):
                share = (cells @ flipped[down, across]).reshape(n, height, width, n_filters)
                reached[:, down : down + height, across : across + width] += share
        branches.append(_windows(canvas, size)[_each(corners - patches.corners + margin)])
    return _Patches(np.concatenate(branches, axis=-1), corners)


def _convolve_by_cell(maps: np.ndarray, kernels: list[np.ndarray]) -> np.ndarray:
    """On a small map most taps fall outside it, so each cell multiplies only those that do not."""
    n, height, width, _ = maps.shape
    branches = [np.empty((height, width, n, it.shape[-1]), np.float32) for it in kernels]
    for kernel, sums in zip(kernels, branches, strict=True):
        rows, columns = (_overlaps(side, len(kernel)) for side in (height, width))
        for (row, down, down_taps), (column, across, across_taps) in product(rows, columns):
            taps = kernel[down_taps, across_taps].reshape(-1, kernel.shape[-1])
            np.matmul(maps[:, down, across].reshape(n, -1), taps, out=sums[row, column])
    return np.concatenate(branches, axis=-1).transpose(2, 0, 1, 3)


@cache
def _overlaps(side: int, kernel_size: int) -> list[tuple[int, slice, slice]]:
    """Each position along a map's side, with the cells that a kernel there covers, and its taps."""
    radius = kernel_size // 2
    spans = ((it, max(it - radius, 0), min(it + radius + 1, side)) for it in range(side))
    return [(it, slice(a, b), slice(a - it + radius, b - it + radius)) for it, a, b in spans]


def _pool(frames: np.ndarray) -> np.ndarray:
    """Maxima of 3 x 3 cells at stride 2, over (n, height, width, channels), already padded."""
    rows = np.maximum(np.maximum(frames[:, :-2:2], frames[:, 1::2]), frames[:, 2::2])
    return np.maximum(np.maximum(rows[:, :, :-2:2], rows[:, :, 1::2]), rows[:, :, 2::2])


def _running_maxima(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each i up to ``len(lines)``: the maxima of ``lines[:i]``, and those of ``lines[i:]``."""
    padded = np.pad(lines, [(1, 1), (0, 0)])
    return np.maximum.accumulate(padded)[:-1], np.maximum.accumulate(padded[::-1])[::-1][1:]


def _windows(maps: np.ndarray, size: np.ndarray) -> np.ndarray:
    """A view of (..., rows, columns, channels) as (..., top, left, height, width, channels)."""
    return np.moveaxis(sliding_window_view(maps, tuple(size), (-3, -2), writeable=True), -3, -1)


def _cut(layer: np.ndarray, corners: np.ndarray, size: np.ndarray) -> np.ndarray:
    return _windows(layer, size)[corners[:, 0], corners[:, 1]]


def _each(corners: np.ndarray) -> tuple[np.ndarray, ...]:
    """The index of one window in each map of a batch."""
    return np.arange(len(corners)), corners[:, 0], corners[:, 1]
