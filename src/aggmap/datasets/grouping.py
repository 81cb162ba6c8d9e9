"""The name of each sample's group, as `group` and `group_pattern` give it."""

import re

import pandas as pd

from aggmap.datasets.samples import Samples
from aggmap.spec.dataset import DatasetSpec


def group_names(samples: Samples, entry: DatasetSpec) -> pd.Series:
    """Empty for a sample whose group is unknown."""
    names, *others = (samples.column(name, "group") for name in entry.group_columns)
    if others:
        names = names.str.cat(others, sep="/").str.replace(r"^/+$", "", regex=True)
    if entry.group_pattern is None:
        return names
    pattern = re.compile(entry.group_pattern)

    def matched(name: str) -> str:
        found = pattern.search(name)
        return "/".join(found.groups("") or [found[0]]) if found else ""

    return names.map(matched)
