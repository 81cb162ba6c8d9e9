"""The Simply-explainer (Shen et al. 2022): how much the loss grows when a feature is blanked."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter
from sklearn.preprocessing import StandardScaler

from aggmap.errors import InputError, suggestion
from aggmap.explain.adapters import ROUNDING, Changes, ModelAdapter, background_row
from aggmap.explain.dispatch import adapter_and_reference
from aggmap.explain.network_adapters import MapAdapter

_OVERWRITES = ("value", "cell")
_LEAST_PROBABILITY = 1e-7  # what float32 can tell from 1


def simply_explain(
    model: Any,
    table: ArrayLike,
    labels: ArrayLike,
    *,
    reference: ArrayLike | None = None,
    background: str = "mean",
    overwrite: Literal["value", "cell"] = "value",
    local: bool = False,
    log: bool = False,
    standardise: bool = False,
    smooth: bool = False,
) -> pd.DataFrame:
    """Score each feature by the rise in loss when it is replaced by a background value.

    A class's loss is the binary log loss of its probability, and a target's the squared error.

    Parameters
    ----------
    model : fitted estimator
        An AggMapNet, a `FinalModel`, any classifier with ``predict_proba``, or any regressor.
    table : DataFrame or array of shape (n_samples, n_features)
        The samples to explain. Held-out ones show what generalises, training ones what was learnt.
    labels : array-like of shape (n_samples,) or (n_samples, n_targets)
    reference : DataFrame or array, default=table
        The samples that backgrounds come from, usually the training set. A `FinalModel` knows its
        training means, and needs this only for another ``background``.
    background : {"mean", "median", "min", "global_min", "zero"}, default="mean"
        Each feature's mean, median or minimum, the lowest value of all, or 0. For both
        AggMapNets these are scaled values. The paper's default is "min".
    overwrite : {"value", "cell"}, default="value"
        "cell" is the published variant: it fills every channel of a cell, empty cells included,
        which no sample ever does. For any model but AggMapNet the two are the same.
    local : bool, default=False
        Score each sample, averaging over classes, instead of each class, averaging over samples.
    log, standardise, smooth : bool, default=False
        In this order, on each column: take logs (scores up to 0 get the lowest log); make z-scores;
        blur over the map with a 5 x 5 Gaussian of SD 1. The paper always standardises.

    Returns
    -------
    DataFrame of shape (n_features, n_classes or n_targets), or (n_features, n_samples) if local
        An AggMapNet's rows are the features that its map kept.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> table = pd.DataFrame({"CRP": [1, 2, 8, 9], "age": [30, 60, 60, 30]})
    >>> labels = ["well", "well", "ill", "ill"]
    >>> model = LogisticRegression().fit(table, labels)
    >>> simply_explain(model, table, labels)["ill"].idxmax()
    'CRP'
    """
    if overwrite not in _OVERWRITES:
        raise InputError(f"Unknown overwrite {overwrite!r}. {suggestion(overwrite, _OVERWRITES)}")
    adapter, reference_values = adapter_and_reference(model, table, reference, background)
    if smooth and not isinstance(adapter, MapAdapter):
        raise InputError("Smoothing needs one map, so it is for AggMapNet only. Set smooth=False.")
    truth = _truth(adapter, labels)

    cells = adapter.cells if isinstance(adapter, MapAdapter) else None
    if isinstance(adapter, MapAdapter) and overwrite == "cell":
        cells, row = _every_cell(adapter, reference_values, background)
        changes = adapter.overwrite(cells, True, row)
    else:
        row = background_row(reference_values, background)
        changes = adapter.changes(row)

    changes = adapter.as_outputs(changes)
    scores = _loss_changes(changes, len(row), truth, adapter.classes is not None, local)
    if log:
        scores = _log(scores)
    if standardise:
        scores = StandardScaler().fit_transform(scores)
    if smooth and cells is not None:
        scores = _smooth(scores, cells, adapter.model.layout_.image_shape_[:2])
    columns = adapter.samples if local else adapter.output_names(truth.shape[1])
    return pd.DataFrame(scores[: len(adapter.features)], adapter.features, columns)


def _truth(adapter: ModelAdapter, labels: ArrayLike) -> np.ndarray:
    """What the outputs should be, (n_samples, n_outputs)."""
    if adapter.classes is not None:
        return np.eye(len(adapter.classes))[adapter.codes(labels)]
    targets = adapter.one_each(labels).astype(np.float64).reshape(len(adapter.values), -1)
    if not np.isfinite(targets).all():
        raise InputError("Some targets are missing or infinite. Leave those samples out.")
    return targets


def _every_cell(
    adapter: MapAdapter, reference: np.ndarray, background: str
) -> tuple[np.ndarray, np.ndarray]:
    """The features' cells and then the empty ones, which hold 0, with a background for each."""
    is_empty = np.ones(adapter.layout.image_shape_[:2], bool)
    is_empty[tuple(adapter.cells.T)] = False
    cells = np.vstack([adapter.cells, np.argwhere(is_empty)])
    return cells, background_row(np.pad(reference, [(0, 0), (0, is_empty.sum())]), background)


def _loss_changes(
    changes: Changes, n_features: int, truth: np.ndarray, is_classifier: bool, local: bool
) -> np.ndarray:
    loss = _log_loss if is_classifier else _squared_error
    n_samples, n_outputs = truth.shape
    scores = np.zeros((n_features, n_samples if local else n_outputs))
    for samples, features, before, after in changes:
        if after.shape[1] != n_outputs:
            raise InputError(f"The model predicts {after.shape[1]} targets, not {n_outputs}.")
        rise = loss(truth[samples], after) - loss(truth[samples], before)
        rise[np.isclose(after, before, rtol=ROUNDING, atol=0)] = 0
        if local:
            scores[features, samples] = rise.mean(axis=1)
        else:
            np.add.at(scores, features, rise / n_samples)
    return scores


def _log_loss(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    right = np.where(truth, probabilities, 1 - probabilities)
    return -np.log(np.maximum(right, _LEAST_PROBABILITY))


def _squared_error(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return (predicted - truth) ** 2


def _log(scores: np.ndarray) -> np.ndarray:
    positive = pd.DataFrame(scores).where(scores > 0)
    return np.log(positive.fillna(positive.min()).fillna(1).to_numpy())


def _smooth(scores: np.ndarray, cells: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    grid = np.zeros((*shape, scores.shape[1]))
    grid[tuple(cells.T)] = scores
    return gaussian_filter(grid, 1, mode="constant", radius=2, axes=(0, 1))[tuple(cells.T)]
