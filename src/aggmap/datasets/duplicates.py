"""Sample or feature names that occur more than once, under the entry's ``duplicates``."""

from collections import Counter
from collections.abc import Iterable, Mapping

import pandas as pd

from aggmap.datasets.parsing.sheet import UNNAMED, Sheet
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec

_MERGING = ("sum", "mean")


def settle_duplicates(sheet: Sheet, entry: DatasetSpec, notes: list[str]) -> Sheet:
    """Refuse, drop or number repeats. Those to be merged stay, for `merge_duplicates`."""
    if entry.duplicates == "number":
        sheet = _number_columns(sheet, "features", notes)
        if entry.label == "sample":  # the names are classes, which are bound to repeat
            sheet = _number_columns(sheet.transposed(), "samples", notes).transposed()
    _refuse_nameless(sheet)
    kept = []
    axes = (("sample", sheet.rows, sheet.columns), ("feature", sheet.columns, sheet.rows))
    for what, offsets, across in axes:
        repeated = offsets.index.duplicated()
        kept.append(~repeated | (entry.duplicates in _MERGING))
        if not repeated.any() or entry.duplicates in _MERGING:
            continue
        if entry.duplicates != "first":
            raise InputError(_refusal(sheet.source, what, offsets.index, len(across)))
        notes.append(f"Kept the first of each {what} name and left out {repeated.sum():,} repeats.")
    return sheet.select(*kept)


def merge_duplicates(values: pd.DataFrame, entry: DatasetSpec, notes: list[str]) -> pd.DataFrame:
    """Add up or average what shares a name. A value is missing only if all its parts are."""
    for what in ("sample", "feature"):
        if repeats := values.index.duplicated().sum():
            by_name = values.groupby(level=0, sort=False)
            values = by_name.sum(min_count=1) if entry.duplicates == "sum" else by_name.mean()
            notes.append(f"Merged {repeats:,} repeats of {what} names by their {entry.duplicates}.")
        values = values.T
    return values.astype("float32")


def names_as_written(before: Sheet, after: Sheet, entry: DatasetSpec) -> dict[str, str]:
    """By feature and in the file's order, the name that it had before `settle_duplicates`."""
    if entry.duplicates != "number":
        return {}
    return dict(zip(after.columns.index.tolist(), before.columns.index.tolist(), strict=True))


def check_numbered_alike(
    first: Mapping[str, str], further: Mapping[str, str], used: Iterable[str], source: str
) -> None:
    """Refuse a further table in which a ``used`` feature may have got another one's number.

    ``first`` and ``further`` are the two tables' `names_as_written`. A number means the same in
    both only if they list their features in the same order, and repeat that name equally often.
    """
    numbered = [name for name in used if name in first and further.get(name, name) != name]
    if not numbered:
        return
    in_first, in_further = Counter(first.values()), Counter(further.values())
    if [name for name in first if name in further] != [name for name in further if name in first]:
        fault = "lists the features in another order than the first table"
    elif numbered := [it for it in numbered if in_first[first[it]] != in_further[further[it]]]:
        fault = "repeats a feature's name more or less often than the first table"
    else:
        return
    raise InputError(
        f"{source} {fault}, so it is unclear which of its features are {listing(numbered, 4)}. "
        "List the features alike in both, give each a name of its own, leave these out with "
        "`drop`, or merge them with `duplicates: sum` or `mean`."
    )


def one_row_each(metadata: pd.DataFrame, source: str) -> pd.DataFrame:
    """The description of each merged sample, on which its rows must agree."""
    metadata = metadata[
        ~metadata.reset_index(drop=True).assign(_id=metadata.index).duplicated().array
    ]
    if len(differing := metadata.index[metadata.index.duplicated()]):
        raise InputError(
            f"{source}: the rows of {listing(differing.unique(), 5)} cannot be merged, since they "
            f"differ under {listing(metadata)}. Correct them, or give each row an id of its own."
        )
    return metadata


def _number_columns(sheet: Sheet, what: str, notes: list[str]) -> Sheet:
    names = pd.Series(sheet.columns.index).replace("", "unnamed")
    if not (repeated := names.duplicated(keep=False)).any() and "" not in sheet.columns.index:
        return sheet
    n_numbered = (repeated | (sheet.columns.index == "")).sum()
    notes.append(f"Kept {n_numbered:,} {what} without a name of their own, and numbered them.")
    while repeated.any():  # again if the table has an "a (1)" already
        numbers = (names.groupby(names).cumcount() + 1).astype(str)
        names = names.mask(repeated, names + " (" + numbers + ")")
        repeated = names.duplicated(keep=False)
    return sheet.renamed(columns=names)


def _refuse_nameless(sheet: Sheet) -> None:
    if len(unnamed := sheet.rows.index[sheet.rows.index.str.fullmatch(UNNAMED)]):
        raise InputError(
            f"{sheet.source}: {listing(unnamed)} holds values but has no name. If the header "
            "lies one cell too far left, shift it; else name that column or list it under `drop`."
        )
    for what, offsets in (("sample", sheet.rows), ("feature", sheet.columns)):
        if "" in offsets.index:
            nameless = offsets.loc[[""]]
            keep = f" `duplicates: number` keeps all {len(nameless):,} such features."
            raise InputError(
                f"{sheet.source}: the {what} in row {nameless.iloc[0] // sheet.grid.shape[1] + 1} "
                f"has no name under {offsets.index.name!r}. Name it, or choose another column "
                f"with `id`.{keep * (what == 'feature')}"
            )


def _refusal(source: str, what: str, names: pd.Index, n_across: int) -> str:
    repeats = names[names.duplicated()]
    found = f"{source}: these {what} names occur more than once: {listing(repeats.unique())}."
    wrong_column = f" If {names.name!r} is the wrong column of names, set `id` (`false` for none)."
    wrong_column *= bool(names.name)
    if len(repeats) >= len(names) * 2 / 3 and names.name:
        return (
            f"{found} With {names.nunique():,} names in {len(names):,} rows, it looks like a long "
            "table, which has a row for each sample and feature. Name its columns: `long: "
            f"{{sample: ..., feature: ..., value: ...}}`.{wrong_column}"
        )
    keep_all = "`number` keeps them all, " * (what == "feature")
    return (
        f"{found} Rename them, or set `duplicates`: {keep_all}`sum` and `mean` merge them, and "
        f"`first` discards {len(repeats):,} of the {len(names):,} {what}s "
        f"({len(repeats) * n_across:,} values).{wrong_column}"
    )
