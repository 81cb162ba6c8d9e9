"""Parquet files, with the index that pandas stored as their first columns."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.limits import check_shape


def read_parquet(path: Path, _sheet: object) -> Grid:
    import pyarrow.parquet as pq

    with pq.ParquetFile(path, pre_buffer=False) as file:
        check_shape(path, file.metadata.num_rows, file.metadata.num_columns)
        # Where memory is short, Arrow's threads fail to start with an error that does not say so.
        table = file.read(use_threads=False)
    # pandas stores its index after the columns, or only describes it if it is a range.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = sorted(
        zip(table.column_names, table.columns, strict=True), key=lambda it: it[0] not in index
    )
    for span in index:
        if isinstance(span, dict) and span["name"]:
            numbers = np.arange(span["start"], span["stop"], span["step"])
            columns.insert(0, (span["name"], pa.chunked_array([numbers])))
    unnamed = re.compile(r"^__index_level_\d+__$")
    return Grid.from_columns(str(path), ((unnamed.sub("", name), it) for name, it in columns))
