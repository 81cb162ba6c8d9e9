"""Where a job keeps its work until it is whole, and when a later attempt may take it up."""

import shutil
from pathlib import Path

_FINGERPRINT = "fingerprint"


def unfinished_folder(output: str) -> Path:
    return Path(f"{output}.unfinished")


def take_up(output: str, fingerprint: str) -> Path:
    """The folder of ``output``'s unfinished work, emptied unless it has this ``fingerprint``."""
    folder = unfinished_folder(output)
    stored = folder / _FINGERPRINT
    if not (stored.exists() and stored.read_text() == fingerprint):
        discard(output)
        folder.mkdir(parents=True)
        stored.write_text(fingerprint)
    return folder


def disown(output: str) -> None:
    """Keep any later attempt from trusting the folder, which is about to be taken apart."""
    (unfinished_folder(output) / _FINGERPRINT).unlink(missing_ok=True)


def discard(output: str) -> None:
    disown(output)
    if unfinished_folder(output).exists():
        shutil.rmtree(unfinished_folder(output))


def last_saved(output: str) -> float:
    """The time at which a job last saved progress towards ``output``; 0 if none did."""
    files = (file for file in unfinished_folder(output).glob("*/**/*") if file.is_file())
    return max((file.stat().st_mtime for file in files), default=0)
