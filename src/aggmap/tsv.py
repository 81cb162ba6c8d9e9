"""Result tables on disk: tab-separated, with names kept as text for pandas and spreadsheets."""

import re
from typing import IO

import pandas as pd

from aggmap.archive import StrPath

# Columns that hold names, so that an id "007" or a class "NA" is read back as written.
TEXT_COLUMNS = (
    *("display_name", "cohort", "block", "refused"),
    *("experiment", "dataset", "protocol", "method", "setting", "perturbation", "cut_down"),
    *("sample", "group", "label", "predicted", "class", "feature", "layout", "other", "chosen"),
    *("prefit", "study", "condition", "first", "second", "member", "backend", "device"),
    *("measured_in", "departures", "datasets", "run", "copy_of", "level", "revision", "processor"),
    *("data_key", "splits_key", "settings_key", "title", "omics", "family", "batch"),
)

# What a spreadsheet would run as a formula. A lone sign or a plain number is harmless.
_FORMULA = r"'*(?![-+]?[\d.]*$)[-+=@\t\r]"


def write_tsv(table: pd.DataFrame, path: StrPath | IO[str]) -> None:
    """Write ``table`` without its index. Text that looks like a formula gains a leading ``'``."""
    _edit_text(table, f"^(?={_FORMULA})", "'").to_csv(path, sep="\t", index=False)


def read_tsv(path: StrPath) -> pd.DataFrame:
    """Read back what `write_tsv` wrote. An empty name is ``""``, an empty number NaN."""
    text = dict.fromkeys(TEXT_COLUMNS, str)
    table = pd.read_csv(path, sep="\t", dtype=text, keep_default_na=False, na_values=[""])
    table = table.fillna(dict.fromkeys(TEXT_COLUMNS, ""))
    return _edit_text(table, f"^'(?={_FORMULA})", "")


def _edit_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    regex = re.compile(pattern)

    def edit(value: object) -> object:
        return regex.sub(replacement, value) if isinstance(value, str) else value

    edited = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        edited[column] = table[column].map(edit)
    return edited.rename(columns=edit)
