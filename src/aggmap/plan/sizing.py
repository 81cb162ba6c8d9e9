"""How many jobs share a cell's folds, and their memory and time. No result depends on these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, prod
from pathlib import Path
from zipfile import BadZipFile

from aggmap.archive import array_shape
from aggmap.datasets.sources import local_files
from aggmap.maps.limits import MAX_FEATURES
from aggmap.plan.specs import Cell, MapFit, Task

# Long enough to be worth starting Keras for, short enough to lose to a kill.
_JOB_SECONDS = 120
# CPU seconds for each value of the table: in an epoch of a network, in a fit of anything else.
_EPOCH_RATE, _FIT_RATE = 4e-6, 3e-5
_MAP_SECONDS_PER_FEATURE = 2e-3
_BYTES_PER_VALUE = 4
# In MB: the interpreter with Keras or UMAP, and the copies of the table that a job may hold.
_BASE_MEMORY, _TABLE_COPIES = 2000, 10


@dataclass(frozen=True)
class Part:
    """Every ``count``-th fold, from the ``number``-th on: a plan need not know the folds."""

    number: int
    count: int

    def __str__(self) -> str:
        return f"{self.number}of{self.count}"

    @classmethod
    def parse(cls, text: str) -> "Part":
        return cls(*map(int, text.split("of")))

    @property
    def folds(self) -> slice:
        return slice(self.number - 1, None, self.count)


def cell_parts(cell: Cell) -> list[Part]:
    return _parts(cell.task, fold_seconds(cell))


def map_parts(map_fit: MapFit) -> list[Part]:
    if map_fit.prefit.all_samples or map_fit.task.pictures_only:
        return [Part(1, 1)]
    return _parts(map_fit.task, _map_seconds(map_fit.task))


def fold_seconds(cell: Cell) -> float:
    """A rough CPU time for one outer fold."""
    method, task = cell.method, cell.task
    settings = sum(prod(map(len, grid.values())) for grid in method.grid)
    untuned = settings == 1 and not method.tune_epochs and task.protocol == "published"
    fits = 1 if untuned else settings * task.splitting.inner + 1
    samples, features = table_shape(task)
    if not method.is_network:
        return samples * features * _FIT_RATE * fits
    # Whatever the table's width, TAC trains on images of one size and Yu et al. on components.
    width = features if method.layout else method.params.get("image_size", 6) ** 2
    return samples * width * _EPOCH_RATE * method.params.get("epochs", 100) * fits


def memory_mb(tasks: Sequence[Task], saved: Callable[[Task], str], maps: bool = False) -> int:
    """For a job that holds the tables of ``tasks``, and with ``maps`` their features' distances.

    ``saved`` says where a task's table is prepared. Once it is there, its true shape counts.
    """
    shapes = [_true_shape(task, saved(task)) for task in tasks]
    values = _TABLE_COPIES * sum(map(prod, shapes))
    if maps:
        values += 3 * min(shapes[0][1], tasks[0].entry.get("max_features", MAX_FEATURES)) ** 2
    return _BASE_MEMORY + ceil(values * _BYTES_PER_VALUE / 1e6)


def _true_shape(task: Task, file: str) -> tuple[int, ...]:
    try:
        return array_shape(file, "table")
    except (FileNotFoundError, BadZipFile):  # not prepared yet, or about to be refused
        return table_shape(task, filtered=False)


def minutes(task: Task, fold_seconds: float = 0) -> int:
    """A generous limit for a job whose folds take ``fold_seconds``, or that reads the table."""
    seconds = prod(table_shape(task, filtered=False)) * _FIT_RATE + _map_seconds(task)
    return 15 + ceil(4 * max(seconds, fold_seconds, _JOB_SECONDS) / 60)


def _map_seconds(task: Task) -> float:
    return table_shape(task)[1] * _MAP_SECONDS_PER_FEATURE


def table_shape(task: Task, filtered: bool = True) -> tuple[int, int]:
    """Samples and features, as the entry expects them or else guessed from its files' size."""
    expected = task.entry.get("expect", {})
    samples = expected.get("samples", 200)
    files = [Path(name) for name in local_files(task.entry)]
    values = sum(file.stat().st_size for file in files if file.is_file()) // _BYTES_PER_VALUE
    features = expected.get("features", values // samples if files else 20_000)
    limit = task.entry.get("max_features", features) if filtered else features
    return samples, max(1, min(features, limit))


def _parts(task: Task, fold_seconds: float) -> list[Part]:
    folds = task.splitting.repeats * (1 if "test" in task.entry else task.splitting.outer)
    count = min(folds, ceil(folds * fold_seconds / _JOB_SECONDS))
    return [Part(number, count) for number in range(1, count + 1)]
