"""Which column of a file names its rows, and which ones describe its samples."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from aggmap.datasets.names import as_number, find, require
from aggmap.datasets.sheet import UNNAMED, Sheet
from aggmap.datasets.sources import Entry, as_list
from aggmap.errors import InputError

ID_NAME = re.compile(
    r"(?i)(.*[ _.-])?id|index|barcode|(sample|patient|subject|donor)[ _.-]?(id|no|number|name)?"
)
_FRACTION = r"[-+]?(\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?|\d+[eE]-\d+)"


def described_by(entry: Entry) -> dict[str, Any]:
    """The columns that describe samples, by the key that names each."""
    named = {key: entry.get(key) for key in ("label", "group", "folds", "leave_out", "join_on")}
    named["test"] = (entry.get("test") or {}).get("column")
    named |= {f"where: {column}": column for column in entry.get("where") or {}}
    return {key: column for key, column in named.items() if column is not None}


def id_names(entry: Entry) -> list[Any]:
    return [] if entry.get("id") is False else as_list(entry.get("id"))


def check_id_key(sheets: Sequence[Sheet], entry: Entry) -> None:
    """Refuse an ``id`` that no file has: falling back on first columns would hide the typo."""
    columns = [name for sheet in sheets for name in sheet.columns.index]
    columns += [name for sheet in sheets if sheet.fields is not None for name in sheet.fields]
    sources = " or ".join(dict.fromkeys(sheet.source for sheet in sheets))
    for name in id_names(entry):
        require(name, columns, "id", f"{sources}: there is no column")


def id_column(sheet: Sheet, entry: Entry, features: Collection[str] = ()) -> str:
    """The column that ``id`` names, or else the first, unless it plainly holds something else."""
    names = sheet.columns.index
    if column := _named_id(sheet, entry):
        return column
    if len(names) > 2 and _is_row_numbers(sheet, names[0]):
        second = sheet.text(names[1])
        is_text = second.map(as_number).isna().all() and second.is_unique
        if is_text or ID_NAME.fullmatch(names[1]):
            return names[1]
    if _is_something_else(sheet, names[0], entry, features):
        likely = (name for name in names if ID_NAME.fullmatch(name) and name not in features)
        return next((name for name in likely if sheet.text(name).is_unique), names[0])
    return names[0]


def name_rows(sheet: Sheet, entry: Entry) -> Sheet:
    first, column = sheet.columns.index[0], id_column(sheet, entry)
    if first != column and _is_row_numbers(sheet, first):
        sheet = sheet.without([first])
    return sheet.named_by(column)


def lacks_ids(
    sheet: Sheet, entry: Entry, label_ids: pd.Index | None, features: Collection[str] = ()
) -> bool:
    """Whether the samples have to be numbered, which rules out joining a label file to them."""
    if _named_id(sheet, entry):
        return False
    column = id_column(sheet, entry, features)
    if label_ids is not None and "join_on" not in entry:
        counter = [str(number) for number in range(len(sheet.rows) + 1)]
        counts = sheet.text(column).tolist() in (counter[:-1], counter[1:])
        if entry.get("id") is False or (counts and UNNAMED.fullmatch(column)):
            raise InputError(
                f"{sheet.source} has row numbers but no sample ids, and labels are never joined "
                "by position. Give both files a column of ids with a header."
            )
        return False
    if entry.get("id") is False:
        return True
    is_distinct_field = _is_field(column, entry) and sheet.text(column).is_unique
    return _is_something_else(sheet, column, entry, features) and not is_distinct_field


def numeric_id_note(sheet: Sheet) -> list[str]:
    """A first column of distinct whole numbers may have been meant as a feature."""
    column = str(sheet.rows.index.name)
    if _is_named_like_ids(column) or not sheet.rows.index.str.fullmatch(r"-?[\d.,]+").all():
        return []
    return [f"The numbers under {column!r} serve as sample ids; `id: false` makes them a feature."]


def _named_id(sheet: Sheet, entry: Entry) -> str | None:
    return next(filter(None, (find(name, sheet.columns.index) for name in id_names(entry))), None)


def _is_something_else(sheet: Sheet, column: str, entry: Entry, features: Collection[str]) -> bool:
    if column in features or _is_field(column, entry):
        return True
    return not _is_named_like_ids(column) and sheet.text(column).str.fullmatch(_FRACTION).any()


def _is_field(column: str, entry: Entry) -> bool:
    return any(find(name, [column]) for name in described_by(entry).values())


def _is_named_like_ids(column: str) -> bool:
    return bool(ID_NAME.fullmatch(column) or UNNAMED.fullmatch(column))


def _is_row_numbers(sheet: Sheet, column: str) -> bool:
    """As pandas and R write them before the first real column."""
    return bool(UNNAMED.fullmatch(column) and sheet.text(column).str.fullmatch(r"0|[1-9]\d*").all())
