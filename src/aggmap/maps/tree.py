"""The complete-linkage tree of the features, and its cut into channels."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet, fcluster


def grow_tree(distances: np.ndarray) -> np.ndarray:
    """SciPy's linkage matrix, (n_features - 1, 4). Overwrites ``distances`` to save memory."""
    from aggmap.maps.kernels import complete_linkage

    n = len(distances)
    if n < 2:
        return np.empty((0, 4))
    merges = complete_linkage(distances)
    merges = merges[np.argsort(merges[:, 2], kind="stable")]
    clusters = DisjointSet(range(n))
    node_of_root = list(range(n))
    tree = np.empty((n - 1, 4))
    for step, (first, second, height) in enumerate(merges):
        a, b = int(first), int(second)
        children = sorted([node_of_root[clusters[a]], node_of_root[clusters[b]]])
        clusters.merge(a, b)
        node_of_root[clusters[a]] = n + step
        tree[step] = *children, height, clusters.subset_size(a)
    return tree


def cut_tree(tree: np.ndarray, n_clusters: int) -> np.ndarray:
    """The cluster of each leaf, from 0. There are ``n_clusters``, unless leaves are fewer."""
    if not len(tree):
        return np.zeros(1, np.int64)
    ranked = tree.copy()
    ranked[:, 2] = np.arange(len(tree))  # tied heights would give too few clusters
    return fcluster(ranked, n_clusters, criterion="maxclust").astype(np.int64) - 1
