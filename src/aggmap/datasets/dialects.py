"""Which tool wrote a file, and the keys that follow from that. dialects.yaml lists them."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import yaml

from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.parsing.names import match_wildcards, matching_names
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError, suggestion
from aggmap.spec.dataset import BUILT_IN_FORMATS, DatasetSpec
from aggmap.spec.dialect import Dialect

_HEAD = 20  # rows among which a dialect's header must be
_ADDITIVE = ("id", "missing")
_CHOICES = ("value_column", "sample_pattern", "long")  # which values are taken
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
        if isinstance(content, Sheet):
            return named, None
        return named, _header_row(_head(content), content.shape[1], named)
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
        if name == "id":  # a column that the entry drops was not meant to name anything
            dropped = {found for it in entry.drop for found in matching_names(it, pd.Index(value))}
            value = [it for it in value if it not in dropped]
        if name not in own:
            changes[name] = value
        elif name in _ADDITIVE and getattr(entry, name):
            changes[name] = [*getattr(entry, name), *value]
    return entry.model_copy(update=changes)


def choice_note(dialect: Dialect, entry: DatasetSpec) -> str | None:
    """What the dialect chose on the user's behalf, unless the entry has chosen for itself."""
    if not dialect.note or dialect.keys.model_fields_set.intersection(_CHOICES, entry.to_dict()):
        return None
    return f"Read as {dialect.title}. {dialect.note}"


def _recognised(grid: Grid, for_labels: bool) -> Iterator[tuple[Dialect, int | None]]:
    head, side, width = _head(grid), _side(grid), grid.shape[1]
    top_row = np.asarray(pc.not_equal(head, "")).argmax() // width
    corner = head.slice(top_row * width, 1)
    for dialect in catalogue().values():
        if (
            dialect.for_labels == for_labels
            and (dialect.columns or dialect.rows or dialect.starts_with)
            and dialect.width in (None, width)
            and (dialect.starts_with is None or _matches(corner, [dialect.starts_with]).any())
        ):
            header = _header_row(head, width, dialect)
            if (header is not None or not dialect.columns) and all(
                _matches(side, names).any() for names in dialect.rows
            ):
                yield dialect, header


def _head(grid: Grid) -> pa.Array:
    return pc.utf8_lower(grid.cells[: _HEAD * grid.shape[1]])


def _side(grid: Grid) -> pa.Array:
    """The rows' names: the first column, or the second if R or pandas has numbered the rows."""
    width = grid.shape[1]
    is_numbered = width > 2 and pc.all(pc.utf8_is_digit(grid.cells[width::width])).as_py()
    return pc.utf8_lower(grid.cells[1 if is_numbered else 0 :: width])


def _header_row(head: pa.Array, width: int, dialect: Dialect) -> int | None:
    """The one row with the dialect's columns. What several rows have, such as lineages, is data."""
    rows = np.arange(len(head) // width if dialect.columns else 0)
    for names in dialect.columns:
        cells = pa.chunked_array([head.slice(row * width, width) for row in rows], head.type)
        rows = rows[_matches(cells, names).reshape(-1, width).any(axis=1)]
    return int(rows[0]) if len(rows) == 1 else None


def _matches(lowered: pa.Array, names: Sequence[str]) -> np.ndarray:
    return match_wildcards(lowered, [name.lower() for name in names])
