"""Labels that a public source gives without ids, in the order of its table's samples."""

from collections.abc import Sequence

import pandas as pd

from aggmap.datasets.parsing.sheet import Sheet
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError


def read_unnamed_labels(sheets: Sequence[Sheet]) -> pd.DataFrame:
    """The rows of all label files as text."""
    parts = [pd.DataFrame({it: sheet.text(it) for it in sheet.columns.index}) for sheet in sheets]
    return pd.concat(parts).fillna("")


def name_in_order(labels: pd.DataFrame, samples: Samples) -> pd.DataFrame:
    if len(labels) != len(samples.values):
        raise InputError(
            f"{samples.source} has {len(samples.values):,} samples, but there are "
            f"{len(labels):,} labels. `labels_in_order` needs one for each."
        )
    return labels.set_axis(samples.values.index)
