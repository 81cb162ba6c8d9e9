"""Fetch one public file, from the mirror folder or the web, and keep it only if it is whole."""

import gzip
import hashlib
import os
import re
import shutil
import sys
import zlib
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from aggmap.datasets.sources import RemoteFile
from aggmap.datasets.transfer import BUSY, TransferError, fetch, fetch_text
from aggmap.errors import InputError, listing
from aggmap.files import atomic_write, sha256_of

_TRIES_FOR_A_SOUND_FILE = 2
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
    if mirror and (copy := Path(mirror).expanduser() / name).is_file():
        with atomic_write(target) as partial:
            shutil.copyfile(copy, partial)
            if fault := _fault(partial, name, remote.sha256):
                raise InputError(f"{copy} {fault}. Replace it with {remote.urls[0]}")
    elif failures := _fetch_any(name, remote, target):
        raise InputError(_advice(name, remote, failures, mirror))


def _fetch_any(name: str, remote: RemoteFile, target: Path) -> dict[str, TransferError]:
    """Return nothing once an address has served the file, or else why each one failed."""
    print(f"Downloading {name}", file=sys.stderr)
    # No address is waited for while another is untried.
    attempts = [(url, False) for url in remote.urls[:-1]]
    attempts += [(url, True) for url in reversed(remote.urls)]
    failures: dict[str, TransferError] = {}
    for url, patient in attempts:
        if url in failures and failures[url].status not in (None, *BUSY):
            continue
        try:
            _fetch_sound_file(name, remote, url, target, patient)
        except TransferError as error:
            failures[url] = error
        else:
            return {}
    return failures


def _fetch_sound_file(name: str, remote: RemoteFile, url: str, target: Path, patient: bool) -> None:
    for _ in range(_TRIES_FOR_A_SOUND_FILE):
        partial = fetch(url, target, patient=patient)
        fault = _fault(partial, name, remote.sha256) or _md5_fault(partial, remote.md5_url)
        if not fault:
            partial.replace(target)
            return
        partial.unlink()
    raise TransferError(f"the file {fault}", HTTPStatus.OK)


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


def _md5_fault(path: Path, md5_url: str | None) -> str | None:
    """As `_fault`, by the checksum that the file's host publishes, if it does."""
    if not md5_url:
        return None
    if not (published := re.match(r"\s*([0-9a-f]{32})\b", fetch_text(md5_url).lower())):
        print(f"No checksum at {md5_url}: going on without it.", file=sys.stderr)
        return None
    with path.open("rb") as file:
        found = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    return None if found == published[1] else f"has MD5 {found}, not the published {published[1]}"


def _advice(
    name: str, remote: RemoteFile, failures: Mapping[str, TransferError], mirror: str | None
) -> str:
    tried = "".join(f"\n  {url}\n    {why}" for url, why in failures.items())
    statuses = {failure.status for failure in failures.values()}
    if remote.geo_folder and statuses == {HTTPStatus.NOT_FOUND}:
        return f"Could not download {name}:{tried}\n{_geo_advice(remote.geo_folder)}"
    if statuses == {None}:
        start = "If this machine is offline, fetch the file on another"
    elif statuses & set(BUSY):
        start = "Try again later, which keeps what has been downloaded. Or fetch the file elsewhere"
    elif statuses == {HTTPStatus.NOT_FOUND}:
        start = "The address is wrong, or the file has moved. If you can find it"
    else:
        start = "Fetch the file in a browser"
    place = Path(mirror or "FOLDER") / name
    setting = "" if mirror else ", set the environment variable AGGMAP_MIRROR=FOLDER"
    return (
        f"Could not download {name}:{tried}\n"
        f"{start}, save it as {place}{setting} and run the same command again."
    )


def _geo_advice(folder: str) -> str:
    offered = sorted(set(re.findall(r"(GSE\d+(?:-GPL\d+)?)_series_matrix", fetch_text(folder))))
    if len(offered) > 1:
        return f"This series has several platforms. Set `geo` to one of {listing(offered, 30)}."
    if offered:
        return f"This series has one matrix. Set `geo` to {listing(offered)}."
    return (
        "Check the accession, and that the series is public. If it has several platforms, "
        "name one of them, as in `geo: GSE781-GPL96`."
    )
