"""A results folder as the report sees it: by experiment, and within that by dataset."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from aggmap.report.blocks import Block, Finding, Section, Text
from aggmap.report.style import MethodStyles, plain
from aggmap.report.wording import counted, heading, short_name
from aggmap.spec.provenance import DatasetRecord, ExperimentRecord, Provenance
from aggmap.stats.metrics import Metrics
from aggmap.stats.own_metrics import all_metrics
from aggmap.tsv import read_tsv

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Results:
    folder: Path
    provenance: Provenance
    tables: Tables

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the tables that this run wrote; those left by an earlier run are ignored."""
        provenance = Provenance.load(folder)
        tables = {
            file.partition(".")[0]: read_tsv(folder / "tables" / file) for file in provenance.tables
        }
        for name in tables.keys() & {"predictions", "scores"}:  # keep the comparison's rows
            table = tables[name]
            tables[name] = table[(table["setting"] == "") & (table["perturbation"] == "")]
        return cls(folder, provenance, tables)

    @cached_property
    def methods(self) -> MethodStyles:
        return MethodStyles(self.provenance.method_titles)

    def model_title(self, name: str) -> str:
        """Of a method, or of a final model such as ``lgr.panel10``."""
        method, _, size = name.rpartition(".panel")
        titles = self.methods.titles
        if name not in titles and method in titles:
            return f"{titles[method]}, panel of {size}"
        return titles.get(name, name)

    @cached_property
    def metrics(self) -> Metrics:
        return all_metrics(self.provenance.metrics)

    @cached_property
    def experiments(self) -> list["ExperimentResults"]:
        return [
            ExperimentResults(self, record, _rows_with(self.tables, "experiment", record.name))
            for record in self.provenance.experiments
        ]


@dataclass(frozen=True)
class ExperimentResults:
    """``tables`` holds the experiment's rows of those tables that have any."""

    results: Results
    record: ExperimentRecord
    tables: Tables

    @cached_property
    def datasets(self) -> list["DatasetResults"]:
        titles = self.record.dataset_titles
        return [
            DatasetResults(
                self, record, titles[record.id], _rows_with(self.tables, "dataset", record.id)
            )
            for record in self.record.datasets
        ]

    def having(self, *tables: str) -> list["DatasetResults"]:
        """The datasets that have rows in all of ``tables``."""
        return [run for run in self.datasets if run.tables.keys() >= set(tables)]

    def by_dataset(
        self, runs: list["DatasetResults"], blocks_of: Callable[["DatasetResults"], list[Block]]
    ) -> list[Block]:
        """A subsection for each dataset if there are several, folded away if there are many."""
        if len(self.datasets) == 1:
            return [block for run in runs for block in blocks_of(run)]
        return [Section(run.title, blocks_of(run), folded=len(runs) > 2) for run in runs]

    def study_section(
        self, name: str, blocks_of: Callable[["DatasetResults"], list[Block]]
    ) -> Iterator[Section]:
        """The study's question and procedure, and then its blocks on each dataset that has it."""
        if runs := self.having(name):
            study = self.results.provenance.studies[name]
            opening = Text(f"{study.question} {study.procedure}".strip())
            yield Section(study.title, [opening, *self.by_dataset(runs, blocks_of)])

    def figure_name(self, kind: str) -> list[str]:
        """The parts of a file name, which names only what the run has several of."""
        return [self.record.name, kind] if len(self.results.experiments) > 1 else [kind]


@dataclass(frozen=True)
class DatasetResults:
    """What one experiment found on one dataset."""

    experiment: ExperimentResults
    record: DatasetRecord
    title: str
    tables: Tables

    @property
    def methods(self) -> MethodStyles:
        return self.experiment.results.methods

    @property
    def classes(self) -> list[str]:
        return list(self.record.classes)

    @property
    def metric(self) -> str:
        """The primary one."""
        return self.record.metrics[0]

    @property
    def metric_title(self) -> str:
        return self.known_metrics[self.metric].title

    @property
    def known_metrics(self) -> Metrics:
        return self.experiment.results.metrics

    @property
    def is_unfinished(self) -> bool:
        own = self.experiment.record.name, self.record.id
        gaps = self.experiment.results.provenance.missing
        return any((gap.experiment, gap.dataset) == own for gap in gaps)

    @cached_property
    def ranking(self) -> list[str]:
        """The methods that have a score, best first."""
        means = self.scores(self.metric)["mean"].round(12)
        return list(means.sort_values(ascending=False, kind="stable").index)

    def feature_name(self, feature: str) -> str:
        """Short enough for a table, and behind its display name if it has one."""
        if shown := self._display_names.get(feature):
            return f"{short_name(shown, 30)} ({short_name(feature, 15)})"
        return short_name(feature)

    def with_feature_names(self, table: pd.DataFrame) -> pd.DataFrame:
        """For figures, which shorten the names without a display name themselves."""
        names = {feature: self.feature_name(feature) for feature in self._display_names}
        return table.assign(feature=[names.get(it, it) for it in table["feature"]])

    @cached_property
    def _display_names(self) -> dict[str, str]:
        named = (table for table in self.tables.values() if "display_name" in table)
        pairs = (zip(it["feature"], it["display_name"], strict=True) for it in named)
        return {feature: name for own in pairs for feature, name in own if name}

    def best_of(self, methods: Iterable[str]) -> str:
        """The one that leads in the comparison, and without a comparison the first."""
        candidates = list(dict.fromkeys(methods))
        ranking = self.ranking if "summary" in self.tables else []
        return next((method for method in ranking if method in candidates), candidates[0])

    def scores(self, metric: str) -> pd.DataFrame:
        """The summary of one metric, indexed by method."""
        summary = self.tables["summary"]
        return summary[summary["metric"] == metric].set_index("method")

    def chance(self, metric: str) -> float:
        return self.scores(metric)["chance"].iloc[0]

    def axis_label(self, metric: str) -> str:
        return plain(heading(self.known_metrics[metric].title))

    def finding(self, verdict: str, evidence: str = "") -> Finding:
        samples, features = self.record.n_samples, self.record.n_features
        size = f"{counted(samples, 'sample')}, {counted(features, 'feature')}"
        return Finding(self.title, size, verdict, evidence)

    def figure_name(self, kind: str) -> list[str]:
        parts = self.experiment.figure_name(kind)
        return [*parts, self.record.id] if len(self.experiment.datasets) > 1 else parts


def _rows_with(tables: Tables, column: str, value: str) -> Tables:
    rows = {
        name: table[table[column] == value] for name, table in tables.items() if column in table
    }
    return {name: table for name, table in rows.items() if len(table)}
