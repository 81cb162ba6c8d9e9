"""All that can be known to fail before any training starts.

Checks that need scikit-learn import it themselves, since that takes longer than all the others.
"""

from collections.abc import Collection

from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.splits import Splits
from aggmap.datasets.ranges import TrainingRanges
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError
from aggmap.maps.limits import check_feature_count
from aggmap.plan.experiments import Trial
from aggmap.plan.specs import Cell
from aggmap.spec.dataset import DatasetSpec


def check_trial(
    trial: Trial, dataset: Dataset, splits: Splits, own_methods: Collection[str] | None = None
) -> None:
    """``own_methods`` are the ids that the config defines or changes; by default, any may be."""
    task = trial.task
    try:
        _check_width(trial, dataset)
        if task.entry.predict:
            _check_new_samples(task.entry, dataset)
    except InputError as error:
        raise InputError(f"Dataset {task.dataset!r}: {error}") from error

    for perturbation in dict.fromkeys(arm.cell.perturbation for arm in trial.arms):
        for fold in splits.outer:
            training_set(dataset, task, fold, perturbation)
    for cell in (arm.cell for arm in trial.arms if _can_fail_to_build(arm.cell, own_methods)):
        from aggmap.benchmark.method_checks import check_method

        try:
            check_method(cell)
        except ValueError as error:
            raise InputError(f"Method {cell.name!r}: {error}") from error


def _check_width(trial: Trial, dataset: Dataset) -> None:
    """Whether the filters leave any feature, and few enough for maps and Shapley values."""
    entry = trial.task.entry
    cells = [trial.pictured, *(arm.cell for arm in trial.arms)]
    layouts = [cell.method.layout for cell in cells if cell and cell.method.layout]
    by_shapley = trial.explain_options.get("explainer") == "shapley" and trial.cells_for("explain")
    n_features = dataset.table.shape[1]
    if entry.max_features or entry.min_variance is not None:
        from aggmap.benchmark.preprocessing import VarianceFilter

        kept = VarianceFilter(entry.max_features, entry.min_variance)
        n_features = len(kept.fit(dataset.table).kept_)
    for layout in layouts:
        check_feature_count(min(n_features, layout.params.get("max_features") or n_features))
    if by_shapley or trial.cells_for("explainers"):
        from aggmap.explain.shapley import check_shapley_width

        check_shapley_width(n_features)


def _check_new_samples(entry: DatasetSpec, dataset: Dataset) -> None:
    from aggmap.benchmark.final import prepare_new_samples
    from aggmap.datasets.prepare import read_new_samples

    features, transform = list(dataset.table.columns), entry.transform
    ranges = None if entry.extrapolate else TrainingRanges.of(dataset.table, transform)
    prepare_new_samples(read_new_samples(entry, features), features, transform, ranges)


def _can_fail_to_build(cell: Cell, own_methods: Collection[str] | None) -> bool:
    """Not so a built-in method that neither the config nor a system library has a say in."""
    changed = own_methods is None or cell.name in own_methods or cell.method.layout
    return bool(changed) or not (cell.method.estimator or "").startswith(("sklearn.", "aggmap."))
