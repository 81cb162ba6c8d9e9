"""How large a task is: from its entry if that says so, and else as measured when it was split."""

from pathlib import Path

from aggmap.datasets.sources import local_files
from aggmap.spec.cell import Task
from aggmap.spec.sizes import TaskSize

# For a table that has not been read yet.
_GUESSED_SAMPLES, _GUESSED_FEATURES, _FILE_BYTES_PER_VALUE = 200, 20_000, 4


def is_declared(task: Task) -> bool:
    """Whether the entry gives the table's shape, which is verified, and the config its folds."""
    expected = task.entry.expect
    own_folds = task.entry.folds is not None or task.entry.leave_out is not None
    return bool(expected.samples and expected.features) and not own_folds


def task_size(task: Task, measured: str) -> TaskSize:
    """``measured`` is the file that splitting leaves. Until it exists, the size can be a guess."""
    if not is_declared(task) and Path(measured).exists():
        return TaskSize.load(measured)
    expected = task.entry.expect
    samples = expected.samples or _GUESSED_SAMPLES
    files = [Path(name) for name in local_files(task.entry)]
    values = sum(file.stat().st_size for file in files if file.is_file()) // _FILE_BYTES_PER_VALUE
    features = expected.features or (max(1, values // samples) if files else _GUESSED_FEATURES)
    outer = 1 if task.entry.test else task.splitting.outer
    classes = len(expected.classes or ()) or TaskSize.classes
    return TaskSize(samples, features, outer, task.splitting.inner, classes)
