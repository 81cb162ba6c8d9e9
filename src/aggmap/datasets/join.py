"""The label file, joined to the samples by id and never by position."""

import re
from collections.abc import Sequence

import pandas as pd

from aggmap.datasets.ids import ID_NAME, name_rows, refuse_join_by_position
from aggmap.datasets.names import find, first_of_each
from aggmap.datasets.samples import Samples
from aggmap.datasets.sheet import Sheet
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec


def read_labels(sheets: Sequence[Sheet], entry: DatasetSpec) -> pd.DataFrame:
    """The rows of all label files as text, indexed by id. ``file`` tells several files apart."""
    parts = [_fields(sheet, entry) for sheet in sheets]
    if len(parts) > 1:
        parts = [part.assign(file=str(it)) for part, it in zip(parts, entry.labels, strict=True)]
    labels = pd.concat(parts).fillna("")
    labels = labels[labels.index != ""]
    if not len(labels):
        raise InputError(f"{_sources(sheets)} has no ids under {labels.index.name!r}. Set `id`.")
    # A row that repeats another in every column that is used says nothing new.
    used = [find(name, labels) for name in entry.sample_columns.values()]
    said = [labels.index, *(labels[name] for name in used if name)]
    labels = labels[~pd.MultiIndex.from_arrays(said).duplicated()]
    allowed = entry.duplicates == "first"
    hint = f" If {labels.index.name!r} is not the column of sample ids, set `id`."
    return labels[first_of_each(labels.index, "sample", _sources(sheets), allowed, hint)]


def join_labels(
    samples: Samples, labels: pd.DataFrame, sheets: Sequence[Sheet], entry: DatasetSpec
) -> None:
    """Add the label file's columns to the fields, and set aside samples that it does not list."""
    ids = samples.fields.index.to_series()
    if entry.join_on is not None:
        ids = samples.column(entry.join_on, "join_on")
    listed = ids.isin(labels.index)
    unlisted, spare = ids[~listed].tolist(), labels.index.difference(ids, sort=False).tolist()
    source = _sources(sheets)
    # Leftovers on one side are a subset. On both sides, they are likely the same ids misspelt.
    if not listed.any() or (unlisted and spare and not entry.allow_unmatched):
        raise InputError(
            f"{len(unlisted):,} of the {len(ids):,} sample ids of {samples.source} are not in "
            f"{source} ({listing(unlisted, 5)}), and {len(spare):,} ids of that file match no "
            f"sample ({listing(spare, 5)}). {_remedy(unlisted, spare, labels, listed.any())}"
        )
    _refuse_rival_ids(ids, labels, source, entry)
    if spare:
        samples.notes.append(f"Ids in the label file that match no sample: {len(spare):,}.")
    joined = labels.reindex(ids).set_axis(ids.index).fillna("")
    for name in joined.columns.intersection(samples.fields.columns):
        here, there = samples.fields[name], joined[name]
        differing = (here != there) & (here != "") & (there != "")
        if differing.any() and any(find(it, [name]) for it in entry.sample_columns.values()):
            raise InputError(
                f"{samples.source} and {source} disagree on {name!r} for "
                f"{listing(ids.index[differing], 5)}. Correct one, or remove it from the table."
            )
        joined[name] = there.where(there != "", here)
    samples.fields = samples.fields.assign(**joined)
    samples.source = f"{samples.source} with {source}"
    samples.set_aside(~listed, f"that the label file does not list: {listing(unlisted, 5)}")


def _fields(sheet: Sheet, entry: DatasetSpec) -> pd.DataFrame:
    if sheet.fields is not None:
        column = next(filter(None, (find(name, sheet.fields) for name in entry.id_columns)), None)
        return sheet.fields.set_index(column, drop=False) if column else sheet.fields
    refuse_join_by_position(sheet, entry)
    sheet = name_rows(sheet, entry)
    label = entry.label
    if not find(label, sheet.columns.index) and find(label, sheet.rows.index):
        sheet = sheet.transposed()
    names = sheet.columns.index
    used = [find(name, names) for name in entry.sample_columns.values()]
    usable = names[~names.duplicated(keep=False) | names.isin(used)]
    fields = pd.DataFrame({name: sheet.text(name).to_numpy() for name in usable}, sheet.rows.index)
    return fields.assign(**{fields.index.name: fields.index}) if fields.index.name else fields


def _refuse_rival_ids(
    ids: pd.Series, labels: pd.DataFrame, source: str, entry: DatasetSpec
) -> None:
    """Where samples are numbered, a second column of numbers can match them about as well."""
    chosen = str(labels.index.name)
    if any(find(name, [chosen]) for name in entry.id_columns):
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


def _remedy(unlisted: list[str], spare: list[str], labels: pd.DataFrame, some: bool) -> str:
    holders = [name for name in labels if labels[name].isin(unlisted).sum() > len(unlisted) / 2]
    if len(holders) > 1:  # row numbers, perhaps
        return f"The label file has such values under {listing(holders)}: name the ids with `id`."
    if holders:
        return f"The label file has them under {holders[0]!r}: set `id: {holders[0]}`."
    by_skeleton = {_skeleton(name): name for name in spare}
    for name in unlisted:
        if twin := by_skeleton.get(_skeleton(name)):
            return f"Spell them alike in both files: {name!r} looks like {twin!r}."
    if some:
        return "Correct the ids, or set `allow_unmatched: true` to set those samples aside."
    return "Name the columns of ids with `id`, and say how the table lies with `samples_in`."


def _skeleton(name: str) -> str:
    """What is left of an id after Excel and R have had their way with it."""
    return re.sub(r"\.0$|^x?0*(?=\d)|[\W_]", "", name.casefold())


def _sources(sheets: Sequence[Sheet]) -> str:
    return " and ".join(sheet.source for sheet in sheets)
