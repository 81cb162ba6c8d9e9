"""The file format of everything that users store: plain arrays, JSON and a version. No pickle."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from aggmap.errors import InputError
from aggmap.files import atomic_write

Arrays = dict[str, np.ndarray]
StrPath = str | os.PathLike[str]

_HEADER = "header.json"


def write_archive(
    path: StrPath,
    kind: str,
    version: int,
    settings: Mapping[str, Any],
    arrays: Mapping[str, np.ndarray],
    *,
    compress: bool = True,
) -> None:
    """Write a zip of ``header.json`` and one ``.npy`` an array. A failure leaves ``path`` alone."""
    header = json.dumps({"kind": kind, "version": version, "settings": settings}, default=_plain)
    compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with atomic_write(path) as partial, zipfile.ZipFile(partial, "w", compression) as archive:
        with archive.open(_HEADER, "w") as member:
            member.write(header.encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_archive(path: StrPath, kind: str, newest: int) -> tuple[dict[str, Any], Arrays]:
    """Return the settings and arrays of an archive of this ``kind``, up to version ``newest``."""
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(_HEADER))
            _check_header(path, header, kind, newest)
            arrays = {}
            for name in archive.namelist():
                if name.endswith(".npy"):
                    with archive.open(name) as member:
                        arrays[name.removesuffix(".npy")] = np.load(member, allow_pickle=False)
            return header["settings"], arrays
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise InputError(
            f"{path} is truncated, damaged or not a saved {kind} ({error}). Copy or save it again."
        ) from error


def strip_prefix(prefix: str, named: Mapping[str, Any]) -> dict[str, Any]:
    """The arrays or parameters whose names start with ``prefix``, without it."""
    return {name.removeprefix(prefix): it for name, it in named.items() if name.startswith(prefix)}


def add_prefix(prefix: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `under`."""
    return {prefix + name: entry for name, entry in entries.items()}


def array_shape(path: StrPath, name: str) -> tuple[int, ...]:
    """The shape of one array of an archive, without reading its values."""
    with zipfile.ZipFile(path) as archive, archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        return np.lib.format.read_array_header_1_0(member)[0]


def _check_header(path: StrPath, header: Mapping[str, Any], kind: str, newest: int) -> None:
    if header["kind"] != kind:
        raise InputError(f"{path} holds a saved {header['kind']}, not a saved {kind}.")
    if header["version"] > newest:
        raise InputError(
            f"{path} has format version {header['version']}, and this release reads up to "
            f"version {newest}. Upgrade aggmap-bench to open it."
        )


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{value!r} cannot be saved: settings must be numbers, text, lists or dicts.")
