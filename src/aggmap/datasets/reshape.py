"""Long tables, and files of one sample each, as one sheet with a column for each sample."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.header import find_table
from aggmap.datasets.parsing.ids import ID_NAME, PATIENT_NAME
from aggmap.datasets.parsing.limits import check_shape
from aggmap.datasets.parsing.names import as_number, find_name, require_name
from aggmap.datasets.parsing.numbers import MISSING
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec

# A file's name, less its folder and the endings that say what it holds.
FILE_STEM = r"([^/\\]+?)(?:[._-](?i:counts?|htseq|genes|results|txt|tsv|csv|tab|xlsx?|gz|bz2|xz))*$"


def widen(sheet: Sheet, entry: DatasetSpec, display_column: str | None) -> Sheet:
    """From a row for each sample and feature. A sample that was measured again comes twice."""
    assert entry.long
    columns, lack = sheet.columns.index, f"{sheet.source} has no column"
    value, *naming = (
        require_name(name, columns, "long", lack)
        for name in (entry.long.value, *entry.long.feature)
    )
    sample = _sample_column(sheet, entry, [value, *naming])
    all_rows = sheet
    if entry.duplicates == "refuse":
        sheet = _without_restated_values(sheet, [sample, *naming], value)
    samples, features = sheet.text(sample).to_numpy(), _feature_names(sheet, naming)
    sample_codes, feature_codes = pd.factorize(samples)[0], pd.factorize(features)[0]
    repeat = pd.Series(samples).groupby([sample_codes, feature_codes]).cumcount().to_numpy()
    if entry.duplicates == "refuse" and len(set(sample_codes[repeat > 0])) > sample_codes.max():
        raise InputError(_ambiguous_features(sheet, sample, naming, features[repeat > 0]))

    column_codes = pd.factorize(repeat * len(samples) + sample_codes)[0]
    first_of_column, first_of_feature = (
        np.unique(codes, return_index=True)[1] for codes in (column_codes, feature_codes)
    )
    check_shape(sheet.source, len(first_of_feature), len(first_of_column))
    places = np.full((len(first_of_column), len(first_of_feature)), -1)
    places[column_codes, feature_codes] = np.arange(len(samples))
    cells = sheet.cells(value)
    values = (cells.take(pa.array(rows, mask=rows < 0)) for rows in places)
    shown = [display_column] if display_column else []
    wide = Sheet.from_columns(
        f"{sheet.source}, made wide",
        features[first_of_feature],
        zip(samples[first_of_column], values, strict=True),
        {name: sheet.text(name).to_numpy()[first_of_feature] for name in shown},
        sheet.grid.separator,
    )
    return replace(wide, metadata=_about_samples(all_rows, entry, sample))


def one_sample_sheet(grid: Grid, value_column: int) -> Sheet:
    """A file whose values are known by their position, and which need have no header."""
    width = grid.shape[1]
    if value_column > width:
        raise InputError(f"{grid.source} has {width} columns, fewer than `value_column`.")
    is_remark = np.asarray(pc.starts_with(grid.cells[::width], "#"))
    rows = np.flatnonzero(grid.filled().any(axis=1) & ~np.logical_and.accumulate(is_remark))
    first = grid.row(rows[0])[value_column - 1] if len(rows) else ""
    if as_number(first) is None and first not in MISSING - {""}:
        return find_table(grid)
    names = [f"column {number + 1}" for number in range(width)]
    return Sheet(grid, pd.Series(rows * width), pd.Series(range(width), names))


def join_sample_files(
    files: Iterable[tuple[str, Sheet, DatasetSpec]], display_column: str | None
) -> Sheet:
    """From each file's path, which names its sample, its sheet, and its keys."""
    files = iter(files)
    path, first, entry = next(files)
    names = _names(first, entry)
    columns = [(path, _values(first, entry))]
    for path, sheet, entry in files:
        values = _values(sheet, entry)
        if not _names(sheet, entry).equals(names):
            values = values.take(_order(names, _names(sheet, entry), first.source, sheet.source))
        columns.append((path, values))
    source = first.source + " and the files after it" * (len(columns) > 1)
    about = {display_column: first.text(display_column).tolist()} if display_column else {}
    joined = Sheet.from_columns(source, names.to_pylist(), columns, about, first.grid.separator)
    paths = joined.columns.index[1:]
    return replace(joined, metadata=pd.DataFrame({"file": paths}, paths))


def _sample_column(sheet: Sheet, entry: DatasetSpec, taken: list[str]) -> str:
    assert entry.long
    columns = sheet.columns.index
    if entry.long.sample is not None:
        return require_name(entry.long.sample, columns, "long", f"{sheet.source} has no column")
    free = [name for name in columns if name not in taken]
    likely = [name for name in free if ID_NAME.fullmatch(name)]
    named = (find_name(name, free) for name in entry.id_columns)
    if column := next(filter(None, [*named, *likely, *free]), None):
        return column
    raise InputError(f"{sheet.source} has no column of samples beside {listing(taken)}. Add one.")


def _without_restated_values(sheet: Sheet, keys: list[str], value: str) -> Sheet:
    """One row for each, if a sample's rows for a feature all agree, as a protein's peptides do."""
    rows = pd.DataFrame({name: sheet.text(name).array for name in keys})
    repeated = rows.duplicated().to_numpy()
    if not repeated.any():
        return sheet
    rows[value] = sheet.text(value).array
    return sheet.select(rows=~repeated) if rows.duplicated()[repeated].all() else sheet


def _feature_names(sheet: Sheet, naming: list[str]) -> np.ndarray:
    """The first column, and in brackets each further one where it tells two features apart."""
    names, *further = (sheet.text(column).reset_index(drop=True) for column in naming)
    for detail in further:
        is_shared = detail.groupby(names).transform("nunique") > 1
        names = names.mask(is_shared, names + " (" + detail + ")")
    return names.to_numpy()


def _ambiguous_features(sheet: Sheet, sample: str, naming: list[str], repeats: np.ndarray) -> str:
    text = pd.DataFrame({name: sheet.text(name) for name in sheet.columns.index.unique()})
    telling = [name for name in text if not text.duplicated([sample, *naming, name]).any()]
    best = min(telling, key=lambda name: text.groupby([*naming, name]).ngroups, default=None)
    keep = (
        f"`feature: [{', '.join([*naming, best])}]` under `long` keeps them all. " if best else ""
    )
    return (
        f"{sheet.source}: every sample has several rows for one feature, such as "
        f"{listing(pd.unique(repeats), 3)}. {keep}If these {len(repeats):,} further rows are "
        "replicates, set `duplicates: mean`."
    )


def _about_samples(sheet: Sheet, entry: DatasetSpec, sample: str) -> pd.DataFrame:
    """The columns that the entry names, and any that are named like patients."""
    columns, samples = sheet.columns.index, sheet.text(sample).to_numpy()
    used = {find_name(name, columns) for name in entry.sample_columns.values()}
    about = {}
    for name in columns.unique():
        if name in used or PATIENT_NAME.fullmatch(name):
            by_sample = sheet.text(name).groupby(samples)
            varying = by_sample.nunique() > 1
            if name in used and varying.any():
                raise InputError(
                    f"{sheet.source}: the rows of {listing(varying.index[varying], 5)} differ "
                    f"under {name!r}. Give each sample one value there."
                )
            about[name] = by_sample.first()
    return pd.DataFrame(about, pd.unique(samples))


def _names(sheet: Sheet, entry: DatasetSpec) -> pa.Array:
    named = (find_name(name, sheet.columns.index) for name in entry.id_columns)
    return sheet.cells(next(filter(None, named), sheet.columns.index[0]))


def _values(sheet: Sheet, entry: DatasetSpec) -> pa.Array:
    columns, wanted = sheet.columns.index, entry.value_column
    if wanted is None:
        raise InputError(f"{sheet.source} is not of the first file's kind. Check that it is whole.")
    if isinstance(wanted, int) and wanted <= len(columns):
        return sheet.cells(columns[wanted - 1])
    lack = f"{sheet.source} has no column"
    return sheet.cells(require_name(wanted, columns, "value_column", lack))


def _order(wanted: pa.Array, found: pa.Array, first: str, other: str) -> np.ndarray:
    names, others = pd.Index(wanted.to_pylist()), pd.Index(found.to_pylist())
    odd = names.symmetric_difference(others).union(others[others.duplicated()].unique())
    if len(odd) or len(names) != len(others):
        raise InputError(
            f"{first} and {other} differ in their features: {listing(odd)}. Count all samples "
            "against the same reference. If each file lists only what was found, as MetaPhlAn's "
            "do, merge them with that tool's script."
        )
    return others.get_indexer(names)
