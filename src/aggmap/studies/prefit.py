"""One network on maps that were fitted on different sets of samples."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from aggmap.spec.base import Integer, Levels, key
from aggmap.spec.cell import Cell, Prefit
from aggmap.spec.method import LayoutSpec
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, MapStudy, Setup

_TITLES = {"train": "the training samples", "all": "all samples"}


class PrefitSamples(MapStudy):
    samples: Levels[Literal["train", "all"] | Annotated[Integer, Field(ge=2)]] = key(
        "Each is train, all, or a number of samples from 2 up.", [10, 30, "train"]
    )

    words = StudyRecord(
        question="How many samples does a map need?",
        column="prefit",
        title="Samples that the map sees",
        level_name="source of the map",
        level_phrase="a map of {}",
        procedure="The map was fitted on different sets of samples, without their labels, and the "
        "network was retrained on each map.",
        compares_levels=True,
    )
    reports_map_quality = True

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        cell = setup.cell(self.method)
        for samples in self.samples:
            if isinstance(samples, str):
                yield samples, replace(cell, prefit=Prefit(all_samples=samples == "all"))
            else:
                yield samples, replace(cell, prefit=replace(cell.prefit, n_samples=samples))

    def level_title(self, level: Level, layouts: Mapping[str, LayoutSpec]) -> str:
        return _TITLES[level] if isinstance(level, str) else f"{level:,} samples"
