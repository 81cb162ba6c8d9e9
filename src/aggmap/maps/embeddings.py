"""From distances to points in the plane: UMAP, t-SNE, MDS and the spectral embedding."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from aggmap.maps.distances import nearest_neighbours, row_spans
from aggmap.maps.grid import assign_cells

MAX_SMACOF_FEATURES = 2_000  # Past this, metric MDS takes minutes and classical MDS stands in.

_MAX_DENSE_EIGEN = 200
_WEAKEST_EDGE = 1 / 500  # UMAP's 500 epochs never sample a weaker one.


def embed(method: str, distances: np.ndarray, seed: int, **params: Any) -> np.ndarray:
    """Embed the features in the plane, (n_features, 2). ``params`` go to the method's library."""
    if len(distances) <= 3 or not distances.any():  # a plane holds these exactly
        return classical_mds(distances, seed)
    return EMBEDDINGS[method](distances, seed, **params)


def with_constants(points: np.ndarray, varies: np.ndarray) -> np.ndarray:
    """Add the constant features on a ring around ``points``, which sends them to the border."""
    centre = points.mean(axis=0) if len(points) else np.zeros(2)
    radius = 1.1 * np.linalg.norm(points - centre, axis=1).max(initial=0) or 1.0
    angles = np.pi / 4 + np.linspace(0, 2 * np.pi, (~varies).sum(), endpoint=False)
    embedding = np.empty((len(varies), 2), np.float32)
    embedding[varies] = points
    embedding[~varies] = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return embedding


def classical_mds(distances: np.ndarray, seed: int) -> np.ndarray:
    """Torgerson's MDS, in units of the largest distance, without a second matrix."""
    if not distances.any():
        return np.zeros((len(distances), 2))
    unit = distances.max()

    def gram(vectors: np.ndarray) -> np.ndarray:
        centred = vectors - vectors.mean(axis=0)
        product = _product(distances, lambda block: (block / unit) ** 2, centred)
        return (product.mean(axis=0) - product) / 2

    values, vectors = _leading_eigenpairs(gram, len(distances), 2, seed)
    return vectors * np.sqrt(values.clip(0))


def _umap(distances: np.ndarray, seed: int, n_neighbors: int = 15, **params: Any) -> np.ndarray:
    from umap import UMAP

    k = min(n_neighbors, len(distances) - 1)
    neighbours = nearest_neighbours(distances, k)
    unused = np.zeros((len(distances), 1), np.float32)  # UMAP needs only the neighbours
    # The compatibility layout is the optimiser of the paper's time; UMAP's default is to change.
    params = {"n_neighbors": k, "compatibility_layout": True} | params
    params |= {"precomputed_knn": neighbours, "random_state": seed, "n_jobs": 1}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"precomputed_knn\[2\]")  # no new points will be added
        graph = UMAP(transform_mode="graph", **params).fit(unused).graph_
        params.setdefault("init", _spectral_start(graph, distances, seed))
        return UMAP(**params).fit_transform(unused)


def _spectral_start(graph: sparse.csr_matrix, distances: np.ndarray, seed: int) -> np.ndarray:
    """UMAP's spectral start, with a box for each part of the graph and related parts adjacent.

    UMAP's own needs raw coordinates to place the parts, and its eigensolver is not seeded.
    """
    graph = graph.multiply(graph >= _WEAKEST_EDGE).tocsr()
    n_parts, part = connected_components(graph, directed=False)
    sizes = np.bincount(part)
    mean_of = sparse.csr_array((1 / sizes[part], (part, np.arange(len(part)))), dtype=np.float32)
    between = mean_of @ (mean_of @ distances).T
    np.fill_diagonal(between, 0)
    start = assign_cells(classical_mds(between, seed))[part].astype(np.float64)
    for label in range(n_parts):
        members = np.flatnonzero(part == label)
        if len(members) > 2:
            points = _eigenmap(graph[members][:, members].dot, len(members), seed)
            start[members] += points / abs(points).max() * np.sqrt(len(members) / sizes.max()) / 2
    return (start + np.random.default_rng(seed).normal(0, 1e-5, start.shape)).astype(np.float32)


def _tsne(distances: np.ndarray, seed: int, **params: Any) -> np.ndarray:
    from sklearn.manifold import TSNE

    start = classical_mds(distances, seed)
    defaults = {"perplexity": min(30, (len(start) - 1) / 3), "init": start / start.std() * 1e-4}
    tsne = TSNE(metric="precomputed", random_state=seed, **defaults | params)
    return tsne.fit_transform(distances)


def _mds(distances: np.ndarray, seed: int, **params: Any) -> np.ndarray:
    from sklearn.manifold import smacof

    start = classical_mds(distances, seed)
    if len(start) > MAX_SMACOF_FEATURES:
        return start
    return smacof(distances / np.float64(distances.max()), init=start, n_init=1, **params)[0]


def _spectral(distances: np.ndarray, seed: int, gamma: float = 1.0) -> np.ndarray:
    unit = distances.mean(dtype=np.float64).item()  # about 1 for the correlation distance

    def affinity(vectors: np.ndarray) -> np.ndarray:
        return _product(distances, lambda block: np.exp(-gamma * (block / unit) ** 2), vectors)

    return _eigenmap(affinity, len(distances), seed)


def _eigenmap(affinity: Callable, n: int, seed: int) -> np.ndarray:
    """The first two non-trivial eigenvectors of the normalised Laplacian of ``affinity``."""
    weights = affinity(np.ones((n, 1))) ** -0.5
    return _leading_eigenpairs(lambda v: weights * affinity(weights * v), n, 3, seed)[1][:, 1:]


def _product(distances: np.ndarray, kernel: Callable, vectors: np.ndarray) -> np.ndarray:
    """``kernel(distances) @ vectors``, a few rows at a time."""
    vectors = vectors.astype(np.float32)
    blocks = [kernel(distances[span]) @ vectors for span in row_spans(len(distances))]
    return np.concatenate(blocks, dtype=np.float64)


def _leading_eigenpairs(times: Callable, n: int, k: int, seed: int) -> tuple[np.ndarray, ...]:
    """The ``k`` largest eigenpairs of the symmetric matrix by which ``times`` multiplies."""
    if n <= _MAX_DENSE_EIGEN:
        values, vectors = np.linalg.eigh(times(np.eye(n)))
    else:
        operator = LinearOperator((n, n), lambda v: times(v.reshape(n, 1)), dtype=np.float64)
        values, vectors = eigsh(operator, k, which="LA", ncv=30, tol=1e-5, rng=seed)
    return values[::-1][:k], vectors[:, ::-1][:, :k]


EMBEDDINGS: dict[str, Callable[..., np.ndarray]] = {
    "umap": _umap,
    "tsne": _tsne,
    "mds": _mds,
    "spectral": _spectral,
}
