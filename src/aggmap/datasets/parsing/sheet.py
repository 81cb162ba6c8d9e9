"""A file's table, whose cells are reached by the names of their rows and columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from aggmap.datasets.parsing.grid import TEXT, Grid, refuse_unsaved_formulas
from aggmap.datasets.parsing.names import clean_text, match_wildcards
from aggmap.datasets.parsing.numbers import (
    AmbiguousError,
    NotNumbersError,
    count_present,
    parse_numbers,
)
from aggmap.errors import InputError, listing

# The names that columns and rows get where the file gives them none.
UNNAMED = re.compile(r"column \d+|Unnamed: \d+")
NUMBERED = re.compile(r"row \d+")

_BLOCK = 200_000  # cells parsed at a time


@dataclass(frozen=True)
class Sheet:
    """A view of a grid, which can be selected from and transposed without copying a cell.

    Attributes
    ----------
    grid : Grid
    rows, columns : Series of int, indexed by name
        Offsets: a cell lies in ``grid.cells`` at the sum of its row's and its column's.
    samples_in : {"rows", "columns"}, optional
        How the table lies, if its format says so.
    metadata : DataFrame of text, indexed by sample, optional
        What the format records about its samples, apart from the table.
    annotations : Series of int, indexed by name, optional
        The offsets of further columns, which the format says are no measurements.
    dialect : str, optional
        The entry in the catalogue of dialects that goes with the format.
    """

    grid: Grid
    rows: pd.Series
    columns: pd.Series
    samples_in: str | None = None
    metadata: pd.DataFrame | None = None
    annotations: pd.Series | None = None
    dialect: str | None = None

    @classmethod
    def from_columns(
        cls,
        source: str,
        features: Iterable[str],
        samples: Iterable[tuple[str, pa.Array]],
        about_features: Mapping[str, Iterable[str]],
        separator: str | None = None,
    ) -> Self:
        """From each sample's name and values. ``about_features`` become the annotations."""
        text = [("feature", features), *about_features.items()]
        described = [(name, pa.array(list(cells), TEXT)) for name, cells in text]
        grid = replace(Grid.from_columns(source, chain(described, samples)), separator=separator)
        n_rows, width = grid.shape
        columns = pd.Series(np.arange(width), grid.row(0))
        return cls(
            grid,
            rows=pd.Series(np.arange(1, n_rows) * width),
            columns=columns.iloc[[0, *range(len(text), width)]],
            samples_in="columns",
            annotations=columns.iloc[1 : len(text)],
        )

    @property
    def annotation_names(self) -> list[str]:
        return [] if self.annotations is None else self.annotations.index.tolist()

    @property
    def source(self) -> str:
        return self.grid.source

    def select(self, rows: object = slice(None), columns: object = slice(None)) -> Self:
        return replace(self, rows=self.rows.loc[rows], columns=self.columns.loc[columns])

    def transposed(self) -> Self:
        return replace(self, rows=self.columns, columns=self.rows)

    def renamed(
        self, rows: Iterable[str] | None = None, columns: Iterable[str] | None = None
    ) -> Self:
        def named(offsets: pd.Series, names: Iterable[str] | None) -> pd.Series:
            if names is None:
                return offsets
            return offsets.set_axis(pd.Index(list(names), dtype=str, name=offsets.index.name))

        return replace(self, rows=named(self.rows, rows), columns=named(self.columns, columns))

    def without(self, columns: Sequence[str]) -> Self:
        return self.select(columns=~self.columns.index.isin(columns))

    def named_by(self, column: str) -> Self:
        """Name the rows after one column, which is then no longer among the columns."""
        names = self.text(column)
        refuse_unsaved_formulas(names, self.source)
        rows = self.rows.set_axis(pd.Index(names, name=column))
        return replace(self, rows=rows).without([column])

    def cells(self, column: str) -> pa.Array:
        """One of the columns or of the annotations."""
        among = self.columns
        if self.annotations is not None and column not in among:
            among = self.annotations
        offsets = among.loc[[column]]
        if len(offsets) > 1:
            raise InputError(f"{self.source} has {column!r} more than once. Rename all but one.")
        return self.grid.cells.take(self.rows.to_numpy() + offsets.iloc[0])

    def text(self, column: str) -> pd.Series:
        coded = self.cells(column).dictionary_encode()  # a long table repeats its names
        distinct = pa.array(map(clean_text, coded.dictionary.to_pylist()), TEXT)
        return pd.Series(pd.array(distinct.take(coded.indices), str), self.rows.index)

    def numbers(
        self, decimal: str | None, missing: Sequence[str] = (), *, only_file: bool
    ) -> pd.DataFrame:
        """All cells as float32, for a sheet that has samples in rows.

        ``missing`` are further words for a missing value, with wildcards.
        """
        shape = len(self.rows), len(self.columns)
        if 0 in shape:
            raise InputError(f"{self.source} has {shape[0]} samples and {shape[1]} features.")
        try:
            blocks = partial(self._cell_blocks, missing)
            values = parse_numbers(blocks, self._number_style(), decimal, only_file=only_file)
        except AmbiguousError as error:
            remedy = 'Set `decimal: "."` or `decimal: ","`.'
            if decimal:
                remedy = (
                    f'`decimal: "{decimal}"` may be meant for another file, since this one never '
                    "has that mark. Save it with that decimal mark, and no thousands marks."
                )
            raise InputError(
                f"{self.source}: {self._quote_cell(error.position)} could have a decimal mark or "
                f"a thousands mark, and no other value tells. {remedy}"
            ) from None
        except NotNumbersError as error:
            rows, columns = np.divmod(np.flatnonzero(error.wrong)[:_BLOCK], shape[1])
            offsets = self.rows.to_numpy()[rows] + self.columns.to_numpy()[columns]
            refuse_unsaved_formulas(self.grid.text(offsets), self.source)
            raise InputError(self._text_among_numbers(error.wrong.reshape(shape))) from None
        if (infinite := np.isinf(values)).any():
            raise InputError(
                f"{self.source}: {self._quote_cell(int(infinite.argmax()))} is infinite or "
                "beyond 3e38. Leave such cells empty, or give the table before its log and set "
                "`transform`."
            )
        samples, features = self.rows.index.rename(None), self.columns.index.rename(None)
        return pd.DataFrame(values.reshape(shape), samples, features, copy=False)

    def _number_style(self) -> str | None:
        """The separator. Tabs count as semicolons if the file has decimal commas elsewhere."""
        if self.grid.separator != "\t":
            return self.grid.separator
        commas = pc.match_substring_regex(self.grid.cells[:_BLOCK], r"^-?\d+,(\d\d?|\d{4,})$")
        return ";" if commas.true_count else "\t"

    def _cell_blocks(self, missing: Sequence[str]) -> Iterator[pa.Array]:
        step = max(1, _BLOCK // len(self.columns))
        for start in range(0, len(self.rows), step):
            rows = self.rows.to_numpy()[start : start + step]
            cells = self.grid.cells.take(np.add.outer(rows, self.columns.to_numpy()).ravel())
            if missing:
                cells = pc.if_else(match_wildcards(cells, missing), "", cells)
            yield cells

    def _quote_cell(self, position: int) -> str:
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
        blamed = self.select(rows=in_samples) if by_sample else self.select(columns=in_features)
        n_filled = sum(count_present(cells) for cells in blamed._cell_blocks(()))
        n_numbers = n_filled - (wrong[in_samples] if by_sample else wrong).sum()
        cost = f"would discard {n_numbers:,} numbers" if n_numbers > 0 else "discards no number"
        return (
            f"{self.source}: {self._quote_cell(int(wrong.argmax()))} is not a number. Text was "
            f"found under {listing(names)}. List words for a missing value under `missing`, or "
            "correct the cells, with one decimal mark throughout. Listing these names under "
            f"`drop` {cost}."
        )
