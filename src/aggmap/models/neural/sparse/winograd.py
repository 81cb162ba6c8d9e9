"""Convolutions of up to 5 x 5 by Winograd's minimal filtering (Lavin and Gray 2016).

A tile of 4 x 4 outputs reads 8 x 8 inputs. Once those and the weights are transformed, it takes
64 products for each channel and filter, where 5 x 5 taps take 400 and 3 x 3 taps 144. The result
is the same up to rounding. TensorFlow has no such convolution on a CPU.
"""

from collections.abc import Iterator
from math import ceil

import numpy as np
from numba import njit

from aggmap.models.neural.sparse.vectors import (
    LANES,
    WIDE,
    add_product,
    aligned,
    full,
    kernel,
    load,
    store,
)

TILE, TAPS = 4, 5  # along a side
SPAN = TILE + TAPS - 1
TILES_AT_ONCE = 16  # enough to repay fetching the weights, and few enough to stay in the cache
_ROWS = 4  # that `_multiply` computes together
# Filters that are computed together: as many as leave registers for the factors.
_FILTERS = 64 if LANES == 16 else 16


def _powers(n_coefficients: int) -> np.ndarray:
    """The matrix that evaluates a polynomial at points of small rounding error, and at infinity."""
    points = [0, 1, -1, 2, -2, 0.5, -0.5]
    return np.vstack([np.vander(points, n_coefficients, True), np.eye(n_coefficients)[-1]])


# Correlation is the transpose of multiplying two polynomials by evaluation and interpolation.
_INPUT_TRANSFORM = np.linalg.inv(_powers(SPAN)).T.astype(np.float32, order="C")
_OUTPUT_TRANSFORM = _powers(TILE).T.astype(np.float32, order="C")
# From a kernel's 25 taps to its 64 transformed weights.
WEIGHT_TRANSFORM = np.kron(_powers(TAPS), _powers(TAPS)).astype(np.float32)


def convolve(inputs: np.ndarray, weights: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """A few samples at a time, and their sums: use them while they are in the cache.

    ``weights`` are transformed, (SPAN ** 2, channels, filters). The sums have spare rows and
    columns that fill the last tiles, and the next ones overwrite them.
    """
    n_points, n_channels, n_filters = weights.shape
    n_down, n_across = (ceil(side / TILE) for side in inputs.shape[1:3])
    size = min(ceil(4 * TILES_AT_ONCE / (n_down * n_across)), len(inputs))
    sums = aligned(size, n_down * TILE, n_across * TILE, n_filters)
    half_done = aligned(n_points, max(n_channels, n_filters))
    # Zeros, since the rows that a short last round leaves over are multiplied too.
    tiles = aligned(TILES_AT_ONCE, n_points, n_channels, zeros=True)
    products = aligned(TILES_AT_ONCE, n_points, n_filters)
    for start in range(0, len(inputs), size):
        some = slice(start, start + size)
        _convolve_tiles(inputs[some], weights, sums, half_done, tiles, products)
        yield some, sums[: len(inputs[some])]


@kernel
def _convolve_tiles(
    inputs: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    half_done: np.ndarray,
    tiles: np.ndarray,
    products: np.ndarray,
) -> None:
    n_points, n_channels, n_filters = weights.shape
    n_down, n_across = sums.shape[1] // TILE, sums.shape[2] // TILE
    n_tiles = len(inputs) * n_down * n_across
    for first in range(0, n_tiles, TILES_AT_ONCE):
        count = min(TILES_AT_ONCE, n_tiles - first)
        for slot in range(count):
            sample, row, column = _corner(first + slot, n_down, n_across)
            _transform_input(inputs[sample], row, column, half_done, tiles[slot])
        for point in range(n_points):
            _multiply(
                (tiles, point * n_channels, n_points * n_channels),
                (weights, point * n_channels * n_filters, n_filters),
                (products, point * n_filters, n_points * n_filters),
                (count, n_channels, n_filters),
                _FILTERS,
            )
        for slot in range(count):
            sample, row, column = _corner(first + slot, n_down, n_across)
            _transform_output(products[slot], half_done, sums[sample], row, column)


@kernel
def _corner(tile: int, n_down: int, n_across: int) -> tuple[int, int, int]:
    """The sample, row and column of a tile's first output."""
    sample, within = divmod(tile, n_down * n_across)
    return sample, within // n_across * TILE, within % n_across * TILE


@kernel
def _transform_input(
    image: np.ndarray, row: int, column: int, half_done: np.ndarray, tile: np.ndarray
) -> None:
    """Transform down and then across. What lies outside the image is zero, and is left out."""
    n_rows, n_columns, n_channels = image.shape
    row, column = row - TAPS // 2, column - TAPS // 2
    top, left = max(row, 0), max(column, 0)
    height, width = min(row + SPAN, n_rows) - top, min(column + SPAN, n_columns) - left
    line = SPAN * n_channels
    _multiply(
        (_INPUT_TRANSFORM, top - row, SPAN),
        (image, (top * n_columns + left) * n_channels, n_columns * n_channels),
        (half_done, 0, line),
        (SPAN, height, width * n_channels),
        WIDE,
    )
    for i in range(SPAN):
        _multiply(
            (_INPUT_TRANSFORM, left - column, SPAN),
            (half_done, i * line, n_channels),
            (tile, i * line, n_channels),
            (SPAN, width, n_channels),
            WIDE,
        )


@kernel
def _transform_output(
    products: np.ndarray, half_done: np.ndarray, sums: np.ndarray, row: int, column: int
) -> None:
    _, n_columns, n_filters = sums.shape
    line = SPAN * n_filters
    transform = _OUTPUT_TRANSFORM, 0, SPAN
    _multiply(transform, (products, 0, line), (half_done, 0, line), (TILE, SPAN, line), _FILTERS)
    for i in range(TILE):
        target = sums, ((row + i) * n_columns + column) * n_filters, n_filters
        _multiply(
            transform, (half_done, i * line, n_filters), target, (TILE, SPAN, n_filters), _FILTERS
        )


Matrix = tuple[np.ndarray, int, int]  # a flat array, its first element's place, and a row's length


@njit(inline="always")
def _multiply(
    left: Matrix, right: Matrix, result: Matrix, sizes: tuple[int, int, int], width: int
) -> None:
    """``result = left @ right``, of ``sizes`` (m, k, n), with m rounded up to a multiple of four.

    These matrices are too small to repay a call to BLAS. n is a multiple of the constant ``width``.
    """
    (a, a_start, a_row), (b, b_start, b_row), (c, c_start, c_row) = left, right, result
    factors = a.ravel()
    for column in range(0, sizes[2], width):
        for row in range(0, sizes[0], _ROWS):
            s0 = s1 = s2 = s3 = full(0, width)
            for k in range(sizes[1]):
                values, at = load(b, b_start + k * b_row + column, width), a_start + row * a_row + k
                s0 = add_product(s0, factors[np.uintp(at)], values)
                s1 = add_product(s1, factors[np.uintp(at + a_row)], values)
                s2 = add_product(s2, factors[np.uintp(at + 2 * a_row)], values)
                s3 = add_product(s3, factors[np.uintp(at + 3 * a_row)], values)
            at = c_start + row * c_row + column
            store(c, at, s0)
            store(c, at + c_row, s1)
            store(c, at + 2 * c_row, s2)
            store(c, at + 3 * c_row, s3)
