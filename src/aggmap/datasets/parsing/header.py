"""Where a table lies in a file: its header among titles and blank rows, and the rows below it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from aggmap.datasets.parsing.grid import Grid, refuse_unsaved_formulas
from aggmap.datasets.parsing.names import find_name, require_name
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError

_CORNER = re.compile(r"(?i)^$|(\b|_)id$|sample|gene$|feature$|name$")
_HEAD = 50  # rows among which the header must be


def find_table(grid: Grid, expected: Sequence[object] = (), header: int | None = None) -> Sheet:
    """Find the header, helped by column names that are ``expected``, and the rows below it."""
    filled = grid.filled()
    counts = filled.sum(axis=1)
    if header is None:
        header = _header_row(grid, counts, expected)
    body = _body_rows(grid, counts, header)
    if not len(body):
        raise InputError(f"{grid.source} has no rows below its header. Save or copy it again.")

    names = grid.row(header)
    refuse_unsaved_formulas(names, grid.source)
    width, usual = grid.widths[header], int(np.bincount(grid.widths[body]).argmax())
    if grid.separator and usual == width + 1:
        if filled[body, width].any():
            names, width = ["", *names[:-1]], usual  # R leaves out the cell above its row names
        elif not _CORNER.search(names[0]) and not any(find_name(it, names[:1]) for it in expected):
            raise InputError(
                f"{grid.source}: every row has one empty cell more than the header. If "
                f"{names[0]!r} heads the column of names, set `id: {names[0]}`; if R left that "
                "column without a header, add one."
            )
    if grid.separator:
        _refuse_ragged(grid, filled, body, min(width, usual), width)

    named = np.array([name != "" for name in names])
    used = np.flatnonzero(named | filled[body].any(axis=0))
    columns = pd.Series(used, [names[i] or f"column {i + 1}" for i in used])
    rows = pd.Series(body * grid.shape[1], [f"row {i + 1}" for i in range(len(body))])
    return Sheet(grid, rows, columns)


def named_header_row(grid: Grid, header: int | str) -> int:
    """The row that the entry's ``header`` names by its number, from 1, or by its first cell."""
    if isinstance(header, int):
        if header > grid.shape[0]:
            raise InputError(f"{grid.source} has {grid.shape[0]:,} rows, fewer than `header`.")
        return header - 1
    side = grid.text(np.arange(grid.shape[0]) * grid.shape[1])
    return side.index(require_name(header, side, "header", f"{grid.source} has no row"))


def _header_row(grid: Grid, counts: np.ndarray, expected: Sequence[object]) -> int:
    head = np.flatnonzero(counts)[:_HEAD]
    if not len(head):
        raise InputError(f"{grid.source} is empty. Save or copy it again.")
    widest, fullest = counts[head].max(), None
    for index in head:
        first, *others = grid.row(index)
        if first.startswith("#") and counts[index] < widest:
            continue
        if counts[index] > (widest > 2) and any(find_name(name, [first]) for name in expected):
            # The header of a narrow file, or else a row of labels in a transposed table.
            if fullest is None or counts[fullest] < counts[index] - 1:
                return index
            break
        if any(find_name(name, others) for name in expected):
            return index
        if fullest is None and counts[index] >= max(2, 0.6 * widest):
            fullest = index
            if counts[index] == widest and not first.startswith("#"):
                break
    if fullest is None:
        raise InputError(
            f"{grid.source} has only one column. Separate cells by commas, semicolons or tabs."
        )
    return fullest


def _body_rows(grid: Grid, counts: np.ndarray, header: int) -> np.ndarray:
    """The rows below the header, without blank ones and the remarks that may follow a table."""
    body = header + 1 + np.flatnonzero(counts[header + 1 :])
    end = len(body)
    for position in range(len(body) - 1, 0, -1):
        row = body[position]
        if counts[row] > 1:
            break
        if counts[row - 1] == 0 or grid.row(row)[0].startswith("#"):
            end = position
    return body[:end]


def _refuse_ragged(grid: Grid, filled: np.ndarray, body: np.ndarray, least: int, most: int) -> None:
    named = np.flatnonzero(filled[: body[0]].any(axis=1))[-1]
    least = max(least, np.flatnonzero(filled[named])[-1] + 1)
    ragged = body[(grid.widths[body] < least) | filled[body, most:].any(axis=1)]
    if len(ragged):
        raise InputError(
            f"{grid.source}: row {ragged[0] + 1}, which starts with "
            f"{grid.row(ragged[0])[0][:40]!r}, has {grid.widths[ragged[0]]} cells and the header "
            f"has {most}. Check that the file is whole, that cells which hold "
            f"{grid.separator!r} are quoted, and that it holds nothing but the table."
        )
