"""A method's test predictions, scored within each batch and each cohort that was left out."""

from collections.abc import Callable, Iterator

import pandas as pd

from aggmap.datasets.record import Dataset, Design
from aggmap.stats.scoring import Scores


def cohort_tables(
    predictions: pd.DataFrame, dataset: Dataset, score: Callable[[pd.DataFrame, Design], Scores]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Rows of the tables ``cohorts``, ``cohort_classes`` and ``within_batches``."""
    samples = dataset.table.index.get_indexer(predictions["sample"])
    for kind, cohorts in dataset.cohorts.items():
        for cohort, rows in predictions.groupby(cohorts[samples]):
            # A cohort's share of one fold is often too small to score, so its folds are pooled.
            scores = score(rows.assign(fold=0), "fixed")
            names = {"kind": kind, "cohort": cohort}
            sizes = {"n_samples": rows["sample"].nunique(), "n_groups": rows["group"].nunique()}
            yield "cohorts", _preceded_by(names | sizes, scores.summary())
            yield "cohort_classes", _preceded_by(names, scores.predictions.class_recalls())
    if dataset.batches is not None:
        by_batch = predictions.assign(fold=pd.factorize(dataset.batches[samples])[0])
        yield "within_batches", score(by_batch, "cohorts").summary()


def groups_by_batch(dataset: Dataset) -> dict[str, dict[str, int]]:
    """In each batch, how many groups have samples of each class, whether tested or not."""
    if dataset.batches is None:
        return {}
    counts = pd.Series(dataset.group_ids).groupby([dataset.labels, dataset.batches]).nunique()
    return counts.unstack(fill_value=0).loc[list(dataset.classes)].to_dict()


def _preceded_by(columns: dict[str, object], rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**columns)[[*columns, *rows]]
