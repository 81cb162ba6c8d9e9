"""Get the bytes behind one address, from a server that may be busy, over a line that may break.

They gather in ``<target>.<version>.<process>.partial``. The version is a digest of what the server
says of its file, so that a later attempt or run adds to them only if the file is still the same.
"""

import glob
import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path

import requests
import urllib3
from requests.adapters import HTTPAdapter
from tqdm import tqdm

BUSY = (429, 500, 502, 503, 504)

_TIMEOUT = (10, 60)  # seconds to connect, and between two pieces of the reply
_LONGEST_WAIT = 3600  # seconds; hosts count requests by the hour
_FRUITLESS_BREAKS = 3
_PIECE = 1 << 16
_NO_VERSION = "unversioned"


class TransferError(Exception):
    """Why an address gave no file. ``status`` is None if no server answered in full."""

    def __init__(self, why: str, status: int | None = None) -> None:
        super().__init__(why)
        self.status = status


class _AnnouncedRetry(urllib3.Retry):
    """Says how long it waits, and refuses to wait for hours."""

    def get_retry_after(self, response: urllib3.BaseHTTPResponse) -> float | None:
        with suppress(urllib3.exceptions.InvalidHeader):
            return super().get_retry_after(response)
        return None

    def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
        if response and (seconds := self.get_retry_after(response) or self.get_backoff_time()):
            why = _answered(response.status)
            if seconds > _LONGEST_WAIT:
                asked = response.headers["Retry-After"]
                raise TransferError(f"{why}, with Retry-After: {asked}", response.status)
            print(f"Waiting {seconds:.0f} s, as {why}.", file=sys.stderr)
        super().sleep(response)


# A busy server gets pauses of 0, 8, 16, 32, 64 and three times 120 s, unless it names its own.
# A machine that is offline gets only the first two.
_PATIENT = _AnnouncedRetry(
    total=8,
    connect=2,
    read=2,
    other=2,
    status_forcelist=BUSY,
    backoff_factor=4,
    backoff_max=120,
    raise_on_status=False,
)


def fetch(url: str, target: Path, *, patient: bool) -> Path:
    """Return a file beside ``target`` with all that ``url`` serves. The caller moves or removes it.

    Unless ``patient``, a server that is busy or out of reach is given up at once.
    """
    furthest = fruitless = 0
    while True:
        try:
            return _fetch_rest(url, target, patient)
        except urllib3.exceptions.HTTPError as error:
            held = sum(path.stat().st_size for path in _resumable(target))
            if held <= furthest:
                fruitless += 1
            furthest = max(furthest, held)
            if fruitless == _FRUITLESS_BREAKS:
                kept = f"; the next run resumes after {held:,} bytes" if held else ""
                why = f"the transfer broke off ({type(error).__name__}){kept}"
                raise TransferError(why) from error


def fetch_text(url: str) -> str:
    """A small page, or nothing if it cannot be had."""
    with suppress(TransferError, requests.RequestException), _get(url, {}, patient=True) as reply:
        if reply.status_code == HTTPStatus.OK:
            return reply.text
    return ""


def _fetch_rest(url: str, target: Path, patient: bool) -> Path:
    """One request. A break in the reply's body raises urllib3's own error."""
    earlier = next(iter(_resumable(target)), None)
    # The last byte is asked for again, since a server refuses an empty range.
    start = max(earlier.stat().st_size - 1, 0) if earlier else 0
    with _get(url, {"Range": f"bytes={start}-"} if start else {}, patient=patient) as reply:
        status = reply.status_code
        is_rest = start > 0 and status in (
            HTTPStatus.PARTIAL_CONTENT,
            HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE,
        )
        if status != HTTPStatus.OK and not is_rest:
            raise TransferError(_answered(status), status)

        # Some servers label a stored archive as compressed for the way. Its bytes are the file.
        decode = "Content-Encoding" in reply.headers and target.suffix not in (".gz", ".tgz")
        size = None if decode else _whole_size(reply)
        version = _version(reply, size)
        partial = target.with_name(f"{target.name}.{version}.{os.getpid()}.partial")
        if earlier and is_rest:
            follows = reply.headers.get("Content-Range", "").startswith(f"bytes {start}-")
            if not follows or version != _version_in_name(earlier):
                reply.close()
                _discard_partials(target)
                return _fetch_rest(url, target, patient)
            earlier.replace(partial)
            _discard_partials(target, keep=partial)
        else:
            start = 0
            _discard_partials(target)
            partial.touch()

        try:
            _save_body(reply, partial, start, size, decode)
        except BaseException:
            if version == _NO_VERSION:
                partial.unlink(missing_ok=True)
            raise
    return partial


def _save_body(
    reply: requests.Response, partial: Path, start: int, size: int | None, decode: bool
) -> None:
    with (
        partial.open("r+b") as file,
        tqdm(total=size, initial=start, unit="B", unit_scale=True) as progress,
    ):
        file.seek(start)
        for piece in reply.raw.stream(_PIECE, decode_content=decode):
            progress.update(file.write(piece))
        if size and file.tell() < size:  # a server may send less of a range than was asked for
            raise urllib3.exceptions.IncompleteRead(file.tell(), size - file.tell())


@contextmanager
def _get(url: str, headers: Mapping[str, str], *, patient: bool) -> Iterator[requests.Response]:
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_PATIENT if patient else 0))
        session.headers.update({"Accept-Encoding": "identity", **headers})
        try:
            reply = session.get(url, stream=True, timeout=_TIMEOUT)
        except requests.RequestException as error:
            raise TransferError(f"no connection ({type(error).__name__})") from error
        with reply:
            yield reply


def _answered(status: int) -> str:
    meanings = {
        202: "in place of the file, which is how figshare turns away what it takes for a robot",
        404: "(no such file)",
        429: "(too many requests)",
    }
    return f"the server answered {status} {meanings.get(status, '')}".strip()


def _whole_size(reply: requests.Response) -> int | None:
    """Of the file, also when the reply holds only a range."""
    header = "Content-Length" if reply.status_code == HTTPStatus.OK else "Content-Range"
    size = reply.headers.get(header, "").rpartition("/")[2]
    return int(size) if size.isdecimal() else None


def _version(reply: requests.Response, size: int | None) -> str:
    mark = reply.headers.get("ETag") or reply.headers.get("Last-Modified")
    if not (mark and size):
        return _NO_VERSION
    return hashlib.sha256(f"{mark} {size}".encode()).hexdigest()[:12]


def _version_in_name(partial: Path) -> str:
    return partial.name.split(".")[-3]


def _partials(target: Path) -> list[Path]:
    return list(target.parent.glob(f"{glob.escape(target.name)}.*.partial"))


def _discard_partials(target: Path, keep: Path | None = None) -> None:
    for path in _partials(target):
        if path != keep:
            path.unlink(missing_ok=True)


def _resumable(target: Path) -> list[Path]:
    """Colleagues share the folder, and cannot write to each other's files."""
    return [
        path
        for path in _partials(target)
        if _version_in_name(path) != _NO_VERSION and os.access(path, os.W_OK)
    ]
