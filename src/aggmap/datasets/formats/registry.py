"""Which reader opens a file. Tables, labels, new samples and lists of features all come here.

A reader takes a path and the entry's ``sheet``. It returns a `Grid` of cells, in which the header
is then searched for, or a `Sheet` if the format itself says where names, values and metadata lie.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from aggmap.datasets.formats.biom import read_biom
from aggmap.datasets.formats.compression import content_suffix
from aggmap.datasets.formats.errors import explain_read_errors
from aggmap.datasets.formats.gct import is_gct, read_gct
from aggmap.datasets.formats.geo import is_series_matrix, read_series_matrix
from aggmap.datasets.formats.h5ad import read_h5ad
from aggmap.datasets.formats.mwtab import is_mwtab, read_mwtab
from aggmap.datasets.formats.parquet import read_parquet
from aggmap.datasets.formats.r import read_r
from aggmap.datasets.formats.text import read_lines, split_cells
from aggmap.datasets.formats.workbook import is_workbook, read_workbook
from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.header import find_table
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec, Name

Recogniser = Callable[[Path], bool]
Reader = Callable[[Path, Name | None], Grid | Sheet]


def _has_suffix(*suffixes: str) -> Recogniser:
    return lambda path: content_suffix(path) in suffixes


def _refuse(path: Path, _sheet: object) -> NoReturn:
    raise InputError(
        f"{path}: {path.suffix.lower()} files cannot be read. Save it as .csv or .xlsx."
    )


def _read_text(path: Path, sheet: Name | None) -> Grid | Sheet:
    lines = read_lines(path, sheet)
    if is_series_matrix(lines):
        return read_series_matrix(str(path), lines)
    return read_mwtab(str(path), lines) if is_mwtab(lines) else split_cells(str(path), lines)


# The first that recognises a file reads it. Any other file is text.
FORMATS: list[tuple[Recogniser, Reader]] = [
    (is_workbook, read_workbook),
    (_has_suffix(".parquet", ".pq"), read_parquet),
    (_has_suffix(".rds", ".rda", ".rdata"), read_r),
    (_has_suffix(".h5ad"), read_h5ad),
    (_has_suffix(".biom", ".qza"), read_biom),
    (_has_suffix(".numbers"), _refuse),
]


def open_sheet(
    path: Path, sheet: Name | None, entry: DatasetSpec, need_values: bool = True
) -> Sheet:
    """A file's table. Only a file of labels, which does not ``need_values``, may have none."""
    table = _read(path, sheet)
    if isinstance(table, Grid):
        expected = [name for name in (entry.label, *entry.id_columns) if name is not None]
        return read_gct(table) if is_gct(table) else find_table(table, expected)
    if need_values and table.rows.empty:
        raise InputError(
            f"{path} holds no values, as is usual for sequencing series. Name the series' "
            "supplementary table under `table`, and this file under `labels`."
        )
    return table


def read_grid(path: Path, sheet: Name | None) -> Grid:
    """A file's cells, for a file that need have no header."""
    table = _read(path, sheet)
    return table if isinstance(table, Grid) else table.grid


def _read(path: Path, sheet: Name | None) -> Grid | Sheet:
    with explain_read_errors(path):
        reader = next((reader for recognises, reader in FORMATS if recognises(path)), _read_text)
        return reader(path, sheet)
