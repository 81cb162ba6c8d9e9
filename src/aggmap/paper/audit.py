"""The same method on the same patients, under the published and under the strict protocol.

The two draw different folds, so their scores are paired by patient and not by fold.
"""

from collections.abc import Iterator, Sequence

import pandas as pd

from aggmap.plan.experiments import DatasetRun
from aggmap.plan.plan import Plan
from aggmap.stats.intervals import paired_test
from aggmap.stats.metrics import METRICS
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores

_METRICS = {name: METRICS[name] for name in ("roc_auc", "accuracy", "log_loss", "brier")}
_COLUMNS = [
    *("metric", "published_score", "strict_score", "difference", "ci_low", "ci_high"),
    *("p_value", "n_patients"),
]


def protocol_tables(plan: Plan, predictions: list[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The rows of each method that has finished under both. ``predictions`` has a part a cell."""
    keys = ["experiment", "dataset", "method", "setting", "perturbation"]
    parts = {tuple(part.iloc[0][keys]): part for part in predictions}

    def compared(run: DatasetRun, method: str) -> pd.DataFrame | None:
        return parts.get((run.experiment.name, run.task.dataset, method, "", ""))

    for method, *runs in plan.audited():
        published, strict = (compared(run, method) for run in runs)
        if published is None or strict is None or _classes(published) != _classes(strict):
            continue
        rows = compare_protocols(published, strict, _classes(strict), plan.config.seed)
        about = {"dataset": runs[0].task.dataset, "method": method}
        about |= {f"{it.task.protocol}_experiment": it.experiment.name for it in runs}
        reasons = dict.fromkeys(run.experiment.cut_down for run in runs)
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
        Tables of `Predictions`.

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
    tables = (frame[frame["sample"].isin(shared.index)] for frame in (published, strict))
    regrouped = (it.assign(group=it["sample"].map(shared["group"])) for it in tables)
    first, second = (
        Scores(Predictions(it, classes), "cv", seed, _METRICS, always_resample=True)
        for it in regrouped
    )
    rows = []
    for name in _METRICS:
        lead = first.estimate(name, minus=second)
        means = first.estimate(name).mean, second.estimate(name).mean
        rows.append((name, *means, lead.mean, *paired_test(lead), shared["group"].nunique()))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _classes(table: pd.DataFrame) -> Sequence[str]:
    return Predictions.from_table(table).classes
