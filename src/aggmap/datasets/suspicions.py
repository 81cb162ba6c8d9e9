"""Signs that a table which could be read is not what its entry takes it for."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from aggmap.datasets.parsing.names import extract
from aggmap.datasets.samples import Samples
from aggmap.errors import listing
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.detection import LOGARITHMS

# What Excel makes of MARCH1, SEPT2, OCT4 or DEC1, in a workbook and in text.
_MONTH = "(Feb|Mar|Apr|Sep|Oct|Nov|Dec)"
_DATE = re.compile(
    rf"(?i)\d{{4}}-\d\d-\d\d( 00:00:00)?|\d\d?/\d\d?/\d{{4}}|\d\d?[-.] ?{_MONTH}|{_MONTH}-\d\d"
)
_COVARIATE = re.compile(r"(?i)(age|sex|gender|bmi|weight|height|smok(er|ing))([ _.(-].*)?")
_REPLICATE = r"(.+)[_.-](?:[rR]ep|[rR])?\d\d?$"
_STEM = re.compile(r"[\W_]+|[^\W_]+")
_LARGEST_LOG = 35  # log2 of 3e10
_MANY_GAPS = 0.05
_LEAST_INTENSITY = 100  # counts that reach zero also reach 1, 2 and 3


def find_suspicions(samples: Samples, labels: pd.Series, entry: DatasetSpec) -> list[str]:
    """Sentences, each with the key that would settle it. The values are not yet transformed."""
    features = [name for name in samples.values.columns.tolist() if name not in entry.keep]
    values = samples.values.to_numpy()
    is_grouped = entry.group is not None or entry.join_on is not None or samples.default_group
    return [
        *(() if is_grouped else _about_ids(labels)),
        *_about_names(features, samples.dropped),
        *_about_values(values, entry),
    ]


def _about_ids(labels: pd.Series) -> Iterator[str]:
    stems = extract(_REPLICATE, labels.index)
    n_stems = stems.nunique()
    is_between = max(10, 3 * labels.nunique()) <= n_stems <= len(labels) / 1.5
    if is_between and labels.groupby(stems).nunique().max() == 1:
        example = labels.index[stems == stems[stems.duplicated()][0]]
        yield (
            f"The ids look like replicates of {n_stems:,} subjects ({listing(example, 3)}), and a "
            "model recognises a subject that it was trained on. If they are, set `group: sample` "
            f"and `group_pattern: '{_REPLICATE}'`; if not, `group: false`."
        )


def _about_names(features: list[str], dropped: list[str]) -> Iterator[str]:
    dates = list(filter(_DATE.fullmatch, features))
    if 0 < len(dates) <= len(features) / 2:
        yield (
            f"The features {listing(dates, 5)} are named by dates, as when Excel has changed gene "
            "symbols such as SEPT2. Their values are used; restore the names from the original."
        )
    stems = Counter(map(_stem, features)) if dropped else Counter()
    rare = {stem for stem in map(_stem, dropped) if 0 < stems[stem] <= len(features) / 2}
    if rare:
        alike = [name for name in features if _stem(name) in rare]
        yield (
            f"The features {listing(alike, 5)} are named like what `drop` lists. If they are no "
            "measurements either, list them too; `*` is a wildcard."
        )
    if covariates := list(filter(_COVARIATE.fullmatch, features)):
        yield (
            f"The features {listing(covariates, 5)} look like facts about the patients. List "
            "them under `covariates` or `drop`, or under `keep` if models are to use them."
        )


def _about_values(values: np.ndarray, entry: DatasetSpec) -> Iterator[str]:
    if not (is_positive := values > 0).any() or (values < 0).any():
        return
    gaps, zeros = np.isnan(values).mean(), (values == 0).mean()
    least, largest = values.min(where=is_positive, initial=np.inf), np.nanmax(values)
    takes_log = any(step.name in LOGARITHMS for step in entry.transform)
    if takes_log and largest < _LARGEST_LOG:
        positive = values[is_positive]
        if np.median(positive) > 2 and (positive % 1).any():
            yield (
                f"The values look logged already: they are fractions, and the largest is "
                f"{largest:.3g}. If they are, remove the logarithm from `transform`."
            )
    if gaps >= _MANY_GAPS and not zeros and entry.impute == "median":
        yield (
            f"{gaps:.0%} of the values are missing, and none is zero. If a gap means that nothing "
            "was detected, the median is too high for it: set `impute: zero` for counts, "
            "`half_minimum` for intensities, or `minimum` for their logs."
        )
    if zeros and least >= _LEAST_INTENSITY:
        yield (
            f"{zeros:.1%} of the values are zero, and the least other is {least:,.0f}. If a zero "
            "means not measured, set `missing: 0`."
        )


def _stem(name: str) -> str:
    return found[0].casefold() if (found := _STEM.match(name)) else ""
