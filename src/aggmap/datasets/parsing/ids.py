"""Which column of a file names its rows."""

import re
from collections.abc import Collection

import pandas as pd

from aggmap.datasets.parsing.names import as_number, find_name
from aggmap.datasets.parsing.sheet import UNNAMED, Sheet
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec

ID_NAME = re.compile(
    r"(?i)(.*[ _.-])?id|index|barcode"
    r"|(sample|specimen|patient|subject|donor|participant|animal|mouse)[ _.-]?(id|no|number|name)?"
)
_SUFFIX = r"[ _.-]*(id|no|nr|num|number|name|code|barcode|identifier|uuid|submitter_id|#)\.?"
_PERSON = r"(patient|subject|donor|participant|individual|person|volunteer|animal|mouse|rat)"
# Not "patient_age" or "age of patient", which repeat by chance.
PATIENT_NAME = re.compile(
    rf"(?i)({_PERSON}s?|.*{_PERSON}{_SUFFIX}|(case|family|host|pat|pt|u?subj){_SUFFIX}|mrn|pid)"
    r"(_ch\d)?|(?-i:RID|PTID|eid|f\.eid)"  # ADNI and UK Biobank; EID is a family of genes
)
# As people, spreadsheets, R and pandas head a running number.
_COUNTER_NAME = re.compile(
    r"(?i)(row|line|serial|s|sl|sr)?[ _./]*(#|n|no|nr|num|number)\.?|row|index|order|x|v1|\.\.\.1"
)
_FRACTION = r"[-+]?(\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?|\d+[eE]-\d+)"


def id_column(sheet: Sheet, entry: DatasetSpec, features: Collection[str] = ()) -> str:
    """The column that ``id`` names, or else the first, unless it plainly holds something else."""
    names = sheet.columns.index
    if column := _named_id(sheet, entry):
        return column
    if len(names) > 2 and names[0] not in features and _is_row_numbers(sheet, names[0]):
        second = sheet.text(names[1])
        is_text = second.map(as_number).isna().all() and second.is_unique
        if is_text:
            return names[1]
        # Sample ids that repeat are a fault to report, but patients may repeat.
        meant = ID_NAME.fullmatch(names[1]) and not _is_metadata(names[1], entry)
        return _likely_ids(sheet, names[1:], features) or names[1 if meant else 0]
    if _is_measurement_or_metadata(sheet, names[0], entry, features):
        return _likely_ids(sheet, names, features) or names[0]
    return names[0]


def name_rows(sheet: Sheet, entry: DatasetSpec) -> Sheet:
    first, column = sheet.columns.index[0], id_column(sheet, entry)
    if first != column and _is_row_numbers(sheet, first) and not _is_named_by_entry(first, entry):
        sheet = sheet.without([first])
    return sheet.named_by(column)


def lacks_ids(
    sheet: Sheet, entry: DatasetSpec, label_ids: pd.Index | None, features: Collection[str] = ()
) -> bool:
    """Whether the samples have to be numbered, which rules out joining a label file to them."""
    if _named_id(sheet, entry):
        return False
    column = id_column(sheet, entry, features)
    if label_ids is not None and entry.join_on is None:
        refuse_join_by_position(sheet, entry)
        if entry.id is False:
            raise InputError("Labels are never joined by position. Remove `id: false`.")
        return False
    if entry.id is False:
        return True
    is_distinct_metadata = _is_metadata(column, entry) and sheet.text(column).is_unique
    return _is_measurement_or_metadata(sheet, column, entry, features) and not is_distinct_metadata


def refuse_join_by_position(sheet: Sheet, entry: DatasetSpec) -> None:
    """Row numbers match any samples that are numbered from 1, in whatever order the rows are."""
    column = id_column(sheet, entry)
    if (
        not _named_id(sheet, entry)
        and _is_row_numbers(sheet, column)
        and _counts_from_0_or_1(sheet, column)
    ):
        raise InputError(
            f"{sheet.source} has row numbers under {column!r}, and labels are never joined by "
            "position. Name the column of sample ids with `id`, or add one. If these numbers are "
            f"the ids, set `id: {column!r}`."
        )


def numeric_id_note(sheet: Sheet) -> list[str]:
    """A first column of distinct whole numbers may have been meant as a feature."""
    column = str(sheet.rows.index.name)
    if _is_named_like_ids(column) or not sheet.rows.index.str.fullmatch(r"-?[\d.,]+").all():
        return []
    return [f"The numbers under {column!r} serve as sample ids; `id: false` makes them a feature."]


def _named_id(sheet: Sheet, entry: DatasetSpec) -> str | None:
    return next(
        filter(None, (find_name(name, sheet.columns.index) for name in entry.id_columns)), None
    )


def _likely_ids(sheet: Sheet, names: pd.Index, features: Collection[str]) -> str | None:
    """The first column that is named like ids and has a different one in each row."""
    named = (name for name in names if ID_NAME.fullmatch(name))
    return next(
        (name for name in named if name not in features and sheet.text(name).is_unique), None
    )


def _is_measurement_or_metadata(
    sheet: Sheet, column: str, entry: DatasetSpec, features: Collection[str]
) -> bool:
    if column in features or _is_metadata(column, entry):
        return True
    return not _is_named_like_ids(column) and sheet.text(column).str.fullmatch(_FRACTION).any()


def _is_metadata(column: str, entry: DatasetSpec) -> bool:
    return any(find_name(name, [column]) for name in entry.sample_columns.values())


def _is_named_by_entry(column: str, entry: DatasetSpec) -> bool:
    """Whether the entry has a use for the column, or drops it itself."""
    named = [*entry.keep, *entry.drop]
    return _is_metadata(column, entry) or any(find_name(name, [column]) for name in named)


def _is_named_like_ids(column: str) -> bool:
    return bool(ID_NAME.fullmatch(column) or UNNAMED.fullmatch(column))


def _is_row_numbers(sheet: Sheet, column: str) -> bool:
    """A running number, or any whole numbers without a header: R's stay with sorted rows."""
    if UNNAMED.fullmatch(column):
        return bool(sheet.text(column).str.fullmatch(r"0|[1-9]\d*").all())
    return bool(_COUNTER_NAME.fullmatch(column)) and _counts_from_0_or_1(sheet, column)


def _counts_from_0_or_1(sheet: Sheet, column: str) -> bool:
    counter = [str(number) for number in range(len(sheet.rows) + 1)]
    return sheet.text(column).tolist() in (counter[:-1], counter[1:])
