"""Scores of a layout that need no labels."""

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from aggmap.maps.distances import nearest_neighbours
from aggmap.maps.features import describe
from aggmap.maps.layout import Layout


def neighbour_preservation(layout: Layout, table: ArrayLike) -> float:
    """The share of grid neighbours that are also nearest neighbours in ``table``.

    A feature with k others in the eight cells around it scores the share of them that are among
    its k nearest by the layout's metric; tied features share the last places. Features that are
    constant in ``table`` are left out.

    Parameters
    ----------
    layout : fitted Layout
    table : DataFrame or array of shape (n_samples, n_features)

    Returns
    -------
    float
        The mean over features: 1 for a lattice restored, about ``8 / n_features`` by chance, and
        NaN if no two varying features are adjacent.
    """
    kept = layout.select(table)
    varies = (describe(kept)["variance"] > 0).to_numpy()
    with threadpool_limits(1):
        distances = layout.distances(kept.loc[:, varies])
    np.fill_diagonal(distances, np.inf)
    cells = layout.positions_[["row", "column"]].to_numpy()[varies]
    occupant = np.full(np.add(layout.image_shape_[:2], 2), -1)
    occupant[*(cells + 1).T] = np.arange(len(cells))

    shares = []
    for feature, ((row, column), to_all) in enumerate(zip(cells, distances, strict=True)):
        around = occupant[row : row + 3, column : column + 3]
        to_adjacent = to_all[around[(around >= 0) & (around != feature)]]
        if k := len(to_adjacent):
            last = np.partition(to_all, k - 1)[k - 1]
            tied_credit = (k - (to_all < last).sum()) / (to_all == last).sum()
            shares.append(np.mean((to_adjacent < last) + tied_credit * (to_adjacent == last)))
    return float(np.mean(shares)) if shares else np.nan


def neighbour_distance(cells: np.ndarray, distances: np.ndarray, n_neighbors: int) -> float:
    """The mean distance on the grid from a feature to its nearest neighbours by ``distances``.

    A fold leaves most neighbours adjacent but parts a few by half the grid. This score shows that,
    where `neighbour_preservation` counts a near miss and a far one alike.
    """
    nearest, _ = nearest_neighbours(distances, min(n_neighbors, len(distances)))
    return float(np.linalg.norm(cells[:, None] - cells[nearest[:, 1:]], axis=2).mean())
