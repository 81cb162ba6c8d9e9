"""Coordinates of a wide table's rows in the space that its training rows span.

n training rows span at most n dimensions, however many features they have. An estimator that sees
rows only through inner products and Euclidean distances cannot tell the coordinates from the table.
"""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from sklearn.utils import gen_batches

_COLUMNS_IN_BLOCK = 2048


def span_is_smaller(values: np.ndarray) -> bool:
    """Whether coordinates at least halve the table. Its Gram matrix is then no larger than it."""
    return 2 * values.shape[0] <= values.shape[1]


def span_coordinates(training: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both tables in at most ``len(training) + 1`` columns.

    Every row keeps its length, and its inner product with each training row. The last column is a
    row's distance from the span, which is 0 for training rows.

    Examples
    --------
    >>> span_coordinates(np.array([[0, 0, 2.0, 0]]), np.array([[3, 0, 1.0, 4]]))
    (array([[2., 0.]]), array([[1., 5.]]))
    """
    gram, products, squared_lengths = _inner_products(training, other)
    # Cholesky with pivoting stops at the rank, which centring and repeated rows lower.
    factor, pivots, rank, _ = dpstrf(gram, lower=True)
    order, factor = pivots - 1, np.tril(factor)[:, :rank]
    inside = np.zeros((len(training), rank + 1))
    inside[order, :rank] = factor

    projected = solve_triangular(factor[:rank], products[order[:rank]], lower=True).T
    left_over = squared_lengths - np.vecdot(projected, projected)
    return inside, np.column_stack([projected, np.sqrt(np.maximum(left_over, 0))])


def _inner_products(
    training: np.ndarray, other: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of training rows with each other and with the other rows, and of each other row with itself.

    They need float64. Going by blocks of columns avoids a copy of the table in that type.
    """
    gram = np.zeros((len(training), len(training)))
    products, squared_lengths = np.zeros((len(training), len(other))), np.zeros(len(other))
    for columns in gen_batches(training.shape[1], _COLUMNS_IN_BLOCK):
        block, other_block = training[:, columns].astype(float), other[:, columns].astype(float)
        gram += block @ block.T
        products += block @ other_block.T
        squared_lengths += np.vecdot(other_block, other_block)
    return gram, products, squared_lengths
