"""The bytes of a file that may be compressed, or lie in a zip archive."""

import bz2
import gzip
import lzma
import re
import zipfile
from pathlib import Path
from typing import IO, Any

from aggmap.datasets.parsing.names import find_name
from aggmap.errors import InputError, listing

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# What archivers, Olink and QIIME 2 pack beside a table.
_NO_TABLE = re.compile(
    r"(?i)(^|/)(__MACOSX/|\.|readme|licen[cs]e|provenance/|VERSION$|metadata\.yaml$)|checksum"
)


def content_suffix(path: Path) -> str:
    """In lower case, and ".biom" for table.biom.gz."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _OPENERS else suffix


def open_bytes(path: Path, sheet: object) -> IO[bytes]:
    """Of an archive with several tables, ``sheet`` names one."""
    suffix = path.suffix.lower()
    if suffix not in (".zip", ".qza"):
        return _OPENERS.get(suffix, open)(path, "rb")
    with zipfile.ZipFile(path) as archive:  # an open member keeps the file open
        files = [member.filename for member in archive.infolist() if not member.is_dir()]
        tables = [name for name in files if not _NO_TABLE.search(name)] or files
        member = tables[0] if len(tables) == 1 else find_name(sheet, files)
        if member is None:
            raise InputError(
                f"{path} holds {len(tables)} files: {listing(tables)}. Choose one with `sheet`."
            )
        try:
            return archive.open(member)
        except RuntimeError as why:  # a password, or an unknown compression
            raise InputError(f"{path} cannot be unpacked ({why}). Unpack it yourself.") from None
