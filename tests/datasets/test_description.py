import numpy as np
import pandas as pd
import pytest

from aggmap.benchmark.splits import make_splits
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec


@pytest.fixture
def table():
    counts = np.random.default_rng(0).negative_binomial(1, 0.02, (30, 8)).astype(float)
    counts[0, 0] = 0
    ids = pd.Index([f"s{i}" for i in range(30)], name="id")
    return pd.DataFrame(counts, ids, list("abcdefgh"))


def labelled(table):
    return table.assign(diagnosis=["control", "control", "case"] * (len(table) // 3))


def test_the_description_gives_the_facts_also_once_saved(read, table):
    table.iloc[:2, 1] = np.nan
    table["patient"] = np.arange(30) // 3
    read(table=labelled(table), group="patient", drop="d").save("saved")
    assert Dataset.load("saved").description.lines() == [
        "Format:    plain table",
        "Samples:   30 in 10 groups",
        "Classes:   control 20, case 10 (positive)",
        "Features:  7: 'a', 'b', 'c', ..., 'f', 'g', 'h'",
        "Missing:   2 values (1.0%), in 2 of the samples and 1 of the features",
        "Note:      Left out 1 under `drop`: 'd'.",
        "Note:      The positive class is 'case'; `classes` sets the order.",
    ]


def replicates(table):
    return table.set_axis([f"m{i // 3}{i % 3 == 2}_{i % 3}" for i in range(30)])


@pytest.mark.parametrize(
    ("change", "keys", "words", "remedy"),
    [
        (lambda it: it.rename(columns={"a": "2-Sep"}), {}, "named by dates", {"drop": "2-Sep"}),
        (lambda it: np.log2(it + 1), {"transform": "log2p1"}, "logged", {"transform": []}),
        (lambda it: it.mask(it < 10), {}, "none is zero", {"impute": "zero"}),
        (lambda it: it * 1000, {}, "`missing: 0`", {"missing": 0, "impute": "minimum"}),
        (lambda it: it.rename(columns={"a": "Age"}), {}, "'Age' look like", {"covariates": "Age"}),
        (
            lambda it: it.rename(columns={"a": "QC mean", "b": "QC sd"}),
            {"drop": "QC mean"},
            "'QC sd' are named like",
            {"drop": "QC*"},
        ),
        (
            replicates,
            {},
            "replicates of 20 subjects",
            {"group": "sample", "group_pattern": r"(.+)_\d", "samples_in": "rows"},
        ),
    ],
)
def test_a_suspicion_is_voiced_until_its_remedy_is_taken(read, table, change, keys, words, remedy):
    assert not read(table=labelled(table), transform=keys.get("transform")).suspicions
    changed = labelled(change(table))
    dataset = read(table=changed, **keys)
    (suspicion,) = dataset.description.suspicions
    assert words in suspicion
    assert suspicion in dataset.notes
    assert not read(table=changed, **keys | remedy).suspicions


def test_six_samples_are_too_few_and_no_gene_is_blamed(read, table):
    six = table[:6].assign(a=[0, 1] * 3, diagnosis=["control", "case"] * 3)
    with pytest.raises(InputError, match=r"3 sample\(s\), too few.*add samples"):
        make_splits(read(table=six), Task("six", "strict", DatasetSpec()))


def test_among_many_rare_genes_one_may_follow_the_label_by_chance(read):
    rare = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (8, 500))).add_prefix("g")
    rare = rare.assign(g0=[0, 1] * 4, diagnosis=list("ab" * 4)).add_prefix("s", axis=0)
    assert read(table=rare).table.shape == (8, 500)
    with pytest.raises(InputError, match="'g0' only repeats the label"):
        read(table=rare[["g0", "g1", "diagnosis"]])


def test_three_labs_as_groups_are_sent_to_leave_out(read, table):
    table = labelled(table).assign(lab=np.repeat(list("xyz"), 10))
    with pytest.raises(InputError, match="`leave_out`") as refusal:
        make_splits(read(table=table, group="lab"), Task("t", "strict", DatasetSpec(group="lab")))
    assert "`classes`" not in str(refusal.value)
    splits = make_splits(read(table=table, leave_out="lab"), Task("t", "strict", DatasetSpec()))
    assert len(splits.outer) == 3
