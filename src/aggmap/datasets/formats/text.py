"""Delimited text: plain, gzipped or alone in a zip archive."""

import csv
import gzip
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.limits import (
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_LINE_CHARACTERS,
    MOST_ROWS,
    check_limit,
)
from aggmap.errors import InputError

_SEPARATORS = "\t;,|"  # in order of preference: a comma may also be a decimal mark


def read_text(path: Path, _sheet: object) -> Grid:
    with open_text(path) as file:
        separator = _find_separator(_bounded_lines(path, file))
        check_text_size(path, file, separator)
        return Grid.from_rows(str(path), _split_lines(path, file, separator), separator)


def open_text(path: Path, errors: str = "strict") -> IO[str]:
    if path.suffix.lower() == ".zip":
        return io.TextIOWrapper(_only_member(path), encoding="utf-8-sig", errors=errors)
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, "rt", encoding="utf-8-sig", errors=errors)


def _bounded_lines(path: Path, file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MOST_LINE_CHARACTERS + 1), ""), 1):
        check_limit(path, number, MOST_ROWS, "rows")
        check_limit(path, len(line), MOST_LINE_CHARACTERS, "characters in a line")
        yield line


def check_text_size(path: Path, file: IO[str], separator: str) -> None:
    """Count the cells, which takes no memory and a fraction of the time of reading them."""
    file.seek(0)
    n_cells = 0
    for line in _bounded_lines(path, file):
        width = line.count(separator) + 1
        n_cells += width
        check_limit(path, width, MOST_COLUMNS, "columns")
        check_limit(path, n_cells, MOST_CELLS, "cells")
    file.seek(0)


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:  # an open member keeps the file open
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) != 1:
            raise InputError(f"{path} holds {len(members)} files. Unpack it, and name the table.")
        try:
            return archive.open(members[0])
        except RuntimeError as why:  # a password, or an unknown compression
            raise InputError(f"{path} cannot be unpacked ({why}). Unpack it yourself.") from None


def _find_separator(file: Iterable[str]) -> str:
    """The mark that splits most of the first lines into the same number of cells."""
    content = (line for line in file if line.strip() and not line.startswith("#"))
    lines = [re.sub(r'"[^"]*"', "", line) for line in islice(content, 30)]

    def agreement(mark: str) -> int:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        # R writes a header that is one cell short.
        return max((counts[n] + min(counts[n - 1], 1) for n in counts), default=0)

    best = max(_SEPARATORS, key=agreement)
    return " " if 2 * agreement(best) < len(lines) and agreement(" ") > agreement(best) else best


def _split_lines(path: Path, file: IO[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
    end = 0
    for row in reader:
        start, end = end + 1, reader.line_num
        # A cell may hold a line break, but one that holds whole rows has swallowed them.
        if end > start and any(re.search(f"\n.*[{separator}].*\n", cell) for cell in row):
            raise InputError(f'{path}: a quotation mark (") on line {start} is not closed.')
        yield row
