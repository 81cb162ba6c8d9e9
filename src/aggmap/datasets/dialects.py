"""Which tool wrote a file, and the keys that follow from that. dialects.yaml lists them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import yaml

from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.names import match_wildcards
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError, suggestion
from aggmap.spec.dataset import BUILT_IN_FORMATS, DatasetSpec
from aggmap.spec.dialect import Dialect

_HEAD = 20  # rows among which a dialect's header must be
_ADDITIVE = ("id", "missing")
# The readers take these from the dialect itself, since what they name need not be in the file.
_OPTIONAL = ("drop", "drop_where", "display_column")


@cache
def catalogue() -> dict[str, Dialect]:
    entries = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    return {name: Dialect.parse(entry, name) for name, entry in entries.items()}


def find_dialect(
    content: Grid | Sheet, entry: DatasetSpec, for_labels: bool
) -> tuple[Dialect | None, int | None]:
    """The dialect that ``format`` names or that the file shows, and its header's row if known."""
    dialects = catalogue()
    if entry.format not in (None, "plain", *dialects, *BUILT_IN_FORMATS):
        choices = suggestion(entry.format, ["plain", *dialects])
        raise InputError(f"There is no `format` {entry.format!r}. {choices}")
    if entry.format == "plain":
        return None, None
    named = dialects.get(entry.format or "")
    if named and named.for_labels == for_labels:
        return named, _header_row(content, named) if isinstance(content, Grid) else None
    if isinstance(content, Sheet):
        return (None if for_labels else dialects.get(content.dialect or "")), None
    return next(_recognised(content, for_labels), (None, None))


def with_keys(entry: DatasetSpec, dialect: Dialect | None) -> DatasetSpec:
    """The dialect's keys hold where the entry has none. Its ids and missing values are added."""
    if dialect is None:
        return entry
    own, changes = entry.to_dict(), {}
    for name in dialect.keys.model_fields_set.difference(_OPTIONAL):
        value = getattr(dialect.keys, name)
        if name not in own:
            changes[name] = value
        elif name in _ADDITIVE and getattr(entry, name):
            changes[name] = [*getattr(entry, name), *value]
    return entry.model_copy(update=changes)


def _recognised(grid: Grid, for_labels: bool) -> Iterator[tuple[Dialect, int | None]]:
    side = grid.cells[:: grid.shape[1]]
    start = side.filter(pc.not_equal(side, ""))[:1]
    for dialect in catalogue().values():
        if (
            dialect.for_labels == for_labels
            and (dialect.columns or dialect.rows or dialect.starts_with)
            and dialect.width in (None, grid.shape[1])
            and (dialect.starts_with is None or _has(start, dialect.starts_with))
            and all(_has(side, name) for name in dialect.rows)
        ):
            header = _header_row(grid, dialect)
            if header is not None or not dialect.columns:
                yield dialect, header


def _header_row(grid: Grid, dialect: Dialect) -> int | None:
    width = grid.shape[1]
    rows = np.arange(min(_HEAD, grid.shape[0]) if dialect.columns else 0)
    for name in dialect.columns:
        cells = pa.chunked_array(
            [grid.cells.slice(row * width, width) for row in rows], "large_string"
        )
        rows = rows[match_wildcards(cells, [name]).reshape(-1, width).any(axis=1)]
    return int(rows[0]) if len(rows) else None


def _has(cells: pa.Array, name: str) -> bool:
    return bool(match_wildcards(cells, [name]).any())
