"""Outer and inner folds: drawn once for a dataset, saved, and read by every method."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aggmap.archive import StrPath
from aggmap.benchmark.feasibility import (
    check_cohort_sizes,
    check_fold_counts,
    check_training_sets,
    leaves_enough,
)
from aggmap.benchmark.seeds import derive_seed
from aggmap.datasets.record import Dataset
from aggmap.folds import assign_folds
from aggmap.spec.cell import Splitting, Task
from aggmap.spec.method import Method
from aggmap.spec.sizes import WHOLE_PART, Part, TaskSize
from aggmap.tsv import read_tsv, write_tsv

WHOLE = -1
_TEST = -1


@dataclass(frozen=True)
class Fold:
    """Row numbers of an outer fold, and the inner fold in which each training row is validated.

    The fold numbered `WHOLE` trains on all samples, for final models and for pictures of maps.
    """

    repeat: int
    number: int
    train: np.ndarray
    inner: np.ndarray
    test: np.ndarray

    @property
    def name(self) -> str:
        return "whole" if self.number == WHOLE else f"repeat{self.repeat}-fold{self.number}"


@dataclass(frozen=True)
class Splits:
    outer: list[Fold]
    whole: Fold

    def folds_of(self, part: str) -> list[Fold]:
        """The folds of the job whose path names ``part``."""
        return [self.whole] if part == WHOLE_PART else self.outer[Part.parse(part).items]

    def size(self, dataset: Dataset) -> TaskSize:
        outer = sum(fold.repeat == 0 for fold in self.outer)
        inner = max(len(set(fold.inner)) for fold in [*self.outer, self.whole])
        n_samples, n_features = dataset.table.shape
        return TaskSize(n_samples, n_features, outer, inner, len(dataset.classes))

    def save(self, dataset: Dataset, path: StrPath) -> None:
        """One row for each fold and sample, whose ``inner_fold`` is -1 where it is tested."""
        parts = [
            pd.DataFrame(
                {
                    "repeat": fold.repeat,
                    "fold": fold.number,
                    "sample": dataset.table.index[np.r_[fold.train, fold.test]],
                    "inner_fold": np.r_[fold.inner, np.full(len(fold.test), _TEST)],
                }
            )
            for fold in [*self.outer, self.whole]
        ]
        write_tsv(pd.concat(parts), path)


def load_split_data(data: StrPath, splits: StrPath) -> tuple[Dataset, Splits]:
    """A saved dataset with its saved splits."""
    dataset, folds = Dataset.load(data), []
    for (repeat, number), part in read_tsv(splits).groupby(["repeat", "fold"], sort=False):
        rows = dataset.table.index.get_indexer(part["sample"])
        inner = part["inner_fold"].to_numpy()
        trains = inner != _TEST
        folds.append(Fold(int(repeat), int(number), rows[trains], inner[trains], rows[~trains]))
    return dataset, Splits(folds[:-1], folds[-1])


def make_splits(dataset: Dataset, task: Task) -> Splits:
    """Draw the task's folds, or say why the dataset is too small for them."""
    rows, splitting = np.arange(len(dataset.labels)), task.splitting
    if task.pictures_only:
        return Splits([], Fold(0, WHOLE, rows, np.zeros_like(rows), rows[:0]))
    if dataset.design == "cv":
        check_fold_counts(dataset, task)
    if dataset.design == "cohorts":
        check_cohort_sizes(dataset, task)

    def fold(repeat: int, number: int, tested: np.ndarray) -> Fold:
        seed = derive_seed(task.seed, "inner", repeat, number)
        train = rows[~tested]
        inner = inner_folds(dataset, train, dataset.codes[train], splitting, seed)
        made = Fold(repeat, number, train, inner, rows[tested])
        check_training_sets(dataset, task, made.name, train, dataset.codes[train], inner)
        return made

    outer = [
        fold(repeat, number, tested)
        for repeat in range(splitting.repeats)
        for number, tested in enumerate(_test_sets(dataset, task, repeat))
    ]
    return Splits(outer, fold(0, WHOLE, np.zeros(len(rows), dtype=bool)))


def tuning_folds(method: Method, inner: np.ndarray) -> np.ndarray:
    """The inner folds that are held out in turn. Rows of any others are always trained on."""
    return np.unique(inner)[: method.max_inner_folds]


def inner_folds(
    dataset: Dataset, rows: np.ndarray, codes: np.ndarray, splitting: Splitting, seed: int
) -> np.ndarray:
    """The inner fold of each of ``rows``, whose classes are ``codes``."""
    if dataset.design == "cohorts" and dataset.folds is not None:
        _, numbers = np.unique(dataset.folds[rows], return_inverse=True)
        if leaves_enough(codes, numbers):  # not so if one cohort alone holds a class
            return numbers
    if splitting.inner_seed is not None:
        return _as_published("stratified", codes, splitting.inner, splitting.inner_seed)
    return assign_folds(codes, dataset.group_ids[rows], splitting.inner, seed)


def _test_sets(dataset: Dataset, task: Task, repeat: int) -> Iterator[np.ndarray]:
    splitting = task.splitting
    if dataset.folds is not None:
        # Shorter names first, so that fold "2" comes before fold "10".
        names = sorted(set(dataset.folds) - {""}, key=lambda name: (len(name), name))
        return (dataset.folds == name for name in names)
    if splitting.splitter:
        seed = splitting.seeds[repeat] if splitting.seeds else derive_seed(task.seed, repeat)
        numbers = _as_published(splitting.splitter, dataset.codes, splitting.outer, seed)
    else:
        seed = derive_seed(task.seed, "outer", repeat)
        numbers = assign_folds(dataset.codes, dataset.group_ids, splitting.outer, seed)
    return (numbers == number for number in range(splitting.outer))


def _as_published(splitter: str, codes: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    from sklearn.model_selection import KFold, StratifiedKFold  # slow to import

    kind = KFold if splitter == "kfold" else StratifiedKFold
    numbers = np.empty(len(codes), dtype=int)
    for number, (_, test) in enumerate(
        kind(n_folds, shuffle=True, random_state=seed).split(codes, codes)
    ):
        numbers[test] = number
    return numbers
