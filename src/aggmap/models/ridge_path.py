"""Ridge regression of the classes at several penalties, with held-out scores in closed form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

# For a table that is scaled to a total variance of 1.
PENALTIES = np.geomspace(0.01, 10, 7)


@dataclass(frozen=True)
class RidgePath:
    """A fit for each of `PENALTIES`. A score is a predicted share of a class, less its mean share.

    Attributes
    ----------
    weights : ndarray of shape (n_penalties, n_features, n_classes)
        Of the centred features.
    held_out : ndarray of shape (n_penalties, n_samples, n_classes)
        Each sample's scores from the fit that leaves out its group.
    errors : ndarray of shape (n_penalties,)
        The mean squared error of those fits.
    """

    weights: np.ndarray
    held_out: np.ndarray
    errors: np.ndarray


def ridge_path(features: np.ndarray, truth: np.ndarray, groups: np.ndarray) -> RidgePath:
    """One eigendecomposition serves every penalty and every group that is left out."""
    n_samples = len(features)
    centred, targets = features - features.mean(axis=0), truth - truth.mean(axis=0)
    variance = np.vdot(centred, centred) / n_samples
    basis, eigenvalues = _principal_axes(centred)
    along = basis.T @ targets
    weights, residuals = [], []
    for penalty in PENALTIES * variance:
        shrinkage = eigenvalues / (eigenvalues + penalty)
        weights.append(centred.T @ (basis @ (along / (eigenvalues + penalty)[:, None])))
        # Without its group, a residual is (I - H)^-1 times that of the full fit, where H is the
        # group's block of the hat matrix. The intercept's part of H is 1 / n.
        residual = targets - basis @ (shrinkage[:, None] * along)
        for rows in _groups_by_size(groups):
            own = basis[rows]
            hat = (own * shrinkage) @ own.mT + 1 / n_samples
            residual[rows] = np.linalg.solve(np.eye(rows.shape[1]) - hat, residual[rows])
        residuals.append(residual)
    # Leaving a sample out makes its class rarer, which would pass for a score against that class.
    held_out = truth - np.array(residuals) - _shares_without_group(truth, groups)
    return RidgePath(np.array(weights), held_out, np.square(residuals).mean(axis=(1, 2)))


def average_paths(paths: Sequence[RidgePath]) -> tuple[list[np.ndarray], np.ndarray]:
    """Each path's weights in the mean of all fits, and the held-out scores of that mean.

    A fit counts by the square root of its held-out likelihood. That is steadier than the best fit.
    """
    errors = np.maximum([path.errors for path in paths], np.finfo(float).tiny)
    shares = softmax(-paths[0].held_out.shape[1] / 4 * np.log(errors))
    weights = [np.tensordot(own, path.weights, 1) for own, path in zip(shares, paths, strict=True)]
    return weights, np.tensordot(shares, [path.held_out for path in paths], 2)


def _principal_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left singular vectors and the squared singular values, from the smaller Gram matrix."""
    is_wide = centred.shape[0] <= centred.shape[1]
    values, vectors = np.linalg.eigh(centred @ centred.T if is_wide else centred.T @ centred)
    kept = values > 1e-10 * values[-1]
    values, vectors = values[kept], vectors[:, kept]
    return vectors if is_wide else centred @ (vectors / np.sqrt(values)), values


def _groups_by_size(groups: np.ndarray) -> Iterator[np.ndarray]:
    """For each size, the rows of all such groups: (n_groups, size)."""
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    return (order[sizes == size].reshape(-1, size) for size in np.unique(sizes))


def _shares_without_group(truth: np.ndarray, groups: np.ndarray) -> np.ndarray:
    within = np.array([np.bincount(groups, column) for column in truth.T]).T
    outside = truth.sum(axis=0) - within[groups]
    return outside / outside.sum(axis=1, keepdims=True)
