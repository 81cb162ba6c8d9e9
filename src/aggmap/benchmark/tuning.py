"""Choose a method's setting, and a network's epoch count, on inner folds.

The work is cut into units. `run_unit` depends on its arguments alone, so units can run in any order
and in any process. `choose` then needs only their results.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import ParameterGrid

from aggmap.benchmark.fitting import Fitter, HeldOut, Setting
from aggmap.benchmark.splits import tuning_folds
from aggmap.stats.metrics import Metric


@dataclass(frozen=True)
class TuningUnit:
    """One inner fold, and the settings that share work on it, as positions in the method's grid."""

    inner_fold: int
    settings: tuple[int, ...]


@dataclass(frozen=True)
class Tried:
    """A setting, with its out-of-fold probabilities and the mean of its folds' scores.

    Rows outside the `tuning_folds` have NaN for probabilities. ``model`` is there if the inner
    folds' models together are the result.
    """

    setting: Setting
    probabilities: np.ndarray
    score: float
    model: Any = None


def tune(
    fitter: Fitter, table: pd.DataFrame, codes: np.ndarray, inner: np.ndarray, metric: Metric
) -> Tried:
    """The best setting of the method's grid; of equals, the first."""
    if fitter.keeps_inner_models:
        return _tune_inner_models(fitter, table, codes, inner, metric)
    units = tuning_units(fitter, inner)
    results = {unit: run_unit(fitter, unit, table, codes, inner) for unit in units}
    return choose(fitter, results, codes, inner, metric)


def tuning_units(fitter: Fitter, inner: np.ndarray) -> list[TuningUnit]:
    """Units that hold each setting once in each of the `tuning_folds`."""
    folds, groups = tuning_folds(fitter.method, inner), fitter.setting_groups()
    return [TuningUnit(int(fold), group) for fold in folds for group in groups]


def smallest_units(fitter: Fitter, inner: np.ndarray) -> list[TuningUnit]:
    """The same fits, cut down to single ones where they share no more than their preprocessing."""
    units = tuning_units(fitter, inner)
    if fitter.method.share:
        return units
    return [TuningUnit(unit.inner_fold, (one,)) for unit in units for one in unit.settings]


def run_unit(
    fitter: Fitter, unit: TuningUnit, table: pd.DataFrame, codes: np.ndarray, inner: np.ndarray
) -> list[HeldOut]:
    """Fit each of the unit's settings without its inner fold, and predict that fold.

    Results go to the fitter's progress as they come, and those that are there are not made again.
    """
    grid, held = ParameterGrid(fitter.method.grid), inner == unit.inner_fold
    progress, share = fitter.progress, fitter.method.share

    def validate(positions: Iterable[int]) -> Iterator[HeldOut]:
        settings = [grid[position] for position in positions]
        training, validation = (table[~held], codes[~held]), (table[held], codes[held])
        yield from fitter.validate(settings, training, validation)

    names = {position: f"inner{unit.inner_fold}-setting{position}" for position in unit.settings}
    if share and share.along:  # each fit builds on another, so they are saved together
        return progress.once(names[unit.settings[0]], list, validate(unit.settings))
    results = validate([position for position, name in names.items() if not progress.has(name)])
    return [progress.once(name, next, results) for name in names.values()]


def choose(
    fitter: Fitter,
    results: Mapping[TuningUnit, Sequence[HeldOut]],
    codes: np.ndarray,
    inner: np.ndarray,
    metric: Metric,
) -> Tried:
    """The best setting by the results of all `tuning_units`, with its epochs if those are tuned."""
    by_setting_and_fold = {
        (position, unit.inner_fold): result
        for unit, unit_results in results.items()
        for position, result in zip(unit.settings, unit_results, strict=True)
    }
    folds = tuning_folds(fitter.method, inner)
    predicted = np.isin(inner, folds)
    tried = []
    for position, setting in enumerate(ParameterGrid(fitter.method.grid)):
        probabilities = np.full((len(codes), codes.max() + 1), np.nan)
        curves = []
        for fold in folds:
            result = by_setting_and_fold[position, fold]
            probabilities[inner == fold] = result.probabilities
            if result.best_epoch is not None and result.curve is not None:
                curves.append((result.best_epoch, result.curve))
        if rule := fitter.method.tune_epochs:
            setting = {**setting, fitter.method.epochs_param: choose_epochs(curves, rule)}
        mean = _inner_score(
            setting, probabilities[predicted], codes[predicted], inner[predicted], metric
        )
        tried.append(Tried(setting, probabilities, mean))
    return _best(tried, metric)


def choose_epochs(curves: list[tuple[int, np.ndarray]], rule: str) -> int:
    """One epoch count from each inner fold's best epoch and validation curve."""
    if rule == "mean_best":
        return round(np.mean([best for best, _ in curves]))
    # A fold that stopped early stays at its last value.
    scores = pd.DataFrame([pd.Series(curve) for _, curve in curves]).ffill(axis=1)
    return int(scores.mean().argmax()) + 1


def _tune_inner_models(
    fitter: Fitter, table: pd.DataFrame, codes: np.ndarray, inner: np.ndarray, metric: Metric
) -> Tried:
    """For a method that runs the inner folds itself, in one fit for each setting."""

    def fit(setting: Setting) -> Tried:
        model = fitter.fit_on_folds(setting, (table, codes), inner)
        mean = _inner_score(setting, model.inner_proba_, codes, inner, metric)
        return Tried(setting, model.inner_proba_, mean, model)

    return _best(map(fit, ParameterGrid(fitter.method.grid)), metric)


def _inner_score(
    setting: Setting,
    probabilities: np.ndarray,
    codes: np.ndarray,
    inner: np.ndarray,
    metric: Metric,
) -> float:
    """The mean of the inner folds' scores, which also goes to the log."""
    folds = inner == np.unique(inner)[:, None]
    scores = [metric.score(codes[held], probabilities[held]) for held in folds]
    # A metric can be undefined in a fold that lacks a class; over all folds it is not.
    mean = np.mean(scores) if np.isfinite(scores).all() else metric.score(codes, probabilities)
    print(f"{dict(setting)}: inner {metric.name} {mean:.4f}", flush=True)
    return float(mean)


def _best(tried: Iterable[Tried], metric: Metric) -> Tried:
    sign = 1 if metric.lower_is_better else -1
    return min(tried, key=lambda each: sign * each.score)
