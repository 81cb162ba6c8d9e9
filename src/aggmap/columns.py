"""Tables whose columns are known by name, whatever their order."""

from collections.abc import Iterable
from typing import Any

import narwhals
import pandas as pd

from aggmap.errors import InputError, listing


def as_pandas(table: Any) -> Any:
    """A Polars or Arrow table as a pandas one, so that its names count. All else is unchanged."""
    if isinstance(table, pd.DataFrame):
        return table
    frame = narwhals.from_native(table, eager_only=True, pass_through=True)
    return frame.to_pandas() if isinstance(frame, narwhals.DataFrame) else table


def match_columns(table: pd.DataFrame, names: Iterable[object]) -> pd.DataFrame:
    """Return the columns called ``names``, in that order. Other columns are ignored.

    Names are compared and returned as text, so the peak ``3044`` is the column ``"3044"``.

    Examples
    --------
    >>> table = pd.DataFrame({"b": [1], "note": ["x"], 7: [2]})
    >>> list(match_columns(table, ["7", "b"]))
    ['7', 'b']
    """
    wanted = pd.Index([str(name) for name in names])
    present = pd.Index([str(name) for name in table.columns])
    repeated = present[present.duplicated()].intersection(wanted)
    if len(repeated):
        raise InputError(
            f"The table has more than one column called {listing(repeated)}. "
            "Rename, merge or drop the repeats."
        )
    positions, absent = present.get_indexer_non_unique(wanted)
    if len(absent):
        raise InputError(
            f"The table lacks {len(absent):,} of the {len(wanted):,} features needed: "
            f"{listing(wanted[absent])}. Add these columns, with samples in rows."
        )
    matched = table if present.equals(wanted) else table.iloc[:, positions]
    return matched.set_axis(wanted, axis="columns")


def refuse_empty_samples(table: pd.DataFrame) -> None:
    """Imputation would give a sample without a single value a class all the same."""
    if len(empty := table.index[table.isna().all(axis=1)]):
        raise InputError(
            f"The new samples {listing(empty, 5)} have no value for any feature that the model "
            "reads. Remove them."
        )
