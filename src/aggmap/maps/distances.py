"""Distances between features, as one float32 matrix that is filled a tile at a time."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from aggmap.errors import InputError, listing
from aggmap.maps.features import block_length, feature_blocks

UNRELATED = 1.0  # The distance of a pair whose similarity is undefined.

_FEWEST_SHARED = 3  # Any two points lie on a line, so their correlation says nothing.
_CANCELLATION = 1e-11  # A variance this small beside the sum of squares is rounding error.


def feature_distances(table: pd.DataFrame, metric: str = "correlation") -> np.ndarray:
    """Distances between the columns of ``table``, each pair over the samples that hold both.

    Returns
    -------
    ndarray of shape (n_features, n_features), float32
        Finite, never negative, and exactly symmetric.
    """
    n_samples, n_features = table.shape
    missing = any(np.isnan(values).any() for _, values in feature_blocks(table))
    one_product = metric in ("correlation", "cosine") and not missing
    rows = np.empty((n_features, n_samples), np.float32)
    for span, values in feature_blocks(table):
        if metric == "correlation":
            values -= _centres(values, missing)
        if metric in ("correlation", "cosine"):
            norms = np.sqrt(np.nansum(values**2, axis=1, keepdims=True))
            values /= np.where(norms > 0, norms, 1)
        rows[span] = values

    distances = np.empty((n_features, n_features), np.float32)
    step = 1024 if one_product else block_length(n_samples)
    for i in range(0, n_features, step):
        for j in range(i, n_features, step):
            a, b = rows[i : i + step], rows[j : j + step]
            with np.errstate(divide="ignore", invalid="ignore"):
                tile = 1 - a @ b.T if one_product else METRICS[metric](_Block(a), _Block(b))
            np.maximum(tile, 0, out=tile)
            if i == j:
                tile = np.triu(tile, 1) + np.triu(tile, 1).T
            distances[i : i + step, j : j + step] = tile
            distances[j : j + step, i : i + step] = tile.T
    if not one_product:
        far = np.nanmax(distances, initial=0) if metric == "euclidean" else UNRELATED
        for span in row_spans(n_features):
            distances[span][np.isnan(distances[span])] = far
    return distances


def supplied_distances(matrix: pd.DataFrame, features: Sequence[str]) -> np.ndarray:
    """The part of a user's labelled matrix that concerns ``features``, checked and as float32."""
    labels = [pd.Index([str(name) for name in axis]) for axis in matrix.axes]
    if not all(axis.is_unique for axis in labels):
        raise InputError("The supplied distances name a feature twice. Drop the repeats.")
    rows, columns = (axis.get_indexer(pd.Index(features)) for axis in labels)
    if absent := [
        name for name, i, j in zip(features, rows, columns, strict=True) if min(i, j) < 0
    ]:
        raise InputError(
            f"The supplied distances lack {listing(absent)}. Label their rows and columns with "
            "the table's column names."
        )
    distances = matrix.to_numpy(np.float32)[np.ix_(rows, columns)]
    rounding = 1e-5 * np.nanmax(distances, initial=0)
    for span in row_spans(len(features)):
        block, mirrored = distances[span], distances[:, span].T
        with np.errstate(invalid="ignore"):
            valid = np.isfinite(block) & (block >= -rounding) & (abs(block - mirrored) <= rounding)
        valid = valid.all(axis=1) & (block.diagonal(span.start) <= rounding)
        if not valid.all():
            raise InputError(
                "The supplied distances must be finite, symmetric, never negative and 0 on the "
                f"diagonal, unlike those of {listing(np.array(features[span])[~valid])}. "
                "For similarities, supply 1 - similarity."
            )
        distances[span] = np.maximum(block, mirrored).clip(0)
        distances[:, span] = distances[span].T
    np.fill_diagonal(distances, 0)
    return distances


def nearest_neighbours(distances: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices and distances, (n_features, k), of each feature's nearest, itself first."""
    indices = np.empty((len(distances), k), np.int32)
    for span in row_spans(len(distances)):
        block = distances[span].copy()
        np.fill_diagonal(block[:, span], -1)  # ahead of its own duplicates
        nearest = np.argpartition(block, k - 1, axis=1)[:, :k]
        order = np.lexsort((nearest, np.take_along_axis(block, nearest, axis=1)))
        indices[span] = np.take_along_axis(nearest, order, axis=1)
    return indices, np.take_along_axis(distances, indices, axis=1)


def row_spans(n_rows: int, step: int = 64) -> Iterator[slice]:
    """Slices that cover a matrix, so that temporary arrays stay small."""
    return (slice(start, start + step) for start in range(0, n_rows, step))


def _centres(values: np.ndarray, missing: bool) -> np.ndarray:
    """Values to subtract so that float32 keeps the variation. A constant becomes exactly 0."""
    if missing:
        # The median, since an outlier may be outside the samples that a pair shares.
        return pd.DataFrame(values).median(axis=1).to_numpy()[:, None]
    first = values[:, :1]
    return first + (values - first).mean(axis=1, keepdims=True)


class _Block:
    """Features as rows, with zeros for missing values: products then sum over shared samples."""

    def __init__(self, rows: np.ndarray) -> None:
        self.raw = rows.astype(np.float64)
        self.seen = 1.0 - np.isnan(rows)
        self.values = np.nan_to_num(self.raw)


def _shared_sums(a: _Block, b: _Block, of: Callable) -> tuple[np.ndarray, np.ndarray]:
    return of(a.values) @ b.seen.T, a.seen @ of(b.values).T


def _correlation(a: _Block, b: _Block) -> np.ndarray:
    shared = a.seen @ b.seen.T
    sum_a, sum_b = _shared_sums(a, b, np.asarray)
    squares_a, squares_b = _shared_sums(a, b, np.square)
    scatter_a, scatter_b = squares_a - sum_a**2 / shared, squares_b - sum_b**2 / shared
    r = (a.values @ b.values.T - sum_a * sum_b / shared) / np.sqrt(scatter_a * scatter_b)
    varies = (scatter_a > _CANCELLATION * squares_a) & (scatter_b > _CANCELLATION * squares_b)
    return np.where(varies & (shared >= _FEWEST_SHARED), 1 - r, np.nan)


def _cosine(a: _Block, b: _Block) -> np.ndarray:
    squares_a, squares_b = _shared_sums(a, b, np.square)
    return 1 - a.values @ b.values.T / np.sqrt(squares_a * squares_b)


def _euclidean(a: _Block, b: _Block) -> np.ndarray:
    squares_a, squares_b = _shared_sums(a, b, np.square)
    total = np.maximum(squares_a + squares_b - 2 * a.values @ b.values.T, 0)
    # Scaled up to all samples: otherwise the emptiest features would be nearest to everything.
    return np.sqrt(total / (a.seen @ b.seen.T) * a.seen.shape[1])


def _hamming(a: _Block, b: _Block) -> np.ndarray:
    equal = np.rint((1 - cdist(a.raw, b.raw, "hamming")) * a.seen.shape[1])  # NaN equals nothing
    return 1 - equal / (a.seen @ b.seen.T)


def _dice(a: _Block, b: _Block) -> np.ndarray:
    def present(values: np.ndarray) -> np.ndarray:
        return 1.0 * (values != 0)

    count_a, count_b = _shared_sums(a, b, present)
    return 1 - 2 * present(a.values) @ present(b.values).T / (count_a + count_b)


def _jaccard(a: _Block, b: _Block) -> np.ndarray:
    dice = _dice(a, b)
    return 2 * dice / (1 + dice)


METRICS = {
    "correlation": _correlation,
    "cosine": _cosine,
    "euclidean": _euclidean,
    "jaccard": _jaccard,
    "hamming": _hamming,
    "dice": _dice,
}
