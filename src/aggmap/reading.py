"""A dataset for Python programs, read just as a run reads it."""

from collections.abc import Mapping
from pathlib import Path

from aggmap.archive import StrPath
from aggmap.cli import PROJECT
from aggmap.datasets.download import download
from aggmap.datasets.prepare import prepare
from aggmap.datasets.record import Dataset
from aggmap.datasets.sources import remote_files
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.paths import DOWNLOADS
from aggmap.spec.dataset import DatasetSpec


def read_dataset(entry: Mapping[str, object], *, downloads: StrPath = DOWNLOADS) -> Dataset:
    """Read, check and transform a table and its labels.

    Parameters
    ----------
    entry : mapping
        The keys of one entry under ``datasets`` in a config, which docs/tables.md lists.
        ``{"base": "cov_d"}`` is a built-in set. Keys that act within each fold, such as
        ``max_features``, leave the table as it is.
    downloads : path, default="downloads"
        Where public files are kept. Those that are missing are fetched.

    Returns
    -------
    Dataset
        With ``table`` (n_samples, n_features), ``labels`` (n_samples,), ``classes``, ``groups``,
        the sentences ``notes`` and ``warnings``, and a ``description`` to print.

    Raises
    ------
    InputError
        For a fault in the entry or its files. The message names the cause and the remedy.

    Examples
    --------
    >>> dataset = read_dataset({"base": "wdbc"})
    >>> dataset.table.shape, dataset.classes
    ((569, 30), ('benign', 'malignant'))
    """
    if "base" in entry:
        catalogue = Catalogue(PROJECT / "workflow", {"datasets": {"entry": dict(entry)}})
        spec = catalogue.dataset("entry", "strict")
    else:
        spec = DatasetSpec.parse(dict(entry))
    for name, remote in remote_files(spec).items():
        download(name, remote, Path(downloads, name))
    return prepare(spec, Path(downloads))
