"""The one evaluation engine: tune on inner folds, refit, and predict an outer fold."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline

from aggmap.benchmark.fit_records import model_steps, searched_parameters
from aggmap.benchmark.fitting import Fitter, Setting, predict
from aggmap.benchmark.fold_result import FoldResult, prediction_table
from aggmap.benchmark.hardware import backend_and_device
from aggmap.benchmark.mapping import layout_maker
from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.progress import UNSAVED, Progress
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold
from aggmap.benchmark.tuning import run_unit, smallest_units, tune
from aggmap.datasets.record import Dataset
from aggmap.maps.geometry import Geometry
from aggmap.spec.cell import Cell
from aggmap.spec.fit_record import FitRecord
from aggmap.spec.sizes import Part
from aggmap.stats.metrics import METRICS
from aggmap.stats.own_metrics import own_metric


@dataclass(frozen=True)
class Trained:
    """What a fold's training rows gave.

    Attributes
    ----------
    inner_predictions : DataFrame, optional
        The chosen setting's out-of-fold probabilities. None where ``published`` tunes nothing, or
        where only some inner folds were run.
    seconds : float
        CPU time, tuning included.
    """

    model: Any
    chosen: Setting
    inner_predictions: pd.DataFrame | None
    seconds: float
    backend: str
    device: str
    record: FitRecord


def train(
    cell: Cell,
    dataset: Dataset,
    fold: Fold,
    geometry: Geometry | None = None,
    threads: int = 1,
    progress: Progress = UNSAVED,
    needs_inner: bool = True,
) -> Trained:
    """Tune and refit ``cell``'s method on the training part of ``fold``.

    With ``needs_inner``, inner folds are run even if there is nothing to tune: a threshold for a
    given specificity can come only from their predictions. A method that tunes on only some of the
    inner folds gives no such predictions.
    """
    started = progress.cpu_seconds()
    method = cell.method
    training = training_set(dataset, cell.task, fold, cell.perturbation)
    table = dataset.table.iloc[training.rows]
    fitter = fold_fitter(cell, dataset, fold, geometry, threads, progress)

    grid = ParameterGrid(method.grid)
    chosen, model, held_out, inner_predictions = grid[0], None, None, None
    tuned = len(grid) > 1 or method.tune_epochs or fitter.keeps_inner_models
    is_stacked = dataset.covariates is not None  # `stacking` needs every method's inner predictions
    n_inner_folds = len(set(training.inner))
    runs_all_folds = method.n_tuning_folds(n_inner_folds) == n_inner_folds
    needs_inner = needs_inner and runs_all_folds and (is_stacked or cell.task.protocol == "strict")
    # A method's own held-out samples mix the cohorts, and so are easier than a new cohort's.
    mixes_cohorts = dataset.design == "cohorts"
    if tuned or (needs_inner and (mixes_cohorts or not fitter.holds_out_itself(chosen))):
        own = cell.own_metric
        metric = own_metric(cell.tune_by, own) if own else METRICS[cell.tune_by]
        best = tune(fitter, table, training.codes, training.inner, metric)
        chosen, model, held_out = best.setting, best.model, best.probabilities
    if model is None:
        model = fitter.fit(chosen, (table, training.codes))
    if needs_inner and held_out is None:
        held_out = _last_step(model).held_out_proba_
    if held_out is not None and runs_all_folds:
        inner_predictions = prediction_table(dataset, fold, training.rows, held_out)
        inner_predictions["label"] = np.array(dataset.classes)[training.codes]
        inner_predictions["inner_fold"] = training.inner
    seconds = progress.cpu_seconds() - started
    features = geometry.features if geometry else list(table.columns)
    steps = model_steps(model, method, dataset.table.iloc[fold.train])
    record = FitRecord(
        "inner_models" if fitter.keeps_inner_models else "refitted",
        n_features=steps[-1].n_features if steps else len(features),
        steps=steps,
        searched=searched_parameters(method),
        tuned_by=cell.tune_by,
        tuned_epochs=bool(method.tune_epochs),
        n_inner_folds=n_inner_folds,
        n_tuning_folds=None if runs_all_folds else method.max_inner_folds,
        own_tuning=getattr(_last_step(model), "own_tuning", ""),
    )
    return Trained(model, chosen, inner_predictions, seconds, *backend_and_device(method), record)


def tune_ahead(cell: Cell, dataset: Dataset, fold: Fold, fitter: Fitter, fits: Part) -> None:
    """Leave some of the fold's inner fits in the fitter's progress, where `train` finds them."""
    training = training_set(dataset, cell.task, fold, cell.perturbation)
    table = dataset.table.iloc[training.rows]
    if not fitter.keeps_inner_models:
        for unit in smallest_units(fitter, training.inner)[fits.items]:
            run_unit(fitter, unit, table, training.codes, training.inner)


def fold_fitter(
    cell: Cell,
    dataset: Dataset,
    fold: Fold,
    geometry: Geometry | None,
    threads: int,
    progress: Progress,
) -> Fitter:
    method, make_layout, groups = cell.method, None, None
    if method.layout and geometry:
        make_layout = layout_maker(method, geometry, dataset, cell.prefit.all_samples)
    if dataset.feature_groups is not None:
        groups = pd.Series(dataset.feature_groups, dataset.table.columns)
    sample_groups = (
        None if dataset.groups is None else pd.Series(dataset.groups, dataset.table.index)
    )
    seed = derive_seed(cell.task.seed, "model", fold.name)
    return Fitter(method, seed, threads, make_layout, groups, sample_groups, progress)


def save_fold(trained: Trained, dataset: Dataset, fold: Fold, folder: Path) -> None:
    """Predict the fold's test rows, and leave all that later rules need in ``folder``."""
    probabilities = predict(trained.model, dataset.table.iloc[fold.test], len(dataset.classes))
    fit = trained.chosen, trained.seconds, _signature_size(trained.model)
    result = FoldResult(folder)
    result.save_predictions(dataset, fold, probabilities, *fit, trained.backend, trained.device)
    if trained.inner_predictions is not None:
        result.save_inner_predictions(trained.inner_predictions)
    result.save_model(trained.model)
    result.save_record(trained.record)


def _last_step(model: Any) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def _signature_size(model: Any) -> int | None:
    """How many features a sparse model uses."""
    estimator = _last_step(model)
    return estimator.signature()["feature"].nunique() if hasattr(estimator, "signature") else None
