"""The memory and run time that a job asks a scheduler for."""

from collections.abc import Sequence
from math import ceil, prod
from zipfile import BadZipFile

from aggmap.archive import array_shape
from aggmap.maps.limits import MAX_FEATURES
from aggmap.plan.paths import WorkPaths
from aggmap.spec.cell import Task

DEFAULT_CEILING_MINUTES = 12 * 60

# Estimates are rough, and a cluster's cores can be slow.
_TIME_MARGIN, _BASE_MINUTES = 4, 20
_BYTES_PER_VALUE = 4
# In MB: the interpreter with Keras or UMAP, and the copies of the table that a job may hold.
_BASE_MEMORY, _TABLE_COPIES = 2000, 10


def minutes(seconds: float) -> int:
    """A generous limit for work that is estimated at ``seconds``."""
    return _BASE_MINUTES + ceil(_TIME_MARGIN * seconds / 60)


def memory_mb(tasks: Sequence[Task], paths: WorkPaths, maps: bool = False) -> int:
    """For a job that holds the tables of ``tasks``, and with ``maps`` their features' distances."""
    shapes = [_table_shape(task, paths) for task in tasks]
    values = _TABLE_COPIES * sum(map(prod, shapes))
    if maps:
        values += 3 * min(shapes[0][1], tasks[0].entry.max_features or MAX_FEATURES) ** 2
    return _BASE_MEMORY + ceil(values * _BYTES_PER_VALUE / 1e6)


def _table_shape(task: Task, paths: WorkPaths) -> tuple[int, ...]:
    """The prepared table's, which is there before it is split."""
    try:
        return array_shape(paths.data(task), "table")
    except (FileNotFoundError, BadZipFile):  # not prepared yet, or about to be refused
        size = paths.size(task)
        return size.samples, size.features
