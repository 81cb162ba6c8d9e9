"""What identifies a cell's scores in any run: its data, its splits and its method's settings.

Unlike the digests in a run's paths, these ignore the names of files, datasets and methods.
"""

import hashlib
from dataclasses import asdict, replace

import numpy as np

from aggmap.benchmark.splits import Splits
from aggmap.datasets.record import Dataset
from aggmap.plan.digest import settings_digest
from aggmap.plan.experiments import Arm, Trial
from aggmap.plan.specs import Cell, Entry, Method, Prefit
from aggmap.spec.provenance import CellRecord


def describe_cells(trial: Trial, dataset: Dataset, splits: Splits) -> list[CellRecord]:
    """A record for each of the trial's cells."""
    first_arms: dict[str, Arm] = {}
    for arm in trial.arms:
        first_arms.setdefault(arm.cell.key, arm)
    keys = {"data_key": data_key(dataset), "splits_key": splits_key(splits)}
    records = []
    for arm in first_arms.values():
        settings = cell_settings(arm.cell)
        keys["settings_key"] = settings_digest(settings)
        records.append(CellRecord(method=arm.cell.name, **arm.columns, **keys, settings=settings))
    return records


def data_key(dataset: Dataset) -> str:
    """A checksum of the prepared values, the features' names and the samples' classes."""
    checksum = hashlib.sha256()
    for row in dataset.table.to_numpy(np.float32):
        checksum.update(row.tobytes())
    return settings_digest(checksum.hexdigest(), list(dataset.table), dataset.codes.tolist())


def splits_key(splits: Splits) -> str:
    return settings_digest(
        [[it.train.tolist(), it.inner.tolist(), it.test.tolist()] for it in splits.outer]
    )


def cell_settings(cell: Cell) -> Entry:
    """Only what is not the default, so that a new field of `Method` leaves old keys valid."""
    # Sharing work between settings changes the time, not the scores.
    given, default = asdict(replace(cell.method, share=None)), asdict(Method())
    settings = {name: value for name, value in given.items() if value != default[name]}
    settings |= {"protocol": cell.task.protocol, "seed": cell.task.seed, "tune_by": cell.tune_by}
    if cell.own_metric:
        settings["own_metric"] = cell.own_metric.tuning_settings
    if cell.perturbation:
        settings["perturbation"] = str(cell.perturbation)
    if cell.method.layout and cell.prefit != Prefit():
        pool = [task.dataset for task in cell.prefit.pool]
        settings["prefit"] = [cell.prefit.all_samples, cell.prefit.n_samples, pool]
    if cell.members:
        settings["members"] = [cell_settings(member) for member in cell.members]
    return settings
