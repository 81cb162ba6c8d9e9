"""One fitted network, explained by both of the paper's explainers."""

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


class Explainers(MapStudy):
    words = StudyRecord(
        question="Do the Simply and Shapley explainers agree?",
        title="Simply against Shapley",
        procedure="One fitted network was explained by the Simply-explainer and by kernel SHAP, "
        "with the paper's backgrounds.",
        titles={
            "noise_sd": "Noise SD",
            "n_features": "Features",
            "ssim": "SSIM",
            "correlation": "Pearson r",
            "simply_seconds": "Simply, CPU seconds",
            "shapley_seconds": "Shapley, CPU seconds",
        },
        table_note="On images, each explanation is compared with the clean map; on a table, the "
        "two explainers are compared with each other.",
        panel_caption="the first test image of each class as a map, and its explanations. Each "
        "picture has its own scale of grey.",
    )

    def check(self, setup: Setup) -> None:
        super().check(setup)
        if setup.task.pictures_only:
            raise InputError(f"needs a dataset with labels to learn, not {setup.task.dataset!r}.")

    def check_data(self, cell: Cell, dataset: Dataset, n_features: int) -> None:
        from aggmap.explain.shapley import check_shapley_width

        check_shapley_width(n_features)

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [setup.cell(self.method)]

    def inputs(self, task: Task) -> tuple[Input, ...]:
        """For images the model that was tested, for a table the model of all samples."""
        return ("folds",) if task.has_images else ("final",)

    def measure(self, work: Work) -> Findings:
        from aggmap.studies.measures.explainers import compare_on_images, compare_on_table

        if work.cell.task.has_images:
            return compare_on_images(next(work.fitted_folds()))
        return compare_on_table(work)

    def conclude(self, rows: pd.DataFrame) -> Conclusion:
        if (rows["condition"] == "global").all():
            value = rows.set_index("metric")["value"]
            return Conclusion(
                verdict="Simply's and Shapley's importances correlate at "
                f"{value['correlation']:.3f}.",
                evidence=f"For {value['n_features']:,.0f} features, they took "
                f"{value['simply_seconds']:,.1f} and {value['shapley_seconds']:,.1f} CPU seconds.",
            )
        clean = rows[(rows["noise_sd"] == 0) & (rows["metric"] == "correlation")]
        value = clean.set_index("explainer")["value"]
        return Conclusion(
            verdict=f"Explanations correlate with the clean map at {value['simply']:.3f} for "
            f"Simply and {value['shapley']:.3f} for Shapley.",
            evidence="Without the threshold that the paper applies to Simply alone, it reaches "
            f"{value['simply_unthresholded']:.3f}. These are means over one image a class.",
        )
