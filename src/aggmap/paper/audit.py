"""The same method on the same patients, under the published and under the strict protocol.

The two draw different folds, so their scores are paired by patient and not by fold. The interval
covers the choice of test patients, but not the luck of training.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from aggmap.benchmark.intervals import Estimate, effective_patients, paired_test, resampling_weights
from aggmap.benchmark.metrics import weighted_scores
from aggmap.plan.experiments import Trial
from aggmap.plan.plan import Plan

AUDITED_METRICS = ("roc_auc", "accuracy", "log_loss", "brier")

_COLUMNS = [
    *("metric", "published_score", "strict_score", "difference", "ci_low", "ci_high"),
    *("p_value", "n_patients"),
]


def protocol_tables(plan: Plan, predictions: list[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The rows of each method that has finished under both. ``predictions`` has a part a cell."""
    keys = ["experiment", "dataset", "method", "setting", "perturbation"]
    parts = {tuple(part.iloc[0][keys]): part for part in predictions}

    def compared(trial: Trial, method: str) -> pd.DataFrame | None:
        return parts.get((trial.experiment["name"], trial.task.dataset, method, "", ""))

    for method, *trials in plan.audited():
        published, strict = (compared(trial, method) for trial in trials)
        if published is None or strict is None or _classes(published) != _classes(strict):
            continue
        rows = compare_protocols(published, strict, _classes(strict), plan.config["seed"])
        about = {"dataset": trials[0].task.dataset, "method": method}
        about |= {f"{it.task.protocol}_experiment": it.experiment["name"] for it in trials}
        reasons = dict.fromkeys(trial.experiment["cut_down"] for trial in trials)
        about["cut_down"] = "; ".join(filter(None, reasons))
        if len(rows):
            yield rows.assign(**about)[[*about, *_COLUMNS]]


def compare_protocols(
    published: pd.DataFrame, strict: pd.DataFrame, classes: Sequence[str], seed: int
) -> pd.DataFrame:
    """Published minus strict, on the samples that both tested under one label.

    Each side's score is its mean over folds and repeats. The bootstrap draws patients, as the
    strict side groups them, and gives both sides the same draws.

    Parameters
    ----------
    published, strict : DataFrame
        Predictions, as for `aggmap.benchmark.scoring.summarise`.

    Returns
    -------
    DataFrame
        Columns ``metric, published_score, strict_score, difference, ci_low, ci_high, p_value,
        n_patients``, and no rows if the two share no sample.
    """
    tested = [frame.drop_duplicates("sample") for frame in (strict, published)]
    shared = tested[0].merge(tested[1][["sample", "label"]]).set_index("sample")
    if shared.empty:
        return pd.DataFrame(columns=_COLUMNS)
    draws = resampling_weights(shared["group"].to_numpy(str), np.random.default_rng(seed))
    weights = np.column_stack([np.ones(len(shared)), draws])
    first, second = (_mean_scores(it, shared.index, classes, weights) for it in (published, strict))

    n_patients = shared["group"].nunique()
    by_class = shared.groupby("label")["group"].nunique().reindex(classes, fill_value=0).to_numpy()
    rows = []
    for metric, differences in (first - second).items():
        observed, error = differences.iloc[0], differences.iloc[1:].std()
        patients = effective_patients(metric, by_class, n_patients)
        test = paired_test(
            Estimate(metric, len(classes), observed, error, n_patients - 1, patients)
        )
        rows.append((metric, first[metric][0], second[metric][0], observed, *test, n_patients))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _mean_scores(
    frame: pd.DataFrame, samples: pd.Index, classes: Sequence[str], weights: np.ndarray
) -> pd.DataFrame:
    """Each metric's mean over folds: a row for each column of ``weights``, the first unweighted."""
    by_fold = []
    for _, fold in frame[frame["sample"].isin(samples)].groupby(["repeat", "fold"]):
        codes = pd.Index(classes).get_indexer(fold["label"])
        probabilities = fold[[f"p_{name}" for name in classes]]
        scores = weighted_scores(codes, probabilities, weights[samples.get_indexer(fold["sample"])])
        table = pd.DataFrame({metric: scores[metric] for metric in AUDITED_METRICS})
        # A draw that lacks a class keeps the fold's own score, so that no fold leaves the mean.
        by_fold.append(table.fillna(table.iloc[0]))
    return pd.concat(by_fold).groupby(level=0).mean()


def _classes(predictions: pd.DataFrame) -> list[str]:
    return [name.removeprefix("p_") for name in predictions if name.startswith("p_")]
