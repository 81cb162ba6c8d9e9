"""One writer at a time in a folder."""

import fcntl
import os
from pathlib import Path

from aggmap.errors import InputError


def hold_lock(folder: Path, *, wait: bool = False) -> None:
    """Lock ``folder`` until this process ends, however it ends."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder / ".lock", os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        raise InputError(
            f"Another run is writing to {folder}. Wait for it, or give this one another `name`."
        ) from None
    except OSError as error:
        # Some cluster file systems have no locks, and are no reason to refuse the run.
        print(f"Cannot lock {folder} ({error}): do not start a second run in it.")
