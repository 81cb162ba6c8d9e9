"""Delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aggmap.datasets.formats.compression import open_bytes
from aggmap.datasets.parsing.grid import INVISIBLE, TEXT, Grid
from aggmap.datasets.parsing.limits import (
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_LINE_CHARACTERS,
    MOST_ROWS,
    check_limit,
)
from aggmap.decoding import decode
from aggmap.errors import InputError

_SEPARATORS = "\t;,|"  # in order of preference: a comma may also be a decimal mark
_BLOCK = 1_000_000  # characters split at a time


def read_lines(path: Path, sheet: object) -> list[str]:
    """Without their ends."""
    with open_bytes(path, sheet) as file, io.TextIOWrapper(file, "latin-1") as characters:
        _check_size(path, characters)
        file.seek(0)
        text = decode(file.read())
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.rstrip("\n").split("\n")


def split_cells(source: str, lines: list[str], separator: str | None = None) -> Grid:
    separator = separator or _find_separator(lines)
    grid = None if separator == " " else _split_plainly(source, lines, separator)
    return grid or Grid.from_rows(source, _split_as_csv(source, lines, separator), separator)


def _check_size(path: Path, file: IO[str]) -> None:
    """Count the cells, which takes no memory and a fraction of the time of reading them."""
    separator = _find_separator(_bounded_lines(path, file))
    file.seek(0)
    n_cells = 0
    for line in _bounded_lines(path, file):
        width = line.count(separator) + 1
        n_cells += width
        check_limit(path, width, MOST_COLUMNS, "columns")
        check_limit(path, n_cells, MOST_CELLS, "cells")


def _bounded_lines(path: Path, file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MOST_LINE_CHARACTERS + 1), ""), 1):
        check_limit(path, number, MOST_ROWS, "rows")
        check_limit(path, len(line), MOST_LINE_CHARACTERS, "characters in a line")
        yield line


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


def _split_plainly(source: str, lines: list[str], separator: str) -> Grid | None:
    """At every separator, which is several times faster. None if quotation marks forbid that."""
    blocks, widths = [], []
    step = max(1, _BLOCK * len(lines) // max(1, sum(map(len, lines))))
    for start in range(0, len(lines), step):
        block = lines[start : start + step]
        text = "".join(block)
        if '"' in text:
            block = [_without_quotes(line, separator) for line in block]
            if any('"' in line for line in block):
                return None
        rows = pc.split_pattern(pa.array(block, TEXT), separator)
        is_padded = any(mark in text for mark in INVISIBLE if mark != separator)
        blocks.append(pc.utf8_trim(rows.values, INVISIBLE) if is_padded else rows.values)
        widths.append(np.diff(rows.offsets))
    return Grid.from_cells(source, blocks, np.concatenate(widths), separator)


def _without_quotes(line: str, separator: str) -> str:
    """Less the marks around whole cells that need none, as R puts them around every name."""
    mark, end = re.escape(separator), line.rfind('"') + 2
    return re.sub(rf'"(?<![^{mark}]")([^"{mark}]*)"(?![^{mark}])', r"\1", line[:end]) + line[end:]


def _split_as_csv(source: str, lines: list[str], separator: str) -> Iterator[list[str]]:
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    end = 0
    for row in reader:
        start, end = end + 1, reader.line_num
        # A cell may hold a line break, but one that holds whole rows has swallowed them.
        if end > start and any(re.search(f"\n.*[{separator}].*\n", cell) for cell in row):
            raise InputError(f'{source}: a quotation mark (") on line {start} is not closed.')
        yield row
