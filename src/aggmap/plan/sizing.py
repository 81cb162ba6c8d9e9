"""How work is cut into jobs, by rough CPU times. No result depends on any of it."""

from collections.abc import Mapping
from math import ceil, prod
from typing import Any

from aggmap.spec.cell import Cell, MapFit, Task
from aggmap.spec.sizes import Part, TaskSize

# Folds are gathered into jobs of about this length, which is worth starting Keras for.
_SHORT_JOB_SECONDS = 120
# An outer fold that would take longer has its inner fits run as jobs of their own.
_LONG_JOB_SECONDS = 3600
_RERUN_JOB_SECONDS, _MOST_RERUN_JOBS = 600, 16
_MAP_SECONDS_PER_FEATURE = 2e-3
_READ_SECONDS_PER_VALUE = 1e-6


def cell_parts(cell: Cell, size: TaskSize) -> list[Part]:
    """The jobs that share a cell's outer folds."""
    return _fold_parts(n_folds(cell.task, size), fold_seconds(cell, size))


def map_parts(map_fit: MapFit, size: TaskSize) -> list[Part]:
    return _fold_parts(n_maps(map_fit, size), map_seconds(map_fit.task, size))


def tuning_parts(cell: Cell, size: TaskSize) -> list[Part]:
    """The jobs that share one outer fold's inner fits; none if the fold's own job runs them."""
    seconds = tuning_seconds(cell, size)
    if cell.cost.one_fit or not seconds or fold_seconds(cell, size) <= _LONG_JOB_SECONDS:
        return []
    folds = cell.method.n_tuning_folds(size.inner)
    per_inner_fold = min(cell.method.n_settings, ceil(seconds / folds / _LONG_JOB_SECONDS))
    return _parts(folds * per_inner_fold)


def rerun_parts(cell: Cell, size: TaskSize, n_reruns: int) -> list[Part]:
    """The jobs that share a study's many cross-validations of a cell."""
    wanted = ceil(n_reruns * rerun_seconds(cell, size) / _RERUN_JOB_SECONDS)
    return _parts(max(1, min(wanted, n_reruns, _MOST_RERUN_JOBS)))


def rerun_seconds(cell: Cell, size: TaskSize) -> float:
    """For one repeat of the cross-validation, with its maps."""
    n_maps = sum(bool(each.map_fit) for each in cell.members or [cell])
    return size.outer * (fold_seconds(cell, size) + n_maps * map_seconds(cell.task, size))


def n_folds(task: Task, size: TaskSize) -> int:
    return task.splitting.repeats * size.outer


def n_maps(map_fit: MapFit, size: TaskSize) -> int:
    """One for all samples, and usually one for each outer fold."""
    if map_fit.prefit.all_samples or map_fit.task.pictures_only:
        return 1
    return 1 + n_folds(map_fit.task, size)


def fold_seconds(cell: Cell, size: TaskSize) -> float:
    """For one outer fold, tuning included. An ensemble's are those of its members."""
    if cell.members:
        return sum(fold_seconds(member, size) for member in cell.members)
    return tuning_seconds(cell, size) + refit_seconds(cell, size)


def tuning_seconds(cell: Cell, size: TaskSize) -> float:
    """For all inner fits of one outer fold, each of which leaves out one inner fold."""
    method = cell.method
    tuned = method.n_settings > 1 or method.tune_epochs or cell.cost.one_fit
    folds = method.n_tuning_folds(size.inner)
    if not tuned and (cell.task.protocol == "published" or folds < size.inner):
        return 0
    return folds * (size.inner - 1) / size.inner * _grid_seconds(cell, size)


def refit_seconds(cell: Cell, size: TaskSize) -> float:
    return 0 if cell.cost.one_fit else _grid_seconds(cell, size) / cell.method.n_settings


def map_seconds(task: Task, size: TaskSize) -> float:
    return _kept_features(task, size) * _MAP_SECONDS_PER_FEATURE + read_seconds(size)


def read_seconds(size: TaskSize) -> float:
    return size.samples * size.features * _READ_SECONDS_PER_VALUE


def _grid_seconds(cell: Cell, size: TaskSize) -> float:
    """For one fit of each setting on all samples."""
    method, cost = cell.method, cell.cost
    features = min(_kept_features(cell.task, size), method.select or size.features)
    unit = size.samples * (cost.per_sample + cost.per_value * features)
    if cost.per_class and size.classes > 2:
        unit *= size.classes
    fixed = {name: [value] for name, value in method.params.items()}
    return unit * sum(_multiples(fixed | grid, cost.times) for grid in method.grid)


def _multiples(grid: Mapping[str, list[Any]], factors: list[str]) -> float:
    """The sum, over the grid's settings, of the product of the parameters ``factors``."""
    return prod(
        sum(value ** factors.count(name) if _is_positive(value) else 1 for value in values)
        for name, values in grid.items()
    )


def _is_positive(value: object) -> bool:
    return isinstance(value, int | float) and value > 0


def _kept_features(task: Task, size: TaskSize) -> int:
    return min(size.features, task.entry.max_features or size.features)


def _fold_parts(folds: int, seconds_each: float) -> list[Part]:
    return _parts(max(1, min(folds, ceil(folds * seconds_each / _SHORT_JOB_SECONDS))))


def _parts(count: int) -> list[Part]:
    return [Part(number, count) for number in range(1, count + 1)]
