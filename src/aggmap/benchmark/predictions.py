"""Save what a fold's model predicted."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.stats.predictions import Predictions
from aggmap.tsv import write_tsv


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


def save_predictions(
    dataset: Dataset,
    fold: Fold,
    probabilities: np.ndarray,
    folder: Path,
    chosen: Mapping[str, object],
    seconds: float,
    signature_size: int | None = None,
    backend: str = "",
    device: str = "",
) -> None:
    """Make ``folder``, with the fold's test probabilities and a line on how they were fitted."""
    folder.mkdir(exist_ok=True)
    write_tsv(prediction_table(dataset, fold, fold.test, probabilities), folder / "test.tsv")
    fit = {"repeat": fold.repeat, "fold": fold.number, "chosen": json.dumps(chosen)}
    fit |= {"fit_seconds": round(seconds, 3), "backend": backend, "device": device}
    if signature_size is not None:
        fit["signature_size"] = signature_size
    write_tsv(pd.DataFrame([fit]), folder / "fit.tsv")
