"""AnnData's .h5ad files, through h5py: `anndata` itself would hold pandas at an older version."""

from pathlib import Path
from typing import Any

import numpy as np
import scipy

from aggmap.datasets.formats.matrix import explain_layout_errors, matrix_sheet, texts
from aggmap.datasets.parsing.limits import check_shape
from aggmap.datasets.parsing.names import require_name
from aggmap.datasets.parsing.sheet import Sheet


def read_h5ad(path: Path, sheet: object) -> Sheet:
    """``X``, or the matrix that ``sheet`` names: "raw" or a layer. ``obs`` is the metadata."""
    import h5py

    with path.open("rb") as handle, h5py.File(handle) as file, explain_layout_errors(path, ".h5ad"):
        places = {"X": ("X", "var")}
        places |= {layer: (f"layers/{layer}", "var") for layer in file.get("layers", ())}
        if raw := next((prefix for prefix in ("raw/", "raw.") if f"{prefix}X" in file), None):
            places["raw"] = f"{raw}X", f"{raw}var"
        # As with workbooks, the entry's `sheet` may be meant for another of its files.
        name = "X"
        if sheet is not None and len(places) > 1:
            name = require_name(sheet, places, "sheet", f"{path} has no matrix")
        matrix, var = places[name]
        samples, about_samples = _frame(file, "obs")
        features, about_features = _frame(file, var)
        check_shape(path, len(samples), len(features))
        values = _dense(file[matrix], (len(samples), len(features)))
    source = f"{path} (matrix {name!r})"
    return matrix_sheet(source, "h5ad", values, samples, features, about_samples, about_features)


def _dense(stored: Any, shape: tuple[int, int]) -> np.ndarray:
    if hasattr(stored, "dtype"):
        values = stored[:]
    else:
        kind = texts([stored.attrs.get("encoding-type") or stored.attrs["h5sparse_format"]])[0]
        sparse = scipy.sparse.csr_array if kind.startswith("csr") else scipy.sparse.csc_array
        matrix = sparse(tuple(stored[name][:] for name in ("data", "indices", "indptr")), shape)
        matrix.check_format()
        values = matrix.toarray()
    return values.astype(np.float32)


def _frame(file: Any, name: str) -> tuple[list[str], dict[str, list[str]]]:
    """A data frame's index and its columns, as any version of AnnData stores them."""
    stored = file[name]
    if hasattr(stored, "dtype"):  # before 0.7
        records = stored[:]
        index, *names = records.dtype.names
        columns = {it: _coded(records[it], file.get(f"uns/{it}_categories")) for it in names}
        return texts(records[index]), columns
    index = texts([stored.attrs["_index"]])[0]
    columns = {it: _column(stored, it) for it in texts(stored.attrs["column-order"])}
    return _column(stored, index), columns


def _column(frame: Any, name: str) -> list[str]:
    stored = frame[name]
    if hasattr(stored, "dtype"):
        return _coded(stored[:], frame.get(f"__categories/{name}"))
    if "codes" in stored:
        return np.array([*_column(stored, "categories"), ""])[stored["codes"][:]].tolist()
    return np.where(stored["mask"][:], "", texts(stored["values"][:])).tolist()


def _coded(values: np.ndarray, categories: Any) -> list[str]:
    if categories is None:
        return texts(values)
    return np.array([*texts(categories[:]), ""])[values].tolist()  # -1 is missing
