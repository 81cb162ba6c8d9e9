"""Each feature's importance to each fold's model, and the biomarkers that follow from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from aggmap.errors import InputError, listing
from aggmap.spec.base import Id, Integer, Levels, Params, key
from aggmap.spec.cell import Cell, Task
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import FoldStudy, Setup

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.datasets.record import Dataset
    from aggmap.studies.work import FittedFold

_AS_PUBLISHED = {"on": "train", "background": "min", "overwrite": "cell", "standardise": True}


class Explain(FoldStudy):
    methods: Levels[Id] | None = key("By default, all of the experiment's.")
    top_k: Integer = key("How many features count as a fold's top ones.", 20, ge=1)
    explainer: Literal["effect", "simply", "shapley"] | None = key(
        "By default effect, and under the published protocol simply."
    )

    words = StudyRecord(
        question="Which features drive each method?",
        title="Biomarkers",
    )

    @property
    def table_names(self) -> tuple[str, ...]:
        return "biomarkers", "agreement", "marker_levels"

    def check(self, setup: Setup) -> None:
        compared = [cell.name for cell in setup.compared]
        if strangers := [name for name in self.methods or () if name not in compared]:
            raise InputError(
                f"names {listing(strangers)}, but the experiment's methods are "
                f"{listing(compared, most=30)}."
            )

    def check_data(self, cell: Cell, dataset: Dataset, n_features: int) -> None:
        if self.explainer == "shapley":
            from aggmap.explain.shapley import check_shapley_width

            check_shapley_width(n_features)

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [cell for cell in setup.compared if not self.methods or cell.name in self.methods]

    def measured_with(self, task: Task) -> Params:
        if task.protocol != "published" or self.explainer not in (None, "simply"):
            return {"explainer": self.explainer or "effect"}
        options = task.published.explain
        return {"explainer": "simply"} | (_AS_PUBLISHED if options is None else options)

    def measure_fold(self, fold: FittedFold) -> pd.DataFrame:
        from aggmap.studies.measures.importance import explain_fold

        codes, rows = fold.dataset.codes, fold.rows
        return explain_fold(
            fold.model,
            *(fold.train, codes[rows.train]),
            *(fold.test, codes[rows.test]),
            fold.dataset.classes,
            self.measured_with(fold.task),
            fold.seed("explain"),
            fold.progress,
        )

    def tables(
        self, measured: Mapping[str, pd.DataFrame], dataset: Dataset, task: Task
    ) -> Iterator[tuple[str, str, pd.DataFrame]]:
        from aggmap.benchmark.preprocessing import with_low_values
        from aggmap.stats.biomarkers import biomarker_table, fold_agreement, marker_levels
        from aggmap.stats.rank_sums import rank_sum_tests

        dataset = replace(dataset, table=with_low_values(dataset.table, task.entry))
        options, tests = self.measured_with(task), rank_sum_tests(dataset)
        by_loss = options["explainer"] == "simply" and options.get("on") != "train"
        for method, importances in measured.items():
            biomarkers = biomarker_table(importances, tests, self.top_k)
            yield "biomarkers", method, biomarkers
            yield "marker_levels", method, marker_levels(biomarkers, dataset)
            agreement = fold_agreement(importances, dataset, tests, self.top_k, task.seed, by_loss)
            yield "agreement", method, agreement
