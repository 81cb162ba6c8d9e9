"""Covariates alone, each method's features alone, and both, on the comparison's folds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aggmap.errors import InputError
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import FoldStudy, Setup

if TYPE_CHECKING:
    from aggmap.studies.findings import Findings
    from aggmap.studies.work import Work


class Covariates(FoldStudy):
    words = StudyRecord(
        question="Is it more than the covariates?",
        column="inputs",
        title="Covariates",
        level_name="inputs",
        level_titles={
            "covariates": "covariates alone",
            "features": "features alone",
            "both": "covariates and features",
        },
        procedure="On the same folds, a logistic regression on the covariates was compared with "
        "one that also had each method's log-odds, which for training samples came from the inner "
        "folds that left them out.",
        compares_levels=True,
    )
    relative_cost = 0.01

    def check(self, setup: Setup) -> None:
        if not setup.task.entry.covariates:
            raise InputError(f"needs a dataset with `covariates`, not {setup.task.dataset!r}.")

    def measure(self, work: Work) -> Findings:
        import pandas as pd

        from aggmap.benchmark.fold_result import FoldResult
        from aggmap.benchmark.stacking import predict_from_covariates
        from aggmap.studies.findings import Findings

        tables = []
        for fold in work.splits.outer:
            if saved := FoldResult.find(fold, work.folds):
                tables += [
                    predict_from_covariates(work.dataset, fold).assign(inputs="covariates"),
                    saved.test_predictions().assign(inputs="features"),
                    predict_from_covariates(work.dataset, fold, saved).assign(inputs="both"),
                ]
        return Findings(pd.concat(tables))
