"""Folds as plain files, for a method that runs as a user's own rule in any language."""

from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.benchmark.fit_records import pipeline_steps
from aggmap.benchmark.fitting import probability_fault
from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.preprocessing import apply_steps, fit_steps, preprocessing_steps
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError, listing
from aggmap.spec.cell import Cell
from aggmap.spec.fit_record import FitRecord
from aggmap.tsv import read_tsv


def export_fold(
    cell: Cell, dataset: Dataset, fold: Fold
) -> tuple[dict[str, pd.DataFrame], FitRecord]:
    """The tables ``train``, ``labels`` and ``test``, and how they were preprocessed."""
    training = training_set(dataset, cell.task, fold, cell.perturbation)
    train, test = dataset.table.iloc[training.rows], dataset.table.iloc[fold.test]
    seed = derive_seed(cell.task.seed, "model", fold.name)
    steps = preprocessing_steps(cell.method, {}, seed)
    train_values, names = fit_steps(steps, train, training.codes)
    test_values = apply_steps(steps, test)

    def named(values: np.ndarray, samples: pd.Index) -> pd.DataFrame:
        table = pd.DataFrame(np.asarray(values), samples.rename("sample"), names)
        return table.reset_index(allow_duplicates=True)

    labels = {
        "sample": train.index,
        "label": np.array(dataset.classes)[training.codes],
        "group": dataset.group_ids[training.rows],
        "inner_fold": training.inner,
    }
    tables = {
        "train": named(train_values, train.index),
        "labels": pd.DataFrame(labels),
        # In the order of their ids: a table's own order often gives the classes away.
        "test": named(test_values, test.index).iloc[test.index.argsort()],
    }
    return tables, FitRecord("external", len(names), pipeline_steps(steps, list(train.columns)))


def read_probabilities(path: Path, dataset: Dataset, fold: Fold) -> np.ndarray:
    """What a user's rule wrote, checked and put in the order of the fold's test rows."""
    wanted, samples = ["sample", *dataset.classes], dataset.table.index[fold.test]
    form = f"Write a tab-separated table with the columns {listing(wanted, most=40)}."
    try:
        table = read_tsv(path)
    except ValueError as error:
        raise InputError(f"{path} cannot be read ({error}). {form}") from error
    if missing := [name for name in wanted if name not in table]:
        raise InputError(f"{path} has {listing(table.columns)} but no {listing(missing)}. {form}")
    table = table.set_index("sample")[list(dataset.classes)]
    faults = {
        "repeats": table.index[table.index.duplicated()],
        "lacks": samples.difference(table.index),
        "has the unknown sample(s)": table.index.difference(samples),
    }
    for fault, names in faults.items():
        if len(names):
            raise InputError(f"{path} {fault} {listing(names)}. Write a row for each test sample.")
    probabilities = table.loc[samples].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if problem := probability_fault(probabilities, probabilities.shape):
        raise InputError(f"{path}: the probabilities {problem}.")
    return probabilities / probabilities.sum(axis=1, keepdims=True)
