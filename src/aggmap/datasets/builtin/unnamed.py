"""Built-in sets whose samples have no ids. Their checksums vouch for the order of the labels."""

import gzip
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.datasets.formats.errors import explain_read_errors
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError

Part = tuple[pd.DataFrame, Sequence[object]]


def read_unnamed(form: str, tables: Sequence[Path], labels: Sequence[Path]) -> Samples:
    """Read one pair of files, or a training and a test pair, with ``label`` and ``part``."""
    if len(tables) != len(labels) or len(tables) > 2:
        raise InputError(f"`format: {form}` takes one or two files under `table` and `labels`.")
    parts = ("train", "test") if len(tables) == 2 else ("sample",)
    values, metadata = [], []
    for part, table_path, label_path in zip(parts, tables, labels, strict=True):
        with explain_read_errors(table_path):
            table, names = _READERS[form](table_path, label_path)
        if len(table) != len(names):
            raise InputError(
                f"{table_path} has {len(table):,} samples but {label_path} has {len(names):,}."
            )
        values.append(table.astype(np.float32).set_axis(_numbered(part, len(table))))
        metadata.append(pd.DataFrame({"label": map(str, names), "part": part}, values[-1].index))
    return _with_shape(Samples(str(tables[0]), pd.concat(values), pd.concat(metadata)))


def read_sklearn(name: str) -> Samples:
    """A set that comes with scikit-learn. Its metadata is the column ``label``."""
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")()
    ids = _numbered("sample", len(bunch.data))
    values = pd.DataFrame(bunch.data, ids, list(map(str, bunch.feature_names)), dtype=np.float32)
    metadata = pd.DataFrame({"label": bunch.target_names[bunch.target].astype(str)}, ids)
    return _with_shape(Samples(f"scikit-learn's {name}", values, metadata))


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{number:0{len(str(count - 1))}}" for number in range(count)]


def _with_shape(samples: Samples) -> Samples:
    """Pixels are named ``pixel_<row>_<column>``, so the last one gives the image's shape."""
    kind, *position = samples.values.columns[-1].split("_")
    if kind == "pixel":
        samples.image_shape = [int(index) + 1 for index in position]
    return samples


def _idx(images: Path, labels: Path) -> Part:
    pixels = _idx_array(images, n_dimensions=3)
    names = [f"pixel_{row}_{column}" for row, column in np.ndindex(pixels.shape[1:])]
    values = pixels.reshape(len(pixels), -1) / np.float32(255)
    return pd.DataFrame(values, columns=names, copy=False), _idx_array(labels, 1).tolist()


def _idx_array(path: Path, n_dimensions: int) -> np.ndarray:
    content, start = gzip.decompress(path.read_bytes()), 4 + 4 * n_dimensions
    if content[:4] == bytes([0, 0, 8, n_dimensions]):
        shape = np.frombuffer(content[4:start], ">u4")
        if shape.prod() == len(content) - start:
            return np.frombuffer(content, np.uint8, offset=start).reshape(shape)
    raise InputError(f"{path} is not a whole IDX file of bytes in {n_dimensions} dimensions.")


def _islp(table: Path, labels: Path) -> Part:
    return pd.read_csv(table), pd.read_csv(labels).iloc[:, 0].tolist()


def _abundance(table: Path, labels: Path) -> Part:
    species = pd.read_csv(table, sep="\t", header=None, index_col=0)
    # The last rank is unique, and the whole lineage would fill a figure's axis.
    names = species.index.str.rpartition("|").get_level_values(-1).str.removeprefix("s__")
    return species.set_axis(names).T, labels.read_text(encoding="utf-8").split()


_READERS: dict[str, Callable[[Path, Path], Part]] = {
    "idx": _idx,
    "islp": _islp,
    "abundance": _abundance,
}
