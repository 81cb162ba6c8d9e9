"""Which samples must stay together, and which are tested where."""

import hashlib

import numpy as np
import pandas as pd
import scipy

from aggmap.datasets.classes import values_of
from aggmap.datasets.grouping import group_names
from aggmap.datasets.parsing.ids import PATIENT_NAME
from aggmap.datasets.parsing.names import canonical_form, find_name
from aggmap.datasets.parsing.numbers import MISSING
from aggmap.datasets.record import Design
from aggmap.datasets.samples import Samples
from aggmap.datasets.vocabulary import means_no_label
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec

_DESIGNS: dict[str, Design] = {"folds": "folds", "leave_out": "cohorts", "test": "fixed"}


def read_folds(samples: Samples, entry: DatasetSpec) -> tuple[Design, pd.Series | None]:
    """The design, and the fold in which each sample is tested ("" for none)."""
    keys = [key for key in _DESIGNS if key in entry.sample_columns]
    if not keys:
        return "cv", None
    if len(keys) > 1:
        raise InputError(f"Give only one of the keys {listing(keys)}.")
    (key,) = keys
    if entry.test:
        column = samples.column(entry.test.column, key)
        wanted = values_of(column, entry.test.value, key, samples.source)
        tested = column.map(canonical_form).isin([canonical_form(value) for value in wanted])
        if tested.all():
            raise InputError(f"{samples.source}: `test` leaves no sample to train on.")
        return "fixed", tested.map({True: "test", False: ""})
    if key == "leave_out":
        folds = unify_spelling(column_without_gaps(samples, entry, key))
    else:
        column = samples.column(entry.folds, key)
        folds = unify_spelling(column.mask(column.isin(MISSING), ""))
    if len(set(folds) - {""}) < 2:
        raise InputError(
            f"{samples.source}: `{key}` needs two or more different values under "
            f"{folds.name!r}. For one test set, use `test`."
        )
    return _DESIGNS[key], folds


def check_test_sets(samples: Samples, labels: pd.Series, folds: pd.Series) -> None:
    """ROC-AUC and most other scores exist only where a test set has two classes."""
    tested = folds != ""
    if labels[tested].groupby(folds[tested]).nunique().max() > 1:
        return
    if folds[tested].nunique() == 1:
        only = labels[tested].iloc[0]
        raise InputError(
            f"{samples.source}: the test set has only the class {only!r} and no sample of "
            f"{listing(labels[labels != only].unique())}, so it cannot show how well classes are "
            "told apart. Give it samples of another class. To get predictions for these samples "
            "alone, put them in a table under `predict`."
        )
    raise InputError(
        f"{samples.source}: each test set under {folds.name!r} has only one class, so none can "
        "show how well classes are told apart. To keep each one's samples together in ordinary "
        "folds, name the column under `group` instead."
    )


def read_groups(
    samples: Samples, entry: DatasetSpec, table: pd.DataFrame, folds: pd.Series | None
) -> pd.Series | None:
    """The entry's groups, merged wherever samples of ``table`` are identical."""
    groups = table.index.to_series()
    # Samples that share a row of the label file are one patient's, whether or not that is said.
    if entry.group is None and samples.default_group:
        entry = entry.model_copy(update={"group": samples.default_group})
    key = next((key for key in ("group", "join_on") if key in entry.sample_columns), None)
    if entry.group is False:
        key = None
    if key:
        groups = unify_spelling(column_without_gaps(samples, entry, key))
        if folds is not None and (split := _groups_in_several_folds(groups, folds)):
            raise InputError(
                f"{samples.source}: the samples of {groups.name} {listing(split, 5)} would be both "
                f"trained and tested on. Give each {groups.name} one value under {folds.name!r}."
            )
    if entry.group is None:
        _refuse_repeated_patients(samples, entry, groups)
    identical = _identical_samples(table)
    if not identical:
        return groups if key else None

    merged = scipy.cluster.hierarchy.DisjointSet(groups)
    for members in identical:
        if folds is not None and folds.loc[members].nunique() > 1:
            raise InputError(
                f"{samples.source}: the samples {listing(members, 5)} have identical values but "
                f"differ under {folds.name!r}, so a model would be tested on what it was trained "
                "on. List all but one under `drop`."
            )
        for member in members[1:]:
            merged.merge(groups[members[0]], groups[member])
    examples = "; ".join(" = ".join(members[:4]) for members in identical[:3])
    samples.notes.append(
        f"{sum(map(len, identical)):,} samples have the same values as another and are kept in the "
        f"same fold as it ({examples}{'; ...' * (len(identical) > 3)})."
    )
    return groups.map({name: min(subset) for subset in merged.subsets() for name in subset})


def row_digests(table: pd.DataFrame) -> pd.Index:
    """A fingerprint of each row, the same for every NaN and for either zero."""
    rows = (np.where(np.isnan(row), np.inf, row + 0.0) for row in table.to_numpy())
    return pd.Index([hashlib.sha256(row.tobytes()).hexdigest() for row in rows])


def _refuse_repeated_patients(samples: Samples, entry: DatasetSpec, groups: pd.Series) -> None:
    """A model recognises a patient whom it was trained on, and so scores well even on noise."""
    metadata = samples.metadata
    named = (entry.label, entry.folds, entry.leave_out)
    explained = [find_name(name, metadata) for name in named if name is not None]
    for name in metadata.columns.difference(explained, sort=False):
        if not PATIENT_NAME.fullmatch(name):
            continue
        unknown = [value for value in metadata[name].unique() if means_no_label(value, ())]
        patients = unify_spelling(metadata[name][~metadata[name].isin([*unknown, *MISSING])])
        if patients.nunique() > 1 and (
            split := _groups_in_several_folds(patients, groups[patients.index])
        ):
            raise InputError(
                f"{samples.source}: {name!r} has {patients.nunique():,} values among "
                f"{len(patients):,} samples ({listing(split, 3)} recur), and testing a model on "
                f"patients it was trained on inflates its score. Set `group: {name!r}` to keep "
                "each one's samples together, or `group: false` if the samples are independent."
            )


def column_without_gaps(samples: Samples, entry: DatasetSpec, key: str) -> pd.Series:
    name = entry.sample_columns[key]
    column = group_names(samples, entry) if key == "group" else samples.column(name, key)
    if (unknown := column.isin(MISSING)).any():
        raise InputError(
            f"{samples.source}: {column.name!r}, which `{key}` names, is missing for "
            f"{listing(column.index[unknown], 5)}. Fill it in, or list them under `drop`."
        )
    return column


def unify_spelling(column: pd.Series) -> pd.Series:
    """Patients "p1" and "P1" are taken as one: keeping too much together cannot leak."""
    folded = column.str.casefold().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    return column.groupby(folded).transform("first")


def _groups_in_several_folds(groups: pd.Series, folds: pd.Series) -> list[str]:
    counts = folds.groupby(groups).nunique()
    return counts.index[counts > 1].tolist()


def _identical_samples(table: pd.DataFrame) -> list[list[str]]:
    digests = row_digests(table)
    identical = table.index.to_series()[digests.duplicated(keep=False)]
    return identical.groupby(digests[digests.duplicated(keep=False)], sort=False).agg(list).tolist()
