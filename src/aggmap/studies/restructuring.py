"""Maps of images whose pixels have lost their places, against the originals."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from aggmap.errors import InputError
from aggmap.spec.base import Integer, Levels, WrittenNumber, key
from aggmap.spec.cell import Cell
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import MapStudy, Setup

if TYPE_CHECKING:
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
