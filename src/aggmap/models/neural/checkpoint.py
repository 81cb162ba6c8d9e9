"""A training's state on disk, from which a killed fit goes on as if nothing had happened."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import joblib
import numpy as np

from aggmap.archive import Arrays, StrPath, add_prefix, read_archive, strip_prefix, write_archive

if TYPE_CHECKING:
    from aggmap.models.neural.network import Network

SECONDS_BETWEEN_SAVES = 60
_KIND, _VERSION = "training checkpoint", 1


class Checkpoint:
    """The file of one training of ``network``, which draws from ``rng``.

    Parameters
    ----------
    path : path or None
        With None, nothing is saved.
    identity : object
        With the generator's present state, all that decides the training's course. A file that
        another training left is not resumed.
    """

    def __init__(
        self, path: StrPath | None, network: "Network", rng: np.random.Generator, identity: object
    ) -> None:
        self._path, self._network, self._rng = path, network, rng
        self._identity = path and joblib.hash((identity, rng.bit_generator.state))
        self._saved_at = time.monotonic()

    def resume(self) -> tuple[dict[str, Any], Arrays] | None:
        """Restore the network and the generator, and return what `save` was given, if anything."""
        if self._path is None or not Path(self._path).exists():
            return None
        settings, arrays = read_archive(self._path, _KIND, _VERSION)
        if settings["identity"] != self._identity:
            return None
        self._network.restore(strip_prefix("network/", arrays))
        self._rng.bit_generator.state = settings["generator"]
        return settings["progress"], strip_prefix("progress/", arrays)

    @property
    def is_due(self) -> bool:
        waited = time.monotonic() - self._saved_at
        return self._path is not None and waited >= SECONDS_BETWEEN_SAVES

    def save(self, progress: Mapping[str, Any], arrays: Arrays) -> None:
        """Store the network and the generator, with the caller's own JSON values and arrays."""
        if self._path is None:
            return
        generator = self._rng.bit_generator.state
        settings = {"identity": self._identity, "generator": generator, "progress": progress}
        arrays = add_prefix("network/", self._network.snapshot()) | add_prefix("progress/", arrays)
        write_archive(self._path, _KIND, _VERSION, settings, arrays, compress=False)
        self._saved_at = time.monotonic()


def remove_checkpoint(path: StrPath | None) -> None:
    if path is not None:
        Path(path).unlink(missing_ok=True)
