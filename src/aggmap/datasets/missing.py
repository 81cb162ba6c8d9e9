"""The entry's ``missing``: further numbers and words that mean "not measured"."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from aggmap.datasets.parsing.names import as_number
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.parts import feature_prefix

# For the whole table, or by block.
MissingCodes = Sequence[float] | Mapping[str, "MissingCodes"]


def missing_codes(entry: DatasetSpec) -> MissingCodes:
    return [number for it in entry.missing if (number := as_number(str(it))) is not None]


def missing_words(entry: DatasetSpec) -> list[str]:
    return [str(it) for it in entry.missing if as_number(str(it)) is None]


def blank_codes(table: pd.DataFrame, codes: MissingCodes) -> pd.DataFrame:
    if not codes:
        return table
    if isinstance(codes, Mapping):
        parts = [
            blank_codes(table.loc[:, table.columns.str.startswith(feature_prefix(block))], own)
            for block, own in codes.items()
        ]
        return pd.concat(parts, axis="columns")[table.columns]
    values = table.to_numpy(np.float32, na_value=np.nan, copy=True)
    values[np.isin(values, np.array(codes, np.float32))] = np.nan
    return pd.DataFrame(values, table.index, table.columns, copy=False)
