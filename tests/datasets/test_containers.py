"""Each container gives the table that was put into it."""

import bz2
import json
import lzma
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy

from aggmap.datasets.formats.text import _split_as_csv, split_cells
from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.prepare import read_new_samples
from aggmap.decoding import decode
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec

IDS = ["007", "Zoë", *(f"S{i}" for i in range(6))]
LABELS = ["viral", "bacterial"] * 4
VALUES = pd.DataFrame(np.random.default_rng(0).poisson(1.5, (8, 3)), IDS, ["µg", "b", "c"], "f4")
TEXT = VALUES.assign(diagnosis=LABELS).rename_axis("id").to_csv(sep="\t")


def save(name, content):
    Path(name).write_bytes(content)
    return name


def zipped(name, members):
    with zipfile.ZipFile(name, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return name


def ods():
    def cell(text, is_number):
        kind = f'"float" office:value="{text}"' if is_number else '"string"'
        return (
            f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"
        )

    rows = "".join(
        f"<table:table-row>{''.join(cell(it, '.' in it) for it in line.split())}</table:table-row>"
        for line in TEXT.splitlines()
    )
    return zipped(
        "t.ods",
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="a">{rows}</table:table>',
        },
    )


def write_sparse(group, matrix):
    for name in ("data", "indices", "indptr"):
        group[name] = getattr(matrix, name)


def biom_json(kind):
    sparse = [[j, i, float(VALUES.iloc[i, j])] for i, j in np.argwhere(VALUES).tolist()]
    table = {
        "rows": [{"id": name, "metadata": {"taxonomy": ["k__A", name]}} for name in VALUES],
        "columns": [
            {"id": id, "metadata": {"diagnosis": it}} for id, it in zip(IDS, LABELS, strict=True)
        ],
        "matrix_type": kind,
        "data": sparse if kind == "sparse" else VALUES.T.to_numpy().tolist(),
    }
    return save("t.biom", json.dumps(table).encode())


def biom_hdf5():
    with h5py.File("t.biom", "w") as file:
        file["sample/ids"], file["observation/ids"] = IDS, list(VALUES)
        file["sample/metadata/diagnosis"] = LABELS
        write_sparse(file.create_group("sample/matrix"), scipy.sparse.csr_array(VALUES.to_numpy()))
    return "t.biom"


def qza():
    others = dict.fromkeys(["VERSION", "metadata.yaml", "checksums.md5", "provenance/a.yaml"], "")
    members = others | {"data/feature-table.biom": Path(biom_hdf5()).read_bytes()}
    return zipped("t.qza", {f"uuid/{name}": content for name, content in members.items()})


def h5ad(kind):
    with h5py.File("t.h5ad", "w") as file:
        if kind == "dense":
            file["X"] = VALUES.to_numpy()
        else:
            matrix = getattr(scipy.sparse, f"{kind}_array")(VALUES.to_numpy())
            write_sparse(file.create_group("X"), matrix)
            file["X"].attrs["encoding-type"] = f"{kind}_matrix"
        file["layers/doubled"] = 2 * VALUES.to_numpy()
        file["obs/cell"], file["var/gene"], file["var/gene_name"] = IDS, list(VALUES), list("xyz")
        file["obs/diagnosis/codes"] = [1, 0] * 4
        file["obs/diagnosis/categories"] = ["bacterial", "viral"]
        file["obs/age/values"], file["obs/age/mask"] = range(8), [True] + [False] * 7
        file["obs"].attrs.update({"_index": "cell", "column-order": ["diagnosis", "age"]})
        file["var"].attrs.update({"_index": "gene", "column-order": ["gene_name"]})
    return "t.h5ad"


def mwtab():
    lines = ["#METABOLOMICS WORKBENCH x", "PR:PROJECT_SUMMARY\tA study, with commas"]
    for id, label in zip(IDS, LABELS, strict=True):
        lines.append(f"SUBJECT_SAMPLE_FACTORS   \t-\t{id}\tdiagnosis:{label} | Time:0\t")
    header, *rows = VALUES.T.rename_axis("Samples").to_csv(sep="\t").splitlines()
    lines += ["MS_METABOLITE_DATA_START", header, "Factors" + "\tx" * 8, *rows]
    return save("t.txt", "\n".join([*lines, "MS_METABOLITE_DATA_END", "#END"]).encode())


def padded_series_matrix():
    lines = ["!Series_title\tx", "\t".join(["!Sample_diagnosis", *LABELS])]
    lines += [
        "!series_matrix_table_begin",
        *VALUES.T.rename_axis("ID").to_csv(sep="\t").split("\n"),
    ]
    lines[-1] = "!series_matrix_table_end"
    padded = (line + "\t" * (10 - line.count("\t")) for line in lines)
    return save("t.txt", "\r\n".join(padded).encode("cp1252"))


FILES = {
    "Windows-1252": lambda: save("t.txt", TEXT.encode("cp1252")),
    "UTF-16": lambda: save("t.txt", TEXT.replace("\n", "\r\n").encode("utf-16")),
    "text named .xls": lambda: save("t.xls", TEXT.encode()),
    "bz2": lambda: save("t.tsv.bz2", bz2.compress(TEXT.encode())),
    "xz": lambda: save("t.tsv.xz", lzma.compress(TEXT.encode())),
    "zip": lambda: zipped("t.zip", {"README.txt": "", "__MACOSX/._t": "", "t.tsv": TEXT}),
    "ods": ods,
    "sparse BIOM 1": lambda: biom_json("sparse"),
    "dense BIOM 1": lambda: biom_json("dense"),
    "BIOM 2": biom_hdf5,
    "qza": qza,
    **{f"{kind} h5ad": lambda kind=kind: h5ad(kind) for kind in ("dense", "csr", "csc")},
    "mwTab": mwtab,
    "padded series matrix": padded_series_matrix,
}


@pytest.mark.parametrize("kind", FILES)
def test_a_container_serves_as_table_labels_and_new_samples(read, kind):
    file = FILES[kind]()
    plain = VALUES.rename_axis("id")
    for dataset in (read(table=file), read(table=plain, labels=file)):
        pd.testing.assert_frame_equal(dataset.table, VALUES)
        assert list(dataset.labels) == LABELS
    pd.testing.assert_frame_equal(read_new_samples(DatasetSpec(predict=file), list(VALUES)), VALUES)


def test_sheet_chooses_a_layer_or_an_archives_file(read):
    pd.testing.assert_frame_equal(read(table=h5ad("csr"), sheet="doubled").table, 2 * VALUES)
    archive = zipped("t.zip", {"a.tsv": "", "b.tsv": TEXT})
    with pytest.raises(InputError, match=r"'a\.tsv', 'b\.tsv'\. Choose one with `sheet`"):
        read(table=archive)
    assert read(table=archive, sheet="b.tsv").table.shape == (8, 3)


@pytest.mark.parametrize("word", ["€", "™", "TNF-\N{GREEK SMALL LETTER ALPHA}", "µg/l ±", "Zoë"])
def test_valid_utf8_is_never_taken_for_another_encoding(word):
    for text in (f"{word},x\ns1,2\n", f"id,x\n{word},2\n"):
        assert decode(text.encode()) == text


def test_the_quick_split_agrees_with_the_csv_module():
    rng = np.random.default_rng(0)
    cells = ["1", "", " a ", '"b"', '""', '"c,d"', '"e""f"', 'g"', ' "h"', '"i" ', '" j"']
    shares = np.array([20, 5, 5, 5, 5, 1, 1, 1, 1, 1, 1]) / 46
    for _ in range(300):
        lines = [",".join(rng.choice(cells, rng.integers(2, 5), p=shares)) for _ in range(3)]
        quick = split_cells("t", lines, ",")
        slow = Grid.from_rows("t", _split_as_csv("t", lines, ","), ",")
        assert (quick.cells, list(quick.widths)) == (slow.cells, list(slow.widths))
