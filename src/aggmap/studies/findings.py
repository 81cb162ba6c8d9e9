"""What a measurement leaves: a table, and perhaps a panel of small images."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from aggmap.archive import StrPath, read_archive, write_archive
from aggmap.spec.provenance import level_text
from aggmap.tsv import read_tsv, write_tsv

_KIND, _VERSION = "image panel", 1
_TABLE, _PANEL = "table.tsv.gz", "panel"


@dataclass(frozen=True)
class ImagePanel:
    """Images (n_columns, height, width) by the caption of their row."""

    columns: list[str]
    rows: dict[str, np.ndarray] = field(default_factory=dict)

    def save(self, path: StrPath) -> None:
        arrays = {str(number): images for number, images in enumerate(self.rows.values())}
        write_archive(
            path, _KIND, _VERSION, {"columns": self.columns, "rows": [*self.rows]}, arrays
        )

    @classmethod
    def load(cls, path: StrPath) -> Self:
        settings, arrays = read_archive(path, _KIND, _VERSION)
        return cls(settings["columns"], dict(zip(settings["rows"], arrays.values(), strict=True)))


@dataclass(frozen=True)
class Findings:
    table: pd.DataFrame
    panel: ImagePanel | None = None

    def save(self, folder: Path) -> None:
        write_tsv(self.table, folder / _TABLE)
        if self.panel:
            self.panel.save(folder / _PANEL)

    @staticmethod
    def saved_table(folder: str) -> pd.DataFrame:
        return read_tsv(Path(folder, _TABLE))

    @staticmethod
    def saved_panel(folder: str) -> Path | None:
        return file if (file := Path(folder, _PANEL)).exists() else None


def measure_rows(
    measures: Mapping[str, float], name: str = "", **levels: float | str
) -> pd.DataFrame:
    """A row for each measure. Its ``condition`` is ``name``, or else is made of the ``levels``.

    Examples
    --------
    >>> measure_rows({"ssim": 0.9}, fraction=0.5)
          condition metric  value  fraction
    0  fraction=0.5   ssim    0.9       0.5
    """
    condition = name or ";".join(f"{column}={level_text(it)}" for column, it in levels.items())
    columns = {"condition": condition, "metric": list(measures), "value": list(measures.values())}
    return pd.DataFrame(columns | levels)


def measure_grid(rows: pd.DataFrame, *levels: str) -> pd.DataFrame:
    """`measure_rows` with a column a measure, and a row for each value of ``levels``."""
    rows = rows.dropna(subset=list(levels)).set_index(list(levels))
    grid = rows.pivot(columns="metric", values="value")
    return grid.reindex(index=rows.index.unique(), columns=rows["metric"].unique())


def first_of_each_class(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return rows[np.unique(codes[rows], return_index=True)[1]]
