"""The parts of a dataset's entry, its blocks and validation cohorts, and which keys they inherit.

Entries are plain mappings here. `DatasetSpec` checks what comes out.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from aggmap.errors import listing
from aggmap.spec.detection import Detection

Keys = Mapping[str, Any]

SOURCES = ("table", "geo", "firehose", "sklearn")
FILTERS = ("min_detected", "impute", "max_features", "min_variance")

# What only a whole dataset has.
_OF_DATASET = (
    *("title", "credit", "omics", "caveat", "base", "validation", "expect", "published"),
    *("permute", "feature_groups", "unlabelled", "predict", "layout", "pictures_only"),
    "extrapolate",
)
_HOLDING_OUT = ("folds", "leave_out", "test", "covariates", "batch")
_OF_SAMPLES = (
    *("labels", "label", "label_pattern", "classes", "where", "labels_in_order"),
    *("group", "group_pattern", "one_per_group"),
)
# The training samples settle which features a model reads.
_OF_TRAINING = (*_HOLDING_OUT, *FILTERS, "features", "keep", "drop_constant")


@dataclass(frozen=True)
class BlockFilters:
    """A block that a method reads, with what each fold does to its features."""

    name: str
    detection: Detection | None = None
    max_features: int | None = None
    min_variance: float | None = None


def feature_prefix(block: str) -> str:
    """What a block's features begin with. No block has a colon in its name."""
    return f"{block}:"


def with_filters_in_blocks(entry: Keys) -> dict[str, Any]:
    """Variances on different scales cannot be compared, so each block is filtered on its own."""
    filters = {key: entry[key] for key in FILTERS if key in entry}
    blocks = {name: filters | dict(own) for name, own in entry["blocks"].items()}
    return _without(entry, FILTERS) | {"blocks": blocks}


def block_keys(entry: Keys, own: Keys) -> dict[str, Any]:
    """The entry of one block, as if it were the only table."""
    refused = (*_OF_DATASET, *_HOLDING_OUT, *_OF_SAMPLES, "blocks", "drop_constant")
    _refuse(own, refused, "holds for all blocks, so it belongs beside `blocks`")
    return _overlay(_without(entry, (*_OF_DATASET, "blocks")), own)


def cohort_keys(entry: Keys, own: Keys) -> dict[str, Any]:
    """The entry of one validation cohort."""
    refused = (*_OF_DATASET, *_OF_TRAINING)
    _refuse(own, refused, "has no use in a cohort that is only tested on")
    keys = _overlay(_without(entry, refused), own)
    if blocks := entry.get("blocks"):
        changes: Keys = own.get("blocks", {name: {} for name in blocks})
        if not are_parts(changes) or changes.keys() != blocks.keys():
            raise ValueError(f"`blocks` needs the same ones as the dataset: {listing(blocks)}.")
        keys["blocks"] = {
            name: _overlay(_without(block, refused), changes[name])
            for name, block in blocks.items()
        }
    elif "blocks" in own:
        raise ValueError("a cohort can have `blocks` only if the dataset has them.")
    return keys


def are_parts(given: object) -> bool:
    return isinstance(given, Mapping) and all(isinstance(it, Mapping) for it in given.values())


def _overlay(inherited: Keys, own: Keys) -> dict[str, Any]:
    """One source of values replaces any other."""
    has_source = any(own.get(key) for key in SOURCES)
    return _without(inherited, SOURCES if has_source else ()) | dict(own)


def _without(keys: Keys, unwanted: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key not in unwanted}


def _refuse(own: Keys, refused: tuple[str, ...], why: str) -> None:
    for key in refused:
        if key in own:
            raise ValueError(f"`{key}` {why}.")
