"""The label file, joined to the samples by id and never by position."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import pandas as pd

from aggmap.datasets.matching import mismatch_remedy, pair_mangled, prefix_ids
from aggmap.datasets.opening import Table
from aggmap.datasets.parsing.ids import ID_NAME, name_rows, refuse_join_by_position
from aggmap.datasets.parsing.names import find_name
from aggmap.datasets.samples import Samples
from aggmap.datasets.selection import drop_annotations
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec


def read_labels(tables: Sequence[Table], entry: DatasetSpec) -> pd.DataFrame:
    """The rows of all label files as text, indexed by id. ``file`` tells several files apart."""
    parts, source = [_metadata(table) for table in tables], _sources(tables)
    for main, other in permutations(parts) if len(parts) == 2 else ():
        if _describes_further(main, other, entry):
            other = _one_row_an_id(other, entry, source).drop(columns=list(main), errors="ignore")
            further = other.reindex(main[other.index.name]).set_axis(main.index).fillna("")
            return _one_row_an_id(main.assign(**further), entry, source)
    if len(parts) > 1:
        parts = [part.assign(file=str(it)) for part, it in zip(parts, entry.labels, strict=True)]
    return _one_row_an_id(pd.concat(parts).fillna(""), entry, source)


def join_labels(
    samples: Samples, labels: pd.DataFrame, tables: Sequence[Table], entry: DatasetSpec
) -> None:
    """Add the label file's columns to the metadata, and set aside samples that it does not list."""
    ids = _joining_ids(samples, labels, tables, entry)
    listed = ids.isin(labels.index)
    unlisted, surplus = ids[~listed].tolist(), labels.index.difference(ids, sort=False).tolist()
    source = _sources(tables)
    # Leftovers on one side are a subset. On both sides, they are likely the same ids misspelt.
    if not listed.any() or (unlisted and surplus and not entry.allow_unmatched):
        raise InputError(
            f"{len(unlisted):,} of the {len(ids):,} sample ids of {samples.source} are not in "
            f"{source} ({listing(unlisted, 5)}), and {len(surplus):,} ids of that file match no "
            f"sample ({listing(surplus, 5)}). "
            f"{mismatch_remedy(unlisted, surplus, labels, listed.any())}"
        )
    _refuse_second_id_column(ids, labels, source, entry)
    if surplus:
        samples.notes.append(f"Ids in the label file that match no sample: {len(surplus):,}.")
    joined = labels.reindex(ids).set_axis(ids.index).fillna("")
    for name in joined.columns.intersection(samples.metadata.columns):
        here, there = samples.metadata[name], joined[name]
        differing = (here != there) & (here != "") & (there != "")
        if differing.any() and any(find_name(it, [name]) for it in entry.sample_columns.values()):
            raise InputError(
                f"{samples.source} and {source} disagree on {name!r} for "
                f"{listing(ids.index[differing], 5)}. Correct one, or remove it from the table."
            )
        joined[name] = there.where(there != "", here)
    samples.metadata = samples.metadata.assign(**joined)
    samples.source = f"{samples.source} with {source}"
    samples.set_aside(~listed, f"that the label file does not list: {listing(unlisted, 5)}")


def _joining_ids(
    samples: Samples, labels: pd.DataFrame, tables: Sequence[Table], entry: DatasetSpec
) -> pd.Series:
    """For each sample, what to look for among the label file's ids."""
    if entry.join_on is not None:
        return samples.column(entry.join_on, "join_on")
    named = (name for table in tables for name in table.optional_keys.group_columns)
    samples.default_group = next((str(name) for name in named if name in labels), None)
    names = samples.metadata.index
    if all(table.entry.join_on_prefix for table in tables):
        samples.default_group = str(labels.index.name)
        return prefix_ids(names, labels.index).to_series(names)
    if names.isin(labels.index).all():
        return names.to_series()
    restored = pair_mangled(names, labels.index)
    mangled = {name: id for id, name in pair_mangled(labels.index, names).items()}
    if pairs := restored | mangled:
        name, id = next(iter(pairs.items()))
        samples.notes.append(
            f"Joined {len(pairs):,} samples whose ids R has changed, such as {name!r} and {id!r}."
        )
        samples.values = samples.values.rename(index=restored)
        samples.metadata = samples.metadata.rename(index=restored)
    return samples.metadata.index.to_series().replace(mangled)


def _describes_further(main: pd.DataFrame, other: pd.DataFrame, entry: DatasetSpec) -> bool:
    """Whether ``other`` has more columns on ``main``'s samples or patients, and not more rows."""
    if all(find_name(entry.label, part) for part in (main, other)):
        return False
    return other.index.name in main and bool(main[other.index.name].isin(other.index).any())


def _one_row_an_id(labels: pd.DataFrame, entry: DatasetSpec, source: str) -> pd.DataFrame:
    labels = labels[labels.index != ""]
    if not len(labels):
        raise InputError(f"{source} has no ids under {labels.index.name!r}. Set `id`.")
    # A row that repeats another in every column that is used says nothing new.
    used = [find_name(name, labels) for name in entry.sample_columns.values()]
    said = [labels.index, *(labels[name] for name in used if name)]
    labels = labels[~pd.MultiIndex.from_arrays(said).duplicated()]
    repeated = labels.index.duplicated()
    if repeated.any() and entry.duplicates != "first":
        raise InputError(
            f"{source}: these samples occur, with different rows, more than once: "
            f"{listing(labels.index[repeated].unique())}. Correct them, or set `duplicates: "
            f"first`, which discards {repeated.sum():,} of the {len(labels):,} rows. If "
            f"{labels.index.name!r} is not the column of sample ids, set `id`."
        )
    return labels[~repeated]


def _metadata(table: Table) -> pd.DataFrame:
    sheet, entry = table.sheet, table.entry
    if sheet.metadata is not None:
        column = next(
            filter(None, (find_name(name, sheet.metadata) for name in entry.id_columns)), None
        )
        return sheet.metadata.set_index(column, drop=False) if column else sheet.metadata
    refuse_join_by_position(sheet, entry)
    sheet = name_rows(sheet, entry)
    if table.dialect:
        sheet = drop_annotations(sheet, replace(table, entry=table.dialect.keys))
    label = entry.label
    if not find_name(label, sheet.columns.index) and find_name(label, sheet.rows.index):
        sheet = sheet.transposed()
    names = sheet.columns.index
    used = [find_name(name, names) for name in entry.sample_columns.values()]
    usable = names[~names.duplicated(keep=False) | names.isin(used)]
    metadata = pd.DataFrame(
        {name: sheet.text(name).to_numpy() for name in usable}, sheet.rows.index
    )
    return (
        metadata.assign(**{metadata.index.name: metadata.index})
        if metadata.index.name
        else metadata
    )


def _refuse_second_id_column(
    ids: pd.Series, labels: pd.DataFrame, source: str, entry: DatasetSpec
) -> None:
    """Where samples are numbered, a second column of numbers can match them about as well."""
    chosen = str(labels.index.name)
    if any(find_name(name, [chosen]) for name in entry.id_columns):
        return
    enough = 0.8 * ids.isin(labels.index).sum()  # the true ids may have a few gaps or typos
    for name, column in labels.items():
        # Beside a column named like ids, a run order or a rank is no rival.
        plausible = ID_NAME.fullmatch(name) or not ID_NAME.fullmatch(chosen)
        matching = column[column.isin(ids)]
        differs = (matching != matching.index).any()
        if plausible and differs and matching.is_unique and ids.isin(matching).sum() >= enough:
            raise InputError(
                f"{source}: both {chosen!r} and {name!r} match the sample ids, in different "
                f"orders. Set `id: {name!r}` or `id: {chosen!r}`."
            )


def _sources(tables: Sequence[Table]) -> str:
    return " and ".join(table.sheet.source for table in tables)
