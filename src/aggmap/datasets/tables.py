"""A user's table: which way round it is, what names its rows, and which columns are features."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from aggmap.datasets.duplicates import (
    check_numbered_alike,
    merge_duplicates,
    names_as_written,
    one_row_each,
    settle_duplicates,
)
from aggmap.datasets.matching import pair_mangled, prefix_ids, r_name
from aggmap.datasets.missing import blank_codes, missing_codes, missing_words
from aggmap.datasets.opening import Table
from aggmap.datasets.parsing.ids import (
    PATIENT_NAME,
    id_column,
    lacks_ids,
    name_rows,
    numeric_id_note,
)
from aggmap.datasets.parsing.names import extract, find_name, require_name
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.datasets.samples import Samples
from aggmap.datasets.selection import (
    drop_annotations,
    drop_listed,
    left_out,
    matching_features,
    matching_samples,
    one_rank,
)
from aggmap.errors import InputError, listing, suggestion
from aggmap.spec.dataset import DatasetSpec

TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?")


def read_samples(
    table: Table, labels: pd.DataFrame | None, optional: Sequence[str] = ()
) -> Samples:
    """Split a table into features and metadata. ``labels`` is the label file, indexed by id.

    The table may lack the ``optional`` ones among the columns that the entry names.
    """
    sheet, entry, notes = table.sheet, table.entry, list(table.notes)
    ids = None if labels is None else labels.index
    samples_in = sheet.samples_in or entry.samples_in or _orientation(sheet, entry, ids)
    elsewhere = [*([] if labels is None else labels), "sample", "file", *optional]
    elsewhere += [] if sheet.metadata is None else list(sheet.metadata)
    shown = _display_names(table, samples_in)
    if samples_in == "columns" or not lacks_ids(sheet, entry, ids):
        sheet = name_rows(sheet, entry)
        if samples_in == "rows":
            notes += numeric_id_note(sheet)
    facts = {}
    if samples_in == "columns":
        facts = _feature_facts(sheet, entry)
        sheet = sheet.without(list(facts)).transposed()

    patients = _patient_columns(_with_sample_ids(sheet, entry), entry)
    listed = drop_listed(sheet, entry, [*elsewhere, *table.header])
    if dropped := left_out(sheet, listed):
        notes.append(f"Left out {len(dropped):,} under `drop`: {listing(dropped, 5)}.")
    sheet = matching_samples(drop_annotations(listed, table), entry)
    others = left_out(listed, sheet)
    sheet = _without_unlisted_repeats(_with_sample_ids(sheet, entry), entry, ids)
    described = [
        require_name(
            name, [*sheet.columns.index, *elsewhere], key, _no_column_phrase(sheet, labels)
        )
        for key, name in entry.sample_columns.items()
    ]
    unsettled, sheet = sheet, settle_duplicates(sheet, entry, notes)
    written = names_as_written(unsettled, sheet, entry)
    features = matching_features(sheet.without(described), entry)
    if others := others + left_out(sheet.without(described), features):
        notes.append(f"Left out, as no samples or features: {listing(others, 8)}.")
    features = one_rank(features, entry, notes)
    n_files = (len(entry.table) if entry.value_column is None else 1) + bool(entry.unlabelled)
    return Samples(
        sheet.source,
        _values(features, entry, notes, only_file=n_files < 2),
        _metadata(sheet, described, patients),
        notes,
        feature_facts=facts,
        missing_codes=missing_codes(entry),
        display_names={
            name: shown[offset]
            for name, offset in features.columns[::-1].items()
            if shown.get(offset, name) != name
        },
        dropped=dropped,
        names_as_written={it: written[it] for it in features.columns.index.tolist() if written},
    )


def read_known_features(
    table: Table, features: Sequence[str], first_names: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """The values of ``features``, whichever way round the table is. All else is ignored.

    ``first_names`` is the dataset's ``names_as_written``, to check numbered features against.
    """
    sheet, entry = table.sheet, table.entry
    wanted, known = pd.Index(features), set(features)
    name_column = max(
        sheet.columns.index[:10].unique(), key=lambda it: _count_matches(sheet, it, known)
    )
    in_columns = "columns" in (sheet.samples_in, table.optional_keys.samples_in)
    if in_columns and table.optional_keys.id:
        name_column = id_column(sheet, entry)
    in_header = wanted.isin(sheet.columns.index).sum()
    if in_columns or _count_matches(sheet, name_column, known) > in_header:
        sheet = name_rows(sheet, DatasetSpec(id=[name_column])).transposed()
        sheet = drop_listed(sheet, entry, None)
        described = [find_name(name, sheet.rows.index) for name in entry.feature_facts]
        sheet = sheet.select(rows=~sheet.rows.index.isin(described))
    elif not lacks_ids(sheet, entry, None, known):
        sheet = sheet.named_by(id_column(sheet, entry, known))
    sheet = drop_annotations(sheet.select(rows=~sheet.rows.index.str.fullmatch(TOTAL)), table)
    sheet = _with_sample_ids(matching_samples(sheet, entry), entry)
    if entry.duplicates == "number":
        unsettled, sheet = sheet, settle_duplicates(sheet, entry, [])
        written = names_as_written(unsettled, sheet, entry)
        check_numbered_alike(first_names or {}, written, features, sheet.source)
    if len(missing := wanted.difference(sheet.columns.index, sort=False)):
        raise InputError(
            f"{sheet.source} lacks {len(missing):,} of the {len(wanted):,} features: "
            f"{listing(missing)}. Add them under these names; their cells may be empty."
        )
    sheet = settle_duplicates(sheet.select(columns=sheet.columns.index.isin(wanted)), entry, [])
    return _values(sheet.select(columns=wanted), entry, [], only_file=False)


def _display_names(table: Table, samples_in: str) -> dict[int, str]:
    """By the offset of each feature's row."""
    if samples_in == "rows" and table.entry.display_column:
        raise InputError(
            f"{table.sheet.source} has its samples in rows, so no column names its features. In "
            "place of `display_column`, give a file under `display_names`."
        )
    if samples_in == "rows" or (column := table.display_column) is None:
        return {}
    pairs = zip(table.sheet.rows.tolist(), table.sheet.text(column).tolist(), strict=True)
    return {offset: name for offset, name in pairs if name.casefold() not in ("", "na")}


def _feature_facts(sheet: Sheet, entry: DatasetSpec) -> dict[str, dict[str, str]]:
    lack = _no_column_phrase(sheet)
    names = (
        require_name(it, sheet.columns.index, "feature_facts", lack) for it in entry.feature_facts
    )
    first = ~sheet.rows.index.duplicated()
    return {name: sheet.text(name)[first].to_dict() for name in names}


def _metadata(sheet: Sheet, described: list[str], patients: pd.DataFrame) -> pd.DataFrame:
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
    return metadata.fillna("")


def _without_unlisted_repeats(sheet: Sheet, entry: DatasetSpec, ids: pd.Index | None) -> Sheet:
    """Every plate has the same controls. Without a label, they are set aside in any case."""
    names = sheet.rows.index
    if names.is_unique or ids is None or entry.join_on is not None or not names.isin(ids).any():
        return sheet
    may_join = prefix_ids(names, ids).map(r_name).isin(ids.map(r_name))
    return sheet.select(rows=~names.duplicated() | may_join)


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


def _count_respelt(names: pd.Index, ids: pd.Index, entry: DatasetSpec) -> int:
    if entry.join_on_prefix:
        return prefix_ids(names, ids).isin(ids).sum()
    return len(pair_mangled(names, ids)) + len(pair_mangled(ids, names))


def _orientation(sheet: Sheet, entry: DatasetSpec, ids: pd.Index | None) -> str:
    corner = id_column(sheet, entry)
    header, side = sheet.columns.index, pd.Index(sheet.text(corner))
    if ids is not None and entry.join_on is None:
        what = "the label file's sample ids"
        axes = [extract(entry.id_pattern, names) for names in (header.drop(corner), side)]
        across, down = (names.isin(ids).sum() for names in axes)
        if not across and not down:
            across, down = (_count_respelt(names, ids, entry) for names in axes)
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
        if not across and not down and name == "sample":
            raise InputError(
                f"{sheet.source}: to take the samples' names as labels, say where they are, with "
                "`samples_in: rows` or `samples_in: columns`."
            )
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
