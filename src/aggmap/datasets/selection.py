"""Which rows and columns are samples and features. Every sheet here has its samples in rows."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from aggmap.datasets.opening import Table
from aggmap.datasets.parsing.names import (
    extract,
    find_name,
    match_wildcards,
    matching_names,
    require_name,
)
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import RANKS, DatasetSpec

# Of a lineage such as k__Bacteria|p__Firmicutes: the letter of the last rank, and where each rank
# but the first starts. R makes a full stop of the bar.
_LINEAGE = re.compile(r"(?i)(?:.*[|;.] ?)?([dkpcofgst])__[^|;]*")
_RANK_START = re.compile(r"(?i)[|;.] ?[dkpcofgst]__")
_DEPTHS = {"d": 0} | {letter: depth for depth, letter in enumerate("kpcofgst")}


def drop_listed(sheet: Sheet, entry: DatasetSpec, elsewhere: list[str] | None) -> Sheet:
    """Remove the rows and columns under ``drop``. Each must be here or ``elsewhere``, if given."""
    others = [str(sheet.rows.index.name), str(sheet.columns.index.name), *(elsewhere or ())]
    ids = extract(entry.id_pattern, sheet.rows.index)
    features: list[str] = []
    dropped = np.zeros(len(ids), bool)
    for name in entry.drop:
        if found := matching_names(name, sheet.columns.index):
            features += found
        elif found := matching_names(name, sheet.rows.index.append(ids)):
            dropped |= sheet.rows.index.isin(found) | ids.isin(found)
        elif elsewhere is not None and not matching_names(name, pd.Index(others)):
            names = [*sheet.columns.index, *sheet.rows.index, *others]
            require_name(name, names, "drop", f"{sheet.source} has no column")
    # These are no features anyway, and are still needed.
    used = {find_name(name, sheet.columns.index) for name in entry.sample_columns.values()}
    return sheet.without(list(set(features) - used)).select(rows=~dropped)


def drop_annotations(sheet: Sheet, table: Table) -> Sheet:
    """Remove what the dialect drops, and columns that keys have used, unless the entry needs it."""
    entry, usual = table.entry, table.optional_keys
    any_case = [str(name).lower() for name in (*usual.drop, *usual.drop_where)]
    used = {table.display_column, *(find_name(name, table.header) for name in entry.drop_where)}
    if not any_case and used == {None}:
        return sheet

    def stays(names: pd.Index) -> np.ndarray:
        needed = [find_name(it, names) for it in (*entry.sample_columns.values(), *entry.keep)]
        lowered = pa.array([name.lower() for name in names.tolist()], pa.string())
        return ~(match_wildcards(lowered, any_case) | names.isin(used)) | names.isin(needed)

    return sheet.select(stays(sheet.rows.index), stays(sheet.columns.index))


def matching_samples(sheet: Sheet, entry: DatasetSpec) -> Sheet:
    return sheet.select(rows=_matches(sheet, sheet.rows.index, entry, "sample_pattern"))


def matching_features(sheet: Sheet, entry: DatasetSpec) -> Sheet:
    return sheet.select(columns=_matches(sheet, sheet.columns.index, entry, "feature_pattern"))


def one_rank(sheet: Sheet, entry: DatasetSpec, notes: list[str]) -> Sheet:
    """Of taxa that are listed beside their ancestors, those of ``rank``, or else the deepest."""
    if entry.rank is None:
        return sheet
    names = sheet.columns.index
    lineages = [_LINEAGE.fullmatch(name) for name in names]
    depths = np.array([_DEPTHS[found[1].lower()] if found else -1 for found in lineages])
    depth = min(RANKS.index(entry.rank), depths.max())
    if depth < 0 or depth not in depths:
        raise InputError(
            f"{sheet.source} has no taxa of the `rank` {entry.rank}, with names such as "
            f"k__Bacteria|p__Firmicutes. It has {listing(names, 2)}."
        )
    ancestors = {name[: end.start()] for name in names for end in _RANK_START.finditer(name)}
    if not names.isin(ancestors).any() and depth == depths.max():
        return sheet
    others = (depths != depth) & (depths >= 0)
    notes.append(
        f"Kept the {(depths == depth).sum():,} taxa of the rank {RANKS[depth]}, and left out "
        f"{others.sum():,} of other ranks, which count the same reads. `rank` chooses another."
    )
    return sheet.select(columns=~others)


def left_out(before: Sheet, after: Sheet) -> list[str]:
    """The names of the columns and rows that a step removed."""
    axes = ((before.columns, after.columns), (before.rows, after.rows))
    return [name for old, new in axes for name in old.index[~old.isin(new)]]


def _matches(sheet: Sheet, names: pd.Index, entry: DatasetSpec, key: str) -> np.ndarray:
    try:
        pattern = re.compile(getattr(entry, key))
    except re.error as error:
        raise InputError(f"`{key}` is no regular expression: {error}.") from None
    matches = np.array([bool(pattern.search(name)) for name in names.tolist()], bool)
    if len(names) and not matches.any():
        raise InputError(f"{sheet.source}: `{key}` matches none of {listing(names, 5)}.")
    return matches
