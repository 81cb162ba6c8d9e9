"""Methods ranked over datasets, whether their scores are stored or come from the run at hand.

It works on *task scores*: a table with `TASK_COLUMNS`, and a row for each method and dataset.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from aggmap.plan.catalogue import Catalogue
from aggmap.plan.plan import Plan
from aggmap.results.reference import DECIMALS, ORIGIN, Reference, cell_rows
from aggmap.results.tables import Tables
from aggmap.spec.provenance import DatasetRecord
from aggmap.stats.intervals import ALPHA

BASELINE, METRIC = "lgr", "roc_auc"
SUITE = "suite"  # the name of the leaderboard's config, and of its group of datasets
COLUMNS = [
    *("method", "source", "n_datasets", "mean", "difference", "ci_low", "ci_high"),
    *("mean_rank", "cpu_seconds"),
]
_KEYS = ["data_key", "splits_key", "filters"]
# The dataset's keys that act within each fold, as a cell's settings hold them.
_FILTERS = ("max_features", "min_variance", "detection", "blocks")
_ABOUT_DATASET = ["dataset", "omics", "family", "n_features"]
_SCORES = [METRIC, "brier", "cpu_seconds"]
TASK_COLUMNS = ["method", "title", "source", "cut_down", *_ABOUT_DATASET, *_SCORES]


@dataclass(frozen=True)
class Lead:
    """One method's mean score minus another's, and on how many of the datasets it is higher."""

    mean: float
    ci_low: float
    ci_high: float
    n_higher: int
    n_datasets: int


def lead(scores: pd.DataFrame, method: str, other: str, metric: str = METRIC) -> Lead:
    """With a t interval over tasks, in which datasets that share samples count as one."""
    both = scores.pivot(index=["family", "dataset"], columns="method", values=metric)
    leads = (both[method] - both[other]).dropna()
    deviations = (leads - leads.mean()).groupby("family").sum()
    n_families, margin = len(deviations), np.nan
    if n_families > 1:
        error = np.sqrt((deviations**2).sum() * n_families / (n_families - 1)) / len(leads)
        margin = error * scipy.stats.t.ppf(1 - ALPHA / 2, n_families - 1)
    mean = leads.mean()
    return Lead(mean, mean - margin, mean + margin, int((leads > 0).sum()), len(leads))


def leaderboard(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each method, best first. ``difference`` is its `lead` over `BASELINE`."""
    ranks = scores.groupby("dataset")[METRIC].rank(ascending=False)
    mean_ranks = ranks.groupby([scores["method"], scores["family"]]).mean().groupby("method").mean()
    rows = []
    for method, own in scores.groupby("method"):
        row = {"method": method, "source": own["source"].iloc[0], "n_datasets": len(own)}
        row |= {"mean": own[METRIC].mean(), "mean_rank": mean_ranks[method]}
        row["cpu_seconds"] = own["cpu_seconds"].sum(skipna=False)
        if method != BASELINE and BASELINE in mean_ranks:
            ahead = lead(scores, method, BASELINE)
            row |= {"difference": ahead.mean, "ci_low": ahead.ci_low, "ci_high": ahead.ci_high}
        rows.append(row)
    board = pd.DataFrame(rows, columns=COLUMNS)
    return board.sort_values("mean", ascending=False, kind="stable", ignore_index=True)


def stored_scores(reference: Reference, datasets: pd.DataFrame) -> pd.DataFrame:
    """The task scores that were stored under ``strict`` for the same data, folds and filters.

    ``datasets`` are rows of `_compared_cells`. Each method's scores come from one experiment:
    that with most of the datasets, then one that is not cut down, then the last.
    """
    cells, experiments = _compared_cells(reference.read("cells")), reference.read("experiments")
    if not len(cells):
        return pd.DataFrame(columns=TASK_COLUMNS)
    strict = experiments[experiments["protocol"] == "strict"].reset_index(names="order")
    cell = [*ORIGIN, "dataset", "method"]
    summary = reference.read("summary")
    found = (
        _task_means(summary[summary["study"] == ""], reference.read("scores"), cell)
        .merge(cells.reindex(columns=[*cell, "title", *_KEYS]))
        .merge(strict[[*ORIGIN, "cut_down", "order"]])
        .drop(columns="dataset")  # the same data may go by another name
        .merge(datasets[[*_ABOUT_DATASET, *_KEYS]].drop_duplicates("dataset"))
        .drop_duplicates(cell)
    )
    found["n_datasets"] = found.groupby([*ORIGIN, "method"])["dataset"].transform("size")
    found["in_full"] = found["cut_down"] == ""
    best = found.sort_values(["n_datasets", "in_full", "order"]).groupby("method").tail(1)
    return found.merge(best[[*ORIGIN, "method"]]).assign(source="reference")[TASK_COLUMNS]


def on_common_datasets(scores: pd.DataFrame) -> pd.DataFrame:
    """The datasets of the method that has most, and the methods that have all of those."""
    if not len(scores):
        return scores
    fullest = scores["method"].mode().iloc[0]
    scores = scores[scores["dataset"].isin(scores["dataset"][scores["method"] == fullest])]
    counts = scores.groupby("method")["dataset"].transform("size")
    return scores[counts == counts.max()]


def group_scores(reference: Reference, catalogue: Catalogue, group: str = SUITE) -> pd.DataFrame:
    """The stored task scores on a group of datasets, as the suite's config last prepared them."""
    cells = _compared_cells(reference.read("cells")).reindex(
        columns=["run", *_ABOUT_DATASET, *_KEYS]
    )
    own = cells[(cells["run"] == SUITE) & cells["dataset"].isin(catalogue.dataset_ids([group]))]
    return on_common_datasets(stored_scores(reference, own.drop_duplicates("dataset", keep="last")))


def leaderboard_tables(
    plan: Plan, records: Mapping[str, Sequence[DatasetRecord]], tables: Tables
) -> Iterator[tuple[str, pd.DataFrame]]:
    """The named tables of each experiment with ``reference``. ``records`` are by experiment."""
    asked = [each for each in plan.config.experiments if each.reference]
    if not (asked and tables["summary"]):
        return
    cell = ["experiment", "dataset", "method"]
    means = _task_means(pd.concat(tables["summary"]), pd.concat(tables["scores"]), cell)
    titles = {name: entry.title or name for name, entry in plan.methods.items()}
    for experiment in asked:
        own = means[means["experiment"] == experiment.name]
        if not len(own):
            continue
        cells = _compared_cells(cell_rows(records[experiment.name], titles))
        own = on_common_datasets(
            own.merge(cells).assign(source="run", cut_down=experiment.cut_down)
        )
        stored = stored_scores(Reference.of(plan.workflow.parent), own)
        # A stored score never stands in for one that was asked for.
        stored = on_common_datasets(stored[~stored["method"].isin(experiment.methods)])
        scores = own[TASK_COLUMNS]
        if len(stored):
            scores = pd.concat([scores[scores["dataset"].isin(stored["dataset"])], stored])
        scores = scores.reset_index(drop=True)
        board = leaderboard(scores).merge(scores[["method", "cut_down"]].drop_duplicates())
        for name, rows in (("leaderboard", board), ("leaderboard_scores", scores)):
            rows = rows.assign(experiment=experiment.name, protocol=experiment.protocol)
            yield name, rows[["experiment", "protocol", *rows.columns[:-2]]]


def _compared(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the rows of studies' levels."""
    return rows[(rows["setting"] == "") & (rows["perturbation"] == "")] if len(rows) else rows


def _compared_cells(cells: pd.DataFrame) -> pd.DataFrame:
    """With a column ``filters``, since the key of the data holds nothing that a fold learns."""
    cells = _compared(cells)
    settings = map(json.loads, cells.get("settings", []))
    return cells.assign(filters=[json.dumps([it.get(key) for key in _FILTERS]) for it in settings])


def _task_means(summary: pd.DataFrame, folds: pd.DataFrame, cell: list[str]) -> pd.DataFrame:
    """The columns ``cell`` with `_SCORES`, rounded as stored ones are so that equal scores tie."""
    means = summary.pivot(index=cell, columns="metric", values="mean").round(DECIMALS)
    fits = _compared(folds).drop_duplicates([*cell, "repeat", "fold"])
    means["cpu_seconds"] = fits.groupby(cell)["fit_seconds"].sum(min_count=1)
    return means.reindex(columns=_SCORES).dropna(subset=METRIC).reset_index()
