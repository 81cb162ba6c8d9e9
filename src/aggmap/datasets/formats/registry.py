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
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError
from aggmap.spec.dataset import Name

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


def read_file(path: Path, sheet: Name | None) -> Grid | Sheet:
    with explain_read_errors(path):
        reader = next((reader for recognises, reader in FORMATS if recognises(path)), _read_text)
        content = reader(path, sheet)
    return read_gct(content) if isinstance(content, Grid) and is_gct(content) else content


def read_grid(path: Path, sheet: Name | None) -> Grid:
    """A file's cells, for a file that need have no header."""
    content = read_file(path, sheet)
    return content if isinstance(content, Grid) else content.grid
