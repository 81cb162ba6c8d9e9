"""What identifies a cell's scores in any run: its data, its splits and its method's settings.

Unlike the digests in a run's paths, these ignore all names: of files, features and methods.
"""

import hashlib
from dataclasses import replace

import numpy as np

from aggmap.benchmark.splits import Splits
from aggmap.datasets.record import Dataset
from aggmap.plan.experiments import DatasetRun, StudyLevel
from aggmap.spec.base import Params
from aggmap.spec.cell import Cell, Prefit
from aggmap.spec.digest import settings_digest
from aggmap.spec.method import Method
from aggmap.spec.provenance import CellRecord


def describe_cells(run: DatasetRun, dataset: Dataset, splits: Splits) -> list[CellRecord]:
    """A record for each of the run's cells."""
    first_levels: dict[str, StudyLevel] = {}
    for level in run.levels:
        first_levels.setdefault(level.cell.key, level)
    keys = {"data_key": data_key(dataset), "splits_key": splits_key(splits)}
    records = []
    for level in first_levels.values():
        settings = cell_settings(level.cell)
        keys["settings_key"] = settings_digest(settings)
        records.append(
            CellRecord(method=level.cell.name, **level.columns, **keys, settings=settings)
        )
    return records


def data_key(dataset: Dataset) -> str:
    """A checksum of the prepared values and the samples' classes, the same on any machine.

    Values count to five digits, as libraries round the last bit of a logarithm differently.
    """
    checksum = hashlib.sha256()
    for row in dataset.table.to_numpy(np.float32):
        # Zero and NaN each have several bit patterns. No table holds an infinity.
        bits = np.where(np.isnan(row), np.inf, row + 0).astype("<f4").view("<u4")
        checksum.update(((bits + 0x40) >> 7).astype("<u4").tobytes())
    return settings_digest(checksum.hexdigest(), dataset.codes.tolist())


def splits_key(splits: Splits) -> str:
    return settings_digest(
        [[it.train.tolist(), it.inner.tolist(), it.test.tolist()] for it in splits.outer]
    )


def cell_settings(cell: Cell) -> Params:
    """Only what is not the default, so that a new field of `Method` leaves old keys valid."""
    # Shared work and the choice of rule change the time, not the scores.
    given, default = replace(cell.method, share=None, network=False).settings, Method().settings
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
