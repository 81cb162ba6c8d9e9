"""Refuse folds that a dataset is too small for, and say which would work."""

from math import ceil

import numpy as np
import pandas as pd

from aggmap.datasets.record import Dataset
from aggmap.errors import InputError, listing
from aggmap.spec.cell import Task

# Of each class in every training set: probability calibration splits it once more.
FEWEST_TO_TRAIN = 2
# Patients are resampled within a left-out cohort, so a smaller one would seem free of chance.
FEWEST_IN_COHORT = 5


def check_fold_counts(dataset: Dataset, task: Task) -> None:
    """Every outer and every inner fold is to hold a group of the smallest class."""
    n_groups = pd.Series(dataset.group_ids).groupby(dataset.labels).nunique()
    name, count = n_groups.idxmin(), int(n_groups.min())
    outer, inner = task.splitting.outer, task.splitting.inner
    if _fits(count, outer, inner):
        return
    working = [
        (outer_, inner_)
        for outer_ in range(2, max(outer, 3) + 1)
        for inner_ in range(2, max(inner, 3) + 1)
        if _fits(count, outer_, inner_)
    ]
    remedies = []
    if working:
        largest = "The largest fold counts that work are `cv: {{outer: {}, inner: {}}}`."
        remedies.append(largest.format(*max(working)))
    if _groups_are_cohorts(dataset) and (columns := task.entry.group_columns):
        remedies.append(
            f"To test on each {columns[0]} in turn, set `leave_out` in place of `group`."
        )
    if sum(_fits(int(it), outer, inner) for it in n_groups) >= 2:
        n_samples = (dataset.labels == name).sum()
        remedies.append(f"`classes` can merge the class, or leave out its {n_samples:,} sample(s).")
    remedy = " ".join(remedies) or "The study is too small to be cross-validated: add samples."
    raise InputError(
        f"{_source(task)}: the class {name!r} has {count} {_group_name(dataset)}, too few for "
        f"{outer} outer and {inner} inner folds. {remedy}"
    )


def check_cohort_sizes(dataset: Dataset, task: Task) -> None:
    sizes = pd.Series(dataset.group_ids).groupby(dataset.folds).nunique()
    if len(small := sizes.index[sizes < FEWEST_IN_COHORT]):
        raise InputError(
            f"{_source(task)}: `leave_out` needs {FEWEST_IN_COHORT} {_group_name(dataset)} in each "
            f"cohort, unlike {listing(small, 5)}. Merge small cohorts or, to keep each one's "
            "samples together in ordinary folds, name the column under `group` instead."
        )


def leaves_enough(codes: np.ndarray, folds: np.ndarray, fewest: int = FEWEST_TO_TRAIN) -> bool:
    """Whether ``fewest`` of each class remain, whichever of ``folds`` is held out."""
    counts = pd.crosstab(folds, codes)
    return bool((counts.sum() - counts).to_numpy().min() >= fewest)


def check_training_sets(
    dataset: Dataset, task: Task, fold: str, rows: np.ndarray, codes: np.ndarray, inner: np.ndarray
) -> None:
    """Whichever inner fold is held out, enough of each class is to be left to learn from."""
    for held_out in np.unique(inner):
        left = np.bincount(codes[inner != held_out], minlength=len(dataset.classes))
        if left.min() >= FEWEST_TO_TRAIN:
            continue
        count = len(set(dataset.group_ids[rows[codes == left.argmin()]]))
        raise InputError(
            f"{_source(task)}: in {fold}, the class {dataset.classes[left.argmin()]!r} has "
            f"{count} {_group_name(dataset)} to train on, which leaves {left.min()} once an inner "
            f"fold is held out; {FEWEST_TO_TRAIN} are needed. Raise `cv.inner`, hold out less of "
            "this class, or leave it out with `classes`."
        )


def _groups_are_cohorts(dataset: Dataset) -> bool:
    by_group = pd.Series(dataset.labels).groupby(dataset.group_ids)
    return by_group.size().min() >= FEWEST_IN_COHORT and by_group.nunique().max() > 1


def _fits(n_groups: int, outer: int, inner: int) -> bool:
    training = n_groups - ceil(n_groups / outer)
    left = training - ceil(training / inner)
    return n_groups >= outer and training >= inner and left >= FEWEST_TO_TRAIN


def _group_name(dataset: Dataset) -> str:
    return "sample(s)" if dataset.groups is None else "group(s) of samples"


def _source(task: Task) -> str:
    files = task.entry.labels or task.entry.table
    return f"Dataset {task.dataset!r}" + (f" ({files[0]})" if len(files) == 1 else "")
