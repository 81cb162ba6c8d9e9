"""A results folder as the report sees it: by experiment, and within that by dataset."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from aggmap.report.wording import Study
from aggmap.spec.metric import MetricSpec
from aggmap.stats.metrics import Metrics
from aggmap.stats.own_metrics import all_metrics
from aggmap.tsv import read_tsv

Facts = dict[str, Any]
Tables = dict[str, pd.DataFrame]

_NO_PAIRS = pd.DataFrame(
    columns=[
        *("study", "condition", "first", "second", "metric", "method", "other"),
        *("difference", "ci_low", "ci_high", "p_value", "p_holm"),
    ]
)


@dataclass(frozen=True)
class Trial:
    """What one experiment found on one dataset. ``tables`` holds those that have rows for it."""

    facts: Facts
    title: str
    method_titles: dict[str, str]
    tables: Tables
    unfinished: bool
    known_metrics: Metrics

    @property
    def classes(self) -> list[str]:
        return list(self.facts["classes"])

    @cached_property
    def metrics(self) -> list[str]:
        """The two metrics that are plotted. The first, chosen blind to the scores, leads."""
        wanted = ["roc_auc", "accuracy"] if len(self.classes) == 2 else ["accuracy", "roc_auc"]
        if not (tuned := self.known_metrics[self.facts["tune_by"]]).lower_is_better:
            wanted.insert(0, tuned.name)
        defined = set(self.tables["summary"].dropna(subset="mean")["metric"])
        return [metric for metric in dict.fromkeys(wanted) if metric in defined][:2]

    @property
    def metric(self) -> str:
        return self.metrics[0]

    @cached_property
    def ranking(self) -> list[str]:
        """The methods that have a score, best first."""
        means = self.scores(self.metric)["mean"].round(12)
        return list(means.sort_values(ascending=False, kind="stable").index)

    def scores(self, metric: str) -> pd.DataFrame:
        """The summary of one metric, indexed by method."""
        summary = self.tables["summary"]
        return summary[summary["metric"] == metric].set_index("method")

    def chance(self, metric: str) -> float:
        """The score of the best constant answer, on the samples that were tested."""
        if "predictions" not in self.tables:
            return self.known_metrics[metric].chance(list(self.facts["classes"].values()))
        by_fold = self.tables["predictions"].groupby(["repeat", "fold"])["label"]
        shares = by_fold.value_counts(normalize=True).groupby("label").sum()
        return self.known_metrics[metric].chance(shares.reindex(self.classes, fill_value=0))

    @cached_property
    def against_leader(self) -> pd.DataFrame:
        """The leader's score minus each other method's, with its test; by method, best first."""
        return _leads(self.tables.get("pairwise", _NO_PAIRS), self.metric, self.ranking)

    def contest(self, study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A study's levels, or its methods at the hardest level: best first, each with a ``name``.

        The second table holds the leads of the best, as `against_leader` does.
        """
        rows = self.tables[study.table].dropna(subset="mean")
        rows = rows[rows["metric"] == self.metric]
        pairs = self.tables.get("contrasts", _NO_PAIRS)
        pairs = pairs[pairs["study"] == study.table].drop(columns="method")
        if study.compares_levels:
            keys, names = rows[study.column].astype(str), rows[study.column].map(study.phrase)
        else:
            hardest = rows[study.column].max()
            rows = rows[rows[study.column] == hardest]
            levels = pairs["condition"].str.removeprefix(f"{study.column}=").astype(float)
            pairs = pairs[np.isclose(levels, hardest)]
            keys, names = rows["method"], rows["method"].map(self.method_titles)
        rows = rows.assign(name=names).set_axis(keys.rename(None))
        rows = rows.sort_values("mean", ascending=False, kind="stable")
        pairs = pairs.assign(method=pairs["first"], other=pairs["second"])
        return rows, _leads(pairs, self.metric, list(rows.index))

    @cached_property
    def seconds(self) -> pd.Series:
        """Each method's mean CPU time for a fold, where it is known."""
        if "scores" not in self.tables:
            return pd.Series(dtype=np.float64)
        return self.tables["scores"].groupby("method")["fit_seconds"].mean().dropna()


@dataclass(frozen=True)
class Experiment:
    """``leads`` holds the mean lead over datasets of the first of ``ranks``, by other method."""

    facts: Facts
    trials: list[Trial]
    ranks: pd.DataFrame | None
    leads: pd.DataFrame | None

    @property
    def name(self) -> str:
        return self.facts["name"]

    def having(self, table: str) -> list[Trial]:
        """The trials that have scores, and rows in ``table``."""
        return [trial for trial in self.trials if {"summary", table} <= trial.tables.keys()]


@dataclass(frozen=True)
class Results:
    """``overall`` holds the tables that span experiments."""

    provenance: Facts
    experiments: list[Experiment]
    method_titles: dict[str, str]
    overall: Tables

    @classmethod
    def load(cls, folder: Path, provenance_file: Path) -> Self:
        """Read the tables that this run wrote; those left by an earlier run are ignored."""
        provenance = json.loads(provenance_file.read_text(encoding="utf-8"))
        tables = {
            name.partition(".")[0]: read_tsv(folder / name)
            for name in provenance["tables"]
            if (folder / name).exists() or not provenance["missing"]
        }
        for name in tables.keys() & {"predictions", "scores"}:
            table = tables[name]
            tables[name] = table[(table["setting"] == "") & (table["perturbation"] == "")]
        titles = _titles(provenance["methods"])
        own = provenance.get("config", {}).get("metrics", {})
        metrics = all_metrics({name: MetricSpec(**entry) for name, entry in own.items()})
        experiments = [
            _experiment(facts, tables, titles, provenance["missing"], metrics)
            for facts in provenance["experiments"]
        ]
        overall = {name: table for name, table in tables.items() if "experiment" not in table}
        return cls(provenance, experiments, titles, overall)


def _leads(pairs: pd.DataFrame, metric: str, ranking: list[str]) -> pd.DataFrame:
    pairs = pairs[pairs["metric"] == metric]
    mirrored = pairs.assign(
        method=pairs["other"],
        other=pairs["method"],
        difference=-pairs["difference"],
        ci_low=-pairs["ci_high"],
        ci_high=-pairs["ci_low"],
    )
    both = pd.concat([pairs, mirrored])
    leads = both[both["method"].isin(ranking[:1])].set_index("other")
    return leads.loc[[rival for rival in ranking if rival in leads.index]]


def _experiment(
    facts: Facts,
    tables: Tables,
    method_titles: dict[str, str],
    missing: list[Facts],
    metrics: Metrics,
) -> Experiment:
    own = _rows_with(tables, "experiment", facts["name"])
    titles = _titles({dataset["id"]: dataset for dataset in facts["datasets"]})
    unfinished = {gap["dataset"] for gap in missing if gap["experiment"] == facts["name"]}
    trials = [
        Trial(
            dataset,
            titles[dataset["id"]],
            method_titles,
            _rows_with(own, "dataset", dataset["id"]),
            unfinished=dataset["id"] in unfinished,
            known_metrics=metrics,
        )
        for dataset in facts["datasets"]
    ]
    ranks = leads = None
    if "ranks" in own:
        leading = Counter(trial.metric for trial in trials if "summary" in trial.tables)
        metric = max(own["ranks"]["metric"], key=lambda it: (leading[it], it == "accuracy"))
        ranks = own["ranks"][own["ranks"]["metric"] == metric]
        ranks = ranks.sort_values("mean_rank", kind="stable").set_index("method")
        leads = _leads(own.get("pooled", _NO_PAIRS), metric, list(ranks.index))
        ranks, leads = (it.assign(metric_title=metrics[metric].title) for it in (ranks, leads))
    return Experiment(facts, trials, ranks, leads)


def _rows_with(tables: Tables, column: str, value: str) -> Tables:
    rows = {
        name: table[table[column] == value] for name, table in tables.items() if column in table
    }
    return {name: table for name, table in rows.items() if len(table)}


def _titles(entries: dict[str, Facts]) -> dict[str, str]:
    """A title for each id. Entries that inherit one title are told apart by their ids."""
    titles = {name: entry.get("title") or name for name, entry in entries.items()}
    uses = Counter(titles.values())
    return {name: it if uses[it] == 1 else f"{it} ({name})" for name, it in titles.items()}
