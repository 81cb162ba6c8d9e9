"""All that can be known to fail before any training starts."""

from sklearn.model_selection import ParameterGrid

from aggmap.archive import under
from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.final import prepare_new_samples
from aggmap.benchmark.fitting import Fitter
from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.preprocessing import VarianceFilter, preprocessing_steps
from aggmap.benchmark.splits import Splits
from aggmap.datasets.prepare import read_new_samples
from aggmap.datasets.ranges import TrainingRanges
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError
from aggmap.explain.shapley import check_shapley_width
from aggmap.maps.limits import check_feature_count
from aggmap.plan.experiments import Trial
from aggmap.plan.specs import Cell


def check_trial(trial: Trial, dataset: Dataset, splits: Splits) -> None:
    task, entry = trial.task, trial.task.entry
    try:
        kept = VarianceFilter(entry.get("max_features"), entry.get("min_variance"))
        n_features = len(kept.fit(dataset.table).kept_)
        for cell in [trial.pictured, *(arm.cell for arm in trial.arms)]:
            if cell and (layout := cell.method.layout):
                check_feature_count(
                    min(n_features, layout.params.get("max_features") or n_features)
                )
        by_shapley = trial.explain_options.get("explainer") == "shapley"
        if trial.cells_for("explainers") or (by_shapley and trial.cells_for("explain")):
            check_shapley_width(n_features)
        if "predict" in entry:
            features, transform = list(dataset.table.columns), entry.get("transform")
            ranges = (
                None if entry.get("extrapolate") else TrainingRanges.of(dataset.table, transform)
            )
            prepare_new_samples(read_new_samples(entry, features), features, transform, ranges)
    except InputError as error:
        raise InputError(f"Dataset {task.dataset!r}: {error}") from error

    for perturbation in dict.fromkeys(arm.cell.perturbation for arm in trial.arms):
        for fold in splits.outer:
            training_set(dataset, task, fold, perturbation)
    for arm in trial.arms:
        try:
            _check_method(arm.cell)
        except ValueError as error:
            raise InputError(f"Method {arm.cell.name!r}: {error}") from error


def _check_method(cell: Cell) -> None:
    """Build, without fitting, each part of the method in each of its settings."""
    method = cell.method
    settings = list(ParameterGrid(method.grid))
    if method.rule and len(settings) > 1:
        raise InputError(
            "a rule does its own tuning, so it can have no grid, nor a tuned reduction."
        )
    if method.layout:
        make_estimator(method.layout.estimator, method.layout.params, seed=0)
        ignored = method.tune_epochs or any("layout__scaling" in it for it in settings)
        if ignored and Fitter(method).keeps_inner_models:
            raise InputError(
                "it chooses its own scaling, among its `scalings`, and its own number of steps. "
                "Leave out `tune_epochs`, and take `layout__scaling` out of its grid."
            )
    for setting in settings:
        preprocessing_steps(method, under("reduction__", setting), seed=0)
        if method.estimator:
            Fitter(method).estimator(setting)
