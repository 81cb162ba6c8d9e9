"""A panel: the few features that together tell the classes apart best."""

import numpy as np
from scipy.stats import rankdata

# Per unit of variance. Without it, late picks fit noise; with much more, they repeat early ones.
RIDGE = 1.0


def choose_panel(values: np.ndarray, codes: np.ndarray, size: int) -> list[int]:
    """Columns, by forward selection in a ridge regression of the classes on the columns' ranks.

    Each step adds the feature that improves the fit most. So a copy of a chosen marker gives way to
    a weaker marker that says something new, and a panel is the start of every larger one.

    Examples
    --------
    >>> choose_panel(np.array([[30, 1], [60, 2], [60, 8], [30, 9]]), np.array([0, 0, 1, 1]), 1)
    [1]
    """
    indicators = codes[:, None] == np.unique(codes)
    features, targets = _unit_columns(_centred_ranks(values)), _unit_columns(indicators)
    return _forward_selection(features, targets, min(size, values.shape[1]))


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    """A missing value gets the median's rank, as a model will give it the median."""
    is_known = ~np.isnan(values)
    ranks = rankdata(np.where(is_known, values, np.inf), axis=0)
    return np.where(is_known, ranks - (is_known.sum(axis=0) + 1) / 2, 0)


def _unit_columns(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 0, lengths, 1)


def _forward_selection(features: np.ndarray, targets: np.ndarray, size: int) -> list[int]:
    """A pivoted Cholesky factor of the penalised Gram matrix, grown by one row for each pick."""
    # Both are what is left once the chosen features are allowed for.
    covariances, variances = features.T @ targets, np.full(features.shape[1], 1 + RIDGE)
    factor = np.zeros((size, features.shape[1]))
    chosen: list[int] = []
    for step in range(size):
        gains = np.sum(covariances**2, axis=1) / variances
        gains[chosen] = -1
        best = int(gains.argmax())
        pivot = np.sqrt(variances[best])
        factor[step] = (features[:, best] @ features - factor[:step, best] @ factor[:step]) / pivot
        factor[step, [*chosen, best]] = 0  # these are never read again
        covariances -= np.outer(factor[step], covariances[best] / pivot)
        variances -= factor[step] ** 2
        chosen.append(best)
    return chosen
