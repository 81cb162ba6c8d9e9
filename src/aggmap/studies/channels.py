"""One network on the same maps, cut into different numbers of channels."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from aggmap.spec.base import Integer, Levels, key
from aggmap.spec.cell import Cell
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, MapStudy, Setup


class Channels(MapStudy):
    counts: Levels[Annotated[Integer, Field(ge=1)]] = key("Numbers of channels.", [1, 3, 5, 9])

    words = StudyRecord(
        question="Do more channels help?",
        column="n_channels",
        title="Number of channels",
        level_name="number of channels",
        level_phrase="{:g}-channel maps",
        procedure="The network was retrained with the same feature tree cut into different "
        "numbers of channels.",
        compares_levels=True,
    )

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        # A dataset's feature groups would fix the count.
        ungrouped = {"layout__feature_groups": None} if setup.task.entry.feature_groups else {}
        for count in self.counts:
            yield count, setup.cell(self.method, params={"layout__n_channels": count, **ungrouped})
