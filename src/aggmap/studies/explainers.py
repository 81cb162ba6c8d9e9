"""One fitted network, explained by both of the paper's explainers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aggmap.errors import InputError
from aggmap.spec.cell import Cell, Task
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Input, MapStudy, Setup

if TYPE_CHECKING:
    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work


class Explainers(MapStudy):
    words = StudyRecord(
        question="Do the Simply and Shapley explainers agree?",
        title="Simply against Shapley",
        procedure="One fitted network was explained by the Simply-explainer and by kernel SHAP, "
        "with the paper's backgrounds.",
    )

    def check(self, setup: Setup) -> None:
        super().check(setup)
        if setup.task.pictures_only:
            raise InputError(f"needs a dataset with labels to learn, not {setup.task.dataset!r}.")

    def check_data(self, cell: Cell, dataset: Dataset, n_features: int) -> None:
        from aggmap.explain.shapley import check_shapley_width

        check_shapley_width(n_features)

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [setup.cell(self.method)]

    def inputs(self, task: Task) -> tuple[Input, ...]:
        """For images the model that was tested, for a table the model of all samples."""
        return ("folds",) if task.has_images else ("final",)

    def measure(self, work: Work) -> Findings:
        from aggmap.studies.measures.explainers import compare_on_images, compare_on_table

        if work.cell.task.has_images:
            return compare_on_images(next(work.fitted_folds()))
        return compare_on_table(work)
