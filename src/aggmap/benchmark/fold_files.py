"""Read back what jobs saved: a folder for each outer fold, under the folder of the job's part."""

import json
import os
import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import cloudpickle
import pandas as pd

from aggmap.benchmark.splits import Fold
from aggmap.tsv import read_tsv

_MODEL, _MEMBERS = "model.pickle", "members.json"


def fold_folder(fold: Fold, parts: Iterable[str]) -> Path | None:
    """The fold's folder, if one of the folders ``parts`` holds it."""
    return next((folder for part in parts if (folder := Path(part, fold.name)).exists()), None)


def save_model(model: Any, folder: Path) -> None:
    (folder / _MODEL).write_bytes(cloudpickle.dumps(model))


def save_members(weights: Mapping[Path, float], folder: Path) -> None:
    """Save an ensemble as its members' folders and weights, so that each model is stored once."""
    relative = {os.path.relpath(member, folder): weight for member, weight in weights.items()}
    (folder / _MEMBERS).write_text(json.dumps(relative))


def load_model(folder: Path) -> Any:
    if (folder / _MODEL).exists():
        return pickle.loads((folder / _MODEL).read_bytes())
    from aggmap.models.average import WeightedAverage  # scikit-learn is slow to import

    weights = json.loads((folder / _MEMBERS).read_text())
    return WeightedAverage([load_model(folder / member) for member in weights], [*weights.values()])


def saved_models(folds: Iterable[Fold], parts: Sequence[str]) -> Iterator[tuple[Fold, Any]]:
    """Each of ``folds`` that was saved under one of the folders ``parts``, with its model."""
    for fold in folds:
        if folder := fold_folder(fold, parts):
            yield fold, load_model(folder)


def read_folds(parts: Iterable[str], name: str) -> pd.DataFrame:
    """The table ``name`` of every fold that was saved under ``parts``."""
    return in_fold_order(read_tsv(file) for part in parts for file in Path(part).glob(f"*/{name}"))


def in_fold_order(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table, the same however the folds were shared out among jobs."""
    filled = (table for table in tables if len(table))
    return pd.concat(filled).sort_values(["repeat", "fold"], kind="stable", ignore_index=True)


def fold_weights(parts: Sequence[str]) -> pd.DataFrame:
    """``repeat, fold, member, weight``, as an ensemble's jobs saved them under ``parts``."""
    rows = [
        (fit.repeat, fit.fold, *share)
        for fit in read_folds(parts, "fit.tsv").itertuples()
        for share in json.loads(fit.chosen).items()
    ]
    return pd.DataFrame(rows, columns=["repeat", "fold", "member", "weight"])
