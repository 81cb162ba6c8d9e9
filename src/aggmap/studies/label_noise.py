"""Every method on training sets in which some labels are shuffled."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from aggmap.spec.base import Levels, WrittenNumber, key
from aggmap.spec.cell import Cell, Perturbation
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import Level, Setup, Study


class LabelNoise(Study):
    shares: Levels[Annotated[WrittenNumber, Field(ge=0, le=1)]] = key(
        "Of each class, the share whose labels are shuffled.", [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    )

    words = StudyRecord(
        question="What if training labels are wrong?",
        column="shuffled_share",
        title="Wrong training labels",
        level_name="share of labels shuffled",
        level_phrase="with {:.0%} of the labels shuffled",
        procedure="To study label noise, labels were shuffled among a share of the training "
        "samples; test labels were left unchanged.",
    )

    def levels(self, setup: Setup) -> Iterator[tuple[Level, Cell]]:
        for share in self.shares:
            for cell in setup.compared:
                yield share, cell.perturbed(Perturbation("label_noise", share)) if share else cell
