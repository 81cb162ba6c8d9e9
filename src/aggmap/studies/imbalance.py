"""Every method on training sets in which the smallest class is made rarer."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from aggmap.spec.base import Levels, WrittenNumber, key
from aggmap.spec.cell import Cell, Perturbation
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, Setup, Study


class Imbalance(Study):
    ratios: Levels[Annotated[WrittenNumber, Field(ge=1)]] = key(
        "The other classes' size over the smallest's.", [1, 2, 4, 8]
    )

    words = StudyRecord(
        question="What if one class is rare in training?",
        column="ratio",
        title="Class imbalance",
        level_name="class ratio",
        level_phrase="at a class ratio of {:g} to 1",
        procedure="To study class imbalance, training sets were thinned until every other class "
        "was a fixed multiple of the smallest; test sets were left unchanged.",
    )

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        for ratio in self.ratios:
            for cell in setup.compared:
                yield ratio, cell.perturbed(Perturbation("imbalance", ratio))
