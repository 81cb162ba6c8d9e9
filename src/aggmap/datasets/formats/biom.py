"""BIOM tables: version 1 is JSON, and version 2, which QIIME 2 packs into a .qza, is HDF5."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from aggmap.datasets.formats.compression import open_bytes
from aggmap.datasets.formats.matrix import explain_layout_errors, matrix_sheet, texts
from aggmap.datasets.parsing.limits import MOST_WORKBOOK_BYTES, check_limit, check_shape
from aggmap.datasets.parsing.sheet import Sheet


def read_biom(path: Path, sheet: object) -> Sheet:
    with open_bytes(path, sheet) as file:
        content = file.read(MOST_WORKBOOK_BYTES + 1)
    check_limit(path, len(content), MOST_WORKBOOK_BYTES, "bytes once unpacked")
    with explain_layout_errors(path, "BIOM"):
        read = _from_hdf5 if content.startswith(b"\x89HDF") else _from_json
        return read(str(path), content)


def _from_hdf5(source: str, content: bytes) -> Sheet:
    import h5py

    with h5py.File(io.BytesIO(content)) as file:
        axes = file["sample"], file["observation"]
        ids = [texts(axis["ids"][:]) for axis in axes]
        shape = len(ids[0]), len(ids[1])
        check_shape(source, *shape)
        parts = tuple(file[f"sample/matrix/{name}"][:] for name in ("data", "indices", "indptr"))
        matrix = scipy.sparse.csr_array(parts, shape)
        matrix.check_format()
        about = [
            {name: texts(column[:]) for name, column in axis.get("metadata", {}).items()}
            for axis in axes
        ]
    return matrix_sheet(source, "biom", matrix.toarray(), ids[0], ids[1], about[0], about[1])


def _from_json(source: str, content: bytes) -> Sheet:
    table = json.loads(content)
    axes = table["columns"], table["rows"]
    shape = len(axes[1]), len(axes[0])
    check_shape(source, *shape)
    values = np.array(table["data"], float)
    if table["matrix_type"] == "sparse":
        rows, columns, counts = values.reshape(-1, 3).T
        places = rows.astype(int), columns.astype(int)
        values = scipy.sparse.coo_array((counts, places), shape).toarray()
    samples, features = (texts(item["id"] for item in axis) for axis in axes)
    return matrix_sheet(source, "biom", values.T, samples, features, *map(_json_metadata, axes))


def _json_metadata(items: list[dict[str, Any]]) -> dict[str, list[str]]:
    records = [item.get("metadata") or {} for item in items]
    names = dict.fromkeys(name for record in records for name in record)
    return {name: texts(record.get(name) for record in records) for name in names}
