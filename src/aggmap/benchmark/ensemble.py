"""The plain mean of methods that are already trained.

Weights that are fitted to a small study's few predictions follow their noise, and do worse.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from aggmap.benchmark.fold_result import FoldResult
from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.spec.fit_record import FitRecord
from aggmap.stats.predictions import Predictions


def combine(dataset: Dataset, fold: Fold, parts: Mapping[str, Sequence[str]], folder: Path) -> None:
    """Save one outer fold's ensemble in ``folder``, from each member's folders ``parts``."""
    members = [found for own in parts.values() if (found := FoldResult.find(fold, own))]
    assert len(members) == len(parts)
    tested = [Predictions(it.test_predictions(), dataset.classes).probabilities for it in members]
    probabilities, weight = np.mean(tested, axis=0), 1 / len(members)
    seconds = sum(member.fit()["fit_seconds"].item() for member in members)
    result = FoldResult(folder)
    result.save_predictions(dataset, fold, probabilities, dict.fromkeys(parts, weight), seconds)
    result.save_members(dict.fromkeys(members, weight))
    result.save_record(FitRecord("ensemble"))
