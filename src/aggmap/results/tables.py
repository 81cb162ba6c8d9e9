"""The tables of one experiment on one dataset, computed from what its jobs saved."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from aggmap.benchmark.fold_result import FoldResult, fold_weights, in_fold_order
from aggmap.benchmark.splits import Splits
from aggmap.datasets.record import Dataset, Design
from aggmap.plan.experiments import DatasetRun, Measurement, StudyLevel
from aggmap.plan.plan import Plan
from aggmap.results.cohorts import cohort_tables
from aggmap.results.components import principal_components
from aggmap.spec.cell import Cell
from aggmap.spec.provenance import level_text
from aggmap.stats.clinic import clinic_table
from aggmap.stats.own_metrics import all_metrics
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores
from aggmap.stats.significance import compare_methods
from aggmap.studies.base import Study
from aggmap.studies.findings import Findings
from aggmap.tsv import read_tsv

Tables = defaultdict[str, list[pd.DataFrame]]


class RunTables:
    """Gathers the rows that one `DatasetRun` adds to each table.

    ``finished`` holds the method and ``what`` of each of the run's results that exists.
    """

    def __init__(
        self,
        plan: Plan,
        run: DatasetRun,
        dataset: Dataset,
        splits: Splits,
        finished: Collection[tuple[str, str]],
    ):
        self.plan, self.run, self.finished = plan, run, finished
        self.dataset, self.splits = dataset, splits
        self.tables: Tables = defaultdict(list)
        # A cell's scores, by its key: one cell can serve several levels.
        self._scored: dict[str, Scores] = {}
        # Each level's summary, by study and method.
        self._levels: defaultdict[tuple[str, str], list[pd.DataFrame]] = defaultdict(list)
        # The scores to be paired, by study, condition and the method whose settings they are.
        self._rivals: defaultdict[tuple[str, str, str], dict[str, Scores]] = defaultdict(dict)

    def gather(self) -> Tables:
        if self.run.draws_samples:
            self._add("components", principal_components(self.dataset, self.run.task.seed), "")
        for level in self.run.levels:
            if (level.cell.name, str(level)) in self.finished:
                if level.cell.key not in self._scored:
                    self._scored[level.cell.key] = self._add_predictions(level)
                self._add_level(level, self._scored[level.cell.key])
        for study in self.run.studies.values():
            self._add_measurements(study)
        for (study_name, method), summaries in self._levels.items():
            study, scores = self.run.studies[study_name], pd.concat(summaries, ignore_index=True)
            for table, rows in study.level_tables(scores, self.dataset, self.splits, self.run.task):
                self._add(table, rows, method)
        for (study_name, condition, method), rivals in self._rivals.items():
            if len(rivals) > 1:
                self._add_pairs(compare_methods(rivals), study_name, condition, method)
        for cell in self.run.final:
            if (cell.final_name, "final") in self.finished:
                self._add_final(cell)
        return self.tables

    def _add_final(self, cell: Cell) -> None:
        paths, name = self.plan.paths, cell.final_name
        if self.run.task.entry.predict:
            self._add("new_samples", read_tsv(paths.new_samples(cell)), name)
            self._add("new_sample_features", read_tsv(paths.leading_features(cell)), name)
        if cell.method.needs_few_features:
            from aggmap.benchmark.final import saved_coefficients  # it imports scikit-learn

            if (coefficients := saved_coefficients(paths.final(cell))) is not None:
                self._add("coefficients", coefficients, name)

    def _add_clinic(self, cell: Cell, scores: Scores) -> None:
        tables = [
            fold.inner_predictions() for fold in FoldResult.all_in(self.plan.paths.folds(cell))
        ]
        inner = None
        if all(table is not None for table in tables):
            inner = Predictions(in_fold_order(tables), self.dataset.classes)
        self._add("clinic", clinic_table(scores, inner), cell.name)

    def _add_predictions(self, level: StudyLevel) -> Scores:
        folds = FoldResult.all_in(self.plan.paths.folds(level.cell))
        predictions = in_fold_order(fold.test_predictions() for fold in folds)
        scores = self._score(predictions)
        by_fold = scores.fold_table()
        by_fold = by_fold.merge(in_fold_order(fold.fit() for fold in folds), on=["repeat", "fold"])
        self._add("predictions", predictions, level.cell.name, **level.columns)
        self._add("scores", by_fold, level.cell.name, **level.columns)
        return scores

    def _add_level(self, level: StudyLevel, scores: Scores) -> None:
        cell, study, summary = level.cell, level.study, scores.summary()
        if study is None:
            self._add("summary", summary, cell.name)
            self._add("classes", scores.predictions.class_recalls(), cell.name)
            for table, rows in cohort_tables(scores.predictions.table, self.dataset, self._score):
                self._add(table, rows, cell.name)
            self._rivals["", "", ""][cell.name] = scores
            if len(self.dataset.classes) == 2:
                self._add_clinic(cell, scores)
            if cell.members:
                self._add("weights", fold_weights(self.plan.paths.folds(cell)), cell.name)
            return
        if study.reports_map_quality:
            summary = summary.assign(neighbour_preservation=self._map_quality(cell))
        if level.varies_method:
            self._rivals[study.name, "", level.method][level_text(level.value)] = scores
        else:
            self._rivals[study.name, str(level), ""][level.method] = scores
        summary.insert(0, str(study.words.column), level.value)
        self._levels[study.name, level.method].append(summary)

    def _add_measurements(self, study: Study) -> None:
        done = [
            each
            for each in self.run.measurements
            if each.study is study and (each.cell.final_name, study.name) in self.finished
        ]
        measured = {each.cell.final_name: self._read(each) for each in done}
        for each in done if study.words.column else ():
            name = each.cell.final_name
            for value, predictions in measured[name].groupby(study.words.column, sort=False):
                level = StudyLevel(each.cell, name, study, value)
                self._add_level(level, self._score(predictions, external=study.is_external))
        if done:
            for table, method, rows in study.tables(measured, self.dataset, self.run.task):
                self._add(table, rows, method)

    def _read(self, measurement: Measurement) -> pd.DataFrame:
        parts = map(Findings.saved_table, self.plan.paths.measured(measurement))
        return in_fold_order(parts) if measurement.by_fold else pd.concat(parts, ignore_index=True)

    def _add_pairs(self, pairs: pd.DataFrame, study: str, condition: str, method: str) -> None:
        if not study:
            self._add("pairwise", pairs, pairs["method"])
            return
        sides = pairs.rename(columns={"method": "first", "other": "second"})
        self._add("contrasts", sides, method or pairs["method"], study=study, condition=condition)

    def _map_quality(self, cell: Cell) -> float:
        parts = self.plan.paths.maps(cell.map_fit)
        files = [file for part in parts for file in Path(part).glob("*.tsv")]
        return in_fold_order(map(read_tsv, files))["neighbour_preservation"].mean()

    def _score(
        self, table: pd.DataFrame, design: Design | None = None, external: bool = False
    ) -> Scores:
        """``external`` samples are one test set, and none of the dataset's."""
        dataset, metrics = self.dataset, all_metrics(self.plan.metrics)
        predictions = Predictions(table, dataset.classes)
        design = "fixed" if external else design or dataset.design
        n_samples = len(dataset.labels) + (len(table) if external else 0)
        return Scores(predictions, design, self.run.task.seed, metrics, n_samples)

    def _add(self, table: str, rows: pd.DataFrame, method: object, **more: object) -> None:
        rows = self.dataset.with_display_names(rows)
        experiment, task = self.run.experiment, self.run.task
        leading = {
            "experiment": experiment.name,
            "dataset": task.dataset,
            "protocol": task.protocol,
            "method": method,
            "cut_down": experiment.cut_down,
            **more,
        }
        rows = rows.assign(**leading)
        self.tables[table].append(rows[[*leading, *rows.columns.drop(list(leading))]])
