"""One network on different ways to place the features."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from aggmap.errors import InputError
from aggmap.spec.base import FilePath, Id, Levels, key
from aggmap.spec.cell import Cell
from aggmap.spec.method import LayoutSpec
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, MapStudy, Setup


class Layouts(MapStudy):
    layouts: Levels[Id] = key(
        "Built-in layouts or your own.",
        ["umap", "tsne", "mds", "spectral", "given", "random", "refined"],
    )
    order: FilePath | None = key("For `given`, a file of feature names, one a line.")

    words = StudyRecord(
        question="Does the map matter?",
        column="layout",
        title="Layout of the features",
        level_name="layout",
        procedure="To compare layouts, the features were placed on the grid in different ways, "
        "and the network was retrained on each.",
        compares_levels=True,
    )
    reports_map_quality = True

    def check(self, setup: Setup) -> None:
        super().check(setup)
        if self.order and not Path(self.order).exists():
            raise InputError(
                f"needs its `order`, but there is no file {self.order!r}. Paths are relative to "
                f"the working directory, {Path.cwd()}."
            )

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        for name in self.layouts:
            params = {"layout__order": self.order} if self.order and name == "given" else {}
            yield name, setup.cell(self.method, layout=name, params=params)

    def level_title(self, level: Level, layouts: Mapping[str, LayoutSpec]) -> str | None:
        return layouts[str(level)].title
