"""The loops of a convolution that is max-pooled, and of its gradient, compiled once and cached.

Two savings are exact, and no library operation expresses them. A map's cell is zero in all
channels but one. And a gradient passes a max-pool only at the cells that won it.

All loops go through a map row by row, so that a convolution's output and its gradient, the largest
arrays of the network, are never held whole. Arrays are C-contiguous float32.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from aggmap.models.neural.sparse.vectors import (
    NARROW,
    WIDE,
    add_product,
    full,
    kernel,
    load,
    nonzero_lanes,
    store,
    where_equal,
    where_greater,
)

# Samples that share each weight while it is in a register. They have the same channel in a cell.
GROUP = 4


class Windows(NamedTuple):
    """A max-pool along one side of a map: window i starts at ``i * stride - padding``."""

    side: int
    size: int
    stride: int
    padding: int
    number: int


@kernel
def convolve_and_pool_maps(
    maps: np.ndarray,
    weights: np.ndarray,
    down: Windows,
    across: Windows,
    maxima: np.ndarray,
    winners: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Fill ``maxima`` and ``winners`` as `pool` would, from the convolution of ``maps``.

    ``weights`` is (height, width, channels, filters). ``sums`` is room for one row of a group,
    (GROUP, columns, filters).
    """
    n_samples, n_rows, n_columns, n_channels = maps.shape
    height, width, _, n_filters = weights.shape
    per_sample = n_columns * n_filters
    for first in range(0, n_samples, GROUP):
        starts, places, values = _occupied(maps[first : first + GROUP], n_filters)
        for row in range(n_rows):
            top, bottom = _reach(row, height, n_rows)
            for column in range(n_columns):
                left, right = _reach(column, width, n_columns)
                for lane in range(0, n_filters, WIDE):
                    s0 = s1 = s2 = s3 = full(0, WIDE)
                    for source in range(top, bottom):
                        tap = (source - row + height // 2) * width + width // 2 - column
                        origin = tap * n_channels * n_filters + lane
                        for entry in range(starts[source, left], starts[source, right]):
                            i = np.uintp(entry)
                            w = load(weights, origin + places[i], WIDE)
                            s0 = add_product(s0, values[i, 0], w)
                            s1 = add_product(s1, values[i, 1], w)
                            s2 = add_product(s2, values[i, 2], w)
                            s3 = add_product(s3, values[i, 3], w)
                    at = column * n_filters + lane
                    store(sums, at, s0)
                    store(sums, at + per_sample, s1)
                    store(sums, at + 2 * per_sample, s2)
                    store(sums, at + 3 * per_sample, s3)
            for n in range(first, min(first + GROUP, n_samples)):
                _pool_row(sums[n - first], row, down, across, maxima[n], winners[n], 0)


@kernel
def add_map_gradient(
    maps: np.ndarray,
    upstream: np.ndarray,
    winners: np.ndarray,
    down: Windows,
    across: Windows,
    weight_gradient: np.ndarray,
    row_gradient: np.ndarray,
) -> None:
    """Add to the gradient of `convolve_and_pool_maps`'s weights, given that of its maxima."""
    n_samples, n_rows, n_columns, n_channels = maps.shape
    height, width, _, n_filters = weight_gradient.shape
    per_sample = n_columns * n_filters
    for first in range(0, n_samples, GROUP):
        starts, places, values = _occupied(maps[first : first + GROUP], n_filters)
        for row in range(n_rows):
            _clear(row_gradient)
            for n in range(first, min(first + GROUP, n_samples)):
                _unpool_row(upstream[n], winners[n], 0, row, down, across, row_gradient[n - first])
            top, bottom = _reach(row, height, n_rows)
            for column in range(n_columns):
                left, right = _reach(column, width, n_columns)
                for lane in range(0, n_filters, WIDE):
                    at = column * n_filters + lane
                    g0 = load(row_gradient, at, WIDE)
                    g1 = load(row_gradient, at + per_sample, WIDE)
                    g2 = load(row_gradient, at + 2 * per_sample, WIDE)
                    g3 = load(row_gradient, at + 3 * per_sample, WIDE)
                    if not (
                        nonzero_lanes(g0)
                        | nonzero_lanes(g1)
                        | nonzero_lanes(g2)
                        | nonzero_lanes(g3)
                    ):
                        continue
                    for source in range(top, bottom):
                        tap = (source - row + height // 2) * width + width // 2 - column
                        origin = tap * n_channels * n_filters + lane
                        for entry in range(starts[source, left], starts[source, right]):
                            i = np.uintp(entry)
                            total = load(weight_gradient, origin + places[i], WIDE)
                            total = add_product(total, values[i, 0], g0)
                            total = add_product(total, values[i, 1], g1)
                            total = add_product(total, values[i, 2], g2)
                            total = add_product(total, values[i, 3], g3)
                            store(weight_gradient, origin + places[i], total)


@kernel
def pool(
    sums: np.ndarray,
    down: Windows,
    across: Windows,
    maxima: np.ndarray,
    winners: np.ndarray,
    first_filter: int,
) -> None:
    """Max-pool ``sums`` (n, rows, columns, filters) into ``maxima``, from ``first_filter`` on.

    ``winners`` gets the number of the first cell that holds each maximum. ``sums`` may have spare
    rows and columns.
    """
    for n in range(len(sums)):
        for row in range(down.side):
            _pool_row(sums[n, row], row, down, across, maxima[n], winners[n], first_filter)


@kernel
def unpool(
    upstream: np.ndarray, winners: np.ndarray, down: Windows, across: Windows, gradient: np.ndarray
) -> None:
    """Add to the ``gradient`` of `pool`'s sums, given that of its maxima."""
    for n in range(len(gradient)):
        for row in range(down.side):
            _unpool_row(upstream[n], winners[n], 0, row, down, across, gradient[n, row])


@kernel
def add_branch_gradients(
    inputs: np.ndarray,
    weights: np.ndarray,
    upstream: np.ndarray,
    winners: np.ndarray,
    first_filter: int,
    down: Windows,
    across: Windows,
    input_gradient: np.ndarray,
    weight_gradient: np.ndarray,
    row_gradient: np.ndarray,
) -> None:
    """Add to the gradients of a convolution's inputs and weights, given that of `pool`'s maxima.

    ``weights`` and their gradient are (filters, height, width, channels), so that one winner
    touches runs of adjacent numbers. ``row_gradient`` is room for (columns, filters).
    """
    n_samples, n_rows, n_columns, n_channels = inputs.shape
    _, height, width, _ = weights.shape
    starts = np.empty(n_columns + 1, np.uintp)
    places, values = np.empty(row_gradient.size, np.intp), np.empty(row_gradient.size, np.float32)
    for n in range(n_samples):
        for row in range(n_rows):
            _clear(row_gradient)
            _unpool_row(upstream[n], winners[n], first_filter, row, down, across, row_gradient)
            _list_winners(row_gradient, weights[0].size, starts, places, values)
            for source in range(*_reach(row, height, n_rows)):
                for column in range(n_columns):
                    first, last = starts[column], starts[column + 1]
                    if first == last:
                        continue
                    left, right = _reach(column, width, n_columns)
                    cell = (n * n_rows + source) * n_columns + left
                    tap = (source - row + height // 2) * width + left - column + width // 2
                    for step in range(0, (right - left) * n_channels, WIDE):
                        x = load(inputs, cell * n_channels + step, WIDE)
                        total = load(input_gradient, cell * n_channels + step, WIDE)
                        for i in range(first, last):
                            at, g = places[i] + tap * n_channels + step, values[i]
                            total = add_product(total, g, load(weights, at, WIDE))
                            before = load(weight_gradient, at, WIDE)
                            store(weight_gradient, at, add_product(before, g, x))
                        store(input_gradient, cell * n_channels + step, total)


@kernel
def _list_winners(
    gradient: np.ndarray,
    filter_size: int,
    starts: np.ndarray,
    places: np.ndarray,
    values: np.ndarray,
) -> None:
    """List the ``values`` of a row's ``gradient`` that are not zero, as `_occupied` does."""
    n_columns, n_filters = gradient.shape
    count = 0
    for column in range(n_columns):
        starts[column] = count
        for lane in range(0, n_filters, NARROW):
            unlisted = nonzero_lanes(load(gradient, column * n_filters + lane, NARROW))
            while unlisted:
                winner = lane + trailing_zeros(unlisted)
                places[count], values[count] = winner * filter_size, gradient[column, winner]
                unlisted &= unlisted - 1
                count += 1
    starts[n_columns] = count


@kernel
def _clear(array: np.ndarray) -> None:
    for start in range(0, array.size, NARROW):
        store(array, start, full(0, NARROW))


@kernel
def _occupied(maps: np.ndarray, n_filters: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cells' channels in which any map of a group is not zero, as a list in reading order.

    Entries ``starts[row, column]`` up to ``starts[row, column + 1]`` belong to a cell. An entry's
    place is how far its weights lie from those of its row's first column and channel.
    """
    n_maps, n_rows, n_columns, n_channels = maps.shape
    starts = np.empty((n_rows, n_columns + 1), np.int32)
    places = np.empty(maps[0].size + 1, np.int32)
    values = np.empty((maps[0].size + 1, GROUP), np.float32)
    # A short group repeats its last map, whose results nobody reads.
    m0, m1, m2, m3 = maps[0], maps[min(1, n_maps - 1)], maps[min(2, n_maps - 1)], maps[n_maps - 1]
    count = np.uintp(0)
    for row in range(n_rows):
        for column in range(n_columns):
            starts[row, column] = count
            for channel in range(n_channels):
                at = row, column, channel
                v0, v1, v2, v3 = m0[at], m1[at], m2[at], m3[at]
                # Written in any case and kept by counting it: a branch would be mispredicted.
                values[count, 0], values[count, 1] = v0, v1
                values[count, 2], values[count, 3] = v2, v3
                places[count] = (column * n_channels + channel) * n_filters
                count += np.uintp((v0 != 0) | (v1 != 0) | (v2 != 0) | (v3 != 0))
        starts[row, n_columns] = count
    return starts, places, values


@kernel
def _pool_row(
    sums: np.ndarray,
    row: int,
    down: Windows,
    across: Windows,
    maxima: np.ndarray,
    winners: np.ndarray,
    first_filter: int,
) -> None:
    """Let one row's ``sums`` (columns, filters) compete in the windows that hold the row."""
    n_columns, n_filters = across.side, sums.shape[1]
    for i in range(*_windows_holding(row, down)):
        is_first_row = row == _cells_of(i, down)[0]
        for j in range(across.number):
            left, right = _cells_of(j, across)
            for lane in range(0, n_filters, NARROW):
                at = (i * across.number + j) * maxima.shape[2] + first_filter + lane
                best = full(-np.inf, NARROW) if is_first_row else load(maxima, at, NARROW)
                winner = load(winners, at, NARROW)
                for column in range(left, right):
                    rival = load(sums, column * n_filters + lane, NARROW)
                    cell = full(row * n_columns + column, NARROW)
                    winner = where_greater(rival, best, cell, winner)
                    best = where_greater(rival, best, rival, best)
                    best = where_equal(rival, rival, best, rival)  # a NaN must not be hidden
                store(maxima, at, best)
                store(winners, at, winner)


@kernel
def _unpool_row(
    upstream: np.ndarray,
    winners: np.ndarray,
    first_filter: int,
    row: int,
    down: Windows,
    across: Windows,
    gradient: np.ndarray,
) -> None:
    """Add to one row's ``gradient`` (columns, filters) that of each window which it won."""
    n_columns, n_filters = gradient.shape
    for i in range(*_windows_holding(row, down)):
        for j in range(across.number):
            left, right = _cells_of(j, across)
            for lane in range(0, n_filters, NARROW):
                at = (i * across.number + j) * upstream.shape[2] + first_filter + lane
                arriving, winner = load(upstream, at, NARROW), load(winners, at, NARROW)
                for column in range(left, right):
                    cell = full(row * n_columns + column, NARROW)
                    before = load(gradient, column * n_filters + lane, NARROW)
                    after = where_equal(winner, cell, add_product(before, 1, arriving), before)
                    store(gradient, column * n_filters + lane, after)


@kernel
def _reach(centre: int, size: int, side: int) -> tuple[int, int]:
    """The range of cells that a kernel of odd ``size`` covers along one side."""
    return max(centre - size // 2, 0), min(centre + size // 2 + 1, side)


@kernel
def _cells_of(window: int, windows: Windows) -> tuple[int, int]:
    start = window * windows.stride - windows.padding
    return max(start, 0), min(start + windows.size, windows.side)


@kernel
def _windows_holding(cell: int, windows: Windows) -> tuple[int, int]:
    padded = cell + windows.padding
    first = (padded - windows.size) // windows.stride + 1
    return max(first, 0), min(padded // windows.stride + 1, windows.number)
