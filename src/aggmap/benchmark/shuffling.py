"""The whole nested cross-validation again, on labels that say nothing about the features."""

from dataclasses import replace

import numpy as np
import pandas as pd

from aggmap.benchmark.evaluate import train
from aggmap.benchmark.fitting import predict
from aggmap.benchmark.fold_result import prediction_table
from aggmap.benchmark.map_fitting import fit_layout, mapped_rows
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold, make_splits
from aggmap.datasets.record import Dataset
from aggmap.spec.cell import Cell


def shuffled_labels(dataset: Dataset, seed: int) -> np.ndarray:
    """Labels that keep all of the design, and have lost only their link to the features.

    Groups of one class swap classes, as wholes, with groups of the same batches. A group of several
    classes, such as a patient's tumour and normal tissue, has its own labels shuffled within each
    batch. Folds, cohorts and test sets that come with the dataset count as batches.
    """
    rng, labels = np.random.default_rng(seed), dataset.labels.copy()
    fixed = [np.zeros(len(labels)), dataset.batches, dataset.folds]
    strata = pd.MultiIndex.from_arrays([it for it in fixed if it is not None]).factorize()[0]
    # For each set of strata, the rows of each group that lies in just these.
    exchangeable: dict[frozenset[int], list[np.ndarray]] = {}
    for rows in pd.Series(labels).groupby(dataset.group_ids).indices.values():
        if len(set(labels[rows])) == 1:
            exchangeable.setdefault(frozenset(strata[rows]), []).append(rows)
            continue
        for stratum in np.unique(strata[rows]):
            own = rows[strata[rows] == stratum]
            labels[own] = rng.permutation(labels[own])
    for groups in exchangeable.values():
        classes = rng.permutation(labels[[rows[0] for rows in groups]])
        for rows, name in zip(groups, classes, strict=True):
            labels[rows] = name
    return labels


def permuted_predictions(cell: Cell, dataset: Dataset, number: int) -> pd.DataFrame:
    """The test predictions of one repeat, under permutation ``number``. 0 keeps the true labels.

    Folds are drawn anew: those of the true labels would be stratified for these alone.
    """
    task = cell.task
    if number:
        labels = shuffled_labels(dataset, derive_seed(task.seed, "permutation", number))
        dataset = replace(dataset, labels=labels)
    splits = make_splits(dataset, replace(task, splitting=replace(task.splitting, repeats=1)))
    tables = []
    for fold in splits.outer:
        by_member = [_test_probabilities(each, dataset, fold) for each in cell.members or [cell]]
        tables.append(prediction_table(dataset, fold, fold.test, np.mean(by_member, axis=0)))
    return pd.concat(tables)


def _test_probabilities(cell: Cell, dataset: Dataset, fold: Fold) -> np.ndarray:
    geometry = None
    if map_fit := cell.map_fit:
        seen = (
            replace(fold, train=np.arange(len(dataset.labels))) if cell.prefit.all_samples else fold
        )
        geometry = fit_layout(map_fit, mapped_rows(map_fit, dataset, seen), fold).geometry_
    model = train(cell, dataset, fold, geometry, needs_inner=False).model
    return predict(model, dataset.table.iloc[fold.test], len(dataset.classes))
