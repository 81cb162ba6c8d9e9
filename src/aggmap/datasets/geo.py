"""GEO series matrix files: lines that describe the samples, then a table of probes."""

import csv
from collections import defaultdict
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pandas as pd

from aggmap.datasets.grid import Grid, open_text, readable
from aggmap.datasets.sheet import Sheet, find_table
from aggmap.errors import InputError


def is_series_matrix(path: Path) -> bool:
    with readable(path), open_text(path, errors="replace") as file:
        return file.read(9).lstrip('"').startswith(("!Series_", "!Sample_"))


def read_series_matrix(path: Path) -> Sheet:
    """The values, with each sample's characteristics and other descriptions as fields."""
    # Submitters' free text is not always valid UTF-8, and users cannot correct it.
    with readable(path), open_text(path, errors="replace") as file:
        rows = (next(csv.reader([line], delimiter="\t")) or [""] for line in file)
        above = list(takewhile(lambda row: row[0] != "!series_matrix_table_begin", rows))
        grid = Grid.from_rows(str(path), rows, "\t")
    last = max(index for index, width in enumerate(grid.filled().any(axis=1)) if width)
    if grid.row(last)[0] != "!series_matrix_table_end":
        raise InputError(f"{path} ends before its table does. Download it again.")
    if last < 2:
        raise InputError(
            f"{path} holds no values, as is usual for sequencing series. Download the series' "
            "supplementary table and name it under `table`."
        )
    grid = replace(grid, cells=grid.cells[: last * grid.shape[1]], widths=grid.widths[:last])
    sheet = find_table(grid, header=0)
    return replace(sheet, samples_in="columns", fields=_fields(above, sheet.columns.index[1:]))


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
            fields[key.strip()].setdefault(sample, value.strip())
    return pd.DataFrame(fields, samples, dtype=str).fillna("")
