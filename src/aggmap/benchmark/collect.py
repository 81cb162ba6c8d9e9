"""A trial's tables, computed from the predictions that its jobs saved."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from aggmap.benchmark.biomarkers import biomarker_table, fold_agreement
from aggmap.benchmark.fold_files import fold_weights, in_fold_order, read_folds
from aggmap.benchmark.rank_sums import rank_sum_tests
from aggmap.benchmark.scoring import score_folds, summarise
from aggmap.benchmark.significance import compare_methods
from aggmap.datasets.record import Dataset
from aggmap.plan.experiments import SETTING_STUDIES, STUDY_COLUMNS, Arm, Trial
from aggmap.plan.plan import Plan
from aggmap.plan.specs import Cell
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
        # A cell's predictions and summary, by its key: one cell can serve several arms.
        self._scored: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = {}
        # By study and condition, the predictions of the methods or settings to be paired.
        self._rivals: defaultdict[tuple[str, str], dict[str, pd.DataFrame]] = defaultdict(dict)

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
        if "predict" in self.trial.task.entry:
            for cell in self._finished("final"):
                self._add("new_samples", read_tsv(self.plan.paths.new_samples(cell)), cell.name)
        return self.tables

    def _add_arm(self, arm: Arm) -> None:
        cell = arm.cell
        if cell.key not in self._scored:
            predictions = self._add_predictions(arm)
            self._scored[cell.key] = predictions, self._summarise(predictions)
        predictions, summary = self._scored[cell.key]
        if arm.study is None:
            self._add("summary", summary, cell.name)
            self._add("classes", _class_recalls(predictions, self.dataset.classes), cell.name)
            self._rivals["", ""][cell.name] = predictions
            if cell.members:
                self._add("weights", fold_weights(self.plan.paths.folds(cell)), cell.name)
            return
        if arm.study in ("layouts", "prefit"):
            summary = summary.assign(neighbour_preservation=self._map_quality(cell))
        if arm.study in SETTING_STUDIES:
            method = self.trial.experiment["options"][arm.study]["method"]
            self._rivals[arm.study, ""][str(arm.level)] = predictions
        else:
            method = cell.name
            self._rivals[arm.study, str(arm)][method] = predictions
        self._add(arm.study, summary, method, **{STUDY_COLUMNS[arm.study]: arm.level})

    def _add_predictions(self, arm: Arm) -> pd.DataFrame:
        folders = self.plan.paths.folds(arm.cell)
        predictions = read_folds(folders, "test.tsv")
        scores = score_folds(predictions, self.dataset.classes)
        scores = scores.merge(read_folds(folders, "fit.tsv"), on=["repeat", "fold"])
        self._add("predictions", predictions, arm.cell.name, **arm.columns)
        self._add("scores", scores, arm.cell.name, **arm.columns)
        return predictions

    def _add_noise(self, cell: Cell) -> None:
        noisy = read_tsv(self.plan.paths.noise(cell, self.trial.noise_options))
        for sd, predictions in noisy.groupby("noise_sd"):
            self._add("noise", self._summarise(predictions), cell.name, noise_sd=sd)
            self._rivals["noise", f"noise_sd={sd:g}"][cell.name] = predictions

    def _add_pairs(self, study: str, condition: str, rivals: dict[str, pd.DataFrame]) -> None:
        if len(rivals) < 2:
            return
        dataset = self.dataset
        pairs = compare_methods(rivals, dataset.classes, dataset.design, self.trial.task.seed)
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

    def _summarise(self, predictions: pd.DataFrame) -> pd.DataFrame:
        dataset = self.dataset
        return summarise(predictions, dataset.classes, dataset.design, self.trial.task.seed)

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


def _class_recalls(predictions: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """Each class's size, and the share of its pooled predictions that are right."""
    by_class = predictions.assign(right=pd.col("label") == pd.col("predicted")).groupby("label")
    recalls = by_class.agg(n_samples=("sample", "nunique"), recall=("right", "mean"))
    return recalls.reindex(pd.Index(classes, name="class")).reset_index()
