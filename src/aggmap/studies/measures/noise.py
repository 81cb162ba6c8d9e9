"""A fold's test samples with Gaussian noise."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.spec.cell import Task

_PUBLISHED_SEED = 123


def noisy_test_sets(
    dataset: Dataset, task: Task, fold: Fold, levels: Iterable[float]
) -> Iterator[tuple[float, pd.DataFrame]]:
    """The fold's test rows at each standard deviation. All levels and methods share one draw.

    Under ``strict`` the unit is each feature's training range. Under ``published`` it is the
    range over all samples, to which the noisy values are then clipped.
    """
    test = dataset.table.iloc[fold.test]
    clipped = task.protocol == "published"
    reference = dataset.table if clipped else dataset.table.iloc[fold.train]
    low, high = task.published.noise_range or (
        reference.min().fillna(0).to_numpy(),
        reference.max().fillna(0).to_numpy(),
    )
    if clipped:
        draw = np.random.RandomState(_PUBLISHED_SEED).standard_normal(test.shape)
    else:
        seed = derive_seed(task.seed, "noise", fold.name)
        draw = np.random.default_rng(seed).standard_normal(test.shape)
    noise = (draw * (high - low)).astype(np.float32)
    for sd in levels:
        values = test.to_numpy() + np.float32(sd) * noise
        yield sd, pd.DataFrame(values.clip(low, high) if clipped else values, *test.axes)
