"""The finished steps of a job, kept on disk so that a kill loses only the step under way."""

import pickle
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import cloudpickle

from aggmap.files import atomic_write

Result = TypeVar("Result")


class Progress:
    """Runs each named step once, however often the job is started.

    Parameters
    ----------
    folder : Path, optional
        Where steps are saved. Whoever passes it vouches that what it holds came from the same
        code, data and settings. Without it nothing is saved.
    elsewhere : sequence of Path
        The folders of other jobs, which ran some of the steps.
    """

    def __init__(self, folder: Path | None = None, elsewhere: Sequence[Path] = ()):
        self.folder, self.elsewhere = folder, elsewhere
        self._earlier_seconds = 0.0

    def cpu_seconds(self) -> float:
        """A clock of CPU time, on which a step that is read takes as long as it took to run."""
        return time.process_time() + self._earlier_seconds

    def for_part(self, name: str) -> "Progress":
        """The progress of a part of the work, such as a fold, with step names of its own."""
        if self.folder is None:
            return self
        (self.folder / name).mkdir(exist_ok=True)
        return Progress(self.folder / name, [folder / name for folder in self.elsewhere])

    def once(self, name: str, step: Callable[..., Result], *arguments: object) -> Result:
        """The result of ``step(*arguments)``, which is run unless it was saved under ``name``."""
        if self.folder is None:
            return step(*arguments)
        if file := self._saved(name):
            result, seconds = pickle.loads(file.read_bytes())
            self._earlier_seconds += seconds
            return result
        started = self.cpu_seconds()
        result = step(*arguments)
        with atomic_write(self.folder / f"{name}.pickle") as partial:
            partial.write_bytes(cloudpickle.dumps((result, self.cpu_seconds() - started)))
        return result

    def has(self, name: str) -> bool:
        return self._saved(name) is not None

    def _saved(self, name: str) -> Path | None:
        files = (folder / f"{name}.pickle" for folder in (self.folder, *self.elsewhere) if folder)
        return next((file for file in files if file.exists()), None)


UNSAVED = Progress()
