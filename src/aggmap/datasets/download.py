"""Fetch one public file, from the mirror folder or the web, and keep it only if it is whole."""

import gzip
import os
import shutil
import sys
import time
import zlib
from collections.abc import Mapping
from pathlib import Path

import pooch
import requests

from aggmap.datasets.sources import RemoteFile
from aggmap.errors import InputError
from aggmap.files import atomic_write, sha256_of

_PAUSES = (0, 2, 8)  # seconds before each round of attempts
_TIMEOUT = (10, 60)  # seconds to connect, and between two pieces of the reply
_PIECE = 1 << 20


def download(name: str, remote: RemoteFile, target: Path) -> None:
    """Make sure of a checked copy of a public file at ``target``. A damaged one is replaced.

    Parameters
    ----------
    name : str
        The file's path within the folder that ``AGGMAP_MIRROR`` names. A copy there is checked
        like a download and used in its place.
    remote : RemoteFile
    target : Path
        Where the file is kept.
    """
    if target.exists():
        if not (fault := _fault(target, name, remote.sha256)):
            return
        print(f"{target} {fault}: fetching it again.")
    target.parent.mkdir(parents=True, exist_ok=True)
    mirror = os.environ.get("AGGMAP_MIRROR")
    with atomic_write(target) as partial:
        if mirror and (copy := Path(mirror).expanduser() / name).is_file():
            shutil.copyfile(copy, partial)
            if fault := _fault(partial, name, remote.sha256):
                raise InputError(f"{copy} {fault}. Replace it with {remote.urls[0]}")
        elif failures := _fetch_any(name, remote, partial):
            raise InputError(_advice(name, failures, mirror))


def _fetch_any(name: str, remote: RemoteFile, partial: Path) -> dict[str, str]:
    """Return nothing once an address has served the file, or else why each one failed."""
    # Not `pooch.retrieve`, whose files only their owner can read: colleagues share downloads/.
    fetch = pooch.HTTPDownloader(
        progressbar=True,
        chunk_size=_PIECE,
        timeout=_TIMEOUT,
        headers={"Accept-Encoding": "identity"},
    )
    print(f"Downloading {name}", file=sys.stderr)
    failures = {}
    for pause in _PAUSES:
        time.sleep(pause)
        for url in remote.urls:
            try:
                fetch(url, partial, None)
            except requests.RequestException as error:
                failures[url] = (
                    f"no connection, or it broke off ({type(error).__name__})"
                    if error.response is None
                    else f"the server answered {error.response.status_code}"
                )
            else:
                if not (fault := _fault(partial, name, remote.sha256)):
                    return {}
                failures[url] = f"the file {fault}"
    return failures


def _fault(path: Path, name: str, sha256: str | None) -> str | None:
    """What is wrong with a copy of the file ``name``, as the end of a sentence, or None."""
    if sha256:
        found = sha256_of(path)
        return None if found == sha256 else f"has SHA-256 {found}, not {sha256}"
    if path.stat().st_size == 0:
        return "is empty"
    if name.endswith(".gz"):
        # Without a known hash, gzip's own checksum still exposes a cut file or an error page.
        try:
            with gzip.open(path) as file:
                while file.read(_PIECE):
                    pass
        except (gzip.BadGzipFile, EOFError, zlib.error):
            return "is not a whole gzip archive"
    return None


def _advice(name: str, failures: Mapping[str, str], mirror: str | None) -> str:
    tried = "".join(f"\n  {url}\n    {why}" for url, why in failures.items())
    place = Path(mirror or "FOLDER") / name
    setting = "" if mirror else ", set the environment variable AGGMAP_MIRROR=FOLDER"
    return (
        f"Could not download {name} in {len(_PAUSES)} attempts:{tried}\n"
        f"If this machine is offline, fetch the file on another, save it as {place}{setting} "
        "and run the same command again."
    )
