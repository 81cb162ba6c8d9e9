"""The readers of particular formats, on tiny files."""

import gzip
import struct
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from aggmap.errors import InputError

SERIES = """\
!Series_title|"A study with a 5" ruler"

!Sample_title|"one"|"two"|"three"
!Sample_characteristics_ch1|"patient: p1"|"diagnosis: ratio: high"|"patient: p3"
!Sample_characteristics_ch1|"diagnosis: low"|""|"diagnosis: low"
!series_matrix_table_begin
"ID_REF"|"GSM1"|"GSM2"|"GSM3"
"0071_at"|1.5|null|3
"b_at"|4|5|
!series_matrix_table_end
""".replace("|", "\t")


def test_geo_fields_are_found_by_key_not_by_line(read):
    Path("geo").mkdir()
    Path("geo/GSE1_series_matrix.txt.gz").write_bytes(gzip.compress(SERIES.encode()))
    dataset = read(geo="GSE1", group="title")
    assert list(dataset.labels) == ["low", "ratio: high", "low"]
    assert list(dataset.groups) == ["one", "two", "three"]
    assert list(dataset.table) == ["0071_at", "b_at"]
    assert_array_equal(dataset.table, [[1.5, 4], [np.nan, 5], [3, np.nan]])
    assert list(dataset.checksums) == ["geo/GSE1_series_matrix.txt.gz"]


def series_with(*lines):
    return SERIES.replace(
        "!series_matrix_table_begin", "\n".join([*lines, "!series_matrix_table_begin"])
    ).replace("|", "\t")


@pytest.mark.parametrize("key", ["status", "Status"])
def test_a_characteristic_wins_over_geos_own_line(read, key):
    series = series_with(
        "!Sample_status|Public in May|Public in May|Public in June",
        f"!Sample_characteristics_ch1|{key}: ill|{key}: well|{key}: well",
    )
    assert list(read(table=series, label="status").labels) == ["ill", "well", "well"]
    assert read(table=series, label="Sample_status").labels[2] == "Public in June"


def test_repeated_keys_and_second_channels_can_be_named(read):
    series = series_with(
        "!Sample_characteristics_ch1|drug: a|drug: a|drug: b",
        "!Sample_characteristics_ch1|drug: c|drug: d|drug: d",
        "!Sample_description|e|f|e",
        "!Sample_description|g|g|h",
        "!Sample_characteristics_ch1|tissue: pool|tissue: pool|tissue: pool",
        "!Sample_characteristics_ch2|tissue: i|tissue: j|tissue: j",
        "!Sample_characteristics_ch1|dye: k|dye: l|dye: k",
        "!Sample_characteristics_ch2|dye: l|dye: k|dye: l",
    )
    expected = {"drug": "aab", "drug (2)": "cdd", "description": "efe", "description (2)": "ggh"}
    expected |= {"tissue": "ijj", "tissue_ch2": "ijj", "dye_ch1": "klk", "dye_ch2": "lkl"}
    for label, labels in expected.items():
        assert "".join(read(table=series, label=label).labels) == labels
    with pytest.raises(InputError, match="Did you mean 'dye_ch1' or 'dye_ch2'"):
        read(table=series, label="dye")


def test_a_repeating_patient_among_the_characteristics_needs_an_answer(read):
    with pytest.raises(InputError, match="`group: 'patient'`"):
        read(table=SERIES.replace('""', '"patient: p1"'))


def test_a_series_without_values_serves_as_the_label_file(read):
    series = "".join(line for line in SERIES.splitlines(True) if "_at" not in line)
    with pytest.raises(InputError, match="holds no values"):
        read(table=series)
    dataset = read(table="gene,two,one\ng1,1,2\ng2,4,3\n", labels=series, id="title")
    assert list(dataset.labels) == ["ratio: high", "low"]


def test_a_cut_series_is_refused(read):
    with pytest.raises(InputError, match="ends before its table does"):
        read(table=SERIES[: SERIES.index('"b_at"')])


def test_gct(read):
    old = "#1.2\n2\t2\nName\tDescription\ts1\ts2\ng1\tna\t1\t2\ng2\tx, y\t3\t4\n"
    new = "#1.3\n2\t2\t0\t1\nid\ts1\ts2\ndiagnosis\ta\tb\ng1\t1\t2\ng2\t3\t4\n"
    labels = "id,diagnosis\ns2,b\ns1,a\n"
    for dataset in (read(table=old, labels=labels), read(table=new)):
        assert dataset.table.to_dict("list") == {"g1": [1, 2], "g2": [3, 4]}
        assert list(dataset.labels) == ["a", "b"]
    with pytest.raises(InputError, match="announces 3 features"):
        read(table=old.replace("2\t2", "3\t2"), labels=labels)


def test_idx_pixels_keep_their_position_in_their_name(read):
    images = np.arange(24, dtype=np.uint8).reshape(4, 2, 3)
    header = struct.pack(">4I", 2051, 4, 2, 3)
    Path("x.gz").write_bytes(gzip.compress(header + images.tobytes()))
    Path("y.gz").write_bytes(gzip.compress(struct.pack(">2I4B", 2049, 4, 7, 3, 3, 7)))
    entry = {"format": "idx", "table": "x.gz", "labels": "y.gz", "label": "label"}
    dataset = read(**entry, permute=888)
    assert (dataset.image_shape, "".join(dataset.labels)) == ([2, 3], "7337")
    assert list(dataset.table) != sorted(dataset.table)
    assert_allclose(dataset.table.pixel_1_0 * 255, images[:, 1, 0], rtol=1e-6)
    Path("x.gz").write_bytes(gzip.compress(header + images.tobytes()[:-1]))
    with pytest.raises(InputError, match="not a whole IDX file"):
        read(**entry)


@pytest.mark.filterwarnings("ignore:serializing objects with pickle")
@pytest.mark.parametrize("table", ["tasks.tar.gz", "tasks"])
def test_smiths_stores_in_an_archive_or_a_folder(read, table):
    genes = [f"ENSG{number:011}" for number in (3, 5, 419)]
    expression = pd.DataFrame(np.arange(12.0).reshape(4, 3), list("pqrs"), genes)
    Path("tasks").mkdir()
    for name, sign in (("test_BRCA_stage", 1), ("train_BRCA_grade", -1)):
        with pd.HDFStore(f"tasks/all_clr_{name}.h5") as store:
            store["expression"] = sign * expression
            store["labels"] = pd.Series([1.0, 1, 1, 0], list("srqp"))
    with tarfile.open("tasks.tar.gz", "w:gz") as archive:
        archive.add("tasks")
    entry = {"format": "smith", "table": table, "label": "label"}
    dataset = read(**entry, task="BRCA_stage", features=f'<p>["{genes[2]}","{genes[0]}"]\n')
    assert_array_equal(dataset.table, expression[genes[::2]])
    assert "".join(dataset.labels) == "0111"
    assert len(dataset.checksums) == 2
    with pytest.raises(InputError, match=r"_LGG_grade\.h5"):
        read(**entry, task="LGG_grade")


@pytest.mark.filterwarnings("ignore")
def test_a_store_that_needs_unpickling_is_refused(read):
    with pd.HDFStore("task.h5") as store:
        store["expression"] = pd.DataFrame({"g": [1.0, 2]})
        store["labels"] = pd.Series([0, "1"], dtype=object)
    with pytest.raises(InputError, match="plain numbers and text"):
        read(format="smith", table="task.h5", label="label")


def test_firehose_joined_to_clinical_data(read, write_firehose, catalogue):
    codes = ["0001-06", "0001-01", "0002-11", "0002-06", "0003-01", "0004-01"]
    barcodes = [f"TCGA-AB-{code}A-11R" for code in codes]
    path = write_firehose("SKCM", pd.DataFrame({"A|1": [0, 1, 2, 3, 4, 5], "?|2": 7}, barcodes))
    stages = {1: "Stage IIC", 2: "Stage IIIA", 3: "I/II NOS", 9: "Stage IV"}
    clinical = "bcr_patient_barcode,ajcc_pathologic_tumor_stage\n" + "".join(
        f"TCGA-AB-000{patient},{stage}\n" for patient, stage in stages.items()
    )
    entry = catalogue.dataset("skcm_stage", "strict").to_dict() | {
        "labels": clinical,
        "expect": None,
    }
    dataset = read(**entry)
    assert list(dataset.table.index) == [barcodes[1], barcodes[3]]
    assert list(dataset.labels) == ["I-II", "III-IV"]
    assert dataset.table.to_numpy().tolist() == [[1, 3], [2, 3]]
    path.write_bytes(gzip.compress(b"Not found"))
    with pytest.raises(InputError, match="not a Firehose archive"):
        read(**entry)
