"""What a job hands to the study that it measures for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from aggmap.benchmark.fitting import predict
from aggmap.benchmark.fold_result import FoldResult, prediction_table
from aggmap.benchmark.progress import UNSAVED, Progress
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold, Splits
from aggmap.datasets.record import Dataset
from aggmap.spec.cell import Cell, Task
from aggmap.spec.sizes import WHOLE_PART, Part
from aggmap.studies.findings import Findings


@dataclass(frozen=True)
class FittedFold:
    """An outer fold with the model that was fitted on its training part.

    Attributes
    ----------
    rows : Fold
        The row numbers of the training and the test samples.
    progress : Progress
        Saves the steps of a long measurement.
    """

    model: Any
    dataset: Dataset
    task: Task
    rows: Fold
    progress: Progress = UNSAVED

    @property
    def train(self) -> pd.DataFrame:
        return self.dataset.table.iloc[self.rows.train]

    @property
    def test(self) -> pd.DataFrame:
        return self.dataset.table.iloc[self.rows.test]

    def seed(self, purpose: str) -> int:
        """The same for every method, and another in each fold."""
        return derive_seed(self.task.seed, purpose, self.rows.name)

    def predict(self, changed_test: pd.DataFrame) -> pd.DataFrame:
        """The table of `Predictions` for a changed copy of `test`."""
        probabilities = predict(self.model, changed_test, len(self.dataset.classes))
        return prediction_table(self.dataset, self.rows, self.rows.test, probabilities)


@dataclass(frozen=True)
class Work:
    """A cell with its data. ``maps``, ``folds`` and ``final`` are the paths of `Study.inputs`."""

    cell: Cell
    dataset: Dataset
    splits: Splits
    progress: Progress = UNSAVED
    maps: Sequence[str] = ()
    folds: Sequence[str] = ()
    final: Sequence[str] = ()
    part: str = WHOLE_PART

    @property
    def reruns(self) -> slice:
        """This job's share of `Study.n_reruns`."""
        return slice(None) if self.part == WHOLE_PART else Part.parse(self.part).items

    def fitted_folds(self) -> Iterator[FittedFold]:
        for fold in self.splits.outer:
            if saved := FoldResult.find(fold, self.folds):
                steps = self.progress.for_part(fold.name)
                yield FittedFold(saved.model(), self.dataset, self.cell.task, fold, steps)

    def on_each_fold(self, measure: Callable[[FittedFold], pd.DataFrame]) -> Findings:
        tables = []
        for fold in self.fitted_folds():
            table = self.progress.once(fold.rows.name, measure, fold)
            tables.append(table.assign(repeat=fold.rows.repeat, fold=fold.rows.number))
        return Findings(pd.concat(tables))
