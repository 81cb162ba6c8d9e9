"""A cross-validation in which the batches take the place of the classes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from aggmap.benchmark.evaluate import train
from aggmap.benchmark.fitting import predict
from aggmap.benchmark.fold_result import prediction_table
from aggmap.benchmark.splits import Fold, make_splits
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError
from aggmap.spec.cell import Splitting
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores
from aggmap.studies.findings import Findings
from aggmap.studies.work import Work

# The run's own folds will not do: they may leave out whole batches, or lack a small one.
_SPLITTING = Splitting(outer=5, inner=3)


def predict_batches(work: Work, tune_by: str) -> Findings:
    """Out-of-fold predictions of the batch; none where the batches are too small to learn."""
    dataset, nothing = _labelled_by_batch(work.dataset), Findings(pd.DataFrame(columns=["sample"]))
    if len(dataset.classes) < 2:
        return nothing
    task = replace(work.cell.task, splitting=_SPLITTING)
    cell = replace(work.cell, task=task, tune_by=tune_by, own_metric=None)
    try:
        folds = make_splits(dataset, task).outer
    except InputError:  # patients who span batches can leave a fold without one of them
        return nothing

    def predict_fold(fold: Fold) -> pd.DataFrame:
        model = train(cell, dataset, fold).model
        probabilities = predict(model, dataset.table.iloc[fold.test], len(dataset.classes))
        return prediction_table(dataset, fold, fold.test, probabilities)

    return Findings(pd.concat(work.progress.once(it.name, predict_fold, it) for it in folds))


def score_batch_predictions(table: pd.DataFrame, dataset: Dataset, seed: int) -> pd.DataFrame:
    """Their summary. Features that tell the class also tell a batch that is rich in one class, so
    ``accuracy_from_class`` gives the accuracy of naming each class's commonest batch.
    """
    predictions = Predictions.from_table(table)
    classes = dataset.labels[dataset.table.index.get_indexer(table["sample"])]
    from_class = pd.crosstab(classes, table["label"].to_numpy()).max(axis=1).sum() / len(table)
    summary = Scores(predictions, "cv", seed).summary()
    return summary.assign(
        n_batches=len(predictions.classes), n_samples=len(table), accuracy_from_class=from_class
    )


def _labelled_by_batch(dataset: Dataset) -> Dataset:
    """The samples of those batches that have a group for every outer fold."""
    assert dataset.batches is not None
    sizes = pd.Series(dataset.group_ids).groupby(dataset.batches).nunique()
    large = tuple(sizes.index[sizes >= _SPLITTING.outer])
    rows = np.isin(dataset.batches, large)
    return Dataset(
        dataset.table[rows],
        dataset.batches[rows],
        large,
        groups=dataset.group_ids[rows],
        feature_groups=dataset.feature_groups,
    )
