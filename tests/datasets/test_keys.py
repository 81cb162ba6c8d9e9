"""The reading keys that serve any tool's files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.prepare import read_new_samples
from aggmap.datasets.record import Dataset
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


OTHERS = [f"N{i}" for i in range(1, 9)]
ROLES = ["table", "validation", "unlabelled", "predict"]


def read_further(read, role, first, further, **keys):
    """The values of a second table, as the dataset reads them in that role."""
    labels = pd.concat([LABELS, LABELS.set_axis(pd.Index(OTHERS, name="id"))])
    first.to_csv("first.csv"), further.to_csv("further.csv"), labels.to_csv("labels.csv")
    keys |= {"table": "first.csv", "labels": "labels.csv", "duplicates": "number"}
    keys["allow_unmatched"] = True
    if role == "table":
        return read(**keys | {"table": ["first.csv", "further.csv"]}).table.loc[OTHERS]
    if role == "validation":
        cohort = {"table": "further.csv", "labels": "labels.csv"}
        return read(**keys, validation={"v": cohort}).validation["v"].table
    if role == "unlabelled":
        return read(**keys, unlabelled="further.csv").unlabelled
    read(**keys).save("saved.dataset")
    dataset, entry = (
        Dataset.load("saved.dataset"),
        DatasetSpec.parse(keys | {"predict": "further.csv"}),
    )
    return read_new_samples(entry, list(dataset.table), dataset.names_as_written)


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("keys", [{}, {"features": "list.txt"}, {"permute": 1}])
def test_a_further_table_must_keep_the_order_that_tells_same_named_features_apart(read, role, keys):
    Path("list.txt").write_text("C\nA (1)\nB\nA (2)\n")
    first, further = counts("A", "B", "A", "C"), counts("A", "B", "A", "C", samples=OTHERS) + 1
    values = read_further(read, role, first, further, **keys)
    np.testing.assert_array_equal(values[["A (1)", "B", "A (2)", "C"]], further.T)
    with pytest.raises(InputError, match=r"further.csv .*in another order.*A \(1"):
        read_further(read, role, first, further[::-1], **keys)


@pytest.mark.parametrize("role", ROLES[1:])
@pytest.mark.parametrize("names", ["BAAC", "BAAAAC"])
def test_a_further_table_must_repeat_a_name_equally_often(read, role, names):
    first, further = counts(*"BAAAC"), counts(*names, samples=OTHERS) + 1
    with pytest.raises(InputError, match=r"further.csv .*more or less often.*A \(1"):
        read_further(read, role, first, further)
    assert list(read_further(read, role, first, further, drop=["A"])) == ["B", "C"]


def test_names_that_only_look_numbered_may_come_in_any_order(read):
    table = counts("PC (1)", "B", "PC (2)")
    further = counts("PC (1)", "B", "PC (2)", samples=["N1", "N2"]) + 1
    dataset = read(table=table, labels=LABELS, duplicates="number", unlabelled=further[::-1])
    np.testing.assert_array_equal(dataset.unlabelled, further.T)


@pytest.mark.parametrize("bar", ["|", "; ", "."])
def test_a_taxon_is_left_out_beside_its_species_even_without_the_ranks_between(read, bar):
    species = [bar.join(["k__B", "p__P", "g__G", name]) for name in ("s__x", "s__y")]
    dataset = read(table=counts("k__B", *species), labels=LABELS, rank="species")
    assert list(dataset.table) == species


def long_table(*genes):
    table = counts(*genes)
    rows = table.reset_index().melt("gene", var_name="sample_id", value_name="level")
    return table, rows.assign(diagnosis=LABELS.diagnosis[rows.sample_id].array).set_index("gene")


def test_a_long_table_is_made_wide_in_any_order(read):
    table, rows = long_table("A", "B", "C", "D")
    rows = rows.iloc[1:].sample(frac=1, random_state=0)
    dataset = read(table=rows, long={"feature": "gene", "value": "level"})
    wanted = table.T.astype("f4").rename_axis(columns=None)
    wanted.iloc[0, 0] = np.nan
    pd.testing.assert_frame_equal(dataset.table, wanted, check_like=True)
    assert list(dataset.labels) == list(LABELS.diagnosis[dataset.table.index])


def test_a_long_table_is_never_told_to_keep_its_first_rows(read):
    _, rows = long_table("A", "B", "A", "D")
    with pytest.raises(InputError, match="looks like a long table") as refusal:
        read(table=rows.set_index("sample_id"))
    assert "first" not in str(refusal.value)
    rows["panel"] = [1, 1, 2, 2] * 8
    with pytest.raises(InputError, match=r"`feature: \[gene, panel\]`"):
        read(table=rows, long={"feature": "gene", "value": "level"})
    dataset = read(table=rows, long={"feature": ["gene", "panel"], "value": "level"})
    assert list(dataset.table) == ["A (1)", "B", "A (2)", "D"]


def test_files_of_one_sample_are_joined_by_feature(read, tmp_path):
    table = counts("A", "B", "C")
    for number, id in enumerate(IDS):
        column = table[id].rename("reads").sample(frac=1, random_state=number)
        column.to_csv(tmp_path / f"{id}.counts.csv")
    with pytest.raises(InputError, match="`value_column`"):
        read(table="*.counts.csv", labels=LABELS)
    for column in ("reads", 2):
        dataset = read(table="*.counts.csv", labels=LABELS, value_column=column)
        np.testing.assert_array_equal(dataset.table[["A", "B", "C"]], table.T)
    table["K2"].rename("reads")[:2].to_csv(tmp_path / "K2.counts.csv")
    with pytest.raises(InputError, match="differ in their features: 'C'"):
        read(table="*.counts.csv", labels=LABELS, value_column=2)


@pytest.mark.parametrize("header", [2, "gene"])
def test_header_chooses_among_rows_of_one_width(read, header):
    text = "panel" + ",x" * 8 + "\n" + counts("A", "B").to_csv()
    assert read(table=text, labels=LABELS, header=header).table.shape == (8, 2)


def test_marked_rows_go_and_features_get_names_to_show(read):
    table = counts("A", "B", "C").assign(flag=["", "decoy 1", ""], symbol=["a", "b", "c"])
    keys = {"drop_where": {"flag": "decoy*"}, "display_column": "symbol"}
    dataset = read(table=table, labels=LABELS, display_names="id,name\nC,sea\n", **keys)
    assert dataset.table.shape == (8, 2)
    assert dataset.display_names == {"A": "a", "C": "sea"}
    assert "Left out 1 of the 3 rows" in dataset.notes[0]


@pytest.mark.parametrize("in_table", [True, False])
def test_ids_that_r_has_changed_are_joined(read, in_table):
    true = ["10-T", "TCGA-AB-1234", "a b", "007", "K5", "K-6", "K-7", "K-8"]
    changed = ["X10.T", "TCGA.AB.1234", "a.b", "X007", "K5", "K.6", "K.7", "K.8"]
    table = counts("A", "B", samples=changed if in_table else true)
    dataset = read(table=table, labels=LABELS.set_axis(true if in_table else changed)[::-1])
    assert list(dataset.table.index) == true
    assert list(dataset.labels) == list(LABELS.diagnosis)
    assert "Joined 7 samples whose ids R has changed" in dataset.notes[0]


def test_an_id_that_r_could_have_made_of_two_is_not_joined(read):
    labels = LABELS.set_axis(["a-b", "a b", *IDS[2:]])
    with pytest.raises(InputError, match=r"'a\.b'"):
        read(table=counts("A", "B", samples=["a.b", *IDS[2:]]), labels=labels)


def test_the_advised_id_pattern_works(read):
    table = counts("A", "B", samples=[f"out/{name}.sorted" for name in IDS])
    with pytest.raises(InputError, match="'out/K1.sorted' looks like 'K1'") as refusal:  # noqa: RUF043
        read(table=table, labels=LABELS)
    pattern = str(refusal.value).split("id_pattern: '")[1].split("'")[0]
    assert list(read(table=table, labels=LABELS, id_pattern=pattern).table.index) == IDS


def test_advice_to_drop_a_column_with_text_counts_its_numbers(read):
    table = counts("A", "B", "C").astype(object)
    table.iloc[0, 0] = "<LOD"
    with pytest.raises(InputError, match="`drop` would discard 7 numbers"):
        read(table=table, labels=LABELS)


@pytest.mark.parametrize("column", ["RID", "PTID", "eid"])
def test_the_patient_columns_of_adni_and_uk_biobank_need_a_group(read, column):
    with pytest.raises(InputError, match=f"Set `group: '{column}'`"):
        read(table=counts("A", "EID"), labels=LABELS.assign(**{column: list("11223344")}))


def test_new_samples_need_no_annotations_but_the_table_does(read):
    keys = {"drop_where": {"flag": "+"}, "display_column": "symbol"}
    with pytest.raises(InputError, match="no column 'flag', which `drop_where` names"):
        read(table=counts("A", "B"), labels=LABELS, **keys)
    assert read_new_samples(DatasetSpec(predict="table.csv", **keys), ["A", "B"]).shape == (8, 2)


def test_decimal_commas_in_a_dropped_column_cast_doubt_on_points(read):
    table = (counts("A", "B") * 1001).map("{:,}".format).replace(",", ".", regex=True)
    text = table.assign(score=["20,5", "7,25"]).to_csv(sep="\t")
    with pytest.raises(InputError, match="could have a decimal mark or a thousands mark"):
        read(table=text, labels=LABELS, drop="score")
    dataset = read(table=text, labels=LABELS, drop="score", decimal=",")
    np.testing.assert_array_equal(dataset.table, counts("A", "B").T * 1001)
