"""The samples of all of an entry's tables, one table's below another's."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from aggmap.datasets.dialects import choice_note
from aggmap.datasets.duplicates import check_numbered_alike
from aggmap.datasets.opening import Table, check_named_columns, with_fitting_id_pattern
from aggmap.datasets.parsing.sheet import NUMBERED
from aggmap.datasets.samples import Samples
from aggmap.datasets.tables import read_samples
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec

_ONE_SAMPLE_HINT = "If each file is one sample, name its column of values under `value_column`."


def read_tables(
    tables: list[Table],
    label_tables: list[Table],
    labels: pd.DataFrame | None,
    entry: DatasetSpec,
    optional: Sequence[str],
) -> Samples:
    """``labels`` are the rows of ``label_tables``. ``optional`` is as in `read_samples`."""
    check_named_columns([*tables, *label_tables], entry)
    ids = None if labels is None else labels.index
    parts = [
        read_samples(with_fitting_id_pattern(table, entry, ids), labels, optional)
        for table in tables
    ]
    samples = _stack_tables(parts, entry)
    dialects = {it.dialect.title: it.dialect for it in (*tables, *label_tables) if it.dialect}
    samples.dialects = list(dialects)
    samples.notes[:0] = filter(None, (choice_note(it, entry) for it in dialects.values()))
    return samples


def _stack_tables(parts: list[Samples], entry: DatasetSpec) -> Samples:
    first, *others = parts
    if not others:
        return first
    for other in others:
        if len(odd := first.values.columns.symmetric_difference(other.values.columns)):
            raise InputError(
                f"{first.source} and {other.source} differ in {len(odd):,} features: "
                f"{listing(odd)}. Give every table the same ones. {_ONE_SAMPLE_HINT}"
            )
        check_numbered_alike(
            first.names_as_written, other.names_as_written, first.values.columns, other.source
        )
    source = f"{first.source} and the tables after it"
    values = pd.concat([part.values for part in parts])
    named = zip(parts, map(str, entry.table), strict=True)
    metadata = pd.concat([part.metadata.assign(file=name) for part, name in named]).fillna("")
    if values.index.str.fullmatch(NUMBERED).all():
        values.index = metadata.index = pd.Index([f"row {i + 1}" for i in range(len(values))])
    if (repeated := values.index.duplicated()).any():
        raise InputError(
            f"{source} share the sample ids {listing(values.index[repeated])}. Rename them. "
            f"{_ONE_SAMPLE_HINT}"
        )
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    return replace(first, source=source, values=values, metadata=metadata, notes=notes)
