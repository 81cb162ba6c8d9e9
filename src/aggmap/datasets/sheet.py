"""A file's table: its header found among titles and blank rows, its cells reached by name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from aggmap.datasets.grid import Grid
from aggmap.datasets.names import find
from aggmap.datasets.numbers import AmbiguousError, NotNumbersError, parse_numbers
from aggmap.datasets.workbook import refuse_unsaved_formulas
from aggmap.errors import InputError, listing

# The names that columns and rows get where the file gives them none.
UNNAMED = re.compile(r"column \d+|Unnamed: \d+")
NUMBERED = re.compile(r"row \d+")

_CORNER = re.compile(r"(?i)^$|(\b|_)id$|sample|gene$|feature$|name$")
_HEAD = 50  # rows among which the header must be
_BLOCK = 200_000  # cells parsed at a time


@dataclass(frozen=True)
class Sheet:
    """A view of a grid. A cell lies at the sum of its row's and its column's offset.

    Selecting and transposing therefore touch only the two Series of offsets, whose indexes are
    the names.
    """

    grid: Grid
    rows: pd.Series
    columns: pd.Series
    samples_in: str | None = None  # where the format settles it
    fields: pd.DataFrame | None = None  # what the format says about its samples

    @property
    def source(self) -> str:
        return self.grid.source

    def select(self, rows: object = slice(None), columns: object = slice(None)) -> Self:
        return replace(self, rows=self.rows.loc[rows], columns=self.columns.loc[columns])

    def transposed(self) -> Self:
        return replace(self, rows=self.columns, columns=self.rows)

    def without(self, columns: Sequence[str]) -> Self:
        return self.select(columns=~self.columns.index.isin(columns))

    def named_by(self, column: str) -> Self:
        """Name the rows after one column, which is then no longer among the columns."""
        names = self.text(column)
        refuse_unsaved_formulas(names, self.source)
        rows = self.rows.set_axis(pd.Index(names, name=column))
        return replace(self, rows=rows).without([column])

    def text(self, column: str) -> pd.Series:
        offsets = self.columns.loc[[column]]
        if len(offsets) > 1:
            raise InputError(f"{self.source} has {column!r} more than once. Rename all but one.")
        cells = self.grid.text(self.rows.to_numpy() + offsets.iloc[0])
        return pd.Series(cells, self.rows.index, dtype=str)

    def numbers(self, decimal: str | None, *, only_file: bool) -> pd.DataFrame:
        """All cells as float32, for a sheet that has samples in rows."""
        shape = len(self.rows), len(self.columns)
        if 0 in shape:
            raise InputError(f"{self.source} has {shape[0]} samples and {shape[1]} features.")
        try:
            values = parse_numbers(self._blocks, self.grid.separator, decimal, only_file=only_file)
        except AmbiguousError as error:
            remedy = 'Set `decimal: "."` or `decimal: ","`.'
            if decimal:
                remedy = (
                    f'`decimal: "{decimal}"` may be meant for another file, since this one never '
                    "has that mark. Save it with that decimal mark, and no thousands marks."
                )
            raise InputError(
                f"{self.source}: {self._cell(error.position)} could have a decimal mark or a "
                f"thousands mark, and no other value tells. {remedy}"
            ) from None
        except NotNumbersError as error:
            rows, columns = np.divmod(np.flatnonzero(error.wrong)[:_BLOCK], shape[1])
            offsets = self.rows.to_numpy()[rows] + self.columns.to_numpy()[columns]
            refuse_unsaved_formulas(self.grid.text(offsets), self.source)
            raise InputError(self._text_among_numbers(error.wrong.reshape(shape))) from None
        if (infinite := np.isinf(values)).any():
            raise InputError(
                f"{self.source}: {self._cell(int(infinite.argmax()))} is infinite or beyond "
                "3e38. Leave such cells empty, or give the table before its log and set "
                "`transform`."
            )
        samples, features = self.rows.index.rename(None), self.columns.index.rename(None)
        return pd.DataFrame(values.reshape(shape), samples, features, copy=False)

    def _blocks(self) -> Iterator[pa.Array]:
        step = max(1, _BLOCK // len(self.columns))
        for start in range(0, len(self.rows), step):
            rows = self.rows.to_numpy()[start : start + step]
            yield self.grid.cells.take(np.add.outer(rows, self.columns.to_numpy()).ravel())

    def _cell(self, position: int) -> str:
        row, column = divmod(position, len(self.columns))
        offset = self.rows.iloc[row] + self.columns.iloc[column]
        return (
            f"{self.grid.cells[offset].as_py()!r} (row {offset // self.grid.shape[1] + 1}, "
            f"sample {self.rows.index[row]!r}, feature {self.columns.index[column]!r})"
        )

    def _text_among_numbers(self, wrong: np.ndarray) -> str:
        in_features, in_samples = wrong.any(axis=0), wrong.any(axis=1)
        # Blame whichever explains more: a column of gene symbols spoils every feature.
        by_sample = in_samples.mean() < in_features.mean() and wrong.mean(axis=1).max() > 0.5
        names = self.rows.index[in_samples] if by_sample else self.columns.index[in_features]
        return (
            f"{self.source}: {self._cell(int(wrong.argmax()))} is not a number. Text was found "
            f"under {listing(names)}. List what is no measurement under `drop`; otherwise correct "
            "the cells, with one decimal mark throughout, and leave missing values empty."
        )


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
        elif not _CORNER.search(names[0]) and not any(find(it, names[:1]) for it in expected):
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


def _header_row(grid: Grid, counts: np.ndarray, expected: Sequence[object]) -> int:
    head = np.flatnonzero(counts)[:_HEAD]
    if not len(head):
        raise InputError(f"{grid.source} is empty. Save or copy it again.")
    widest, fullest = counts[head].max(), None
    for index in head:
        first, *others = grid.row(index)
        if first.startswith("#") and counts[index] < widest:
            continue
        if counts[index] > (widest > 2) and any(find(name, [first]) for name in expected):
            # The header of a narrow file, or else a row of labels in a transposed table.
            if fullest is None or counts[fullest] < counts[index] - 1:
                return index
            break
        if any(find(name, others) for name in expected):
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
