"""A table file as a rectangle of text. Nothing is typed yet, so "007" and "NA" are intact."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aggmap.datasets.parsing.limits import check_shape
from aggmap.datasets.parsing.names import clean_text
from aggmap.errors import InputError, listing

TEXT = pa.large_string()
INVISIBLE = " \t\r\n\u00a0\u2007\u202f\u3000\u200b\ufeff"
# The text that stands for a formula without a value, so that it is refused only where it is used.
UNSAVED_FORMULA = "\N{OBJECT REPLACEMENT CHARACTER}formula in "
# A file is refused that would be padded to more than so many cells, mostly empty.
MOST_PADDED_CELLS, _LEAST_WRITTEN_SHARE = 10_000_000, 0.05
_BLOCK = 200_000  # cells held as Python's strings at a time


@dataclass(frozen=True)
class Grid:
    """All cells of a file, with short rows padded.

    Attributes
    ----------
    source : str
        The file, as messages name it.
    cells : Arrow array of text
        Trimmed, row after row. In one such array, 30 million cells stay cheap.
    widths : ndarray of shape (n_rows,)
        The number of cells that the file gives each row.
    separator : str or None
        What separates cells in a text file; None for a format that stores real numbers.
    """

    source: str
    cells: pa.Array
    widths: np.ndarray
    separator: str | None = None

    @classmethod
    def from_rows(
        cls, source: str, rows: Iterable[Sequence[str]], separator: str | None = None
    ) -> "Grid":
        blocks, cells, widths = [], list[str](), []
        for row in rows:
            cells += row
            widths.append(len(row))
            if len(cells) > _BLOCK:
                blocks.append(_trimmed(pa.array(cells, TEXT)))
                cells = []
        blocks.append(_trimmed(pa.array(cells, TEXT)))
        return cls.from_cells(source, blocks, np.trim_zeros(np.array(widths, int), "b"), separator)

    @classmethod
    def from_cells(
        cls, source: str, blocks: list[pa.Array], widths: np.ndarray, separator: str | None
    ) -> "Grid":
        """From trimmed cells, row after row and not padded."""
        if not len(widths):
            raise InputError(f"{source} is empty. Save or copy it again.")
        widths = widths.astype(int)
        refuse_stray_cells(source, widths)
        check_shape(source, len(widths), widths.max())
        cells, padding = pa.chunked_array(blocks, TEXT), pa.array([""] * widths.max(), TEXT)
        short = widths < widths.max()
        pieces, start = [], 0
        for end, width in zip(widths.cumsum()[short], widths[short], strict=True):
            pieces += [*cells[start:end].chunks, padding[width:]]
            start = end
        return cls(source, pa.concat_arrays([*pieces, *cells[start:].chunks]), widths, separator)

    @classmethod
    def from_columns(cls, source: str, columns: Iterable[tuple[str, Any]]) -> "Grid":
        """From each column's header and its values, as an Arrow array of any type."""
        pieces, width = [], 0
        for header, values in columns:
            text = values.cast(TEXT)
            pieces += [pa.array([header], TEXT), *getattr(text, "chunks", [text])]
            width += 1
        by_column = _trimmed(pa.concat_arrays(pieces).fill_null(""))
        order = np.arange(len(by_column)).reshape(width, -1).T
        return cls(source, by_column.take(order.ravel()), np.full(len(order), width))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.widths), len(self.cells) // len(self.widths)

    def row(self, index: int) -> list[str]:
        width = self.shape[1]
        return self.text(index * width + np.arange(width))

    def text(self, offsets: np.ndarray) -> list[str]:
        return [clean_text(cell) for cell in self.cells.take(offsets).to_pylist()]

    def filled(self) -> np.ndarray:
        return pc.not_equal(self.cells, "").to_numpy(zero_copy_only=False).reshape(self.shape)


def refuse_unsaved_formulas(cells: Iterable[str], source: str) -> None:
    if places := [
        cell.removeprefix(UNSAVED_FORMULA) for cell in cells if cell.startswith(UNSAVED_FORMULA)
    ]:
        raise InputError(
            f"{source}: the formulas in {listing(places, 5)} have no saved value, as when a "
            "script wrote them. Open the workbook in a spreadsheet program, have it calculated, "
            "and save it."
        )


def _trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, INVISIBLE)


def refuse_stray_cells(source: str, widths: np.ndarray) -> None:
    n_padded = len(widths) * widths.max()
    if n_padded > MOST_PADDED_CELLS and widths.sum() < _LEAST_WRITTEN_SHARE * n_padded:
        raise InputError(
            f"{source} is nearly empty, yet reaches to row {len(widths):,}, and in row "
            f"{widths.argmax() + 1:,} to column {widths.max():,}. Delete what lies outside the "
            "table."
        )
