"""TCGA expression as Broad GDAC Firehose packs it: one archive a cohort, genes in rows."""

import tarfile
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.datasets.formats.errors import explain_read_errors
from aggmap.datasets.samples import Samples
from aggmap.errors import InputError

# Characters 14 and 15 of a barcode. Blood cancers have a code of their own for the primary tumour.
_TISSUES = {"01": "primary", "03": "primary", "06": "metastasis", "11": "normal"}


def read_firehose(
    archives: Mapping[str, Path], choose_genes: Callable[[pd.Index], list[str]]
) -> Samples:
    """Stack cohorts, holding only one in full at a time.

    The metadata are ``cohort``, ``patient``, ``tissue`` (primary, metastasis, normal or other) and
    ``tumour`` (yes or no).
    """
    parts: list[pd.DataFrame] = []
    for path in archives.values():
        cohort = _read_archive(path)
        genes = parts[0].columns if parts else pd.Index(choose_genes(cohort.columns))
        if not genes.isin(cohort.columns).all():
            raise InputError(f"{path} lacks genes that the other cohorts have. Delete it.")
        parts.append(cohort[genes])
    values = pd.concat(parts)
    codes = values.index.str[13:15]
    metadata = {
        "cohort": np.repeat(list(archives), [len(part) for part in parts]),
        "patient": values.index.str[:12],
        "tissue": [_TISSUES.get(code, "other") for code in codes],
        "tumour": np.where(codes < "10", "yes", "no"),
    }
    return Samples("TCGA", values, pd.DataFrame(metadata, values.index))


def _read_archive(path: Path) -> pd.DataFrame:
    with explain_read_errors(path):
        try:
            with tarfile.open(path, "r:gz") as archive:
                member = next(it for it in archive if it.name.endswith(".data.txt"))
                file = archive.extractfile(member)
                assert file is not None
                corner, *barcodes = file.readline().decode().rstrip().split("\t")
                if corner != "Hybridization REF" or not file.readline().startswith(b"gene_id"):
                    raise ValueError("unexpected header")
                table = pd.read_csv(file, sep="\t", header=None, index_col=0)
            values = table.to_numpy(np.float32).T
            return pd.DataFrame(values, barcodes, table.index.rename(None), copy=False)
        except (tarfile.TarError, StopIteration, ValueError) as error:
            raise InputError(
                f"{path} is not a Firehose archive of normalised gene counts ({error}). Delete "
                "it, so that it is fetched again."
            ) from error
