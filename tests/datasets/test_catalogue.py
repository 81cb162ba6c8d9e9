"""The built-in entries, and the real files where a mirror holds them."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer
from sklearn.utils import shuffle

from aggmap.datasets.prepare import prepare
from aggmap.datasets.sources import local_files, remote_files
from aggmap.errors import InputError
from aggmap.files import sha256_of
from aggmap.spec.dataset import DatasetSpec


def entries(catalogue):
    for id in catalogue.built_in["dataset"]:
        yield id, (strict := catalogue.dataset(id, "strict"))
        if strict.published:
            yield id, catalogue.dataset(id, "published")


def test_entries_are_valid_credited_and_need_no_local_file(catalogue):
    for id, entry in entries(catalogue):
        assert entry.credit and not local_files(entry), id
        if counts := entry.expect.classes:
            assert sum(counts.values()) == entry.expect.samples, id
    titles = [entry["title"] for entry in catalogue.built_in["dataset"].values()]
    assert len(set(titles)) == len(titles)


def test_groups_list_known_datasets(catalogue):
    known = set(catalogue.built_in["dataset"])
    assert known >= {id for ids in catalogue.groups.values() for id in ids}
    assert known.isdisjoint(catalogue.groups)
    assert len(catalogue.groups["tcga_sg"]) == len(catalogue.groups["smith"]) == 18


def test_a_path_means_one_file_in_every_entry(catalogue):
    seen = {}
    for _, entry in entries(catalogue):
        for path, remote in remote_files(entry).items():
            assert seen.setdefault(path, remote) == remote


def test_only_the_files_in_use_are_fetched(catalogue):
    strict, published = (catalogue.dataset("tcga_t5", it) for it in ("strict", "published"))
    assert (len(remote_files(strict)), len(remote_files(published))) == (6, 16)
    own = catalogue.dataset("cov_d", "strict").replace(labels="mine.csv", predict="new.csv")
    assert (list(remote_files(own)), local_files(own)) == (["cov-d/COVID19.xlsx"], ["mine.csv"])


@pytest.mark.parametrize(
    ("accession", "folder"),
    [("GSE10245", "GSE10nnn/GSE10245"), ("GSE781-GPL96", "GSEnnn/GSE781")],
)
def test_geo_addresses(accession, folder):
    (remote,) = remote_files(DatasetSpec(geo=accession)).values()
    assert remote.urls[0].endswith(f"/{folder}/matrix/{accession}_series_matrix.txt.gz")


def test_listing_files_imports_nothing_heavy():
    code = "import sys, aggmap.datasets.sources; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_key_is_described_and_documented(root):
    schema = yaml.safe_load((root / "workflow/schemas/dataset.schema.yaml").read_text())
    manual = (root / "docs/tables.md").read_text(encoding="utf-8")
    for key, rules in schema["properties"].items():
        assert rules["description"] and f"`{key}`" in manual, key


@pytest.mark.parametrize(
    "wrong",
    [
        {"transform": "log2"},
        {"transform": [{"name": "clr", "pseudocount": -1}]},
        {"classes": ["a"]},
        {"labels": {"sheet": "Data"}},
        {"download": {"../elsewhere": {"url": "x", "files": {}}}},
    ],
)
def test_the_schema_refuses(catalogue, root, wrong):
    config = {"datasets": {"mine": {"table": "t.csv", "label": "y", **wrong}}}
    with pytest.raises(InputError, match=next(iter(wrong))):
        type(catalogue)(root / "workflow", config)


def test_scikit_learns_sets(catalogue, tmp_path):
    wdbc, digits = (prepare(catalogue.dataset(id, "strict"), tmp_path) for id in ("wdbc", "digits"))
    assert_array_equal(wdbc.codes, 1 - load_breast_cancer().target)
    assert (wdbc.classes[-1], digits.image_shape) == ("malignant", [8, 8])


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("id", "protocol", "shape", "counts", "tested"),
    [
        ("cov_d", "published", (362, 88), [151, 211], None),
        ("cov_s", "strict", (41, 1486), [24, 17], [10]),
        ("cell_cycle", "strict", (10, 5162), [2] * 5, None),
        ("cell_cycle", "published", (9, 5162), [1, 2, 2, 2, 2], None),
        ("gut_cirrhosis", "strict", (232, 542), [114, 118], None),
        ("gut_crc", "strict", (95, 507), [47, 48], None),
        ("gut_ibd", "strict", (110, 443), [85, 25], None),
        ("gut_obesity", "strict", (253, 465), [89, 164], None),
        ("gut_t2d", "strict", (440, 606), [217, 223], None),
        ("crc_countries", "strict", (575, 849), [290, 285], [104, 109, 114, 120, 128]),
        ("crc_countries_no_france", "strict", (461, 849), [229, 232], [104, 109, 120, 128]),
        ("khan", "strict", (83, 2308), [11, 29, 18, 25], [20]),
        ("golub", "strict", (38, 7129), [27, 11], None),
        slow("panel_stad_stage", "strict", (328, 1577), [149, 179], None),
        slow("panel_stad_grade", "strict", (327, 1577), [128, 199], None),
        slow("panel_coadread_stage", "strict", (301, 1577), [162, 139], None),
        slow("tcga_t5", "strict", (300, 10381), [79, 36, 48, 57, 80], None),
        slow("fashion_mnist", "published", (70000, 784), [7000] * 10, [10000]),
    ],
)
def test_real_files(catalogue, mirror, id, protocol, shape, counts, tested):
    dataset = prepare(catalogue.dataset(id, protocol), mirror)
    assert (dataset.table.shape, np.bincount(dataset.codes).tolist()) == (shape, counts)
    assert dataset.table.columns.is_unique and np.isfinite(dataset.table.to_numpy()).all()
    assert not dataset.warnings
    sizes = dataset.folds is not None and Counter(dataset.folds[dataset.folds != ""]).values()
    assert (sorted(sizes) if sizes else None) == tested


def test_pinned_checksums_are_those_of_the_real_files(catalogue, mirror):
    remotes = {
        path: it for _, entry in entries(catalogue) for path, it in remote_files(entry).items()
    }
    held = [path for path, it in remotes.items() if it.sha256 and (mirror / path).exists()]
    assert held
    assert [sha256_of(mirror / path) for path in held] == [remotes[path].sha256 for path in held]


def test_cell_cycle_records_each_genes_phase(catalogue, mirror):
    phases = prepare(catalogue.dataset("cell_cycle", "strict"), mirror).feature_facts["phase"]
    assert Counter(phases.values()) == {"G1S": 1486, "G1": 1409, "M": 1026, "G2": 666, "S": 575}


def test_a_real_series_matrix(mirror):
    table = mirror / "geo-format/GSE42872_series_matrix.txt.gz"
    entry = DatasetSpec(table=table, label="title", label_pattern=r"24h (\w+)")
    dataset = prepare(entry, mirror)
    assert (dataset.table.shape, dataset.codes.tolist()) == ((6, 33297), [0, 0, 0, 1, 1, 1])
    assert dataset.table.at["GSM1052616", "7892501"] == np.float32(6.80686)


@pytest.mark.slow
def test_permuted_mnist_is_scikit_learns_shuffle_of_mnist(catalogue, mirror):
    plain, permuted = (
        prepare(catalogue.dataset(id, "published"), mirror) for id in ("mnist", "mnist_permuted")
    )
    assert list(permuted.table) == shuffle(list(plain.table), random_state=888)
    assert permuted.table[plain.table.columns].equals(plain.table)
    train = plain.folds == ""
    assert (train.sum(), (plain.table[train].max() == 0).sum()) == (60000, 67)
    assert np.bincount(plain.codes[train])[:3].tolist() == [5923, 6742, 5958]


@pytest.mark.slow
def test_tcga_t5_has_the_recorded_folds(catalogue, mirror):
    dataset = prepare(catalogue.dataset("tcga_t5", "published"), mirror)
    recorded = pd.read_csv(mirror / "tcga-t/folds/fold_03/test_true_label.csv", index_col=0)
    tested = dataset.table.index[np.char.find(dataset.folds, "fold_03") >= 0]
    assert set(tested) == set(recorded.index) & set(dataset.table.index)
    assert (dataset.table.shape, len(set(dataset.folds))) == ((309, 10381), 10)


@pytest.mark.slow
def test_the_clinical_join_on_acc_stage(catalogue, mirror):
    entry = catalogue.dataset("brca_stage", "strict").replace(firehose=["ACC"], expect=None)
    dataset = prepare(entry, mirror)
    clinical = pd.read_excel(mirror / entry.labels[0].path, index_col="bcr_patient_barcode")
    stages = clinical.ajcc_pathologic_tumor_stage[dataset.table.index.str[:12]]
    assert_array_equal(dataset.codes, stages.isin(["Stage III", "Stage IV"]))
    assert dataset.table.shape == (77, 20531)
    first = dataset.table.at["TCGA-OR-A5J1-01A-11R-A29S-07", "?|100133144"]
    assert_allclose(first, np.log2(3.2661 + 1), rtol=1e-6)


@pytest.mark.slow
def test_firehose_tasks_give_their_counts_on_the_real_barcodes(
    catalogue, mirror, read, write_firehose
):
    files = sorted(mirror.glob("tcga-t/folds/*/*.csv"))
    cohorts = pd.concat(pd.read_csv(file, index_col=0) for file in files)["class"].str[3:]
    for cohort, barcodes in cohorts.groupby(cohorts).groups.items():
        values = np.random.default_rng(list(cohort.encode())).random((len(barcodes), 2))
        write_firehose(cohort, pd.DataFrame(values, barcodes, ["A|1", "B|2"]))
    clinical = pd.read_excel(mirror / "tcga-clinical/TCGA-CDR-SupplementalTableS1.xlsx")
    clinical.iloc[:, 1:10].to_csv("clinical.csv", index=False)
    for id in ["tcga_t", *catalogue.dataset_ids(["tcga_sg", "yu_tumour", "yu_stage"])]:
        entry = catalogue.dataset(id, "strict")
        labels = "clinical.csv" if entry.labels else None
        dataset = read(**entry.to_dict() | {"labels": labels, "features": None, "expect": None})
        assert Counter(dataset.labels) == entry.expect.classes, id
