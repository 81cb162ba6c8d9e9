"""The grid, and the optimal assignment of embedded features to its cells."""

import math
from importlib.util import find_spec

import numpy as np

from aggmap.maps.distances import row_spans

SOLVERS = ("auction", "lapjv")


def grid_shape(n_features: int) -> tuple[int, int]:
    """The rows and columns of the near-square grid that holds ``n_features``."""
    rows = math.isqrt(n_features - 1) + 1
    return rows, math.ceil(n_features / rows)


def first_cells(n_features: int) -> np.ndarray:
    """The row and column, (n_features, 2), of the cells in use: empty ones end the last row."""
    return np.column_stack(np.divmod(np.arange(n_features), grid_shape(n_features)[1]))


def cell_points(n_features: int) -> np.ndarray:
    """The x and y of `first_cells`, spread evenly over the unit square."""
    steps = np.maximum(np.array(grid_shape(n_features)) - 1, 1)
    return (first_cells(n_features) / steps)[:, ::-1]


def available_solver(solver: str) -> str:
    """The solver that runs when ``solver`` is asked for: lapjv has wheels for few systems."""
    return "lapjv" if solver == "lapjv" and find_spec("lapjv") else "auction"


def assign_cells(embedding: np.ndarray, solver: str = "auction") -> np.ndarray:
    """Give each point a cell of its own, at the least total squared distance.

    Parameters
    ----------
    embedding : ndarray of shape (n_features, 2)
        x goes with columns and y with rows.
    solver : {"auction", "lapjv"}
        Both find the optimum. The auction also serves where ``lapjv`` is not installed.

    Returns
    -------
    ndarray of shape (n_features, 2)
        Row and column.
    """
    from aggmap.maps.kernels import auction

    cells, targets = first_cells(len(embedding)), cell_points(len(embedding))
    points = embedding - embedding.mean(axis=0, dtype=np.float64)
    if not np.isfinite(points).all():
        raise ValueError("The embedding is not finite. Check embedding_params.")
    if (embedding == embedding[0]).all():
        return cells
    # Shifting and uniform scaling leave the optimum alone, and a close start speeds both solvers.
    points *= np.sqrt(targets.var(axis=0).sum() / points.var(axis=0).sum())
    points += targets.mean(axis=0)
    if available_solver(solver) == "lapjv":
        return cells[_lapjv(points, targets)]
    return cells[auction(*points.T.copy(), *grid_shape(len(points)))]


def _lapjv(points: np.ndarray, targets: np.ndarray) -> np.ndarray:
    from lapjv import lapjv

    costs = np.empty((len(points), len(points)), np.float32)
    for span in row_spans(len(points)):
        costs[span] = ((points[span, None] - targets) ** 2).sum(axis=2)
    costs *= 100_000 / costs.max()
    return lapjv(costs)[0]
