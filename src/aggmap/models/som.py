"""One self-organising map whose inputs are features, each a vector over samples."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from scipy import sparse

_SETTLED_RADIUS = 0.6  # in cells; below it the order of the map no longer changes
_LAST_RADIUS = 0.3  # a neighbour then pulls with 0.4% of a unit's own force
_BLOCK = 2048  # vectors matched at a time, which bounds the table of distances


@dataclass(frozen=True)
class FeatureMap:
    """What a trained map says about its input vectors.

    Attributes
    ----------
    shape : (rows, columns)
    units : ndarray of int, shape (n_vectors,)
        Each vector's unit, in row-major order.
    representatives : ndarray of int, shape (n_vectors,)
        For each vector, the member of its unit that lies nearest the prototype.
    quantisation_error : float
        The mean over vectors of the root-mean-square difference from their prototype.
    """

    shape: tuple[int, int]
    units: np.ndarray
    representatives: np.ndarray
    quantisation_error: float


def train_map(
    vectors: np.ndarray, weights: np.ndarray, n_units: int, n_passes: int, rng: np.random.Generator
) -> FeatureMap:
    """Train a near-square map of about ``n_units`` by batch updates, from a random start.

    ``vectors`` has shape (n_vectors, n_dimensions); each pulls with its entry of ``weights``.
    """
    rows = ceil(sqrt(n_units))
    shape = rows, round(n_units / rows)
    size, n_vectors = shape[0] * shape[1], len(vectors)
    prototypes = vectors[rng.choice(n_vectors, size, replace=size > n_vectors)]
    weights = (weights / weights.mean()).astype(np.float32)

    for radius in np.geomspace(rows / 2, _LAST_RADIUS, n_passes):
        units = _nearest(vectors, prototypes)
        if radius < _SETTLED_RADIUS:
            units = _split_units(vectors, weights, prototypes, units)
        members = sparse.csr_array((weights, (units, np.arange(n_vectors))), (size, n_vectors))
        pull = _spread(members @ vectors, shape, radius)
        mass = _spread(members.sum(axis=1), shape, radius)
        np.divide(pull, mass, out=prototypes, where=mass > 0)

    units = _nearest(vectors, prototypes)
    errors = np.sqrt(np.mean((vectors - prototypes[units]) ** 2, axis=1))
    return FeatureMap(shape, units, _least_in_unit(errors, units), float(errors.mean()))


def _nearest(vectors: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    half_norms = np.sum(prototypes**2, axis=1) / 2
    blocks = np.split(vectors, range(_BLOCK, len(vectors), _BLOCK))
    return np.concatenate([np.argmax(b @ prototypes.T - half_norms, axis=1) for b in blocks])


def _split_units(
    vectors: np.ndarray, weights: np.ndarray, prototypes: np.ndarray, units: np.ndarray
) -> np.ndarray:
    """Move each unit's worst fit and its likes to a unit that holds less than they would gain.

    Otherwise two unrelated clusters can stay stuck on one unit, and only one is represented.
    """
    size = len(prototypes)
    losses = weights * np.sum((vectors - prototypes[units]) ** 2, axis=1)
    leaders = vectors[_least_in_unit(-losses, units)]
    gains = np.maximum(losses - weights * np.sum((vectors - leaders) ** 2, axis=1), 0)
    unit_gains = np.bincount(units, gains, size)
    holdings = np.bincount(units, weights * np.sum(vectors**2, axis=1), size)
    fullest, idlest = np.argsort(-unit_gains, kind="stable"), np.argsort(holdings, kind="stable")
    refuges = np.empty(size, int)
    refuges[fullest] = np.where(unit_gains[fullest] > holdings[idlest], idlest, fullest)
    return np.where(gains > 0, refuges[units], units)


def _least_in_unit(scores: np.ndarray, units: np.ndarray) -> np.ndarray:
    """For each vector, the member of its unit that has the lowest score."""
    order = np.argsort(scores, kind="stable")
    occupied, first = np.unique(units[order], return_index=True)
    return order[first][np.searchsorted(occupied, units)]


def _spread(by_unit: np.ndarray, shape: tuple[int, int], radius: float) -> np.ndarray:
    """Blur per-unit values over the grid. A Gaussian is separable: down first, then across."""
    down, across = (_gaussian(side, radius) for side in shape)
    blurred = down @ by_unit.reshape(shape[0], -1)
    return (across @ blurred.reshape(*shape, -1)).reshape(len(by_unit), -1)


def _gaussian(side: int, radius: float) -> np.ndarray:
    steps = np.subtract.outer(np.arange(side), np.arange(side)) / radius
    # The tails are cut, because subnormal numbers make matrix products crawl.
    return np.where(np.abs(steps) < 5, np.exp(-(steps**2) / 2), 0).astype(np.float32)
