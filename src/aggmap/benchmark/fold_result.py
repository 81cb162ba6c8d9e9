"""What an outer fold leaves: a folder of its own, under the folder of the job that fitted it."""

import json
import os
import pickle
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import cloudpickle
import numpy as np
import pandas as pd

from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.spec.fit_record import FitRecord
from aggmap.stats.predictions import Predictions
from aggmap.tsv import read_tsv, write_tsv

_TEST, _INNER, _FIT = "test.tsv", "inner.tsv", "fit.tsv"
_MODEL, _MEMBERS, _RECORD = "model.pickle", "members.json", "fit.json"


@dataclass(frozen=True)
class FoldResult:
    """One fold's folder. No other code knows the files in it."""

    folder: Path

    @classmethod
    def find(cls, fold: Fold, parts: Iterable[str]) -> Self | None:
        """The fold's result, if one of the jobs' folders ``parts`` holds it."""
        folders = (Path(part, fold.name) for part in parts)
        return next((cls(folder) for folder in folders if folder.exists()), None)

    @classmethod
    def all_in(cls, parts: Iterable[str]) -> list[Self]:
        return [cls(file.parent) for part in parts for file in Path(part).glob(f"*/{_TEST}")]

    def test_predictions(self) -> pd.DataFrame:
        return read_tsv(self.folder / _TEST)

    def inner_predictions(self) -> pd.DataFrame | None:
        """The chosen setting's out-of-fold predictions of the training rows, if any were made.

        They give the thresholds of the table ``clinic``, and what `stacking` learns from.
        """
        if not (self.folder / _MEMBERS).exists():
            return read_tsv(self.folder / _INNER) if (self.folder / _INNER).exists() else None
        weights = json.loads((self.folder / _MEMBERS).read_text())
        tables = [FoldResult(self.folder / member).inner_predictions() for member in weights]
        members = [Predictions.from_table(table) for table in tables if table is not None]
        if len(members) < len(weights):
            return None
        mean = np.average([it.probabilities for it in members], axis=0, weights=[*weights.values()])
        return members[0].with_probabilities(mean).table

    def fit(self) -> pd.DataFrame:
        """One row: the chosen setting, the CPU time and the device."""
        return read_tsv(self.folder / _FIT)

    def record(self) -> Any:
        """The `FitRecord`, as JSON holds it. None for a rule that read no exported table."""
        file = self.folder / _RECORD
        return json.loads(file.read_bytes()) if file.exists() else None

    def model(self) -> Any:
        if (self.folder / _MODEL).exists():
            return pickle.loads((self.folder / _MODEL).read_bytes())
        from aggmap.models.average import WeightedAverage  # scikit-learn is slow to import

        weights = json.loads((self.folder / _MEMBERS).read_text())
        members = [FoldResult(self.folder / member).model() for member in weights]
        return WeightedAverage(members, [*weights.values()])

    def save_predictions(
        self,
        dataset: Dataset,
        fold: Fold,
        probabilities: np.ndarray,
        chosen: Mapping[str, object],
        seconds: float,
        signature_size: int | None = None,
        backend: str = "",
        device: str = "",
    ) -> None:
        """Make the folder, with the test probabilities and a line on how they were fitted."""
        self.folder.mkdir(exist_ok=True)
        write_tsv(prediction_table(dataset, fold, fold.test, probabilities), self.folder / _TEST)
        fit = {"repeat": fold.repeat, "fold": fold.number, "chosen": json.dumps(chosen)}
        fit |= {"fit_seconds": round(seconds, 3), "backend": backend, "device": device}
        if signature_size is not None:
            fit["signature_size"] = signature_size
        write_tsv(pd.DataFrame([fit]), self.folder / _FIT)

    def save_inner_predictions(self, table: pd.DataFrame) -> None:
        write_tsv(table, self.folder / _INNER)

    def save_record(self, record: FitRecord) -> None:
        (self.folder / _RECORD).write_text(json.dumps(asdict(record)), encoding="utf-8")

    def copy_record(self, other: Self) -> None:
        if other.record():
            shutil.copy(other.folder / _RECORD, self.folder)

    def save_model(self, model: Any) -> None:
        (self.folder / _MODEL).write_bytes(cloudpickle.dumps(model))

    def save_members(self, weights: Mapping[Self, float]) -> None:
        """Save an ensemble as its members' folders and weights, so each model is stored once."""
        relative = {os.path.relpath(it.folder, self.folder): share for it, share in weights.items()}
        (self.folder / _MEMBERS).write_text(json.dumps(relative))


def prediction_table(
    dataset: Dataset, fold: Fold, rows: np.ndarray, probabilities: np.ndarray
) -> pd.DataFrame:
    """The table of `Predictions` for some rows of the dataset."""
    known = {
        "repeat": fold.repeat,
        "fold": fold.number,
        "sample": dataset.table.index[rows],
        "group": dataset.group_ids[rows],
        "label": dataset.labels[rows],
    }
    return Predictions.from_probabilities(known, probabilities, dataset.classes).table


def in_fold_order(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table, the same however the folds were shared out among jobs."""
    filled = (table for table in tables if len(table))
    return pd.concat(filled).sort_values(["repeat", "fold"], kind="stable", ignore_index=True)


def fold_weights(parts: Sequence[str]) -> pd.DataFrame:
    """``repeat, fold, member, weight``, as an ensemble's jobs saved them under ``parts``."""
    rows = [
        (fit.repeat, fit.fold, *share)
        for fit in in_fold_order(saved.fit() for saved in FoldResult.all_in(parts)).itertuples()
        for share in json.loads(fit.chosen).items()
    ]
    return pd.DataFrame(rows, columns=["repeat", "fold", "member", "weight"])
