"""The ways in which any file can be unreadable, said in the user's terms."""

import csv
import errno
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from aggmap.errors import InputError

# ElementTree's ParseError, from a workbook, is a SyntaxError.
_DAMAGE = (
    *(OSError, EOFError, SyntaxError, zlib.error, zipfile.BadZipFile, csv.Error),
    *(lzma.LZMAError, pa.ArrowException),
)


@contextmanager
def explain_read_errors(path: Path) -> Iterator[None]:
    """Turn the ways in which a file cannot be read into an `InputError`."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Paths start at {Path.cwd()}.") from None
    except UnicodeError as why:
        raise InputError(f'{path}: {why}. Save it as "CSV UTF-8" or .xlsx.') from None
    except MemoryError:  # Arrow's is an ArrowException too
        raise
    except _DAMAGE as why:
        if getattr(why, "errno", None) == errno.ENOMEM:
            raise MemoryError from why
        raise InputError(
            f"{path} is cut short, damaged or not what its name says ({why}). "
            "Save or copy it again."
        ) from why
