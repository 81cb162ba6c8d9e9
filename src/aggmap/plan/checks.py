"""All that can be known to fail before any training starts.

Checks that need scikit-learn import it themselves, since that takes longer than all the others.
"""

from collections.abc import Collection

import numpy as np

from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.splits import Splits, tuning_folds
from aggmap.datasets.ranges import TrainingRanges
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError, listing
from aggmap.maps.features import describe, most_variable
from aggmap.maps.limits import check_feature_count
from aggmap.plan.experiments import DatasetRun
from aggmap.spec.cell import Cell
from aggmap.spec.dataset import DatasetSpec


def check_run(
    run: DatasetRun, dataset: Dataset, splits: Splits, own_methods: Collection[str] | None = None
) -> None:
    """``own_methods`` are the ids that the config defines or changes; by default, any may be."""
    task = run.task
    cells = {cell.key: cell for cell in [*run.cells, run.pictured] if cell}
    for cell in cells.values():
        if _can_fail_to_build(cell, own_methods):
            from aggmap.benchmark.method_checks import check_method

            try:
                check_method(cell)
            except ValueError as error:
                raise InputError(f"Method {cell.name!r}: {error}") from error
        if cell.method.max_inner_folds:
            _check_tuning_folds(cell, dataset, splits)
    try:
        n_features = _count_kept_features(task.entry, dataset)
        for layout in (cell.method.layout for cell in cells.values() if cell.method.layout):
            check_feature_count(min(n_features, layout.params.get("max_features") or n_features))
        for each in run.measurements:
            each.study.check_data(each.cell, dataset, n_features)
        # Which columns a panel needs is known only once it is fitted.
        only_panels = run.final and all(cell.method.needs_few_features for cell in run.final)
        if task.entry.predict and not only_panels:
            _check_new_samples(task.entry, dataset)
    except InputError as error:
        raise InputError(f"Dataset {task.dataset!r}: {error}") from error

    for perturbation in dict.fromkeys(level.cell.perturbation for level in run.levels):
        for fold in splits.outer:
            training_set(dataset, task, fold, perturbation)


def _check_tuning_folds(cell: Cell, dataset: Dataset, splits: Splits) -> None:
    """Without some class, as in a cohort of controls, a score cannot tell the settings apart."""
    for fold in [*splits.outer, splits.whole]:
        held_out = fold.train[np.isin(fold.inner, tuning_folds(cell.method, fold.inner))]
        if absent := sorted(set(dataset.labels[fold.train]) - set(dataset.labels[held_out])):
            raise InputError(
                f"Method {cell.name!r}: in dataset {cell.task.dataset!r}, the inner folds that it "
                f"would be tuned on lack {listing(absent)}. Raise or leave out `max_inner_folds`."
            )


def _count_kept_features(entry: DatasetSpec, dataset: Dataset) -> int:
    """Filters that leave no feature are refused."""
    table = dataset.table
    if entry.detection or entry.blocks:
        from aggmap.benchmark.preprocessing import detection_steps, fit_steps

        steps = detection_steps(entry.detection, entry.block_filters)
        table, _ = fit_steps(steps, table, dataset.codes)
    if not entry.max_features and entry.min_variance is None:
        return table.shape[1]
    variance = describe(table)["variance"]
    return len(most_variable(variance, entry.min_variance, entry.max_features, "min_variance"))


def _check_new_samples(entry: DatasetSpec, dataset: Dataset) -> None:
    from aggmap.benchmark.final import prepare_new_samples
    from aggmap.datasets.prepare import read_new_samples

    features, transform = list(dataset.table.columns), entry.transforms
    ranges = None if entry.extrapolate else TrainingRanges.of(dataset.table, transform)
    table = read_new_samples(entry, features, dataset.names_as_written)
    prepare_new_samples(table, features, transform, ranges, dataset.missing_codes)


def _can_fail_to_build(cell: Cell, own_methods: Collection[str] | None) -> bool:
    """Not so a built-in method that neither the config nor a system library has a say in."""
    changed = own_methods is None or cell.name in own_methods or cell.method.layout
    return bool(changed) or not (cell.method.estimator or "").startswith(("sklearn.", "aggmap."))
