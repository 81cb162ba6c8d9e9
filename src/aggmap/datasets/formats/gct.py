"""GCT 1.2 and 1.3: features in rows, below a version and the table's size."""

from dataclasses import replace

import pandas as pd

from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.header import find_table
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError


def is_gct(grid: Grid) -> bool:
    return grid.row(0)[0] in ("#1.2", "#1.3") and grid.shape[0] > 3


def read_gct(grid: Grid) -> Sheet:
    """The values, with any rows that describe samples as the sheet's metadata."""
    sizes = [int(cell) for cell in grid.row(1) if cell.isdigit()]
    if len(sizes) not in (2, 4):
        raise InputError(f"{grid.source}: line 2 of a GCT file must give its rows and columns.")
    n_features, n_samples, n_descriptions, n_metadata_rows = (
        sizes if len(sizes) == 4 else (*sizes, 1, 0)
    )
    sheet = find_table(grid, header=2)
    descriptions = sheet.columns.iloc[1 : 1 + n_descriptions]
    sheet = sheet.without(list(descriptions.index))
    found = len(sheet.rows) - n_metadata_rows, len(sheet.columns) - 1
    if found != (n_features, n_samples):
        raise InputError(
            f"{grid.source} announces {n_features} features and {n_samples} samples but holds "
            f"{found[0]} and {found[1]}. Copy it again, or correct line 2."
        )
    above = replace(sheet, rows=sheet.rows.iloc[:n_metadata_rows])
    above = above.named_by(sheet.columns.index[0]).transposed()
    metadata = pd.DataFrame({name: above.text(name) for name in above.columns.index})
    return replace(
        sheet,
        rows=sheet.rows.iloc[n_metadata_rows:],
        samples_in="columns",
        metadata=metadata if n_metadata_rows else None,
        annotations=descriptions,
        dialect="gct",
    )
