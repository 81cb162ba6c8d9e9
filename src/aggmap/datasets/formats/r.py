"""R's .rds, .RData and .rda files. The entry's ``sheet`` chooses among their objects."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
import pyarrow as pa

from aggmap.datasets.formats.r_objects import RObject, load_objects
from aggmap.datasets.matching import bare_id, r_name
from aggmap.datasets.parsing.grid import TEXT, Grid
from aggmap.datasets.parsing.header import find_table
from aggmap.datasets.parsing.ids import ID_NAME
from aggmap.datasets.parsing.limits import check_shape
from aggmap.datasets.parsing.names import clean_text
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError


def read_r(path: Path, sheet: object) -> Grid | Sheet:
    """One object, or with ``sheet: x + y`` the table ``x`` whose samples ``y`` describes."""
    (name, table), *companions = _choose(path, load_objects(path), sheet)
    source = f"{path} (object {name!r})"
    if not table.cells.size:
        raise InputError(f"{source} is empty. Save it again.")
    check_shape(source, *table.cells.shape)
    if table.samples is None and not companions:
        return _grid(source, table.cells)

    cells = _with_row_names(table.cells)
    described = {} if table.samples is None else {"phenoData": table.samples}
    for name, companion in companions:
        columns = [name.rpartition("$")[2]] if companion.is_vector else companion.cells.columns
        about = _in_order_of_numbered(table.cells.index, companion.cells)
        described[name] = about.set_axis(columns, axis=1)
    in_columns = table.samples is not None or _has_samples_in_columns(source, cells, described)
    ids = pd.Index(map(clean_text, map(str, cells.columns if in_columns else cells.index)))
    metadata = pd.concat([_aligned(source, *it, ids) for it in described.items()], axis=1)
    return replace(
        find_table(_grid(source, cells, corner="feature" if in_columns else "sample"), header=0),
        samples_in="columns" if in_columns else "rows",
        metadata=metadata.loc[:, ~metadata.columns.duplicated()],
    )


def _choose(path: Path, objects: Mapping[str, RObject], sheet: object) -> list[tuple[str, RObject]]:
    if not objects:
        raise InputError(
            f"{path} holds no data frame, matrix or ExpressionSet. In R, make one with "
            "`as.matrix` or `as.data.frame`, and save that."
        )
    # As with workbooks, the entry's `sheet` may be meant for another of its files.
    if len(objects) == 1:
        return list(objects.items())
    by_size = sorted(objects, key=lambda name: -objects[name].cells.size)
    contents = ", ".join(f"{name!r} ({objects[name]})" for name in by_size[:20])
    contents += f" and {len(by_size) - 20:,} more" * (len(by_size) > 20)
    if sheet is None:
        raise InputError(
            f"{path} holds {contents}. Choose the table with `sheet`. If its labels are in "
            "another of these objects, name that too: `sheet: TABLE + LABELS`."
        )
    chosen = []
    for wanted in map(str.strip, str(sheet).split("+")):
        names = [name for name in objects if name.endswith(f"${wanted}")]
        names = [wanted] if wanted in objects else names
        if len(names) != 1:
            raise InputError(
                f"{path} has {'several objects' if names else 'no object'} {wanted!r}, which "
                f"`sheet` names. Choose from {contents}."
            )
        chosen.append((names[0], objects[names[0]]))
    return chosen


def _has_names(cells: pd.DataFrame) -> bool:
    """Numbers are no names: R keeps the old ones with the rows of a subset."""
    return not pd.api.types.is_integer_dtype(cells.index)


def _with_row_names(cells: pd.DataFrame) -> pd.DataFrame:
    """Rows without names take those of a first column of distinct text, or else are numbered."""
    if _has_names(cells):
        return cells
    first = cells.iloc[:, 0]
    if not pd.api.types.is_numeric_dtype(first) and first.is_unique:
        return cells.iloc[:, 1:].set_axis(first.astype(str))
    return cells.set_axis([f"row {number + 1}" for number in range(len(cells))])


def _in_order_of_numbered(numbers: pd.Index, described: pd.DataFrame) -> pd.DataFrame:
    """Row names such as 101 and 102 count if both have the same, unless they only run from 1."""
    if _has_names(described) or set(described.index) != set(numbers):
        return described
    return described.loc[numbers] if numbers.max() > len(numbers) else described


def _has_samples_in_columns(
    source: str, cells: pd.DataFrame, described: Mapping[str, pd.DataFrame]
) -> bool:
    name, first = next(iter(described.items()))
    if len(first) == cells.shape[0] == cells.shape[1]:
        in_rows, in_columns = (set(first.index) == set(names) for names in cells.axes)
        if in_rows == in_columns:
            raise InputError(
                f"{source} is square, so {name!r} could describe its rows or its columns. In R, "
                f"make {name!r} a data frame whose row names are the samples' names."
            )
        return in_columns
    return len(first) == cells.shape[1]


def _aligned(source: str, name: str, described: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    """As text, a row for each of ``ids``: by name where the names agree, or else in order."""
    if len(described) != len(ids):
        raise InputError(
            f"{source} has {len(ids):,} samples, but {name!r} describes {len(described):,}. "
            f"To join them by id, name {name!r} as the `sheet` of `labels` instead."
        )
    columns = {str(key): _text(column).to_pylist() for key, column in described.items()}
    text = pd.DataFrame(columns, ids, dtype=str).map(clean_text)
    candidates = _possible_ids(described)
    for spell, own in product((str, r_name), candidates):
        spelt, wanted = own.map(spell), ids.map(spell)
        if spelt.is_unique and set(spelt) == set(wanted):
            return text.set_axis(spelt).loc[wanted].set_axis(ids)
    if any(own.map(bare_id).isin(ids.map(bare_id)).any() for own in candidates):
        raise InputError(
            f"{source} and {name!r} name only some of their samples alike, so neither their names "
            "nor their order can be trusted. In R, give them the same names."
        )
    return text


def _possible_ids(described: pd.DataFrame) -> list[pd.Index]:
    """Its row names, and its columns of distinct values: of numbers, only those that may be ids."""
    candidates = [described.index] if _has_names(described) else []
    for position, (name, column) in enumerate(described.items()):
        likely = ID_NAME.fullmatch(str(name)) or (position == 0 and described.shape[1] > 1)
        if column.is_unique and (likely or not pd.api.types.is_numeric_dtype(column)):
            candidates.append(column)
    return [pd.Index(map(clean_text, _text(names).to_pylist())) for names in candidates]


def _grid(source: str, cells: pd.DataFrame, corner: str = "") -> Grid:
    """What `write.csv` would write, without row names that are only numbers."""
    columns = [(corner, cells.index)] if _has_names(cells) else []
    return Grid.from_columns(
        source, ((str(name), _text(column)) for name, column in [*columns, *cells.items()])
    )


def _text(values: pd.Series | pd.Index) -> pa.Array:
    text = pa.array(values, from_pandas=True).cast(TEXT).fill_null("")
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text
