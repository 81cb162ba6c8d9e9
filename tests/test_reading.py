"""`read_dataset`, and the interface behind it that every kind of file shares."""

import doctest
import json
import pkgutil
from importlib import import_module

import pytest

from aggmap import InputError, read_dataset
from aggmap.datasets.formats import registry
from aggmap.datasets.parsing.grid import Grid
from aggmap.datasets.prepare import read_new_samples
from aggmap.spec.dataset import DatasetSpec

COUNTS = [["gene", "a", "b", "c", "d", "e"], ["g1", *"01371"], ["g2", *"73103"], ["g3", *"11337"]]
LABELS = [["id", "status"], ["d", "1e3"], ["a", "x"], ["b", "1e3"], ["c", "x"], ["e", ""]]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_entry_gives_its_table_labels_and_notes(tmp_path):
    for name, rows in (("counts.txt", COUNTS), ("samples.csv", LABELS)):
        (tmp_path / name).write_text("".join(",".join(row) + "\n" for row in rows))
    entry = {"table": tmp_path / "counts.txt", "labels": "samples.csv", "label": "status"}
    dataset = read_dataset(entry | {"transform": "log2p1", "classes": ["x", "1e3"]})
    assert dataset.table["g1"].to_dict() == {"a": 0, "b": 1, "c": 2, "d": 3}
    assert (dataset.labels.tolist(), dataset.classes) == (["x", "1e3"] * 2, ("x", "1e3"))
    assert dataset.notes == ["Set aside 1 sample without a label."]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"table": "gone.csv", "label": "y"}, "gone.csv does not exist"),
        ({"table": "t.csv", "labl": "y"}, "Did you mean 'label'"),
        ({"base": "wbdc"}, "Did you mean 'wdbc'"),
        ({"label": "y"}, "exactly one of 'table'"),
    ],
)
def test_faults_are_input_errors(entry, message):
    with pytest.raises(InputError, match=message):
        read_dataset(entry)


def test_a_built_in_set_is_fetched_and_can_be_changed(mirror, tmp_path):
    dataset = read_dataset({"base": "khan", "permute": 0}, downloads="kept")
    assert dataset.table.shape == (83, 2308) and dataset.table.columns[0] != "V1"
    assert dataset.checksums and all((tmp_path / "kept" / it).exists() for it in dataset.checksums)


def test_one_new_reader_serves_every_key_that_names_a_file(tmp_path, monkeypatch):
    def read_json(path, sheet):
        return Grid.from_rows(str(path), json.loads(path.read_text()))

    monkeypatch.setattr(registry, "FORMATS", [(lambda path: path.suffix == ".json", read_json)])
    new = [["id", "g3", "g1"], ["new", "5", "6"]]
    files = {"table": COUNTS, "labels": LABELS, "features": [["g1"], ["g3"]]}
    files |= {"unlabelled": new, "predict": new}
    for key, rows in files.items():
        (tmp_path / f"{key}.json").write_text(json.dumps(rows))
    entry = {key: f"{key}.json" for key in files} | {"label": "status"}
    dataset = read_dataset(entry)
    assert dataset.table.to_numpy().T.tolist() == [[0, 1, 3, 7], [1, 1, 3, 3]]
    for table in (dataset.unlabelled, read_new_samples(DatasetSpec.parse(entry), ["g1", "g3"])):
        assert table.to_dict("index") == {"new": {"g1": 6, "g3": 5}}


@pytest.mark.parametrize("package", ["aggmap.datasets", "aggmap.spec"])
def test_the_examples_in_docstrings_run(package):
    found = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    names = ["aggmap.reading", *(module.name for module in found)]
    assert not any(doctest.testmod(import_module(name)).failed for name in names)
