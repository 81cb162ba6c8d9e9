"""What an analysis leaves: a table of measures, and perhaps a plate of small images."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from aggmap.archive import StrPath, read_archive, write_archive
from aggmap.tsv import write_tsv

_KIND, _VERSION = "plate", 1


@dataclass(frozen=True)
class Plate:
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
    """Values by condition and then by metric."""

    measures: dict[str, dict[str, float]] = field(default_factory=dict)
    plate: Plate | None = None

    def save(self, folder: Path) -> None:
        rows = [(at, *it) for at, values in self.measures.items() for it in values.items()]
        write_tsv(
            pd.DataFrame(rows, columns=["condition", "metric", "value"]), folder / "table.tsv"
        )
        if self.plate:
            self.plate.save(folder / "plate")


def first_of_each_class(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return rows[np.unique(codes[rows], return_index=True)[1]]
