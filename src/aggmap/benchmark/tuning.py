"""Choose a method's setting, and a network's epoch count, on inner folds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline

from aggmap.benchmark.fitting import Fitter, Setting, predict
from aggmap.benchmark.metrics import LOWER_IS_BETTER, score


@dataclass(frozen=True)
class Tried:
    """A setting, with its out-of-fold probabilities and the mean of its folds' scores.

    ``model`` is there if the inner folds' models together are the result.
    """

    setting: Setting
    probabilities: np.ndarray
    score: float
    model: Any


def tune(
    fitter: Fitter, table: pd.DataFrame, codes: np.ndarray, inner: np.ndarray, metric: str
) -> Tried:
    """The best setting of the method's grid; of equals, the first."""
    sign = 1 if metric in LOWER_IS_BETTER else -1
    tried = (
        _try(fitter, setting, table, codes, inner, metric)
        for setting in ParameterGrid(fitter.method.grid)
    )
    return min(tried, key=lambda each: sign * each.score)


def _try(
    fitter: Fitter,
    setting: Setting,
    table: pd.DataFrame,
    codes: np.ndarray,
    inner: np.ndarray,
    metric: str,
) -> Tried:
    model = None
    if fitter.keeps_inner_models:
        model = fitter.fit_on_folds(setting, (table, codes), inner)
        probabilities = model.inner_proba_
    else:
        setting, probabilities = _cross_predict(fitter, setting, table, codes, inner)
    folds = inner == np.unique(inner)[:, None]
    scores = [score(metric, codes[held], probabilities[held]) for held in folds]
    # A metric can be undefined in a fold that lacks a class; over all folds it is not.
    mean = np.mean(scores) if np.isfinite(scores).all() else score(metric, codes, probabilities)
    print(f"{dict(setting)}: inner {metric} {mean:.4f}", flush=True)
    return Tried(setting, probabilities, float(mean), model)


def _cross_predict(
    fitter: Fitter, setting: Setting, table: pd.DataFrame, codes: np.ndarray, inner: np.ndarray
) -> tuple[Setting, np.ndarray]:
    """The setting, with its epochs if those are tuned, and its out-of-fold probabilities."""
    rule = fitter.method.tune_epochs
    probabilities = np.empty((len(codes), codes.max() + 1))
    curves = []
    for number in np.unique(inner):
        held = inner == number
        validation = table[held], codes[held]
        model = fitter.fit(setting, (table[~held], codes[~held]), validation if rule else None)
        probabilities[held] = predict(model, validation[0], probabilities.shape[1])
        if rule:
            network: Any = model[-1] if isinstance(model, Pipeline) else model
            curves.append((network.best_epoch_, network.history_["val_score"].to_numpy()))
    if rule:
        setting = {**setting, "epochs": choose_epochs(curves, rule)}
    return setting, probabilities


def choose_epochs(curves: list[tuple[int, np.ndarray]], rule: str) -> int:
    """One epoch count from each inner fold's best epoch and validation curve."""
    if rule == "mean_best":
        return round(np.mean([best for best, _ in curves]))
    # A fold that stopped early stays at its last value.
    scores = pd.DataFrame([pd.Series(curve) for _, curve in curves]).ffill(axis=1)
    return int(scores.mean().argmax()) + 1
