"""The label file, joined to the samples by id and never by position."""

import re
from collections.abc import Sequence

import pandas as pd

from aggmap.datasets.parsing.ids import ID_NAME, name_rows, refuse_join_by_position
from aggmap.datasets.parsing.names import find_name
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec


def read_labels(sheets: Sequence[Sheet], entry: DatasetSpec) -> pd.DataFrame:
    """The rows of all label files as text, indexed by id. ``file`` tells several files apart."""
    parts = [_metadata(sheet, entry) for sheet in sheets]
    if len(parts) > 1:
        parts = [part.assign(file=str(it)) for part, it in zip(parts, entry.labels, strict=True)]
    labels = pd.concat(parts).fillna("")
    labels = labels[labels.index != ""]
    if not len(labels):
        raise InputError(f"{_sources(sheets)} has no ids under {labels.index.name!r}. Set `id`.")
    # A row that repeats another in every column that is used says nothing new.
    used = [find_name(name, labels) for name in entry.sample_columns.values()]
    said = [labels.index, *(labels[name] for name in used if name)]
    labels = labels[~pd.MultiIndex.from_arrays(said).duplicated()]
    repeated = labels.index.duplicated()
    if repeated.any() and entry.duplicates != "first":
        raise InputError(
            f"{_sources(sheets)}: these samples occur, with different rows, more than once: "
            f"{listing(labels.index[repeated].unique())}. Correct them, or set `duplicates: "
            f"first`, which discards {repeated.sum():,} of the {len(labels):,} rows. If "
            f"{labels.index.name!r} is not the column of sample ids, set `id`."
        )
    return labels[~repeated]


def join_labels(
    samples: Samples, labels: pd.DataFrame, sheets: Sequence[Sheet], entry: DatasetSpec
) -> None:
    """Add the label file's columns to the metadata, and set aside samples that it does not list."""
    ids = samples.metadata.index.to_series()
    if entry.join_on is not None:
        ids = samples.column(entry.join_on, "join_on")
    listed = ids.isin(labels.index)
    unlisted, surplus = ids[~listed].tolist(), labels.index.difference(ids, sort=False).tolist()
    source = _sources(sheets)
    # Leftovers on one side are a subset. On both sides, they are likely the same ids misspelt.
    if not listed.any() or (unlisted and surplus and not entry.allow_unmatched):
        raise InputError(
            f"{len(unlisted):,} of the {len(ids):,} sample ids of {samples.source} are not in "
            f"{source} ({listing(unlisted, 5)}), and {len(surplus):,} ids of that file match no "
            f"sample ({listing(surplus, 5)}). {_remedy(unlisted, surplus, labels, listed.any())}"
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


def _metadata(sheet: Sheet, entry: DatasetSpec) -> pd.DataFrame:
    if sheet.metadata is not None:
        column = next(
            filter(None, (find_name(name, sheet.metadata) for name in entry.id_columns)), None
        )
        return sheet.metadata.set_index(column, drop=False) if column else sheet.metadata
    refuse_join_by_position(sheet, entry)
    sheet = name_rows(sheet, entry)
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


def _remedy(unlisted: list[str], surplus: list[str], labels: pd.DataFrame, some: bool) -> str:
    candidates = [name for name in labels if labels[name].isin(unlisted).sum() > len(unlisted) / 2]
    if len(candidates) > 1:  # row numbers, perhaps
        return (
            f"The label file has such values under {listing(candidates)}: name the ids with `id`."
        )
    if candidates:
        return f"The label file has them under {candidates[0]!r}: set `id: {candidates[0]}`."
    by_bare_id = {bare_id(name): name for name in surplus}
    for name in unlisted:
        if twin := by_bare_id.get(bare_id(name)):
            return f"Spell them alike in both files: {name!r} looks like {twin!r}."
    if some:
        return "Correct the ids, or set `allow_unmatched: true` to set those samples aside."
    return "Name the columns of ids with `id`, and say how the table lies with `samples_in`."


def bare_id(name: str) -> str:
    """What is left of an id after Excel and R have had their way with it."""
    return re.sub(r"\.0$|^x?0*(?=\d)|[\W_]", "", name.casefold())


def _sources(sheets: Sequence[Sheet]) -> str:
    return " and ".join(sheet.source for sheet in sheets)
