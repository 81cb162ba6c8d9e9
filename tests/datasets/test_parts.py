"""The keys ``blocks`` and ``validation``."""

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.record import Dataset
from aggmap.datasets.sources import local_files, remote_files
from aggmap.errors import InputError
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.digest import settings_digest


def counts(seed, ids="s", n=30, names="abcd"):
    values = np.random.default_rng(seed).integers(100, 900, (n, len(names))).astype(float)
    return pd.DataFrame(values, [f"{ids}{number}" for number in range(n)], list(names))


def labelled(table, labels=("control", "case"), **more):
    return table.assign(diagnosis=np.resize(labels, len(table)), **more)


@pytest.fixture
def file(tmp_path):
    def write(table):
        name = f"file{len(list(tmp_path.iterdir()))}.csv"
        table.to_csv(tmp_path / name, index_label="id")
        return name

    return write


def test_blocks_are_joined_by_id_and_each_has_its_own_transform(read, file):
    genes, microbes = counts(0), counts(1, names="axy").assign(y=0.0)
    later = microbes.drop("s3").iloc[::-1]
    blocks = {
        "genes": {"table": file(labelled(genes)), "transform": "log2p1"},
        "microbes": {"table": file(later.assign(age=np.arange(29) % 7).T), "missing": [0]},
    }
    dataset = read(blocks=blocks, transform="cpm", covariates="age")
    shares = 1e6 * later.div(later.sum(axis=1), axis=0).assign(y=np.nan)
    expected = np.log2(genes + 1).add_prefix("genes:").join(shares.add_prefix("microbes:"))
    pd.testing.assert_frame_equal(dataset.table, expected.drop("s3"), check_dtype=False)
    assert list(dataset.feature_groups) == ["genes"] * 4 + ["microbes"] * 3
    assert dataset.covariates["age"]["s29"] == 0
    assert "Set aside 1 sample without values in the block 'microbes': 's3'." in dataset.notes


def test_blocks_can_share_a_table_without_ids(read):
    table = labelled(counts(0) + 0.5).to_csv(index=False)
    blocks = {"one": {"feature_pattern": "[ab]"}, "two": {"feature_pattern": "d"}}
    assert list(read(table=table, blocks=blocks).table) == ["one:a", "one:b", "two:d"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (counts(1, ids="t"), "30 of the sample ids .* are not among"),
        (counts(1).rename({"s4": "S-4"}), "'s4' looks like 'S-4'"),
        (labelled(counts(1), ("case", "control")), "disagree on 'diagnosis'"),
        (counts(1).assign(plate=np.arange(30) % 3), "block 'two': among the features, 'plate'"),
        (counts(1).assign(patient=np.arange(30) // 3), "'patient'"),
    ],
)
def test_blocks_that_would_mislead_are_refused(read, file, second, message):
    with pytest.raises(InputError, match=message):
        read(blocks={"one": {"table": file(labelled(counts(0)))}, "two": {"table": file(second)}})


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"blocks": {"a": {"tabel": "a"}, "b": {}}}, "in `blocks.a`, unknown key 'tabel'"),
        ({"blocks": {"a": {"label": "x"}, "b": {}}}, "`label` holds for all blocks"),
        ({"blocks": {"a": {}, "all": {}}}, "another name"),
        (
            {"validation": {"v": {"max_features": 3}}},
            "in `validation.v`, `max_features` has no use",
        ),
        (
            {"blocks": {"a": {}, "b": {}}, "validation": {"v": {"blocks": {"a": {}}}}},
            "the same ones",
        ),
    ],
)
def test_a_faulty_part_is_refused_with_its_place(entry, message):
    with pytest.raises(InputError, match=message):
        DatasetSpec.parse(entry)


def test_a_run_follows_the_files_of_every_part_and_filters_each_block_on_its_own():
    blocks = {"a": {"table": "a.csv", "max_features": 2}, "b": {"table": "b.csv"}}
    cohort = {"blocks": {"a": {"table": "c.csv"}, "b": {"geo": "GSE10245"}}}
    entry = DatasetSpec.parse({"blocks": blocks, "max_features": 9, "validation": {"v": cohort}})
    assert local_files(entry) == ["a.csv", "b.csv", "c.csv"]
    assert list(remote_files(entry)) == ["geo/GSE10245_series_matrix.txt.gz"]
    assert [block.max_features for block in entry.block_filters] == [2, 9]
    assert entry.max_features is None
    assert entry.preparation == entry.replace(min_variance=1).preparation


@pytest.mark.parametrize(
    ("spellings", "own"),
    [
        (("Control", "CASE"), {}),
        (("HC", "AD"), {"classes": {"case": "AD", "control": "HC"}}),
        (("z", "a"), {"classes": ["z", "a"]}),
    ],
)
def test_a_cohort_is_matched_by_names_before_the_transform(read, file, tmp_path, spellings, own):
    main, other = counts(0), counts(1, ids="v", n=20, names="xdbac").assign(c=np.nan)
    cohort = {"table": file(labelled(other, spellings, sex="f").T), **own}
    table = labelled(main, sex=["f", "m", "m"] * 10, note="text")
    keys = {"transform": "clr", "covariates": "sex", "drop": "note"}
    read(table=table, validation={"lund": cohort}, **keys).save(tmp_path / "saved")
    dataset = Dataset.load(tmp_path / "saved")
    lund = dataset.validation["lund"]
    for found, given in ((dataset, main), (lund, other)):
        logs = np.log(given[["a", "b", "d"]])
        assert list(found.table) == list(logs)
        np.testing.assert_allclose(found.table, logs.sub(logs.mean(axis=1), axis=0), atol=1e-5)
    assert list(lund.codes) == [0, 1] * 10 and lund.classes == ("control", "case")
    assert dataset.n_lost_features == 1 and not dataset.warnings
    assert any("'lund' lacks 1 of the 4 features" in note for note in dataset.notes)


def test_a_cohort_of_blocks_inherits_each_blocks_transform(read, file):
    def blocks(seed, ids, **more):
        first, second = labelled(counts(seed, ids)), counts(seed + 1, ids)
        return {"one": {"table": file(first)}, "two": {"table": file(second), **more}}

    cohort = {"blocks": blocks(2, "v")}
    dataset = read(blocks=blocks(0, "s", transform="log10"), validation={"v": cohort})
    found = dataset.validation["v"].table
    np.testing.assert_allclose(found["one:a"], counts(2)["a"])
    np.testing.assert_allclose(found["two:a"], np.log10(counts(3)["a"]), rtol=1e-6)


@pytest.mark.parametrize(
    ("cohort", "message"),
    [
        (labelled(counts(1, "v"), ("HC", "AD")), "classes 'HC', 'AD' are not among"),
        (labelled(counts(1, "v", names="wxyz")), "leaves no feature"),
        (labelled(counts(0, "v", n=4)), "'v0', .* same values as training samples"),
        (labelled(counts(1, "TCGA-A1-00")), "'TCGA-A1-000', .* are also trained on"),
        (labelled(counts(1, "v"), donor=[f"P{29 + n}" for n in range(30)]), "groups 'P29' are"),
    ],
)
def test_a_cohort_that_is_no_fair_test_is_refused(read, file, cohort, message):
    main = labelled(counts(0, "TCGA-A1-00"), donor=[f"p{number}" for number in range(30)])
    own = {"table": file(cohort), "group": "donor" if "donor" in cohort else None}
    with pytest.raises(InputError, match=f"Validation cohort 'lund'.*{message}"):
        read(table=main, group="donor", validation={"lund": own})


@pytest.mark.parametrize(
    ("cohort", "warning"),
    [
        (counts(1), "shares 30 sample ids"),
        (np.log2(counts(1, "v")), "as if already logged"),
        (counts(1, "v", names="axyz"), "Only 1 of the 4 features"),
    ],
)
def test_a_doubtful_cohort_gives_a_warning(read, file, cohort, warning):
    validation = {"lund": {"table": file(labelled(cohort))}}
    assert warning in "".join(read(table=labelled(counts(0)), validation=validation).warnings)


def test_no_sample_of_a_cohort_stays_among_the_unlabelled(read, file):
    cohort = counts(1, "v")
    further = pd.concat([cohort[:5] + 1, cohort[5:9].add_prefix("copy", axis=0), counts(2, "u", 3)])
    validation = {"lund": {"table": file(labelled(cohort))}}
    dataset = read(table=labelled(counts(0)), validation=validation, unlabelled=file(further))
    assert list(dataset.unlabelled.index) == ["u0", "u1", "u2"]


@pytest.mark.parametrize(
    "classes", [["well", "moderate", "ill"], {"a": "well", "b": "moderate", "c": "ill"}]
)
def test_a_cohort_may_lack_one_of_three_classes_but_not_misspell_it(read, file, classes):
    def cohort(*labels):
        validation = {"v": {"table": file(labelled(counts(1, "v"), labels))}}
        main = labelled(counts(0), ("well", "moderate", "ill"))
        return read(table=main, classes=classes, validation=validation).validation["v"]

    assert list(cohort("ill", "well").codes) == [2, 0] * 15
    with pytest.raises(InputError, match="has no value 'moderate'"):
        cohort("ill", "well", "moderat")


def test_the_order_of_blocks_and_of_a_cohorts_classes_names_other_data():
    def key(**entry):
        return Task("d", "strict", DatasetSpec.parse(entry)).data_key

    assert key(blocks={"a": {}, "b": {}}) != key(blocks={"b": {}, "a": {}})
    first, second = ({"v": {"classes": {name: [name] for name in it}}} for it in ("xy", "yx"))
    assert key(validation=first) != key(validation=second)
    assert key(label="y") == settings_digest({"label": "y"}, [])
