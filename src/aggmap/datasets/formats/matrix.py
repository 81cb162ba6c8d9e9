"""What the formats that store a matrix of numbers share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from aggmap.datasets.parsing.names import clean_text
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError


def matrix_sheet(
    source: str,
    dialect: str,
    values: np.ndarray,
    samples: Sequence[str],
    features: Sequence[str],
    about_samples: Mapping[str, Sequence[str]],
    about_features: Mapping[str, Sequence[str]],
) -> Sheet:
    """From ``values`` of shape (n_samples, n_features), with the features in rows."""
    if values.shape != (len(samples), len(features)):
        raise ValueError("its matrix and its names differ in size")
    columns = zip(samples, map(pa.array, values), strict=True)
    sheet = Sheet.from_columns(source, features, columns, about_features)
    metadata = pd.DataFrame(about_samples, sheet.columns.index[1:], dtype=str)
    return replace(sheet, metadata=metadata, dialect=dialect)


def texts(values: Any) -> list[str]:
    """An array of bytes, text or numbers as text, with "" for what is missing."""
    return [clean_text(_text(value)) for value in values]


@contextmanager
def explain_layout_errors(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (KeyError, ValueError, TypeError, IndexError) as why:
        raise InputError(
            f"{path} is damaged, or is no {kind} file ({why}). Save it again."
        ) from why


def _text(value: Any) -> str:
    if isinstance(value, list | np.ndarray):  # a lineage
        return "; ".join(filter(None, map(_text, value)))
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)
