"""One method's score among those that it reaches when the labels are shuffled."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from aggmap.errors import InputError
from aggmap.spec.base import Id, Integer, key
from aggmap.spec.cell import Cell, Task
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Setup, Study

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work

# The first that is defined gives the finding, so that no result has a say in the choice.
_METRICS = ("roc_auc", "accuracy", "balanced_accuracy")


class Permutation(Study):
    method: Id = key("The method. It need not be among the experiment's.", "rank_ridge")
    n: Integer = key("The number of permutations.", 200, ge=1, le=100_000)

    words = StudyRecord(
        question="Is the score luck?",
        title="Permutation test",
        procedure="For a permutation test, labels were shuffled between whole groups of samples, "
        "within any batches, and each time the cross-validation was run anew, with its splitting, "
        "preprocessing and tuning.",
    )

    @property
    def table_names(self) -> tuple[str, ...]:
        return self.name, "permutation_scores"

    @property
    def n_reruns(self) -> int:
        return self.n + 1

    def check(self, setup: Setup) -> None:
        if setup.task.pictures_only:
            raise InputError(f"needs a dataset with labels to learn, not {setup.task.dataset!r}.")

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [setup.cell(self.method)]

    def measure(self, work: Work) -> Findings:
        import pandas as pd

        from aggmap.benchmark.shuffling import permuted_predictions
        from aggmap.studies.findings import Findings

        tables = [
            work.progress.once(
                f"permutation{number}", permuted_predictions, work.cell, work.dataset, number
            ).assign(permutation=number)
            for number in range(self.n_reruns)[work.reruns]
        ]
        return Findings(pd.concat(tables))

    def tables(
        self, measured: Mapping[str, pd.DataFrame], dataset: Dataset, task: Task
    ) -> Iterator[tuple[str, str, pd.DataFrame]]:
        from aggmap.stats.permutations import permutation_scores, permutation_test

        for method, predictions in measured.items():
            scores = permutation_scores(predictions, dataset.classes, _METRICS)
            tests = permutation_test(scores).assign(within_batches=dataset.batches is not None)
            yield self.name, method, tests
            yield "permutation_scores", method, scores
