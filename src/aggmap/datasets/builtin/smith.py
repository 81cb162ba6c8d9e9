"""The tasks of Smith et al. (2020): one pandas HDF5 store each, in an archive or a folder."""

import re
import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from aggmap.datasets.formats.errors import explain_read_errors
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError
from aggmap.files import sha256_of


def read_smith(path: Path, task: str) -> Samples:
    """Read the store of ``task``, such as "BRCA_stage". Its column ``label`` is 0 or 1."""
    ending = f"_{task}.h5"
    if path.is_dir():
        stores = sorted(path.rglob(f"[!.]*{ending}"))
        if len(stores) != 1:
            raise InputError(
                f"{path} holds {len(stores)} files named *{ending}. Name a folder with exactly one."
            )
        samples = _read_store(stores[0], str(stores[0]))
        samples.checksums = {str(stores[0]): sha256_of(stores[0])}
        return samples
    if path.suffix == ".h5":
        return _read_store(path, str(path))
    with TemporaryDirectory() as folder:
        store = Path(folder) / "task.h5"
        _extract(path, ending, store)
        return _read_store(store, f"{path} ({task})")


def ensembl_ids(path: Path, features: pd.Index) -> list[str]:
    """Those of ``features`` that a file mentions. Gene set O is public only within a web page."""
    with explain_read_errors(path):
        mentioned = {found.decode() for found in re.findall(rb"ENSG\d{11}", path.read_bytes())}
    return features[features.isin(mentioned)].tolist()


def _extract(path: Path, ending: str, target: Path) -> None:
    with explain_read_errors(path):
        try:
            with tarfile.open(path, "r|*") as archive:
                for member in archive:
                    name = Path(member.name).name
                    is_store = name.endswith(ending) and not name.startswith(".")
                    if is_store and member.isfile() and (file := archive.extractfile(member)):
                        with target.open("wb") as copy:
                            return shutil.copyfileobj(file, copy)
        except tarfile.TarError as error:
            raise OSError(error) from error
    raise InputError(f"{path} holds no file named *{ending}. Check `task`.")


def _read_store(path: Path, source: str) -> Samples:
    try:
        # No checksum is known for these files, so nothing in them may be unpickled.
        with pd.HDFStore(path, "r", allow_pickle=False) as store:
            values, labels = store["expression"], store["labels"]
    except (LookupError, OSError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(
            f"{source} is not a pandas HDF5 store with the keys 'expression' and 'labels'. "
            "Copy it again, or save it in the fixed format with plain numbers and text."
        ) from error
    labels = pd.DataFrame(labels).iloc[:, 0]
    if not values.index.is_unique or not values.index.isin(labels.index).all():
        raise InputError(f"{source}: 'labels' does not name each sample of 'expression' once.")
    text = labels.loc[values.index].map(lambda label: "" if pd.isna(label) else str(int(label)))
    values = values.astype(np.float32).rename(index=str, columns=str)
    return Samples(source, values, pd.DataFrame({"label": text.to_numpy()}, values.index))
