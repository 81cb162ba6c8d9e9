"""GEO series matrix files: lines that describe the samples, then a table of probes."""

import csv
from collections import defaultdict
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.datasets.grid import Grid, open_text, readable
from aggmap.datasets.names import tidy
from aggmap.datasets.sheet import Sheet
from aggmap.errors import InputError


def is_series_matrix(path: Path) -> bool:
    with readable(path), open_text(path, errors="replace") as file:
        return file.read(9).lstrip('"').startswith(("!Series_", "!Sample_"))


def read_series_matrix(path: Path, need_values: bool) -> Sheet:
    """The values, with each sample's characteristics and other descriptions as fields."""
    # Submitters' free text is not always valid UTF-8, and users cannot correct it.
    with readable(path), open_text(path, errors="replace") as file:
        lines = (next(csv.reader([line], delimiter="\t")) or [""] for line in file)
        above = list(takewhile(lambda row: row[0] != "!series_matrix_table_begin", lines))
        grid = Grid.from_rows(str(path), lines, "\t")
    last = np.flatnonzero(grid.widths > 1).max(initial=0) + 1
    if last == grid.shape[0] or grid.row(last)[0] != "!series_matrix_table_end":
        raise InputError(f"{path} ends before its table does. Download it again.")
    if last < 2 and need_values:
        raise InputError(
            f"{path} holds no values, as is usual for sequencing series. Name the series' "
            "supplementary table under `table`, and this file under `labels`."
        )
    if (grid.widths[:last] != grid.widths[0]).any():
        raise InputError(f"{path}: the rows of its table differ in length. Download it again.")
    rows = pd.Series(np.arange(1, last) * grid.shape[1])
    columns = pd.Series(np.arange(grid.widths[0]), grid.row(0)[: grid.widths[0]])
    return Sheet(grid, rows, columns, "columns", _fields(above, columns.index[1:]))


def _fields(rows: list[list[str]], samples: pd.Index) -> pd.DataFrame:
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    for name, *cells in rows:
        if not name.startswith("!Sample_"):
            continue
        for sample, cell in zip(samples, cells, strict=False):
            # A sample that lacks one characteristic has the others on earlier lines.
            key, colon, value = cell.partition(":")
            if not (colon and name.startswith("!Sample_characteristics")):
                key, value = name.removeprefix("!Sample_"), cell
            fields[tidy(key)].setdefault(sample, tidy(value))
    return pd.DataFrame(fields, samples, dtype=str).fillna("")
