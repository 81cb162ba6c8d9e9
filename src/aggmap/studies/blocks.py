"""Each block of features alone against all together, on the comparison's folds."""

from collections.abc import Iterator

from aggmap.errors import InputError
from aggmap.spec.base import Id, Levels, key
from aggmap.spec.cell import Cell
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, Setup, Study

ALL = "all"


class Blocks(Study):
    methods: Levels[Id] | None = key("By default, all of the experiment's.")

    words = StudyRecord(
        question="Which omics layer matters?",
        column="block",
        title="Omics layers",
        level_name="block",
        level_titles={ALL: "all blocks"},
        procedure="Methods were also tuned and trained on each block of features alone, with the "
        "same samples and folds.",
        compares_levels=True,
    )

    def check(self, setup: Setup) -> None:
        if not setup.task.entry.blocks:
            raise InputError(f"needs a dataset with `blocks`, not {setup.task.dataset!r}.")

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        for cell in map(setup.cell, self.methods) if self.methods else setup.compared:
            yield ALL, cell
            for name in setup.task.entry.blocks:
                yield name, cell.on_block(name)
