"""The loops that NumPy cannot express, compiled once and cached. Imported only by a fit."""

import numpy as np
from numba import njit


@njit(cache=True)
def complete_linkage(distances: np.ndarray) -> np.ndarray:
    """The merges (member, member, height) of the nearest-neighbour chain. Spoils ``distances``.

    SciPy would make two float64 copies of the distances: 2.6 GB at 18,000 features.
    """
    n = len(distances)
    merges = np.empty((n - 1, 3))
    active = np.arange(n)  # a cluster lives in the row of one of its members
    chain = np.zeros(n, np.int64)
    length = 0
    for step in range(n - 1):
        left = n - step
        if length == 0:
            chain[0], length = active[0], 1
        while True:
            tip = chain[length - 1]
            # Ties go to the previous link, or the chain could run in a circle.
            previous = chain[length - 2] if length > 1 else -1
            nearest, least = previous, distances[tip, previous] if length > 1 else np.inf
            for other in active[:left]:
                if distances[tip, other] < least and other != tip:
                    nearest, least = other, distances[tip, other]
            if nearest == previous:
                break
            chain[length] = nearest
            length += 1
        length -= 2
        merges[step, 0], merges[step, 1], merges[step, 2] = tip, nearest, least
        kept = 0
        for other in active[:left]:
            if distances[tip, other] > distances[nearest, other]:
                distances[nearest, other] = distances[other, nearest] = distances[tip, other]
            active[kept] = other
            kept += other != tip
    return merges


@njit(cache=True)
def auction(x: np.ndarray, y: np.ndarray, n_rows: int, n_columns: int) -> np.ndarray:
    """The cell of each point that minimises the total squared distance (Bertsekas's auction).

    The grid spans the unit square and is filled row by row. Each round repeats the auction from
    the last round's prices with a smaller least bid, ``epsilon``. The total is within
    ``n * epsilon`` of the optimum. No cost matrix is stored.
    """
    n = len(x)
    column_x, row_y = np.linspace(0, 1, n_columns), np.linspace(0, 1, n_rows)
    price = np.zeros(n_rows * n_columns)
    price[n:] = np.inf
    prices = price.reshape(n_rows, n_columns)
    by_column, by_row = np.empty(n_columns), np.empty(n_rows)
    owner, cell_of = np.empty(n, np.int64), np.empty(n, np.int64)
    epsilon = 1e-2
    while epsilon > 1e-11:
        owner[:] = -1
        for newcomer in range(n):
            bidder = newcomer
            while bidder >= 0:
                # The cheapest cell of every column at once: this loop is vectorised.
                for column in range(n_columns):
                    by_column[column] = np.inf
                for row in range(n_rows):
                    vertical = (y[bidder] - row_y[row]) ** 2
                    for column in range(n_columns):
                        by_column[column] = min(by_column[column], prices[row, column] + vertical)
                for column in range(n_columns):
                    by_column[column] += (x[bidder] - column_x[column]) ** 2
                column, to_next_column = _least_and_lead(by_column)
                for row in range(n_rows):
                    by_row[row] = prices[row, column] + (y[bidder] - row_y[row]) ** 2
                row, to_next_row = _least_and_lead(by_row)

                best = row * n_columns + column
                price[best] += min(to_next_column, to_next_row) + epsilon
                cell_of[bidder] = best
                owner[best], bidder = bidder, owner[best]
        epsilon /= 5
    return cell_of


@njit(cache=True)
def _least_and_lead(costs: np.ndarray) -> tuple[int, float]:
    """Where the least cost is, and how far below the second least."""
    best, least, second = 0, np.inf, np.inf
    for index, cost in enumerate(costs):
        if cost < least:
            best, least, second = index, cost, least
        elif cost < second:
            second = cost
    return best, second - least


@njit(cache=True, fastmath=True)
def climb_hill(
    distances: np.ndarray, rows: np.ndarray, columns: np.ndarray, occupant: np.ndarray, sweeps: int
) -> None:
    """Swap adjacent features while that brings grid distances closer to ``distances``.

    ``rows`` and ``columns`` (float32) and ``occupant`` (the grid of features, bordered with -1)
    are changed in place. A swap's change in squared error is a multiple of the sum below at any
    scale of the two distances, so neither needs normalising.
    """
    for _ in range(sweeps):
        for a in range(len(distances)):
            row, column = int(rows[a]), int(columns[a])
            partner, least = a, 0.0
            for b in occupant[row - 1 : row + 2, column - 1 : column + 2].ravel():
                if b < 0 or b == a:
                    continue
                # The pair's own distance stays the same: this cancels its two terms in the sum.
                change = -2 * distances[a, b] * np.hypot(rows[a] - rows[b], columns[a] - columns[b])
                for k in range(len(distances)):
                    to_a = np.sqrt((rows[a] - rows[k]) ** 2 + (columns[a] - columns[k]) ** 2)
                    to_b = np.sqrt((rows[b] - rows[k]) ** 2 + (columns[b] - columns[k]) ** 2)
                    change += (distances[a, k] - distances[b, k]) * (to_a - to_b)
                if change < least:
                    partner, least = b, change
            occupant[row, column] = partner
            occupant[int(rows[partner]), int(columns[partner])] = a
            rows[a], rows[partner] = rows[partner], rows[a]
            columns[a], columns[partner] = columns[partner], columns[a]
