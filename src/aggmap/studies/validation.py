"""Final models and panels on cohorts in their own files. It runs wherever a dataset has any."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from aggmap.errors import InputError
from aggmap.spec.cell import Cell, Task
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Input, Setup, Study

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.benchmark.splits import Splits
    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work


class Validation(Study):
    words = StudyRecord(
        question="Does it hold elsewhere?",
        column="cohort",
        title="Validation cohorts",
        level_name="cohort",
        level_phrase="in {}",
        procedure="For external validation, each method was tuned and refitted on all discovery "
        "samples and then applied unchanged to each validation cohort, with intervals from "
        "resampling that cohort; all models used only the features that every cohort had.",
    )
    implied_by = "validation"
    is_external = True
    relative_cost = 0.1

    @property
    def table_names(self) -> tuple[str, ...]:
        return self.name, "validation_classes", "validation_predictions"

    def check(self, setup: Setup) -> None:
        if not setup.task.entry.validation:
            raise InputError(f"needs a dataset with `validation`, not {setup.task.dataset!r}.")
        if setup.task.protocol != "strict":
            raise InputError("needs `protocol: strict`, as all final models do.")

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [*setup.compared, *setup.final]

    def inputs(self, task: Task) -> tuple[Input, ...]:
        return ("final",)

    def measure(self, work: Work) -> Findings:
        import numpy as np
        import pandas as pd

        from aggmap.benchmark.final import FinalModel
        from aggmap.benchmark.fitting import predict
        from aggmap.benchmark.fold_result import prediction_table
        from aggmap.studies.findings import Findings

        final, tables = FinalModel.load(work.final[0], allow_pickle=True), []
        for name, cohort in work.dataset.validation.items():
            probabilities = predict(final.model, cohort.table[final.features], len(cohort.classes))
            rows = np.arange(len(cohort.table))
            table = prediction_table(cohort, work.splits.whole, rows, probabilities)
            tables.append(table.assign(fold=0, cohort=name))
        return Findings(pd.concat(tables))

    def level_tables(
        self, scores: pd.DataFrame, dataset: Dataset, splits: Splits, task: Task
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        cohorts = [dataset.validation[name] for name in scores["cohort"]]
        scores.insert(1, "n_samples", [len(cohort.table) for cohort in cohorts])
        scores.insert(2, "n_groups", [len(set(cohort.group_ids)) for cohort in cohorts])
        yield self.name, scores

    def tables(
        self, measured: Mapping[str, pd.DataFrame], dataset: Dataset, task: Task
    ) -> Iterator[tuple[str, str, pd.DataFrame]]:
        from aggmap.stats.predictions import Predictions

        for method, predictions in measured.items():
            yield "validation_predictions", method, predictions.drop(columns=["repeat", "fold"])
            for name, rows in predictions.groupby("cohort"):
                recalls = Predictions(rows, dataset.classes).class_recalls()
                yield "validation_classes", method, recalls.assign(cohort=name)
