"""One method, trained on growing shares of each fold's training samples."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from aggmap.spec.base import Id, Levels, WrittenNumber, key
from aggmap.spec.cell import Cell, Perturbation, Task
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, Setup, Study

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.benchmark.splits import Splits
    from aggmap.datasets.record import Dataset


class LearningCurve(Study):
    method: Id = key("The method. It need not be among the experiment's.", "lgr")
    shares: Levels[Annotated[WrittenNumber, Field(gt=0, le=1)]] = key(
        "Of each class's training groups, the share that is kept.", [0.25, 0.5, 0.75, 1]
    )

    words = StudyRecord(
        question="Would more samples help?",
        column="share",
        title="Learning curve",
        level_name="share of the training samples",
        level_phrase="{:.0%} of the training samples",
        procedure="For a learning curve, the method was tuned and refitted on nested random "
        "subsets of each training set, which kept the classes' proportions and each group whole; "
        "test sets were left unchanged.",
        compares_levels=True,
    )

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        for share in sorted(self.shares, reverse=True):  # the report draws the first level's map
            yield share, setup.cell(self.method).perturbed(_subsample(share))

    def level_tables(
        self, scores: pd.DataFrame, dataset: Dataset, splits: Splits, task: Task
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        from aggmap.benchmark.perturb import training_set

        def mean_size(share: float) -> int:
            sets = [training_set(dataset, task, fold, _subsample(share)) for fold in splits.outer]
            return round(sum(len(each.rows) for each in sets) / len(sets))

        scores.insert(1, "n_train", scores["share"].map({it: mean_size(it) for it in self.shares}))
        yield self.name, scores.sort_values("share", kind="stable")


def _subsample(share: float) -> Perturbation | None:
    return Perturbation("subsample", share) if share < 1 else None
