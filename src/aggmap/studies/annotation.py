"""The map of all samples against what is known of the features, such as a gene's phase."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aggmap.errors import InputError
from aggmap.spec.cell import Cell, Task
from aggmap.spec.provenance import Conclusion, StudyRecord
from aggmap.studies.base import Input, MapStudy, Setup

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work


class Annotation(MapStudy):
    words = StudyRecord(
        question="Does the map agree with what is known of the features?",
        title="The map and what is known",
        procedure="The map's channels, and features in cells that share a side, were compared "
        "with an annotation of the features that the map was not given.",
        titles={
            "condition": "Known",
            "channel_mutual_information": "Channels: mutual information",
            "channel_rand_index": "Channels: Rand index",
            "channel_purity": "Channels: purity",
            "neighbour_agreement": "Neighbours alike",
            "neighbour_agreement_by_chance": "By chance",
        },
        table_note="Mutual information and Rand index are adjusted for chance. Purity is the share "
        "of features that are of their channel's commonest kind.",
    )
    relative_cost = 0

    def check(self, setup: Setup) -> None:
        super().check(setup)
        if not setup.task.entry.feature_facts:
            raise InputError(f"needs a dataset with `feature_facts`, not {setup.task.dataset!r}.")

    def check_data(self, cell: Cell, dataset: Dataset, n_features: int) -> None:
        if not dataset.feature_facts:
            raise InputError(
                "`annotation` needs `feature_facts`, which only a table with samples in columns "
                "can hold. Give the table a row for each feature, or leave the study out."
            )

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [setup.cell(self.method)]

    def inputs(self, task: Task) -> tuple[Input, ...]:
        return ("maps",)

    def measure(self, work: Work) -> Findings:
        from aggmap.studies.measures.annotation import compare_with_facts

        return compare_with_facts(work)

    def conclude(self, rows: pd.DataFrame) -> Conclusion:
        from aggmap.studies.findings import measure_grid

        facts = list(measure_grid(rows, "condition").iterrows())
        verdict = " ".join(
            f"{row['neighbour_agreement']:.0%} of neighbouring features share their {name}, "
            f"against {row['neighbour_agreement_by_chance']:.0%} by chance."
            for name, row in facts
        )
        evidence = " ".join(
            f"Channels and {name} have an adjusted mutual information of "
            f"{row['channel_mutual_information']:.3f}, where 0 is chance and 1 a perfect match."
            for name, row in facts
        )
        return Conclusion(verdict=verdict, evidence=evidence)
