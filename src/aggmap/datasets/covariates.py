"""What is known of each sample beside its measurements: its batch, and covariates such as age."""

import numpy as np
import pandas as pd

from aggmap.datasets.design import column_without_gaps, unify_spelling
from aggmap.datasets.parsing.names import as_number
from aggmap.datasets.samples import Samples
from aggmap.datasets.vocabulary import means_no_label
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec

_MOST_CATEGORIES = 50


def read_batches(samples: Samples, entry: DatasetSpec) -> np.ndarray | None:
    """Each sample's site, plate or run."""
    if entry.batch is None:
        return None
    batches = unify_spelling(column_without_gaps(samples, entry, "batch"))
    if not 1 < batches.nunique() <= len(batches) / 2:
        raise InputError(
            f"{samples.source}: `batch` needs two or more batches of several samples each, but "
            f"the {len(batches):,} samples have {listing(batches.unique(), 5)} under "
            f"{batches.name!r}. Name another column, or remove the key."
        )
    return batches.to_numpy(str)


def read_covariates(samples: Samples, entry: DatasetSpec) -> pd.DataFrame | None:
    """A column for each covariate, of floats or of text, NaN where it is unknown."""
    if not entry.covariates:
        return None
    label = samples.column(entry.label, "label").name
    columns = [samples.column(name, "covariates") for name in entry.covariates]
    if any(column.name == label for column in columns):
        raise InputError(f"`covariates` names {label!r}, which is the label. Remove it.")
    covariates = pd.DataFrame({column.name: _parse(column, samples.source) for column in columns})
    for name, count in covariates.isna().sum().items():
        if count:
            samples.notes.append(f"The covariate {name!r} is unknown for {count:,} of the samples.")
    return covariates


def _parse(column: pd.Series, source: str) -> pd.Series:
    where = f"{source}: the covariate {column.name!r}"
    known = column.mask(column.isin(_words_for_unknown(column.unique().tolist())))
    numbers = known.map(as_number, na_action="ignore").astype(float)
    text = known[known.notna() & numbers.isna()]
    if text.empty:
        parsed = numbers
    elif numbers.nunique() > 10:
        raise InputError(
            f"{where} holds numbers, but also {listing(text.unique(), 5)} (sample "
            f"{text.index[0]!r}). Write a number there, or leave the cell empty."
        )
    else:
        parsed = unify_spelling(known.dropna()).reindex(known.index)
        if parsed.nunique() > min(_MOST_CATEGORIES, max(2, len(parsed) / 2)):
            raise InputError(
                f"{where} has {parsed.nunique():,} different texts among {len(parsed):,} samples "
                f"({listing(text.unique(), 4)}). Write it as numbers, or as a few categories."
            )
    if parsed.nunique() < 2:
        raise InputError(f"{where} does not vary between the samples. Remove it from `covariates`.")
    return parsed


def _words_for_unknown(values: list[str]) -> list[str]:
    """Codes such as -9 stand for "unknown" only in a column without other negative numbers."""
    unknown = [value for value in values if means_no_label(value, values)]
    if any((as_number(value) or 0) < 0 for value in values if value not in unknown):
        return [value for value in unknown if as_number(value) is None]
    return unknown
