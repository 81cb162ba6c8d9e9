"""Several tables of the same samples, such as omics layers, joined by sample id."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from aggmap.datasets.matching import bare_id
from aggmap.datasets.parsing.names import find_name
from aggmap.datasets.parsing.sheet import NUMBERED
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.parts import feature_prefix

_MOST_LOST = 1 / 3  # of the samples, before the report warns


def read_blocks(entry: DatasetSpec, read: Callable[..., Samples]) -> Samples:
    """``read`` reads one entry. Later tables go by the first one's ids, and need no labels."""
    (first_name, first_entry), *others = entry.block_entries.items()
    blocks = {first_name: (first := read(first_entry))}
    for name, block in others:
        if block.table and block.table == first_entry.table:
            blocks[name] = read(block)
        else:
            blocks[name] = read(block, known=first.metadata)
            _check_ids(first, blocks[name], entry)
    return _join(blocks, entry)


def each_block(samples: Samples, entry: DatasetSpec) -> Iterator[tuple[Samples, DatasetSpec]]:
    """The blocks under their features' own names, or else the whole, for checks of those names."""
    if not entry.blocks:
        yield samples, entry
    for name, block in entry.block_entries.items():
        values = samples.values.loc[:, block_of(samples.values.columns) == name]
        values.columns = values.columns.str.removeprefix(feature_prefix(name))
        kept = [feature for feature in block.keep if find_name(feature, values.columns)]
        source = f"{samples.source}, block {name!r}"
        yield replace(samples, source=source, values=values), block.replace(keep=kept)


def _join(blocks: Mapping[str, Samples], entry: DatasetSpec) -> Samples:
    """The samples that every block has, so that each alone and all are compared on the same."""
    (_, first), *others = blocks.items()
    shared = [note for note in first.notes if all(note in block.notes for _, block in others)]
    own = [
        f"Block {name!r}: {it}" for name in blocks for it in blocks[name].notes if it not in shared
    ]
    joined = replace(first, notes=shared + own, warnings=[*first.warnings])
    for _, block in others:
        _add_metadata(joined, block, entry)
        joined.warnings += block.warnings
    for name, block in blocks.items():
        ids = joined.metadata.index.to_series()
        absent = ~ids.isin(block.values.dropna(how="all").index)
        joined.set_aside(absent, f"without values in the block {name!r}: {listing(ids[absent], 5)}")
    if (n_kept := len(joined.metadata)) < (1 - _MOST_LOST) * len(first.metadata):
        joined.warnings.append(
            f"Only {n_kept:,} of {len(first.metadata):,} samples are in every block, and no others "
            "are used. Check the ids, or leave out the block that has few."
        )
    parts = [
        block.values.loc[joined.metadata.index].add_prefix(feature_prefix(name))
        for name, block in blocks.items()
    ]
    joined.values, joined.feature_facts = pd.concat(parts, axis="columns"), {}
    joined.missing_codes = {name: block.missing_codes for name, block in blocks.items()}
    joined.dialects = list(dict.fromkeys(it for block in blocks.values() for it in block.dialects))
    joined.dropped = [name for block in blocks.values() for name in block.dropped]
    joined.names_as_written = {
        feature_prefix(name) + feature: feature_prefix(name) + written
        for name, block in blocks.items()
        for feature, written in block.names_as_written.items()
    }
    joined.display_names = {
        feature_prefix(name) + feature: shown
        for name, block in blocks.items()
        for feature, shown in block.display_names.items()
    }
    return joined


def block_of(features: pd.Index) -> np.ndarray:
    """Each feature's block, for a table that `read_blocks` made."""
    return np.array([name.partition(":")[0] for name in features])


def _add_metadata(joined: Samples, block: Samples, entry: DatasetSpec) -> None:
    theirs = block.metadata.reindex(joined.metadata.index).fillna("")
    if label := find_name(entry.label, theirs.columns.intersection(joined.metadata.columns)):
        here, there = joined.metadata[label], theirs[label]
        if (differing := (here != there) & (here != "") & (there != "")).any():
            raise InputError(
                f"{joined.source} and {block.source} disagree on {label!r} for "
                f"{listing(here.index[differing], 5)}. Correct one, or check the sample ids."
            )
    joined.metadata = joined.metadata.join(
        theirs.drop(columns=list(joined.metadata), errors="ignore")
    )


def _check_ids(first: Samples, other: Samples, entry: DatasetSpec) -> None:
    ids, own = first.values.index, other.values.index
    if ids.str.fullmatch(NUMBERED).all() or own.str.fullmatch(NUMBERED).all():
        raise InputError(
            f"{first.source} and {other.source} need sample ids, since blocks are never joined by "
            "position. Add a column of ids to each, or name it with `id`."
        )
    lacking, surplus = ids.difference(own, sort=False), own.difference(ids, sort=False)
    by_bare_id = {bare_id(name): name for name in surplus}
    twins = [(name, by_bare_id[bare_id(name)]) for name in lacking if bare_id(name) in by_bare_id]
    if len(lacking) == len(ids) or (twins and not entry.allow_unmatched):
        remedy = "Name each block's column of ids with `id`, or their part with `id_pattern`."
        if twins:
            remedy = "Spell them alike: {!r} looks like {!r}.".format(*twins[0])
        raise InputError(
            f"{len(lacking):,} of the sample ids of {first.source} ({listing(lacking, 5)}) are not "
            f"among those of {other.source} ({listing(surplus, 5)}). {remedy}"
        )
