"""An entry's files as tables, each with the keys that hold for it. Every key's files come here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.datasets.dialects import find_dialect, with_keys
from aggmap.datasets.formats.registry import read_file
from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.header import find_table, named_header_row
from aggmap.datasets.parsing.names import extract, find_name, match_wildcards, require_name
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.datasets.reshape import FILE_STEM, join_sample_files, one_sample_sheet, widen
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec, Name
from aggmap.spec.dialect import Dialect

Location = tuple[Path, Name | None]  # a file and its sheet


@dataclass(frozen=True)
class Table:
    """A sheet with a row or a column for each sample.

    Attributes
    ----------
    entry : DatasetSpec
        With the dialect's keys, but for those whose columns need not be there.
    header : list of str
        The names of the file's own columns.
    """

    sheet: Sheet
    entry: DatasetSpec
    dialect: Dialect | None
    header: list[str]
    notes: list[str] = field(default_factory=list)

    @property
    def optional_keys(self) -> DatasetSpec:
        return self.dialect.keys if self.dialect else DatasetSpec()

    @property
    def display_column(self) -> str | None:
        names = [*self.sheet.columns.index, *self.sheet.annotation_names]
        wanted = (*self.entry.display_column, *self.optional_keys.display_column)
        return next(filter(None, (find_name(name, names) for name in wanted)), None)


def open_tables(files: Sequence[Location], entry: DatasetSpec) -> list[Table]:
    """Files of measurements. Those of one sample each become one table."""
    tables = (_without_marked_rows(_open(*file, entry, for_labels=False)) for file in files)
    first = next(tables)
    if first.entry.value_column is None:
        return [_widened(table) for table in chain([first], tables)]
    sheets = zip(files, chain([first], tables), strict=True)
    named = ((str(path), table.sheet, table.entry) for (path, _), table in sheets)
    sheet = join_sample_files(named, first.display_column)
    entry = first.entry.model_copy(update={"id_pattern": first.entry.id_pattern or FILE_STEM})
    return [replace(first, sheet=sheet, entry=entry)]


def open_labels(files: Sequence[Location], entry: DatasetSpec) -> list[Table]:
    return [_open(*file, entry, for_labels=True) for file in files]


def _open(path: Path, sheet: Name | None, entry: DatasetSpec, for_labels: bool) -> Table:
    content = read_file(path, sheet)
    dialect, header = find_dialect(content, entry, for_labels)
    entry = with_keys(entry, dialect)
    if isinstance(content, Grid):
        if entry.header is not None and not for_labels:
            header = named_header_row(content, entry.header)
        if header is None and isinstance(entry.value_column, int) and not for_labels:
            content = one_sample_sheet(content, entry.value_column)
        else:
            expected = [name for name in (entry.label, *entry.id_columns) if name is not None]
            content = find_table(content, expected, header)
    elif content.rows.empty and not for_labels:
        raise InputError(
            f"{path} holds no values, as is usual for sequencing series. Name the series' "
            "supplementary table under `table`, and this file under `labels`."
        )
    names = [*content.columns.index, *content.annotation_names]
    names += [] if content.metadata is None else list(content.metadata)
    return Table(content, entry, dialect, names)


def _without_marked_rows(table: Table) -> Table:
    sheet, notes = table.sheet, []
    for name, values in (*table.entry.drop_where.items(), *table.optional_keys.drop_where.items()):
        if (column := find_name(name, sheet.columns.index)) is None:
            continue
        marked = match_wildcards(sheet.cells(column), list(map(str, values)))
        if marked.any():
            found = listing(np.unique(sheet.select(rows=marked).text(column)), 3)
            rows = f"{marked.sum():,} of the {len(marked):,} rows"
            notes.append(f"Left out {rows}, which have {found} under {column!r}.")
            sheet = sheet.select(rows=~marked)
    return replace(table, sheet=sheet, notes=notes)


def _widened(table: Table) -> Table:
    if table.entry.long is None:
        return table
    return replace(table, sheet=widen(table.sheet, table.entry, table.display_column))


def check_named_columns(tables: Sequence[Table], entry: DatasetSpec) -> None:
    """A file may lack these columns, but if all do, going on without would hide a typo."""
    columns = [name for table in tables for name in table.header]
    sources = " or ".join(dict.fromkeys(table.sheet.source for table in tables))
    named = {
        "id": entry.id_columns,
        "drop_where": list(entry.drop_where),
        "display_column": entry.display_column,
    }
    for key, names in named.items():
        for name in names:
            require_name(name, columns, key, f"{sources}: there is no column")


def with_fitting_id_pattern(table: Table, own: DatasetSpec, label_ids: pd.Index | None) -> Table:
    """A dialect leaves samples' names whole where the labels need them so, or all would be one."""
    pattern, sheet = table.entry.id_pattern, table.sheet
    if pattern is None or own.id_pattern is not None:
        return table
    names = sheet.columns.index
    if table.entry.samples_in == "rows":
        names = pd.Index(sheet.text(names[0]))
    shortened = extract(pattern, names)
    changed = shortened[shortened != names]
    if len(changed) > 1 and changed.nunique() == 1:  # as with K1/aligned.bam and K2/aligned.bam
        keep_whole = True
    elif label_ids is None:
        keep_whole = own.label == "sample" and table.entry.value_column is None
    else:
        keep_whole = names.isin(label_ids).sum() > shortened.isin(label_ids).sum()
    if not keep_whole:
        return table
    return replace(table, entry=table.entry.model_copy(update={"id_pattern": None}))
