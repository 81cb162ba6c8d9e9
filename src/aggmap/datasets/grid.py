"""Any table file as a rectangle of text. Nothing is typed yet, so "007" and "NA" are intact."""

import csv
import errno
import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aggmap.datasets.limits import (
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_LINE_CHARACTERS,
    MOST_ROWS,
    check_limit,
    check_shape,
)
from aggmap.datasets.names import tidy
from aggmap.datasets.workbook import open_worksheet
from aggmap.errors import InputError

_TEXT = pa.large_string()
_SEPARATORS = "\t;,|"  # in order of preference: a comma may also be a decimal mark
_INVISIBLE = " \t\r\n\u00a0\u2007\u202f\u3000\u200b\ufeff"
_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".rds", ".rda", ".rdata", ".h5ad"}
# A file is refused that would be padded to more than so many cells, mostly empty.
_MOST_PADDED_CELLS, _LEAST_WRITTEN_SHARE = 10_000_000, 0.05
# ElementTree's ParseError, from a workbook, is a SyntaxError.
_DAMAGE = (
    *(OSError, EOFError, SyntaxError, zlib.error, zipfile.BadZipFile, csv.Error),
    pa.ArrowException,
)


@dataclass(frozen=True)
class Grid:
    """Trimmed cells, row after row, in one Arrow array: 30 million of them stay cheap."""

    source: str
    cells: pa.Array
    widths: np.ndarray  # of each row in the file, before padding
    separator: str | None = None  # None for a format that has real numbers

    @classmethod
    def from_rows(
        cls, source: str, rows: Iterable[Sequence[str]], separator: str | None = None
    ) -> "Grid":
        arrays, blank = [], pa.array([], _TEXT)
        for row in rows:
            arrays.append(pc.utf8_trim(pa.array(row, _TEXT), _INVISIBLE) if row else blank)
            check_limit(source, len(arrays), MOST_ROWS, "rows")
        while arrays and arrays[-1] is blank:
            arrays.pop()
        if not arrays:
            raise InputError(f"{source} is empty. Save or copy it again.")
        widths = np.array([len(array) for array in arrays], dtype=int)
        _refuse_stray_cells(source, widths)
        check_shape(source, len(widths), widths.max())
        padding = pa.array([""] * widths.max(), _TEXT)
        pieces = [piece for array in arrays for piece in (array, padding[len(array) :])]
        return cls(source, pa.concat_arrays(pieces), widths, separator)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.widths), len(self.cells) // len(self.widths)

    def row(self, index: int) -> list[str]:
        width = self.shape[1]
        return self.text(index * width + np.arange(width))

    def text(self, offsets: np.ndarray) -> list[str]:
        return [tidy(cell) for cell in self.cells.take(offsets).to_pylist()]

    def filled(self) -> np.ndarray:
        return pc.not_equal(self.cells, "").to_numpy(zero_copy_only=False).reshape(self.shape)


def read_grid(path: Path, sheet: object = None) -> Grid:
    """Read delimited text (plain, gzipped or zipped), a sheet of a workbook, or a Parquet file."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path}: {suffix} files cannot be read. Save it as .csv or .xlsx.")
    with readable(path):
        if suffix in (".xlsx", ".xlsm"):
            with open_worksheet(path, sheet) as (source, rows):
                return Grid.from_rows(source, rows)
        if suffix in (".parquet", ".pq"):
            return _read_parquet(path)
        with open_text(path) as file:
            separator = _separator(bounded_lines(path, file))
            check_text_size(path, file, separator)
            return Grid.from_rows(str(path), _split(path, file, separator), separator)


def open_text(path: Path, errors: str = "strict") -> IO[str]:
    if path.suffix.lower() == ".zip":
        return io.TextIOWrapper(_only_member(path), encoding="utf-8-sig", errors=errors)
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, "rt", encoding="utf-8-sig", errors=errors)


def bounded_lines(path: Path, file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MOST_LINE_CHARACTERS + 1), ""), 1):
        check_limit(path, number, MOST_ROWS, "rows")
        check_limit(path, len(line), MOST_LINE_CHARACTERS, "characters in a line")
        yield line


def check_text_size(path: Path, file: IO[str], separator: str) -> None:
    """Count the cells, which takes no memory and a fraction of the time of reading them."""
    file.seek(0)
    n_cells = 0
    for line in bounded_lines(path, file):
        width = line.count(separator) + 1
        n_cells += width
        check_limit(path, width, MOST_COLUMNS, "columns")
        check_limit(path, n_cells, MOST_CELLS, "cells")
    file.seek(0)


def _refuse_stray_cells(source: str, widths: np.ndarray) -> None:
    n_padded = len(widths) * widths.max()
    if n_padded > _MOST_PADDED_CELLS and widths.sum() < _LEAST_WRITTEN_SHARE * n_padded:
        raise InputError(
            f"{source} is nearly empty, yet reaches to row {len(widths):,}, and in row "
            f"{widths.argmax() + 1:,} to column {widths.max():,}. Delete what lies outside the "
            "table."
        )


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:  # an open member keeps the file open
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) != 1:
            raise InputError(f"{path} holds {len(members)} files. Unpack it, and name the table.")
        try:
            return archive.open(members[0])
        except RuntimeError as why:  # a password, or an unknown compression
            raise InputError(f"{path} cannot be unpacked ({why}). Unpack it yourself.") from None


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turn the ways in which a file cannot be read into an `InputError`."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Paths start at {Path.cwd()}.") from None
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8" or .xlsx.') from None
    except MemoryError:  # Arrow's is an ArrowException too
        raise
    except _DAMAGE as why:
        if getattr(why, "errno", None) == errno.ENOMEM:
            raise MemoryError from why
        raise InputError(
            f"{path} is cut short, damaged or not what its name says ({why}). "
            "Save or copy it again."
        ) from why


def _separator(file: Iterable[str]) -> str:
    """The mark that splits most of the first lines into the same number of cells."""
    content = (line for line in file if line.strip() and not line.startswith("#"))
    lines = [re.sub(r'"[^"]*"', "", line) for line in islice(content, 30)]

    def agreement(mark: str) -> int:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        # R writes a header that is one cell short.
        return max((counts[n] + min(counts[n - 1], 1) for n in counts), default=0)

    best = max(_SEPARATORS, key=agreement)
    return " " if 2 * agreement(best) < len(lines) and agreement(" ") > agreement(best) else best


def _split(path: Path, file: IO[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
    end = 0
    for row in reader:
        start, end = end + 1, reader.line_num
        # A cell may hold a line break, but one that holds whole rows has swallowed them.
        if end > start and any(re.search(f"\n.*[{separator}].*\n", cell) for cell in row):
            raise InputError(f'{path}: a quotation mark (") on line {start} is not closed.')
        yield row


def _read_parquet(path: Path) -> Grid:
    import pyarrow.parquet as pq

    with pq.ParquetFile(path, pre_buffer=False) as file:
        check_shape(path, file.metadata.num_rows, file.metadata.num_columns)
        # Where memory is short, Arrow's threads fail to start with an error that does not say so.
        table = file.read(use_threads=False)
    # pandas stores its index after the columns, or only describes it if it is a range.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = sorted(
        zip(table.column_names, table.columns, strict=True), key=lambda it: it[0] not in index
    )
    for span in index:
        if isinstance(span, dict) and span["name"]:
            numbers = np.arange(span["start"], span["stop"], span["step"])
            columns.insert(0, (span["name"], pa.chunked_array([numbers])))
    pieces = []
    for name, column in columns:
        header = re.sub(r"^__index_level_\d+__$", "", name)
        pieces += [pa.array([header], _TEXT), *column.cast(_TEXT).chunks]
    by_column = pc.utf8_trim(pa.concat_arrays(pieces).fill_null(""), _INVISIBLE)
    order = np.arange(len(by_column)).reshape(len(columns), -1).T
    return Grid(str(path), by_column.take(order.ravel()), np.full(len(order), len(columns)))
