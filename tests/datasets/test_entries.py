"""What the keys of an entry do, and what is refused before any training."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from aggmap.datasets.record import Dataset
from aggmap.errors import InputError


@pytest.fixture
def study():
    table = pd.DataFrame(np.random.default_rng(1).random((40, 3)), columns=["x", "y", "z"])
    return table.set_axis([f"s{i}" for i in range(40)]).assign(diagnosis=["a", "b"] * 20)


def notes(dataset):
    return " ".join(dataset.notes)


def test_a_subset_on_either_side_is_counted(read, values, clinical):
    dataset = read(table=values, labels=clinical[2:])
    assert list(dataset.table.index) == list(values.index[2:])
    assert "2 samples that the label file does not list: '007', 'S2'" in notes(dataset)
    assert "match no sample: 3." in notes(read(table=values[3:], labels=clinical))


def test_ids_that_do_not_match_are_refused_with_their_likely_twin(read, values, clinical):
    labels = clinical.rename({"007": "7"})
    with pytest.raises(InputError, match=r"1 of the 8 sample ids.*'007' looks like '7'"):
        read(table=values, labels=labels)
    assert len(read(table=values, labels=labels, allow_unmatched=True).table) == 7


def test_the_right_column_of_ids_is_suggested(read, values, clinical):
    labels = clinical.rename_axis("tube").reset_index().set_axis(pd.Index([*"ABCDEFGH"], name="n"))
    with pytest.raises(InputError, match="`id: tube`"):
        read(table=values, labels=labels)
    dataset = read(table=values.rename_axis("name"), labels=labels, id=["name", "tube"])
    assert list(dataset.labels) == list(clinical.diagnosis)


def test_row_numbers_never_join_files(read, values, clinical):
    with pytest.raises(InputError, match="never joined by position"):
        read(table=values.reset_index(drop=True), labels=clinical.reset_index(drop=True))


def test_a_table_without_feature_names_does_not_lose_its_first_sample(read, values, clinical):
    with pytest.raises(InputError, match="Add a header row"):
        read(table=values.to_csv(header=False), labels=clinical)
    with pytest.raises(InputError, match="Add a first column"):
        read(table=values.T.to_csv(index=False), labels=clinical)


def test_ids_on_both_sides_need_the_key(read):
    files = {"table": "id,1,2\n1,5.5,6\n2,7,8\n", "labels": "id,diagnosis\n1,a\n2,b\n"}
    with pytest.raises(InputError, match="`samples_in: rows`"):
        read(**files)
    assert read(**files, samples_in="columns").table.to_numpy().tolist() == [[5.5, 7], [6, 8]]


def test_a_label_file_with_a_row_a_patient(read, values, clinical):
    labels = "pair,diagnosis\nd,x\nc,y\nb,x\na,y\n"
    dataset = read(table=values.join(clinical.pair), labels=labels, join_on="pair")
    assert "".join(dataset.labels) == "yyxxyyxx"
    assert "".join(dataset.groups) == "aabbccdd"
    assert list(dataset.table) == list(values)


def test_contradicting_labels_are_refused(read, values, clinical):
    assert len(read(table=values, labels=pd.concat([clinical, clinical])).table) == 8
    with pytest.raises(InputError, match="more than once: '007'"):
        read(table=values, labels=pd.concat([clinical, clinical[:1].assign(diagnosis="None")]))
    with pytest.raises(InputError, match="disagree on 'diagnosis' for 'S2'"):
        read(table=values.assign(diagnosis="viral"), labels=clinical)


def test_repeated_features(read):
    table = "gene,s1,s2\nMARCH1,1,2\nIL6,3,4\nMARCH1,5,6\ndiagnosis,a,b\n"
    with pytest.raises(InputError, match="feature names occur more than once: 'MARCH1'"):
        read(table=table)
    assert read(table=table, duplicates="first").table.MARCH1.tolist() == [1, 2]


def test_descriptions_of_features_are_dropped_or_recorded(read):
    table = "gene,symbol,kind,s1,s2\ng1,A,coding,1,2\ng2,B,other,3,4\n"
    files = {"table": table, "labels": "id,diagnosis\ns1,a\ns2,b\n"}
    with pytest.raises(InputError, match=r"under 'symbol', 'kind'.*`drop`"):
        read(**files)
    dataset = read(**files, drop="symbol", feature_facts="kind")
    assert dataset.feature_facts == {"kind": {"g1": "coding", "g2": "other"}}
    assert dataset.table.to_numpy().tolist() == [[1, 3], [2, 4]]


def test_an_empty_label_is_no_class(read, study):
    study["diagnosis"] = ["a", "b", "c", ""] * 10
    dataset = read(table=study)
    assert dataset.classes == ("a", "b", "c")
    assert "10 samples without a label" in notes(dataset)
    chosen = read(table=study, classes=["b", "a"])
    assert (chosen.classes, chosen.codes.tolist()) == (("b", "a"), [1, 0] * 10)


@pytest.mark.parametrize("twins", [("viral", "Viral"), ("1", "1.0"), ("flu", "flu.")])
def test_labels_spelt_two_ways_are_never_split_or_dropped_silently(read, study, twins):
    study["diagnosis"] = [*twins, "other", " other "] * 10
    for classes in (None, [twins[0], "other"]):
        with pytest.raises(InputError, match="differ only in how they are written"):
            read(table=study, classes=classes)
    merged = read(table=study, classes={"control": "other", "case": list(twins)})
    assert (merged.classes, merged.codes.tolist()) == (("control", "case"), [1, 1, 0, 0] * 10)
    assert len(read(table=study, classes=[*twins, "other"]).classes) == 3


@pytest.mark.parametrize(
    ("cells", "classes"),
    [(["1.0", "0.0"], [0, 1]), (["Yes", "No"], [False, True]), (["TRUE", "FALSE"], [False, True])],
)
def test_names_that_yaml_has_typed(read, study, cells, classes):
    table = study.assign(diagnosis=cells * 20).rename(columns={"diagnosis": "2020", "x": "3.50"})
    dataset = read(table=table, label=2020, classes=classes, drop=[3.5])
    assert (dataset.classes, list(dataset.table)) == (tuple(cells[::-1]), ["y", "z"])


def test_numeric_classes_are_in_numeric_order(read, study):
    assert read(table=study.assign(diagnosis=[10, 2] * 20)).classes == ("2", "10")


@pytest.mark.parametrize(
    ("columns", "entry", "message"),
    [
        ({"diagnosis": np.linspace(0, 1, 40)}, {}, "like a measurement"),
        ({"diagnosis": "a"}, {}, "only the class 'a'"),
        ({}, {"label": "diagnoses"}, "Did you mean 'diagnosis'"),
        ({}, {"classes": ["a", "c"]}, "has no value 'c', which `classes` names"),
        ({}, {"classes": {"p": ["a", "b"], "q": "b"}}, "'b' in two classes"),
        (
            {"diagnosis": ["a", "b", "a", "bacterial"] * 10},
            {"classes": {"p": "a", "q": ["b", "bacterail"]}},
            "Did you mean 'bacterial'",
        ),
        ({}, {"drop": ["age"]}, "no column 'age', which `drop` names"),
        ({}, {"id": "tube"}, "no column 'tube', which `id` names"),
        ({}, {"label_pattern": "("}, "not a regular expression"),
        ({"x": -1.5}, {"transform": "log2p1"}, r"table\.csv.*-1\.5 of feature 'x' in sample 's0'"),
        ({"site": ["u", ""] * 20}, {"group": "site"}, "is missing for 's1'"),
        ({"site": "u"}, {"leave_out": "site"}, "two or more"),
        ({"site": "u"}, {"test": {"column": "site", "value": "u"}}, "no sample to train on"),
        ({"site": "u"}, {"folds": "site", "leave_out": "site"}, "only one of"),
        ({}, {"expect": {"samples": 41}}, "samples: 40, but the entry expects 41"),
        ({}, {"expect": {"classes": {"a": 21, "b": 19}}}, "the entry expects"),
        ({}, {"geo": "GSE1"}, "exactly one of"),
    ],
)
def test_refusals(read, study, columns, entry, message):
    with pytest.raises(InputError, match=message):
        read(table=study.assign(**columns), **entry)


@pytest.mark.parametrize(
    ("name", "column", "why"),
    [
        ("status", [3, 7] * 20, "repeats the label"),
        ("status", [0, 1] * 19 + [None, 1], "repeats the label"),
        ("n", range(101, 141), "numbers the samples"),
        ("n", np.random.default_rng(0).permutation(40), "numbers the samples"),
        ("patient_id", np.arange(40) // 2, "named like"),
        ("Batch", np.arange(40) % 3, "named like"),
        ("Total", np.arange(40) % 7, "named like"),
    ],
)
def test_bookkeeping_among_the_features(read, study, name, column, why):
    study[name] = column
    with pytest.raises(InputError, match=f"'{name}' .*{why}.*`drop`.*`keep`"):
        read(table=study)
    assert name not in read(table=study, drop=name, group=False).table
    assert name in read(table=study, keep=name).table


def test_copies_of_a_merged_label_and_of_the_group(read, study):
    staged = study.assign(diagnosis=[*"abcd"] * 10, code=[1, 2, 3, 4] * 10)
    with pytest.raises(InputError, match="'code' only repeats the label"):
        read(table=staged, classes={"early": ["a", "b"], "late": ["c", "d"]})
    with pytest.raises(InputError, match="'who' is a copy of person"):
        read(table=study.assign(person=np.arange(40) // 2, who=np.arange(40) // 2), group="person")


def test_sparse_counts_and_genes_named_id1_are_not_suspected(read):
    counts = np.random.default_rng(0).poisson(np.geomspace(0.01, 20, 3000), (24, 3000))
    table = pd.DataFrame(counts, [f"s{i}" for i in range(24)]).add_prefix("ID")
    assert read(table=table.assign(diagnosis=["a", "b"] * 12)).table.shape == (24, 3000)


def test_designs(read, study):
    study["site"] = ["Oslo", "oslo", "Rome", ""] * 9 + ["Rome"] * 4
    own = read(table=study, folds="site")
    assert (own.design, list(own.folds[:4])) == ("folds", ["Oslo", "Oslo", "Rome", ""])
    fixed = read(table=study, test={"column": "site", "value": "Oslo"})
    assert (fixed.design, list(fixed.folds[:4])) == ("fixed", ["test", "test", "", ""])
    cohorts = read(table=study, leave_out="site", where={"site": ["Oslo", "Rome"]})
    assert (cohorts.design, set(cohorts.folds)) == ("cohorts", {"Oslo", "Rome"})
    assert list(own.table) == ["x", "y", "z"]


def test_identical_samples_join_their_patients_into_one_group(read, study):
    study.loc[["s0", "s3"], ["x", "y", "z"]] = [[0.0, np.nan, 1], [-0.0, np.nan, 1]]
    assert read(table=study[4:]).groups is None
    assert list(read(table=study).groups[:4]) == ["s0", "s1", "s2", "s0"]
    dataset = read(table=study.assign(person=[f"p{i // 2}" for i in range(40)]), group="person")
    assert list(dataset.groups[:6]) == ["p0"] * 4 + ["p2"] * 2
    assert "s0 = s3" in notes(dataset)


def test_nothing_may_straddle_the_users_own_split(read, study):
    study["part"] = ["train"] * 30 + ["test"] * 10
    test = {"column": "part", "value": "test"}
    with pytest.raises(InputError, match=r"person 'p0'.*both trained and tested"):
        read(
            table=study.assign(person=[f"p{i % 30}" for i in range(40)]), test=test, group="person"
        )
    study.loc["s39", ["x", "y", "z"]] = study.loc["s0", ["x", "y", "z"]]
    with pytest.raises(InputError, match="'s0', 's39' have identical values"):
        read(table=study, test=test)


def test_tables_are_stacked_by_feature_name(read, study):
    study[:20].to_csv("first.csv")
    study[20:].iloc[:, ::-1].to_csv("second.csv")
    dataset = read(
        table=["first.csv", "second.csv"], test={"column": "file", "value": "second.csv"}
    )
    assert_array_equal(dataset.table, study[["x", "y", "z"]].astype(np.float32))
    assert list(dataset.folds) == [""] * 20 + ["test"] * 20
    study[20:].drop(columns="y").to_csv("second.csv")
    with pytest.raises(InputError, match="differ in 1 features: 'y'"):
        read(table=["first.csv", "second.csv"])


def test_feature_lists_and_groups(read, values, clinical):
    files = {"table": values, "labels": clinical, "features": "1,5-AG\n[M+H]+\n"}
    dataset = read(**files, feature_groups="name;kind\n[M+H]+;ion\n1,5-AG;sugar\nIL6;protein\n")
    assert list(dataset.table) == ["1,5-AG", "[M+H]+"]
    assert list(dataset.feature_groups) == ["sugar", "ion"]
    with pytest.raises(InputError, match="no group for 1 features: '1,5-AG'"):
        read(**files, feature_groups="[M+H]+;ion\n")
    with pytest.raises(InputError, match="the table lacks: 'IL6'"):
        read(**files | {"features": "IL6\n[M+H]+\n"})


def test_unlabelled_samples_are_transformed_and_exclude_labelled_ones(read, study):
    extra = study[["z", "y", "x"]][:12].rename({"s0": "renamed"})
    dataset = read(table=study.drop(extra.index[2:]), unlabelled=extra.T, transform="log2p1")
    assert_allclose(dataset.unlabelled, np.log2(study[["x", "y", "z"]][2:12] + 1), rtol=1e-5)
    assert "Left out 2 unlabelled samples" in notes(dataset)


def test_a_sample_does_not_depend_on_the_others(read, study):
    transform = ["cpm", {"name": "clr", "pseudocount": 1}]
    whole, part = (read(table=it, transform=transform).table for it in (study, study[:6]))
    assert_array_equal(whole[:6], part)


def test_the_record_survives_saving_and_names_its_inputs(read, values, clinical):
    dataset = read(table=values, labels=clinical, group="pair")
    dataset.save("saved")
    loaded = Dataset.load("saved")
    pd.testing.assert_frame_equal(loaded.table, dataset.table)
    assert loaded.checksums == {
        name: hashlib.sha256(Path(name).read_bytes()).hexdigest()
        for name in ("table.csv", "labels.csv")
    }
