"""Maps of images whose pixels have lost their places, against the originals."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from aggmap.errors import InputError
from aggmap.spec.base import Integer, Levels, WrittenNumber, key
from aggmap.spec.cell import Cell
from aggmap.spec.provenance import Conclusion, StudyRecord
from aggmap.studies.base import MapStudy, Setup

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.datasets.record import Dataset
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work


class Restructuring(MapStudy):
    fractions: Levels[Annotated[WrittenNumber, Field(gt=0, le=1)]] = key(
        "Shares of the training images to fit on.", [1, 0.5, 0.2, 0.1, 0.01, 0.001]
    )
    umap_epochs: Levels[Annotated[Integer, Field(ge=1)]] = key(
        "Epochs to stop UMAP at.", [1, 2, 5, 10, 20, 50, 100, 200, 500]
    )

    words = StudyRecord(
        question="Does the map put an image's shuffled pixels back?",
        title="Putting pixels back",
        procedure="Maps were fitted on training images without the pixels' positions. Mapped test "
        "images were compared with the originals by structural similarity (SSIM), after the one "
        "rotation or reflection and shift that best aligned the map, and distances between pixels "
        "by Spearman's correlation.",
        titles={"n_images": "Images", "ssim": "SSIM", "umap_epochs": "UMAP epochs"},
        table_note="A fraction is the share of the training images that the map sees. Maps that "
        "are stopped after some epochs use half of UMAP's learning rate.",
        panel_caption="the first test image of each class, and the same pixels as each map lays "
        "them out. A map cannot know which way is up, so each is turned to face like the original.",
    )
    relative_cost = 0.1

    def check(self, setup: Setup) -> None:
        super().check(setup)
        task = setup.task
        if not task.has_images:
            raise InputError(f"needs a dataset with images, not {task.dataset!r}.")
        if task.pictures_only:
            raise InputError(f"needs test images, so {task.dataset!r} cannot be `pictures_only`.")

    def check_data(self, cell: Cell, dataset: Dataset, n_features: int) -> None:
        from aggmap.benchmark.estimators import make_estimator

        assert cell.method.layout
        layout = make_estimator(cell.method.layout.estimator, cell.method.layout.params, seed=0)
        if layout.get_params().get("embedding") != "umap":
            raise InputError(
                f"`restructuring` follows UMAP's epochs, so {cell.name!r} needs `layout: umap`."
            )

    def measured_cells(self, setup: Setup) -> list[Cell]:
        return [setup.cell(self.method)]

    def measure(self, work: Work) -> Findings:
        from aggmap.studies.measures.restructuring import restore_images

        return restore_images(work, self.fractions, self.umap_epochs)

    def conclude(self, rows: pd.DataFrame) -> Conclusion:
        from aggmap.studies.findings import measure_grid

        by_size = measure_grid(rows, "fraction").sort_values("n_images")
        least, most = by_size.iloc[0], by_size.iloc[-1]
        verdict = (
            f"A map of {most['n_images']:,.0f} images gives back the pictures with an SSIM of "
            f"{most['ssim']:.3f}, where 1 is perfect."
        )
        evidence = (
            "Distances between pixels on its grid correlate with the true ones at "
            f"{most['distance_correlation']:.3f}."
        )
        if len(by_size) > 1:
            evidence += (
                f" With {least['n_images']:,.0f} images, the two measures are "
                f"{least['ssim']:.3f} and {least['distance_correlation']:.3f}."
            )
        return Conclusion(verdict=verdict, evidence=evidence)
