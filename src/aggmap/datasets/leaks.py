"""Columns that are bookkeeping, not measurements, and would let a model read off the answer."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from aggmap.datasets.parsing.ids import ID_NAME, PATIENT_NAME
from aggmap.datasets.parsing.names import as_number, require_name
from aggmap.datasets.parsing.sheet import UNNAMED
from aggmap.datasets.samples import Samples
from aggmap.datasets.tables import TOTAL
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec

_BY_CHANCE = 0.05  # features expected to repeat the label in a table without a leak
_NUMBER = r"[ _.-]*(id|no|nr|num|number|code|index|order|position|date|#)\.?"
_STEP = r"(sample|run|seq|sequencing|injection|inj|acquisition|extraction|library|assay|pcr|ms)"
_BOOKKEEPING = re.compile(
    r"(?i)label|class|target|outcome|group|fold|cohort|split|order|run|well|site|cent(er|re)|date"
    rf"|({_STEP}[ _.-]*)?(batch|plate|lane|flow[ _]?cell)({_NUMBER}|[ _.-]\d+)?"
    # Alone, some of these are genes or clinical measurements.
    rf"|({_STEP}|(medical[ _.-]?)?record|hospital|accession|admission|enrol+ment|collection|visit"
    rf"|study|lab|tube|box|well|chip|slide|array|sentrix|site|cent(er|re)|row|serial){_NUMBER}"
)


def refuse_leaks(samples: Samples, labels: pd.Series, entry: DatasetSpec) -> None:
    """Refuse features that look like an id, a group or the label, unless ``keep`` lists them."""
    features = samples.values.columns
    lack = f"{samples.source} has no feature"
    kept = [require_name(name, features, "keep", lack) for name in entry.keep]
    for suspect, why in _suspects(samples, labels, entry):
        if len(names := features[suspect & ~features.isin(kept)]):
            raise InputError(
                f"{samples.source}: among the features, {listing(names)} {why}. List under `drop` "
                "what is no measurement (or name it as `id` or `group`), and under `keep` what is."
            )


def _suspects(
    samples: Samples, labels: pd.Series, entry: DatasetSpec
) -> Iterator[tuple[np.ndarray, str]]:
    values = samples.values.to_numpy()
    for column in (labels, samples.column(entry.label, "label")):
        yield _constant_within_labels(values, column), f"only repeats the label {labels.name!r}"
    metadata = [samples.column(name, key) for key, name in entry.sample_columns.items()]
    for column in (samples.metadata.index.to_series(name="the sample ids"), *metadata):
        numbers = column.map(as_number).to_numpy(np.float32, na_value=np.nan)
        if len(set(numbers)) > 1:
            yield (values == numbers[:, None]).all(axis=0), f"is a copy of {column.name}"
    yield _is_running_number(values), "only numbers the samples"
    patterns = (ID_NAME, PATIENT_NAME, _BOOKKEEPING, TOTAL, UNNAMED)
    named = [any(it.fullmatch(name) for it in patterns) for name in samples.values.columns]
    yield np.array(named), "is unnamed, or named like an id, a batch, a label or a total"


def _constant_within_labels(values: np.ndarray, labels: pd.Series) -> np.ndarray:
    """Features with one value within each label, but not the same one in all."""
    levels, steady = [], np.ones(values.shape[1], bool)
    for rows in labels.groupby(labels).indices.values():
        block = values[rows]
        low, high = np.fmin.reduce(block), np.fmax.reduce(block)
        steady &= ~(low < high)
        # A value seen up to three times is constant by chance.
        seen = np.isfinite(block).sum(axis=0) >= max(4, len(rows) / 2)
        levels.append(np.where(seen, low, np.nan))
    repeating = steady & (np.fmin.reduce(levels) < np.fmax.reduce(levels))
    if repeating.any():
        # Among a few samples, one of many rare genes has 0 in one class and 1 in the other.
        is_extreme = (values == np.fmin.reduce(values)) | (values == np.fmax.reduce(values))
        n_two_valued = (is_extreme.all(axis=0) & ~steady).sum()
        if n_two_valued * 2.0 ** (1 - len(values)) > _BY_CHANCE:
            return np.zeros_like(repeating)
    return repeating


def _is_running_number(values: np.ndarray) -> np.ndarray:
    """Whole numbers that run through the samples, where chance could not have put them so."""
    counting = np.zeros(values.shape[1], bool)
    whole = np.flatnonzero((values == np.round(values)).all(axis=0))
    candidates, n_samples = values[:, whole], len(values)
    steps = np.diff(candidates, axis=0)
    if n_samples >= 8:
        counting[whole] |= (steps == 1).all(axis=0)
    if n_samples >= 15:
        counting[whole] |= (steps > 0).all(axis=0)
    if n_samples >= 30:
        spanning = whole[np.ptp(candidates, axis=0) == n_samples - 1]
        counting[spanning] |= (np.diff(np.sort(values[:, spanning], axis=0), axis=0) == 1).all(0)
    return counting
