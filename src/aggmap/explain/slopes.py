"""Responses that are estimated as a slope times a feature's step.

The output of nearest neighbours, or of trees on components, is flat between jumps. One feature of
thousands seldom causes a jump, so its exact effect is noise, and the trend is what tells.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from aggmap.explain.adapters import as_logits
from aggmap.explain.inputs import Inputs, Responses
from aggmap.explain.trees import shap_responses

_FADING_NEIGHBOURS = 20  # beyond the last that votes
_DIFFERENCE = 0.01  # of an input's usual distance from the background


def soft_neighbours(model: Any, inputs: Inputs) -> Responses:
    """The slopes of a vote in which neighbours fade out with distance, instead of dropping out."""
    points, memberships = model._fit_X.astype(np.float64), np.eye(len(model.classes_))[model._y]
    edge_ranks = np.minimum(
        model.n_neighbors - 1 + np.array([0, _FADING_NEIGHBOURS]), len(points) - 1
    )

    def slopes(values: np.ndarray) -> np.ndarray:
        (squares,) = cdist([values], points, "sqeuclidean")
        edge, beyond = np.sort(squares)[edge_ranks]
        width = beyond - edge or squares.std() or 1
        weights = expit((edge - squares) / width)
        shares = weights @ memberships / weights.sum()
        pulls = (weights * (1 - weights))[:, None] * (memberships - shares)
        pulls *= 2 / width / weights.sum()
        return points.T @ pulls - np.outer(values, pulls.sum(axis=0))

    votes = model.predict_proba(inputs.as_table(inputs.values))
    return _respond(votes, map(slopes, inputs.values), inputs)


def trees_on_mixtures(model: Any, inputs: Inputs) -> Responses:
    """One slope for each input: that of a line through its SHAP values in all samples."""
    before, after = map(np.array, zip(*shap_responses(model, inputs), strict=True))
    offsets = _offsets(inputs)
    products = np.einsum("si,sio->io", offsets, before[:, None] - after)
    squares = np.sum(offsets**2, axis=0)
    slopes = products / np.where(squares > 0, squares, 1)[:, None]
    return _respond(before, [slopes] * len(before), inputs)


def network_on_mixtures(model: Any, inputs: Inputs) -> Responses:
    """The logits' slopes by finite differences: a row for each input, not for each feature."""
    sizes = _DIFFERENCE * np.abs(_offsets(inputs)).mean(axis=0)
    sizes[sizes == 0] = _DIFFERENCE

    before = as_logits(model.predict_proba(inputs.values))
    slopes = (
        (as_logits(model.predict_proba(values + np.diag(sizes))) - own) / sizes[:, None]
        for values, own in zip(inputs.values, before, strict=True)
    )
    return _respond(before, slopes, inputs)


def _offsets(inputs: Inputs) -> np.ndarray:
    """Each sample's mixed inputs, less those of the background."""
    assert inputs.mixing is not None
    return -np.nan_to_num(inputs.steps) @ inputs.mixing


def _respond(outputs: np.ndarray, slopes: Iterable[np.ndarray], inputs: Inputs) -> Responses:
    """From each sample's ``outputs`` and their ``slopes`` (n_inputs, n_outputs)."""
    for before, by_input, steps in zip(outputs, slopes, inputs.steps, strict=True):
        yield before, before + steps[:, None] * inputs.by_feature(by_input)
