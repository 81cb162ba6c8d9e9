"""A trial's tables, computed from the predictions that its jobs saved."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import pandas as pd

from aggmap.benchmark.fold_files import fold_weights, in_fold_order, read_folds
from aggmap.datasets.record import Dataset
from aggmap.plan.experiments import SETTING_STUDIES, STUDY_COLUMNS, Arm, Trial
from aggmap.plan.plan import Plan
from aggmap.plan.specs import Cell
from aggmap.stats.biomarkers import biomarker_table, fold_agreement
from aggmap.stats.own_metrics import all_metrics
from aggmap.stats.predictions import Predictions
from aggmap.stats.rank_sums import rank_sum_tests
from aggmap.stats.scoring import Scores
from aggmap.stats.significance import compare_methods
from aggmap.tsv import read_tsv

Tables = defaultdict[str, list[pd.DataFrame]]


class TrialTables:
    """Gathers the rows that one trial adds to each table.

    ``finished`` holds the method and ``what`` of each of the trial's results that exists.
    """

    def __init__(
        self, plan: Plan, trial: Trial, dataset: Dataset, finished: Collection[tuple[str, str]]
    ):
        self.plan, self.trial, self.dataset, self.finished = plan, trial, dataset, finished
        self.tables: Tables = defaultdict(list)
        # A cell's scores, by its key: one cell can serve several arms.
        self._scored: dict[str, Scores] = {}
        # By study and condition, the scores of the methods or settings to be paired.
        self._rivals: defaultdict[tuple[str, str], dict[str, Scores]] = defaultdict(dict)

    def gather(self) -> Tables:
        for arm in self.trial.arms:
            if (arm.cell.name, str(arm)) in self.finished:
                self._add_arm(arm)
        for cell in self._finished("noise"):
            self._add_noise(cell)
        for (study, condition), rivals in self._rivals.items():
            self._add_pairs(study, condition, rivals)
        for cell in self._finished("explain"):
            self._add_biomarkers(cell)
        for study, cell, options in self.trial.analyses:
            if (cell.name, study) in self.finished:
                folder = Path(self.plan.paths.analysis(study, cell, options))
                self._add(study, read_tsv(folder / "table.tsv"), cell.name)
        if self.trial.task.entry.predict:
            for cell in self._finished("final"):
                self._add("new_samples", read_tsv(self.plan.paths.new_samples(cell)), cell.name)
        return self.tables

    def _add_arm(self, arm: Arm) -> None:
        cell = arm.cell
        if cell.key not in self._scored:
            self._scored[cell.key] = self._add_predictions(arm)
        scores = self._scored[cell.key]
        summary = scores.summary()
        if arm.study is None:
            self._add("summary", summary, cell.name)
            self._add("classes", _class_recalls(scores.predictions), cell.name)
            self._rivals["", ""][cell.name] = scores
            if cell.members:
                self._add("weights", fold_weights(self.plan.paths.folds(cell)), cell.name)
            return
        if arm.study in ("layouts", "prefit"):
            summary = summary.assign(neighbour_preservation=self._map_quality(cell))
        if arm.study in SETTING_STUDIES:
            method = self.trial.experiment["options"][arm.study]["method"]
            self._rivals[arm.study, ""][str(arm.level)] = scores
        else:
            method = cell.name
            self._rivals[arm.study, str(arm)][method] = scores
        self._add(arm.study, summary, method, **{STUDY_COLUMNS[arm.study]: arm.level})

    def _add_predictions(self, arm: Arm) -> Scores:
        folders = self.plan.paths.folds(arm.cell)
        predictions = read_folds(folders, "test.tsv")
        scores = self._score(predictions)
        by_fold = scores.fold_table()
        by_fold = by_fold.merge(read_folds(folders, "fit.tsv"), on=["repeat", "fold"])
        self._add("predictions", predictions, arm.cell.name, **arm.columns)
        self._add("scores", by_fold, arm.cell.name, **arm.columns)
        return scores

    def _add_noise(self, cell: Cell) -> None:
        noisy = read_tsv(self.plan.paths.noise(cell, self.trial.noise_options))
        for sd, predictions in noisy.groupby("noise_sd"):
            scores = self._score(predictions)
            self._add("noise", scores.summary(), cell.name, noise_sd=sd)
            self._rivals["noise", f"noise_sd={sd:g}"][cell.name] = scores

    def _add_pairs(self, study: str, condition: str, rivals: dict[str, Scores]) -> None:
        if len(rivals) < 2:
            return
        pairs = compare_methods(rivals)
        if not study:
            self._add("pairwise", pairs, pairs["method"])
            return
        varied = study in SETTING_STUDIES
        method = self.trial.experiment["options"][study]["method"] if varied else pairs["method"]
        pairs = pairs.rename(columns={"method": "first", "other": "second"})
        self._add("contrasts", pairs, method, study=study, condition=condition)

    @cached_property
    def _feature_tests(self) -> dict[str, pd.DataFrame]:
        return rank_sum_tests(self.dataset)

    def _add_biomarkers(self, cell: Cell) -> None:
        options, tests = self.trial.explain_options, self._feature_tests
        files = self.plan.paths.importances(cell, options)
        importances = in_fold_order(map(read_tsv, files))
        top_k = self.trial.experiment["options"]["explain"]["top_k"]
        self._add("biomarkers", biomarker_table(importances, tests, top_k), cell.name)
        by_loss = options["explainer"] == "simply" and options.get("on") != "train"
        agreement = fold_agreement(importances, self.dataset, tests, top_k, cell.task.seed, by_loss)
        self._add("agreement", agreement, cell.name)

    def _map_quality(self, cell: Cell) -> float:
        files = [
            it for part in self.plan.paths.maps(cell.map_fit) for it in Path(part).glob("*.tsv")
        ]
        return in_fold_order(map(read_tsv, files))["neighbour_preservation"].mean()

    def _score(self, table: pd.DataFrame) -> Scores:
        predictions, metrics = (
            Predictions(table, self.dataset.classes),
            all_metrics(self.plan.metrics),
        )
        return Scores(
            predictions,
            self.dataset.design,
            self.trial.task.seed,
            metrics,
            len(self.dataset.labels),
        )

    def _finished(self, use: str) -> list[Cell]:
        return [cell for cell in self.trial.cells_for(use) if (cell.name, use) in self.finished]

    def _add(self, table: str, rows: pd.DataFrame, method: object, **more: object) -> None:
        leading = leading_columns(self.trial, method) | more
        rows = rows.assign(**leading)
        self.tables[table].append(rows[[*leading, *rows.columns.drop(list(leading))]])


def leading_columns(trial: Trial, method: object) -> dict[str, object]:
    return {
        "experiment": trial.experiment["name"],
        "dataset": trial.task.dataset,
        "protocol": trial.task.protocol,
        "method": method,
        "cut_down": trial.experiment["cut_down"],
    }


def _class_recalls(predictions: Predictions) -> pd.DataFrame:
    """Each class's size, and the share of its pooled predictions that are right."""
    by_class = predictions.table.assign(right=pd.col("label") == pd.col("predicted")).groupby(
        "label"
    )
    recalls = by_class.agg(n_samples=("sample", "nunique"), recall=("right", "mean"))
    return recalls.reindex(pd.Index(predictions.classes, name="class")).reset_index()
