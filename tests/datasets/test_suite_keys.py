"""The general keys that the suite's public files need."""

import pytest

from aggmap.errors import InputError


def test_several_columns_name_a_group_together(read, values, clinical):
    clinical = clinical.assign(site=list("xxxxyyyy"), number=list("11221122"))
    dataset = read(table=values.join(clinical.drop(columns="pair")), group=["site", "number"])
    assert dataset.groups.tolist() == ["x/1", "x/1", "x/2", "x/2", "y/1", "y/1", "y/2", "y/2"]
    assert list(dataset.table) == list(values)


def test_a_pattern_finds_the_patient_in_a_samples_name(read, values, clinical):
    ids = [f"{site}_{tissue}{number}" for site in "ab" for number in "12" for tissue in "NT"]
    files = {"table": values.set_axis(ids), "labels": clinical.set_axis(ids), "group": "sample"}
    dataset = read(**files, group_pattern=r"(\w)_[NT](\d)")
    assert dataset.groups.tolist() == ["a/1", "a/1", "a/2", "a/2", "b/1", "b/1", "b/2", "b/2"]
    with pytest.raises(InputError, match="is missing for 'b_N1'"):
        read(**files, group_pattern=r"a_[NT](\d)")


def test_constant_features_are_dropped_among_the_samples_that_stay(read, values, clinical):
    table = values.assign(unseen=0, elsewhere=[0] * 6 + [5, 6], rare=[3] + [0] * 7)
    table = table.assign(found_once=[3] + [None] * 7, empty=None)
    dataset = read(table=table, labels=clinical[:6], drop_constant=True)
    assert list(dataset.table) == [*values, "rare", "found_once"]
    assert "Left out 3 features that never vary." in dataset.notes


def test_only_public_labels_are_paired_in_order(read, tmp_path, values, clinical):
    with pytest.raises(InputError, match="column of sample ids"):
        read(table=values, labels=clinical, labels_in_order=True)
    (tmp_path / "public").mkdir()
    download = {"public": {"url": "unused", "files": {"y.csv": None}}}
    entry = {"labels": "public/y.csv", "download": download, "labels_in_order": True}
    clinical.to_csv(tmp_path / "public/y.csv", index=False)
    assert read(table=values, **entry).labels.tolist() == clinical.diagnosis.tolist()
    with pytest.raises(InputError, match="has 7 samples, but there are 8 labels"):
        read(table=values[1:], **entry)


def test_a_caveat_becomes_a_warning(read, values, clinical):
    assert "Twins." in read(table=values, labels=clinical, caveat="Twins.").warnings


def test_a_header_of_classes_is_numbered(read, values, clinical):
    table = values.set_axis(clinical.diagnosis).T
    keys = {"samples_in": "columns", "label": "sample", "label_pattern": r"^\w+"}
    dataset = read(table=table, duplicates="number", **keys)
    assert dataset.labels.tolist() == clinical.diagnosis.tolist()
    assert list(dataset.table.index[:3]) == ["viral (1)", "None (1)", "viral (2)"]
