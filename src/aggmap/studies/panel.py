"""One method on panels of a few features, which each fold chooses from its own training rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from aggmap.errors import InputError, listing
from aggmap.spec.base import Distinct, Id, Integer, Levels, key
from aggmap.spec.cell import Cell, Task
from aggmap.spec.method import Method
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, Setup, Study

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from aggmap.benchmark.splits import Splits
    from aggmap.datasets.record import Dataset

ALL = "all"

_FILTERS = ("detection", "max_features", "min_variance")
_Size = Annotated[Integer, Field(ge=1, le=1000)]


class Panel(Study):
    method: Id = key("The method. It need not be among the experiment's.", "lgr")
    sizes: Levels[_Size] = key("Numbers of features.", [1, 2, 5, 10, 20, 50])
    final: Distinct[_Size] | None = key("The sizes to refit on all samples. By default, all.")

    words = StudyRecord(
        question="How few features suffice?",
        column="size",
        title="Small panels",
        level_name="number of features",
        level_phrase="{} features",
        procedure="Panels of features were chosen within each training set, by forward selection "
        "in a ridge regression of the classes on the features' ranks, and the method was tuned and "
        "refitted on each panel.",
        compares_levels=True,
    )

    @property
    def table_names(self) -> tuple[str, ...]:
        return self.name, "panel_features"

    def check(self, setup: Setup) -> None:
        if strangers := [str(size) for size in self.final or () if size not in self.sizes]:
            raise InputError(f"has {listing(strangers)} under `final`, but not under `sizes`.")

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        cell = setup.cell(self.method)
        yield ALL, cell.on_panel(None)
        for size in sorted(self.sizes):
            yield size, cell.on_panel(size)

    def final_cells(self, setup: Setup) -> list[Cell]:
        return [
            replace(setup.cell(self.method).on_panel(size), alias=f"{self.method}.panel{size}")
            for size in sorted(self.sizes if self.final is None else self.final)
        ]

    def level_tables(
        self, scores: pd.DataFrame, dataset: Dataset, splits: Splits, task: Task
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        """A size that leaves no feature out has no rows: it is the level of all features."""
        import pandas as pd

        from aggmap.benchmark.preprocessing import fit_steps, preprocessing_steps

        def kept(rows: np.ndarray, size: int | None) -> np.ndarray:
            filters = {name: getattr(task.entry, name) for name in _FILTERS}
            method = Method(
                panel=size, preprocess=False, blocks=task.entry.block_filters, **filters
            )
            steps = preprocessing_steps(method, {}, seed=0)
            return fit_steps(steps, dataset.table.iloc[rows], dataset.codes[rows])[1]

        width = len(kept(splits.whole.train, None))
        sizes = [size for size in sorted(self.sizes) if size < width]
        scores = scores[scores["size"].isin([*sizes, ALL])]
        scores.insert(1, "n_features", [width if size == ALL else size for size in scores["size"]])
        yield self.name, scores.sort_values("n_features", kind="stable")
        if not sizes:
            return

        # The choice has no chance in it, and a panel is the start of every larger one.
        orders = [kept(fold.train, sizes[-1]) for fold in splits.outer]
        for size in sizes:
            counts = pd.Series([name for order in orders for name in order[:size]]).value_counts()
            shares = {"feature": counts.index, "selected_share": counts.to_numpy() / len(orders)}
            yield "panel_features", pd.DataFrame({"n_features": size, **shares})
