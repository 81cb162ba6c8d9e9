"""The tables and vectors in an R data file, under the names by which R would reach them."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from aggmap.errors import InputError, listing


@dataclass(frozen=True)
class RObject:
    """A matrix, data frame, vector or ExpressionSet.

    Attributes
    ----------
    cells : DataFrame
        Its rows have a ``RangeIndex`` where R has no names for them. A vector is one column.
    samples : DataFrame, optional
        An ExpressionSet's description of its samples, which are the columns of ``cells``.
    """

    cells: pd.DataFrame
    is_vector: bool = False
    samples: pd.DataFrame | None = None

    def __str__(self) -> str:
        n_rows, n_columns = self.cells.shape
        return f"{n_rows:,} values" if self.is_vector else f"{n_rows:,} x {n_columns:,}"


class _NamedText(np.ndarray):
    """A character vector with names. rdata keeps only those of numbers."""

    names: np.ndarray


def load_objects(path: Path) -> dict[str, RObject]:
    """All that can be read as a table or a vector. Those within lists are named ``list$part``."""
    import rdata

    class Converter(rdata.conversion.SimpleConverter):
        def _convert_next(self, data: Any) -> Any:
            value = super()._convert_next(data)
            found = getattr(data, "object", data)  # a whole file wraps its object
            if found.info.type.name == "STR" and isinstance(value, np.ndarray):
                attributes = rdata.conversion.convert_attrs(found, self._convert_next)
                if "names" in attributes:
                    named = value.view(_NamedText)
                    named.names = attributes["names"]
                    return named
            return value

    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "data.frame": _data_frame}
    classes |= {"factor": _factor, "ordered": _factor}
    try:
        with warnings.catch_warnings(action="ignore"):  # on classes that it has no type for
            parsed = rdata.parser.parse_file(path)
            content = Converter(classes, default_encoding="utf-8").convert(parsed)
    except (OSError, MemoryError):
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as why:  # the parser has no error type of its own
        raise InputError(
            f"{path} is damaged, is no R data file, or holds an object that cannot be read "
            f"({why!r}). In R, save the table alone with `saveRDS` or `write.csv`."
        ) from why
    return {name or path.stem: found for name, found in _walk("", content)}


def _data_frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
    from rdata.conversion import dataframe_constructor

    names = pd.Index(attributes["names"])
    if names.has_duplicates:  # `columns` has already lost all but one of each
        raise InputError(
            f"a data frame has the columns {listing(names[names.duplicated()].unique())} more "
            "than once. In R, rename them with `make.unique`, or save it as a matrix."
        )
    # Through xarray, a column whose values have names would not be taken by position.
    plain = {name: it.values if hasattr(it, "coords") else it for name, it in columns.items()}
    return dataframe_constructor(plain, attributes)


def _factor(codes: Any, attributes: Mapping[str, Any]) -> pd.Categorical | pd.Series:
    codes = np.ma.filled(np.nan_to_num(codes.values) if hasattr(codes, "coords") else codes, 0)
    values = pd.Categorical.from_codes(codes.astype(int) - 1, attributes["levels"], validate=False)
    return pd.Series(values, attributes["names"]) if "names" in attributes else values


def _walk(name: str, content: Any) -> Iterator[tuple[str, RObject]]:
    if isinstance(content, SimpleNamespace) and "phenoData" in vars(content):
        assays = getattr(content.assayData, "frame", None) or content.assayData
        if "exprs" in assays and (values := _as_object(assays["exprs"])):
            yield name, RObject(values.cells, samples=content.phenoData.data)
    elif isinstance(content, dict):
        parts = [
            found
            for key, part in content.items()
            for found in _walk(f"{name}${key}" if name else str(key), part)
        ]
        if len(parts) == len(content) > 1 and all(_is_one_sample(part) for _, part in parts):
            columns = [part.cells.iloc[:, 0] for _, part in parts]
            yield name, RObject(pd.concat(columns, axis=1, keys=list(content), sort=False))
        else:
            yield from parts
    elif found := _as_object(content):
        yield name, found


def _is_one_sample(part: RObject) -> bool:
    """Whether a list's part is numbers with names, as `lapply` leaves each sample's counts."""
    names = part.cells.index
    is_named = not isinstance(names, pd.RangeIndex) and names.is_unique
    return part.is_vector and is_named and pd.api.types.is_numeric_dtype(part.cells.iloc[:, 0])


def _as_object(content: Any) -> RObject | None:
    if isinstance(content, pd.DataFrame):
        return RObject(content)
    if isinstance(content, _NamedText):
        content = pd.Series(content.tolist(), content.names.tolist())
    if isinstance(content, pd.Series | pd.Categorical):
        return RObject(pd.DataFrame({"value": content}), is_vector=True)
    if getattr(content, "ndim", None) not in (1, 2):
        return None
    has_names = hasattr(content, "coords")
    names = [content.indexes.get(axis) for axis in content.dims] if has_names else []
    cells = pd.DataFrame(content.values if has_names else content, *names)
    if isinstance(cells.columns, pd.RangeIndex):
        cells.columns = [f"V{number + 1}" for number in cells.columns]  # as R would call them
    return RObject(cells, is_vector=content.ndim == 1)
