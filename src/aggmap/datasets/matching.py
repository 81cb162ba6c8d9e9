"""Sample ids that two files write differently."""

import re

import pandas as pd

from aggmap.errors import listing


def r_name(name: str) -> str:
    """What R's ``make.names`` makes of a column's name.

    Examples
    --------
    >>> r_name("10-T"), r_name("TCGA-AB-1234")
    ('X10.T', 'TCGA.AB.1234')
    """
    return re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}")


def pair_mangled(ids: pd.Index, others: pd.Index) -> dict[str, str]:
    """For each of ``ids`` that R made of exactly one of ``others``, that one."""
    originals = others.difference(ids, sort=False)
    by_r_name = pd.Series(originals, originals.map(r_name))
    by_r_name = by_r_name[~by_r_name.index.duplicated(keep=False)]
    return by_r_name[by_r_name.index.isin(ids.difference(others))].to_dict()


def prefix_ids(names: pd.Index, ids: pd.Index) -> pd.Index:
    """Each name's longest beginning among ``ids`` that ends where a word does; else the name."""
    known = set(ids)

    def prefix(name: str) -> str:
        ends = [found.start() for found in re.finditer(r"[\W_]|$", name)]
        return next((name[:end] for end in reversed(ends) if name[:end] in known), name)

    return names.map(prefix)


def mismatch_remedy(
    unlisted: list[str], surplus: list[str], labels: pd.DataFrame, some: bool
) -> str:
    """What to do about ``unlisted`` samples and ``surplus`` ids. ``some`` did match."""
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
    if not some and (remedy := _remedy_for_longer_names(unlisted[:50], surplus)):
        return remedy
    if some:
        return (
            f"Correct the ids, or set `allow_unmatched: true` to set those {len(unlisted):,} "
            "samples aside."
        )
    return "Name the columns of ids with `id`, and say how the table lies with `samples_in`."


def _remedy_for_longer_names(names: list[str], ids: list[str]) -> str | None:
    for name in names:
        for id in sorted((it for it in ids if it in name), key=len, reverse=True):
            if found := re.search(rf"(?<![^\W_]){re.escape(id)}(?![^\W_])", name):
                before, after = (
                    re.escape(part) for part in (name[: found.start()], name[found.end() :])
                )
                patient = " If that id is the sample's patient, set `join_on_prefix: true`."
                return (
                    f"{name!r} looks like {id!r}: take the id from each name with "
                    f"`id_pattern: '^{before}(.+){after}$'`.{patient * (not before)}"
                )
    return None


def bare_id(name: str) -> str:
    """What is left of an id after Excel and R have had their way with it."""
    return re.sub(r"\.0$|^x?0*(?=\d)|[\W_]", "", name.casefold())
