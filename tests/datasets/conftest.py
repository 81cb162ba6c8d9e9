import io
import tarfile

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.prepare import prepare
from aggmap.datasets.sources import firehose_path
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.dataset import DatasetSpec


@pytest.fixture(scope="session")
def catalogue(root):
    return Catalogue(root / "workflow", {})


@pytest.fixture
def values():
    """Eight samples with the ids and names that readers tend to spoil."""
    numbers = np.random.default_rng(0).gamma(1, 900, (8, 4)).round(2)
    numbers[1, 1] = np.nan
    ids = ["007", "S2", "NA", "Zoë 4", "1e3", "S6", "S7", "S8"]
    return pd.DataFrame(
        numbers,
        pd.Index(ids, name="sample_id"),
        ["PC(16:0/18:1)", "[M+H]+", "1,5-AG", "TNF-α"],  # noqa: RUF001
    )


@pytest.fixture
def clinical(values):
    columns = {"diagnosis": ["viral", "None"] * 4, "pair": list("aabbccdd")}
    return pd.DataFrame(columns, values.index)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Prepare an entry in a scratch folder. A DataFrame or several lines stand for a CSV file."""
    monkeypatch.chdir(tmp_path)

    def read(**entry):
        for key, value in entry.items():
            text = value.to_csv() if isinstance(value, pd.DataFrame) else value
            if isinstance(text, str) and "\n" in text:
                entry[key] = f"{key}.csv"
                (tmp_path / entry[key]).write_bytes(text.encode())
        return prepare(DatasetSpec.parse({"label": "diagnosis", **entry}), tmp_path)

    return read


@pytest.fixture
def write_firehose(tmp_path):
    def write(cohort, table):
        header = f"gene_id{chr(9).join([''] + ['normalized_count'] * len(table))}\n"
        first, rest = table.T.rename_axis("Hybridization REF").to_csv(sep="\t").split("\n", 1)
        path = tmp_path / firehose_path(cohort)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(path, "w:gz") as archive:
            for name, text in (("MANIFEST.txt", "x"), ("a.data.txt", f"{first}\n{header}{rest}")):
                member = tarfile.TarInfo(f"folder/{name}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))
        return path

    return write
