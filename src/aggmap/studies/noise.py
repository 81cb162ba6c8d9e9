"""Gaussian noise on test samples, for models that were trained on clean ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from aggmap.spec.base import Levels, Params, WrittenNumber, key
from aggmap.spec.cell import Task
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import FoldStudy

if TYPE_CHECKING:
    import pandas as pd

    from aggmap.studies.work import FittedFold


class Noise(FoldStudy):
    sd: Levels[Annotated[WrittenNumber, Field(ge=0)]] = key(
        "In units of each feature's range.", [0, 0.08, 0.16, 0.24, 0.32, 0.4, 0.48]
    )

    words = StudyRecord(
        question="How does each method bear noise on test samples?",
        column="noise_sd",
        title="Noise in test samples",
        level_name="noise SD",
        level_phrase="at a noise SD of {:g}",
        procedure="Models trained on clean samples were scored on test samples with added Gaussian "
        "noise, whose SD is a share of each feature's range; all methods met the same noise.",
    )
    relative_cost = 0.1

    def measured_with(self, task: Task) -> Params:
        return {"sd": self.sd, "range": task.published.noise_range}

    def measure_fold(self, fold: FittedFold) -> pd.DataFrame:
        import pandas as pd

        from aggmap.studies.measures.noise import noisy_test_sets

        return pd.concat(
            fold.progress.once(f"sd{sd}", fold.predict, noisy).assign(noise_sd=sd)
            for sd, noisy in noisy_test_sets(fold.dataset, fold.task, fold.rows, self.sd)
        )
