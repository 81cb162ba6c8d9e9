"""Cohorts that are only tested on: their features and classes matched to the dataset's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from aggmap.datasets.blocks import block_of
from aggmap.datasets.design import row_digests
from aggmap.datasets.duplicates import check_numbered_alike
from aggmap.datasets.overlap import COMMONPLACE_ID
from aggmap.datasets.parsing.names import canonical_form
from aggmap.datasets.parsing.sheet import NUMBERED
from aggmap.datasets.ranges import TrainingRanges
from aggmap.datasets.record import Dataset
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec

_FEWEST_TO_IDENTIFY = 4  # different values in a sample; with fewer, two can agree by chance


@contextmanager
def about_cohort(name: str) -> Iterator[None]:
    """An inherited key can be at fault, so a message must say where it was applied."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Validation cohort {name!r}: {error}") from None


def keep_shared_features(
    samples: Samples, cohorts: Mapping[str, Samples], entry: DatasetSpec
) -> None:
    """Narrow all tables to the features that every cohort measured.

    This comes before the transform, which may sum over a sample's features.
    """
    features = shared = samples.values.columns
    for name, cohort in cohorts.items():
        check_numbered_alike(
            samples.names_as_written, cohort.names_as_written, features, cohort.source
        )
        measured = cohort.values.columns[cohort.values.notna().any()]
        lost, shared = features[~features.isin(measured)], shared[shared.isin(measured)]
        if shared.empty or (entry.blocks and len(set(block_of(shared))) < len(entry.blocks)):
            where = " in one of the blocks" if len(shared) else ""
            raise InputError(
                f"Validation cohort {name!r} leaves no feature{where} that all cohorts have. It "
                f"lacks {listing(lost, 4)}, and has {listing(measured, 4)}. Name features alike."
            )
        if len(lost):
            samples.notes.append(
                f"The validation cohort {name!r} lacks {len(lost):,} of the {len(features):,} "
                f"features, which no model uses: {listing(lost, 5)}."
            )
    if len(shared) < len(features) / 2:
        samples.warnings.append(
            f"Only {len(shared):,} of the {len(features):,} features are in every validation "
            "cohort, and no others are used. Check that the files name them alike."
        )
    for each in (samples, *cohorts.values()):
        each.values = each.values[shared]


def match_classes(cohort: Dataset, classes: tuple[str, ...], is_ordered: bool) -> Dataset:
    """The cohort with the dataset's ``classes``, by name. Two with other names go by their order,
    if the cohort's own entry gives one: a guess could turn every score upside down.
    """
    known = {canonical_form(name): name for name in classes}
    names = {name: known.get(canonical_form(name)) for name in cohort.classes}
    if is_ordered and len(names) == len(classes) == 2 and not any(names.values()):
        names = dict(zip(names, classes, strict=True))
    if strangers := [name for name, matched in names.items() if matched is None]:
        raise InputError(
            f"its classes {listing(strangers)} are not among {listing(classes)}. Give the cohort "
            f"each class with its labels: `classes: {{{classes[0]!r}: [...], ...}}`."
        )
    return replace(cohort, labels=np.array([names[it] for it in cohort.labels]), classes=classes)


def check_cohort(dataset: Dataset, name: str, entry: DatasetSpec, own: DatasetSpec) -> None:
    """``own`` is the entry of the dataset's validation cohort ``name``."""
    cohort = dataset.validation[name]
    by_patient = all({"group", "join_on"} & it.sample_columns.keys() for it in (entry, own))
    _check_independence(dataset, name, cohort, by_patient)
    for block, part in (entry.block_entries or {"": entry}).items():
        columns = dataset.feature_groups == block if block else slice(None)
        ranges = TrainingRanges.of(dataset.table.loc[:, columns], part.transform)
        _check_units(dataset, name, ranges.faults(cohort.table.loc[:, columns]))


def _check_units(dataset: Dataset, name: str, faults: pd.Series) -> None:
    """A cohort in other units keeps its ranking and loses its calls, so its scores mislead.

    This only warns: to show how a model bears a real shift is what the cohort is for.
    """
    if len(odd := faults[faults != ""]):
        dataset.warnings.append(
            f"In the validation cohort {name!r}, {len(odd):,} of {len(faults):,} samples are "
            f"unusual: {listing(odd.index[odd == odd.iloc[0]], 3)} {odd.iloc[0]}. "
            "If the units differ, give the cohort its own `transform`."
        )


def _check_independence(dataset: Dataset, name: str, cohort: Dataset, by_patient: bool) -> None:
    """Refuse samples and patients that were trained on. Plain ids may recur by chance, and warn."""
    remedy = "List them under the cohort's `drop`"
    copies = cohort.table[row_digests(cohort.table).isin(row_digests(dataset.table))]
    copies = copies.index[copies.nunique(axis="columns") >= _FEWEST_TO_IDENTIFY]
    if len(copies):
        raise InputError(
            f"the samples {listing(copies, 5)} have the same values as training samples. {remedy}."
        )
    groups = pd.Index(cohort.group_ids).unique()
    patients = groups[groups.str.casefold().isin(np.char.lower(dataset.group_ids))]
    if by_patient and len(patients):
        raise InputError(
            f"the groups {listing(patients, 5)} are also trained on. Leave out their samples or, "
            "if these are other people, rename them."
        )
    ids = cohort.table.index.intersection(dataset.table.index)
    ids = ids[~ids.str.fullmatch(NUMBERED)]
    if len(telling := ids[~ids.str.fullmatch(COMMONPLACE_ID)]):
        raise InputError(
            f"the samples {listing(telling, 5)} are also trained on. {remedy} or, if they are "
            "other samples, rename them."
        )
    if len(ids):
        dataset.warnings.append(
            f"The validation cohort {name!r} shares {len(ids):,} sample ids with the training "
            f"samples ({listing(ids, 3)}). If these are the same people, it is no external test."
        )
