"""A user's table: which way round it is, what names its rows, and which columns are features."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aggmap.datasets.duplicates import merge_duplicates, one_row_each, settle_duplicates
from aggmap.datasets.missing import blank_codes, missing_codes, missing_words
from aggmap.datasets.parsing.ids import (
    PATIENT_NAME,
    id_column,
    lacks_ids,
    name_rows,
    numeric_id_note,
)
from aggmap.datasets.parsing.names import extract, find_name, matching_names, require_name
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError, listing, suggestion
from aggmap.spec.dataset import DatasetSpec

TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?")


def read_samples(
    sheet: Sheet, entry: DatasetSpec, labels: pd.DataFrame | None, optional: Sequence[str] = ()
) -> Samples:
    """Split a table into features and metadata. ``labels`` is the label file, indexed by id.

    The table may lack the ``optional`` ones among the columns that the entry names.
    """
    ids = None if labels is None else labels.index
    samples_in = sheet.samples_in or entry.samples_in or _orientation(sheet, entry, ids)
    elsewhere = [*([] if labels is None else labels), "sample", "file", *optional]
    elsewhere += [] if sheet.metadata is None else list(sheet.metadata)
    notes = []
    if samples_in == "columns" or not lacks_ids(sheet, entry, ids):
        sheet = name_rows(sheet, entry)
        if samples_in == "rows":
            notes += numeric_id_note(sheet)
    about_features = {}
    if samples_in == "columns":
        for name in entry.feature_facts:
            column = require_name(
                name, sheet.columns.index, "feature_facts", _no_column_phrase(sheet)
            )
            about_features[column] = sheet.text(column)
        sheet = sheet.without(list(about_features)).transposed()

    patients = _patient_columns(_with_sample_ids(sheet, entry), entry)
    sheet = _with_sample_ids(_drop(sheet, entry, elsewhere, notes), entry)
    described = [
        require_name(
            name, [*sheet.columns.index, *elsewhere], key, _no_column_phrase(sheet, labels)
        )
        for key, name in entry.sample_columns.items()
    ]
    sheet = settle_duplicates(sheet, entry, notes)
    metadata = pd.DataFrame(
        {name: sheet.text(name).to_numpy() for name in described if name in sheet.columns},
        sheet.rows.index.rename(None),
    )
    metadata = one_row_each(metadata, sheet.source)
    if sheet.rows.index.name in described:
        metadata[sheet.rows.index.name] = metadata.index
    for further in (sheet.metadata, patients):
        if further is not None:
            further = further[~further.index.duplicated()]
            metadata = metadata.join(further.drop(columns=list(metadata), errors="ignore"))
    n_files = len(entry.table) + bool(entry.unlabelled)
    features = _matching_features(sheet.without(described), entry)
    values = _values(features, entry, notes, only_file=n_files < 2)
    facts = {
        name: text[~text.index.duplicated()].to_dict() for name, text in about_features.items()
    }
    return Samples(sheet.source, values, metadata, notes, feature_facts=facts)


def read_known_features(sheet: Sheet, entry: DatasetSpec, features: Sequence[str]) -> pd.DataFrame:
    """The values of ``features``, whichever way round the table is. All else is ignored."""
    wanted = pd.Index(features)
    known = set(features)
    name_column = max(
        sheet.columns.index[:10].unique(), key=lambda it: _count_matches(sheet, it, known)
    )
    if _count_matches(sheet, name_column, known) > wanted.isin(sheet.columns.index).sum():
        sheet = _drop(name_rows(sheet, DatasetSpec(id=[name_column])).transposed(), entry, None, [])
        described = [find_name(name, sheet.rows.index) for name in entry.feature_facts]
        sheet = sheet.select(rows=~sheet.rows.index.isin(described))
    elif not lacks_ids(sheet, entry, None, known):
        sheet = sheet.named_by(id_column(sheet, entry, known))
    sheet = sheet.select(rows=~sheet.rows.index.str.fullmatch(TOTAL))
    sheet = _with_sample_ids(sheet, entry)
    if entry.duplicates == "number":
        sheet = settle_duplicates(sheet, entry, [])
    if len(missing := wanted.difference(sheet.columns.index, sort=False)):
        raise InputError(
            f"{sheet.source} lacks {len(missing):,} of the {len(wanted):,} features: "
            f"{listing(missing)}. Add them under these names; their cells may be empty."
        )
    sheet = settle_duplicates(sheet.select(columns=sheet.columns.index.isin(wanted)), entry, [])
    return _values(sheet.select(columns=wanted), entry, [], only_file=False)


def _patient_columns(sheet: Sheet, entry: DatasetSpec) -> pd.DataFrame:
    """Columns named like patients, even if they are dropped: `read_groups` asks about repeats."""
    names = sheet.columns.index.drop_duplicates(keep=False)
    kept = [find_name(name, names) for name in entry.keep]
    named = (name for name in names if PATIENT_NAME.fullmatch(name) and name not in kept)
    columns = {name: sheet.text(name).to_numpy() for name in named}
    return pd.DataFrame(columns, sheet.rows.index.rename(None))


def _count_matches(sheet: Sheet, column: str, names: Collection[str]) -> int:
    if sheet.columns.index.get_indexer_for([column]).size > 1:
        return 0
    return len(set(sheet.text(column).tolist()).intersection(names))


def _orientation(sheet: Sheet, entry: DatasetSpec, ids: pd.Index | None) -> str:
    corner = id_column(sheet, entry)
    header, side = sheet.columns.index, pd.Index(sheet.text(corner))
    if ids is not None and entry.join_on is None:
        what = "the label file's sample ids"
        across, down = (
            extract(entry.id_pattern, names).isin(ids).sum()
            for names in (header.drop(corner), side)
        )
        if corner in ids and corner not in side and (across or down):
            lacking = "a header row" if down else "a first column"
            raise InputError(
                f"{sheet.source} has sample {corner!r} in its corner. Add {lacking} that names "
                "the features."
            )
        if not across and not down:
            # Let the join report the ids, taking the side that is nearer to them in number.
            return "columns" if abs(len(header) - len(ids)) < abs(len(side) - len(ids)) else "rows"
    else:
        name = entry.label if entry.join_on is None else entry.join_on
        what = f"{str(name)!r}"
        across, down = find_name(name, side) is not None, find_name(name, header) is not None
        if not across and not down:
            raise InputError(
                f"{sheet.source} has no column or row {what}. {suggestion(name, [*header, *side])} "
                "If the labels are in a second file, name it under `labels`."
            )
    if across and down:
        raise InputError(
            f"{sheet.source} has {what} both in its header and down its side. "
            "Set `samples_in: rows` or `samples_in: columns`."
        )
    return "columns" if across else "rows"


def _drop(sheet: Sheet, entry: DatasetSpec, elsewhere: list[str] | None, notes: list[str]) -> Sheet:
    """Remove the rows and columns under ``drop``. Each must be here or ``elsewhere``, if given."""
    others = [str(sheet.rows.index.name), str(sheet.columns.index.name), *(elsewhere or ())]
    # These are no features anyway, and are still needed.
    used = {find_name(name, sheet.columns.index) for name in entry.sample_columns.values()}
    ids = extract(entry.id_pattern, sheet.rows.index)
    features: list[str] = []
    dropped = np.zeros(len(ids), bool)
    for name in entry.drop:
        if found := matching_names(name, sheet.columns.index):
            features += [it for it in found if it not in used]
        elif found := matching_names(name, sheet.rows.index.append(ids)):
            dropped |= sheet.rows.index.isin(found) | ids.isin(found)
        elif elsewhere is not None and not matching_names(name, pd.Index(others)):
            names = [*sheet.columns.index, *sheet.rows.index, *others]
            require_name(name, names, "drop", _no_column_phrase(sheet))
    if names := [*dict.fromkeys(features), *sheet.rows.index[dropped]]:
        notes.append(f"Left out {len(names):,} under `drop`: {listing(names, 5)}.")
    return sheet.without(features).select(rows=~dropped)


def _matching_features(sheet: Sheet, entry: DatasetSpec) -> Sheet:
    """The columns in whose names ``feature_pattern`` is found."""
    try:
        pattern = re.compile(entry.feature_pattern)
    except re.error as error:
        raise InputError(f"`feature_pattern` is no regular expression: {error}.") from None
    matches = [bool(pattern.search(name)) for name in sheet.columns.index]
    if matches and not any(matches):
        raise InputError(
            f"{sheet.source}: `feature_pattern` matches none of {listing(sheet.columns.index, 5)}."
        )
    return sheet.select(columns=matches)


def _values(sheet: Sheet, entry: DatasetSpec, notes: list[str], only_file: bool) -> pd.DataFrame:
    values = sheet.numbers(entry.decimal, missing_words(entry), only_file=only_file)
    return merge_duplicates(blank_codes(values, missing_codes(entry)), entry, notes)


def _with_sample_ids(sheet: Sheet, entry: DatasetSpec) -> Sheet:
    """For a sheet that has samples in rows."""
    if sheet.metadata is not None:
        ids = extract(entry.id_pattern, sheet.metadata.index)
        sheet = replace(sheet, metadata=sheet.metadata.set_axis(ids))
    return sheet.renamed(rows=extract(entry.id_pattern, sheet.rows.index))


def _no_column_phrase(sheet: Sheet, labels: pd.DataFrame | None = None) -> str:
    if labels is None:
        return f"{sheet.source} has no column"
    return f"Neither {sheet.source} nor the label file has a column"
