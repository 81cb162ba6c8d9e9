"""How well the features tell a sample's batch. It runs for every dataset that has the key."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from aggmap.errors import InputError
from aggmap.spec.base import Id, key
from aggmap.spec.cell import Cell, Task
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Setup, Study

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work


class Batch(Study):
    method: Id = key("The method that predicts batches. It need not be the experiment's.", "lgr")

    words = StudyRecord(
        question="Is it the site or batch?",
        title="Sites and batches",
        procedure="Test predictions were also scored within each batch, and a further "
        "cross-validation predicted each sample's batch from its features.",
    )
    implied_by = "batch"

    def check(self, setup: Setup) -> None:
        if setup.task.entry.batch is None:
            raise InputError(f"needs a dataset with `batch`, not {setup.task.dataset!r}.")
        method = setup.cell(self.method).method
        if method.layout or not method.estimator:
            raise InputError(f"needs a method with an estimator and no map, not {self.method!r}.")

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [setup.cell(self.method)]

    def retunes_by(self, cell: Cell) -> str:
        return "brier"  # the experiment's metric may need two classes

    def measure(self, work: Work) -> Findings:
        from aggmap.studies.measures.batch import predict_batches

        return predict_batches(work, self.retunes_by(work.cell))

    def tables(
        self, measured: Mapping[str, pd.DataFrame], dataset: Dataset, task: Task
    ) -> Iterator[tuple[str, str, pd.DataFrame]]:
        from aggmap.studies.measures.batch import score_batch_predictions

        for method, predictions in measured.items():
            if len(predictions):
                yield self.name, method, score_batch_predictions(predictions, dataset, task.seed)
