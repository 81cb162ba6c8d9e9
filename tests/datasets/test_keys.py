"""The reading keys that serve any tool's files."""

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.prepare import read_new_samples
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec

IDS = [f"K{i}" for i in range(1, 9)]
LABELS = pd.DataFrame({"diagnosis": ["control", "case"] * 4}, pd.Index(IDS, name="id"))


def counts(*genes, samples=IDS):
    values = np.random.default_rng(0).integers(1, 500, (len(genes), len(samples)))
    return pd.DataFrame(values, pd.Index(genes, name="gene"), samples)


def test_wildcards_drop_features_or_samples_and_brackets_are_literal(read):
    table = counts("A", "[M+H]+", "M", "__no_feature", "_x", samples=[*IDS, "QC1", "QC2"])
    dataset = read(table=table, labels=LABELS, drop=["_*", "QC?", "[M*"])
    assert (list(dataset.table), list(dataset.table.index)) == (["A", "M"], IDS)
    assert "Left out 5 under `drop`" in dataset.notes[0]
    with pytest.raises(InputError, match="'Z\\*', which `drop` names"):
        read(table=table, labels=LABELS, drop="Z*")


def test_missing_takes_numbers_words_and_wildcards(read):
    table = counts("A", "B").astype(object)
    table.iloc[0, :5] = [0, "0.0", "ND", "< 0.5", -999]
    entry = {"table": table, "labels": LABELS, "missing": [0, "ND", "<*", -999]}
    dataset = read(**entry)
    assert dataset.table["A"].isna().tolist() == [True] * 5 + [False] * 3
    assert dataset.missing_codes == [0, -999]
    new = read_new_samples(DatasetSpec(predict="table.csv", missing=entry["missing"]), ["A", "B"])
    pd.testing.assert_frame_equal(new, dataset.table)


@pytest.mark.parametrize("turned", [False, True])
def test_id_pattern_finds_the_id_in_a_path(read, turned):
    table = counts("A", "B", samples=[f"bam/{name}.sorted.bam" for name in IDS])
    dataset = read(table=table.T if turned else table, labels=LABELS, id_pattern=r"(K\d+)\.")
    assert list(dataset.table.index) == IDS


@pytest.mark.parametrize("how", ["sum", "mean"])
def test_repeated_names_are_merged(read, how):
    table = counts("A", "B", "A", samples=[*IDS, "K1_again"]).astype(float)
    table.iloc[0, 1] = table.iloc[0, 2] = table.iloc[2, 2] = np.nan
    dataset = read(table=table, labels=LABELS, duplicates=how, id_pattern=r"K\d")
    merge = getattr(np, f"nan{how}")
    assert dataset.table.shape == (8, 2)
    assert dataset.table.loc["K1", "A"] == merge(table.iloc[[0, 2], [0, 8]].to_numpy())
    assert dataset.table.loc["K2", "A"] == table.iloc[2, 1]
    assert np.isnan(dataset.table.loc["K3", "A"])


def test_rows_with_different_labels_are_not_merged(read):
    with pytest.raises(InputError, match="'a' cannot be merged"):
        read(table="id,diagnosis,x\na,case,1\na,control,2\nb,case,3\n", duplicates="mean")


def test_advice_on_repeats_says_what_it_discards_and_numbering_keeps_all(read):
    table = counts("A", "B", "A", "C", "A (1)")
    with pytest.raises(InputError, match=r"`first` discards 1 of the 5 features \(8 values\)"):
        read(table=table, labels=LABELS)
    dataset = read(table=table, labels=LABELS, duplicates="number")
    assert dataset.table.columns.is_unique
    np.testing.assert_array_equal(dataset.table, table.T)
