"""R's data files: small ones that rdata writes, and real ones that R wrote."""

import numpy as np
import pandas as pd
import pytest
import rdata
from numpy.testing import assert_allclose

from aggmap.datasets.formats.r_objects import load_objects
from aggmap.errors import InputError

LABELS = ["viral", "viral", "control", "viral", "control", "control", "control", "viral"]


@pytest.fixture
def save(tmp_path):
    def save(name="study.RData", **objects):
        rdata.write_rda(tmp_path / name, objects)
        return name

    return save


def frame(table):
    """With the types of text that rdata can write."""
    text = {name: object for name in table if not pd.api.types.is_numeric_dtype(table[name])}
    return table.astype(text).set_axis(table.index.astype(object).rename(None))


@pytest.mark.parametrize("turned", [False, True])
def test_a_lone_table_is_joined_to_a_label_file(read, tmp_path, values, clinical, turned):
    rdata.write_rds(tmp_path / "table.rds", frame(values.T if turned else values))
    dataset = read(table="table.rds", labels=clinical[::-1])
    pd.testing.assert_frame_equal(dataset.table, values.rename_axis(None).astype(np.float32))
    assert dataset.labels.tolist() == clinical.diagnosis.tolist()


@pytest.mark.parametrize("turned", [False, True])
def test_a_vector_labels_a_tables_samples_in_order(read, save, values, turned):
    study = {"x": frame(values.T if turned else values), "y": pd.Categorical(LABELS)}
    dataset = read(table=save(study=study, survival=np.arange(8.0)), sheet="x + study$y", label="y")
    assert_allclose(dataset.table, values, rtol=1e-6)
    assert (list(dataset.table.index), list(dataset.labels)) == (list(values.index), LABELS)


def test_a_matrix_without_names(read, save, values):
    dataset = read(table=save(x=values.to_numpy(), diagnosis=np.array(LABELS)), sheet="x+diagnosis")
    assert_allclose(dataset.table, values, rtol=1e-6)
    assert (list(dataset.table), list(dataset.labels)) == (["V1", "V2", "V3", "V4"], LABELS)


@pytest.mark.parametrize("as_column", [False, True])
def test_names_count_before_order(read, save, values, clinical, as_column):
    about = clinical[::-1].reset_index().astype(object) if as_column else frame(clinical[::-1])
    about.index = pd.RangeIndex(1, 9) if as_column else about.index
    dataset = read(table=save(x=frame(values), about=about), sheet="x + about", group="pair")
    assert dataset.labels.tolist() == clinical.diagnosis.tolist()
    assert dataset.groups.tolist() == clinical.pair.tolist()


@pytest.mark.parametrize("ids_in", ["row names", "a later column"])
def test_names_that_r_has_changed_count_before_order(read, save, values, clinical, ids_in):
    table = values.set_axis([f"X{number}.T" for number in range(8)]).T
    about = clinical.set_axis([f"{number}-T" for number in range(8)])[::-1]
    if ids_in == "a later column":
        about = about.assign(tube=about.index).astype(object).set_axis(pd.RangeIndex(1, 9))
    file = save(x=frame(table), about=frame(about) if ids_in == "row names" else about)
    assert read(table=file, sheet="x + about").labels.tolist() == clinical.diagnosis.tolist()


def test_numbers_as_row_names_count_before_order(read, save, values, clinical):
    x, about = (frame(it).set_axis(np.arange(101, 109, dtype="int32")) for it in (values, clinical))
    dataset = read(table=save(x=x, about=about[::-1]), sheet="x + about")
    assert dataset.labels.tolist() == clinical.diagnosis.tolist()


def test_a_character_vector_is_joined_by_its_names(read, tmp_path, values):
    objects = {"x": frame(values), "y": np.array(LABELS[::-1])}
    content = rdata.conversion.convert_python_to_r_data(objects, file_type="rda")
    named = rdata.conversion.convert_python_to_r_object(dict.fromkeys(values.index[::-1], 1))
    content.object.value[1].value[0].attributes = named.attributes  # rdata cannot write them
    content.object.value[1].value[0].info.attributes = True
    rdata.unparser.unparse_file(tmp_path / "study.rda", content, file_type="rda")
    assert read(table="study.rda", sheet="x + y", label="y").labels.tolist() == LABELS


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (None, r"holds 'x' \(8 x 4\), .*'a\$y' \(8 values\), 'b\$y' \(7 values\).*`sheet`"),
        ("z", "no object 'z'.*Choose from 'x'"),
        ("x + y", "several objects 'y'"),
        ("x + b$y", r"has 8 samples, but 'b\$y' describes 7"),
        ("x + renamed", "name only some of their samples alike"),
        ("x + lowered", "name only some of their samples alike"),
        ("square + four", "is square"),
    ],
)
def test_refusals(read, save, values, clinical, sheet, message):
    labels = np.array(LABELS)
    file = save(
        x=frame(values),
        a={"y": labels},
        b={"y": labels[1:]},
        renamed=frame(clinical.rename({"S2": "S9"})),
        lowered=frame(clinical.set_axis([*"abcdefg", "s2"])),
        square=np.eye(4),
        four=labels[:4],
    )
    with pytest.raises(InputError, match=message):
        read(table=file, sheet=sheet, label="y")


def test_files_without_a_table(read, save, tmp_path, values):
    with pytest.raises(InputError, match="holds no data frame"):
        read(table=save(nothing=None))
    whole = (tmp_path / save(x=frame(values))).read_bytes()
    for content in (b"sample,gene\n", whole[: len(whole) // 2]):
        (tmp_path / "broken.rda").write_bytes(content)
        with pytest.raises(InputError, match=r"broken\.rda is .*damaged"):
            read(table="broken.rda")


def test_repeated_columns_are_not_lost_in_silence(read, tmp_path):
    table = pd.DataFrame({"geneA": [1.0, 2.0], "geneB": [3.0, 4.0]}, pd.RangeIndex(1, 3))
    file = tmp_path / "table.rds"
    rdata.write_rds(file, table, compression=None)
    file.write_bytes(file.read_bytes().replace(b"geneB", b"geneA"))
    with pytest.raises(InputError, match="columns 'geneA' more than once"):
        read(table=file)


def test_a_real_expression_set(read, mirror):
    dataset = read(table=mirror / "suite/bladder/data/GSE1827_eset.rda", label="summarystage")
    assert (dataset.table.shape, np.bincount(dataset.codes).tolist()) == ((80, 6225), [53, 27])
    assert (dataset.table.index[0], dataset.table.columns[0]) == ("GSM31819", "A2M")


@pytest.mark.slow
def test_a_real_list_of_each_samples_counts(mirror):
    (table,) = load_objects(mirror / "formats/rds/counts.rds").values()
    assert list(table.cells) == ["WT1", "WT2", "WT3", "KD1", "KD2", "KD3"]
    assert table.cells.count().tolist() == [35030, 36851, 37423, 36440, 38664, 37271]
