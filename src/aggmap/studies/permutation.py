"""One method's score among those that it reaches when the labels are shuffled."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from aggmap.errors import InputError
from aggmap.spec.base import Id, Integer, key
from aggmap.spec.cell import Cell, Task
from aggmap.spec.provenance import Conclusion, StudyRecord
from aggmap.studies.base import Setup, Study

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work

# The first that is defined gives the finding, so that no result has a say in the choice.
_METRICS = ("roc_auc", "accuracy", "balanced_accuracy")


class Permutation(Study):
    method: Id = key("The method. It need not be among the experiment's.", "lgr")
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

    def conclude(self, rows: pd.DataFrame) -> Conclusion:
        from aggmap.stats.intervals import ALPHA
        from aggmap.stats.metrics import METRICS

        row = rows.iloc[0]
        n, p_value = row["n_permutations"], row["p_value"]
        verdict = "Luck is not ruled out: shuffled labels can score as well."
        if p_value <= ALPHA:
            verdict = "The score is better than luck."
        elif 1 / (n + 1) > ALPHA:
            verdict = "There are too few permutations to rule out luck."
        within = " within batches" if row["within_batches"] else ""
        return Conclusion(
            verdict=verdict,
            evidence=f"Of {n:,} runs of {row['method']} on labels shuffled{within}, "
            f"{round(p_value * (n + 1)) - 1:,} reached its {METRICS[row['metric']].title} of "
            f"{row['observed']:.3f} (p\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{p_value:.2g}). Their "
            f"mean was {row['null_mean']:.3f}.",
        )
