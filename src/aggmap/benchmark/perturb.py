"""Imbalance, label noise and subsamples: changes to a fold's training rows, never its test rows."""

from dataclasses import dataclass, replace

import numpy as np

from aggmap.benchmark.feasibility import FEWEST_TO_TRAIN, check_training_sets
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold, inner_folds
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError
from aggmap.folds import group_strata
from aggmap.spec.cell import Perturbation, Task

# So that enough are left with either of two inner folds held out.
_SMALLEST_MINORITY = 2 * FEWEST_TO_TRAIN


@dataclass(frozen=True)
class TrainingSet:
    """Row numbers, the classes that a method is told for them, and their inner folds."""

    rows: np.ndarray
    codes: np.ndarray
    inner: np.ndarray


def training_set(
    dataset: Dataset, task: Task, fold: Fold, perturbation: Perturbation | None
) -> TrainingSet:
    """What every method learns from in this fold, under this perturbation."""
    clean = TrainingSet(fold.train, dataset.codes[fold.train], fold.inner)
    if perturbation is None:
        return clean
    seed = derive_seed(task.seed, perturbation.kind, fold.name)
    # One order for all levels, so that a higher level changes the same samples and then more.
    order = np.random.default_rng(seed).permutation(len(clean.rows))
    members = [order[clean.codes[order] == code] for code in range(len(dataset.classes))]
    if perturbation.kind == "imbalance":
        # The dataset's smallest class, not the fold's, so that every fold thins the same one.
        minority = members.pop(np.bincount(dataset.codes).argmin())
        kept = _unbalance(minority, sorted(members, key=len), perturbation.level, task)
        rows, codes = clean.rows[kept], clean.codes[kept]
    elif perturbation.kind == "subsample":
        kept = _subsample(clean.codes, dataset.group_ids[clean.rows], perturbation.level, seed)
        rows, codes = clean.rows[kept], clean.codes[kept]
    else:
        rows, codes = clean.rows, _shuffle(clean.codes, members, perturbation.level, seed)
    splitting = replace(task.splitting, inner=min(task.splitting.inner, np.bincount(codes).min()))
    inner = inner_folds(dataset, rows, codes, splitting, seed)
    check_training_sets(dataset, task, f"{fold.name} under {perturbation}", rows, codes, inner)
    return TrainingSet(rows, codes, inner)


def _unbalance(
    minority: np.ndarray, others: list[np.ndarray], ratio: float, task: Task
) -> np.ndarray:
    """As many rows as allow the other classes to be ``ratio`` times the size of the smallest."""
    size = min(len(minority), int(len(others[0]) / ratio))
    if size < _SMALLEST_MINORITY:
        raise InputError(
            f"Dataset {task.dataset!r}: an imbalance of {ratio:g} to 1 leaves {size} training "
            f"sample(s) of the smallest class. Keep `studies.imbalance.ratios` at or below "
            f"{len(others[0]) // _SMALLEST_MINORITY}."
        )
    return np.sort(np.concatenate([minority[:size], *(it[: round(size * ratio)] for it in others)]))


def _subsample(codes: np.ndarray, groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask of ``share`` of each class's groups, but of enough to tune on."""
    group_of_sample, strata = group_strata(codes, groups)
    order = np.random.default_rng(seed).permutation(len(strata))
    by_class = (order[strata[order] == stratum] for stratum in np.unique(strata))
    kept = [it[: max(round(share * len(it)), _SMALLEST_MINORITY)] for it in by_class]
    return np.isin(group_of_sample, np.concatenate(kept))


def _shuffle(codes: np.ndarray, members: list[np.ndarray], share: float, seed: int) -> np.ndarray:
    """Shuffle the labels among ``share`` of each class, which keeps the classes' sizes."""
    chosen = np.concatenate([it[: round(share * len(it))] for it in members])
    shuffled = codes.copy()
    shuffled[chosen] = np.random.default_rng([seed, 1]).permutation(codes[chosen])
    return shuffled
