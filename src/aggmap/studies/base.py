"""What a study is. docs/adding-studies.md shows how to write one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from aggmap.addresses import find
from aggmap.errors import InputError
from aggmap.spec.base import Id, Params, Spec, key
from aggmap.spec.cell import Cell, Task
from aggmap.spec.method import LayoutSpec
from aggmap.spec.provenance import Conclusion, StudyRecord

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.benchmark.splits import Splits
    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import FittedFold, Work

Level = float | str
Input = Literal["maps", "folds", "final"]


@dataclass(frozen=True)
class Setup:
    """What a study builds its cells from, on one dataset.

    Attributes
    ----------
    compared : list of Cell
        The experiment's methods.
    cell : callable
        From a method's id, and keys that change its entry, to its cell:
        ``cell("rf", params={"max_depth": 3})``.
    final : sequence of Cell
        For `Study.levels` and `Study.measured_cells`: all studies' `Study.final_cells`.
    """

    task: Task
    compared: list[Cell]
    cell: Callable[..., Cell]
    final: Sequence[Cell] = ()


class Study(Spec):
    """A question about methods. Its fields are its options in the config.

    It gives `levels`, whose cells the engine trains and scores, or `measured_cells`, on each of
    which a job calls `measure`. It trains nothing itself.

    Attributes
    ----------
    words : StudyRecord
        Its titles and sentences, and the column of its table that holds its levels.
    reports_map_quality : bool
        Whether each level's rows say how well its maps keep neighbours together.
    relative_cost : float
        The time that measuring a fold takes, as a share of the time to train it.
    implied_by : str
        A key of a dataset's entry, with which the study runs unasked.
    is_external : bool
        Whether each level's predictions are of samples from outside the dataset.
    """

    words: ClassVar[StudyRecord]
    reports_map_quality: ClassVar[bool] = False
    relative_cost: ClassVar[float] = 1
    implied_by: ClassVar[str] = ""
    is_external: ClassVar[bool] = False

    _name: str = ""
    _address: str = ""

    def check(self, setup: Setup) -> None:
        """Raise an `InputError` that goes on from the study's name: "needs a dataset with ..."."""

    def check_data(self, cell: Cell, dataset: Dataset, n_features: int) -> None:
        """Raise an `InputError` if ``cell`` cannot be measured. ``n_features`` pass the filters."""

    def levels(self, setup: Setup) -> Iterable[tuple[Level, Cell]]:
        """Each cell to train and score, with its level."""
        return ()

    def level_title(self, level: Level, layouts: Mapping[str, LayoutSpec]) -> str | None:
        """What the report calls a level, if not by its value."""
        return None

    def level_tables(
        self, scores: pd.DataFrame, dataset: Dataset, splits: Splits, task: Task
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        """From one method's scores at all levels to its parts of `table_names`: table, rows."""
        yield self.name, scores

    def final_cells(self, setup: Setup) -> list[Cell]:
        """Cells to refit on all samples and save, each under its ``alias``."""
        return []

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return []

    @property
    def n_reruns(self) -> int:
        """How often `measure` has the engine cross-validate anew. Jobs share these out."""
        return 0

    def retunes_by(self, cell: Cell) -> str:
        """The metric by which `measure` has the engine tune ``cell`` anew, if it does."""
        return cell.tune_by if self.n_reruns else ""

    def measured_with(self, task: Task) -> Params:
        """The options that shape a measurement. A change to any other measures nothing again."""
        return self.model_dump(exclude={"method", "methods"})

    def inputs(self, task: Task) -> tuple[Input, ...]:
        """What `measure` needs of its cell, beyond the dataset and its splits."""
        return ()

    def measure(self, work: Work) -> Findings:
        raise NotImplementedError

    @property
    def table_names(self) -> tuple[str, ...]:
        return (self.name,)

    def tables(
        self, measured: Mapping[str, pd.DataFrame], dataset: Dataset, task: Task
    ) -> Iterator[tuple[str, str, pd.DataFrame]]:
        """From each method's measured rows to its parts of `table_names`: table, method, rows.

        The table of a study with levels holds their scores, and comes from `level_tables`.
        """
        for method, rows in () if self.words.column else measured.items():
            yield self.name, method, rows

    def conclude(self, rows: pd.DataFrame) -> Conclusion | None:
        """For a study without levels: its finding in words, from one dataset's rows."""
        return None

    @property
    def name(self) -> str:
        return self._name

    @property
    def address(self) -> str:
        return self._address or f"{type(self).__module__}.{type(self).__name__}"

    @property
    def entry(self) -> Params:
        """All options, as a config would give them."""
        return ({"study": self._address} if self._address else {}) | self.model_dump()

    def named(self, name: str, address: str = "") -> Self:
        self._name, self._address = name, address
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Jobs get a study as a pickle, and can find a user's class only by its address."""
        return _blank_study, (self.address,), self.__getstate__()


def _blank_study(address: str) -> Study:
    kind: Any = find(address)
    return kind.__new__(kind)


class MapStudy(Study):
    """A study of one method that has a layout."""

    method: Id = key("The method. It need not be among the experiment's.", "aggmapnet")

    def check(self, setup: Setup) -> None:
        if not setup.cell(self.method).method.layout:
            raise InputError(f"needs a method with a layout, not {self.method!r}.")


class FoldStudy(Study):
    """A measurement with each outer fold's fitted model, for each method of the comparison."""

    def measure_fold(self, fold: FittedFold) -> pd.DataFrame:
        """The fold's rows of the study's table.

        If the study's words name a column, return `FittedFold.predict` at each level instead, with
        the level in that column. The table then holds the scores of those predictions.
        """
        raise NotImplementedError

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return setup.compared

    def inputs(self, task: Task) -> tuple[Input, ...]:
        return ("folds",)

    def measure(self, work: Work) -> Findings:
        return work.on_each_fold(self.measure_fold)
