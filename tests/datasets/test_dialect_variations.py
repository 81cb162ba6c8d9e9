"""Tools' files after R, Excel or a shell have had them, and plain tables that resemble them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.prepare import read_new_samples
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec

IDS = [f"K{i}" for i in range(1, 9)]
LABELS = pd.DataFrame({"diagnosis": ["control", "case"] * 4}, pd.Index(IDS, name="id"))
GENES = ["g1", "g2", "g3"]
TABLE = pd.DataFrame(np.random.default_rng(0).integers(1, 500, (8, 3)), IDS, GENES)
TALLIES = {
    "htseq": ["__no_feature", "__ambiguous", "__alignment_not_unique"],
    "htseq through R": ["X__no_feature", "X__ambiguous"],
    "early htseq": ["no_feature", "ambiguous", "too_low_aQual", "not_aligned"],
    "star": ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"],
}
LAYOUTS = {
    "samples in rows": lambda table: table,
    "samples in columns": lambda table: table.T,
    "with row numbers": lambda table: table.T.reset_index(names="name"),
}


def assert_is_the_table(found, features=GENES):
    pd.testing.assert_frame_equal(found, TABLE.set_axis(features, axis=1).astype(np.float32))


def with_first(names, table=TABLE):
    return pd.DataFrame(7, IDS, names).join(table)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("tool", TALLIES)
def test_tallies_go_however_the_table_lies(read, tool, layout):
    dataset = read(table=LAYOUTS[layout](with_first(TALLIES[tool])), labels=LABELS)
    assert_is_the_table(dataset.table)


def test_three_merged_samples_are_not_one_file_of_star(tmp_path):
    with_first(TALLIES["star"])[:3].T.to_csv(tmp_path / "new.csv")
    new = read_new_samples(DatasetSpec(predict=str(tmp_path / "new.csv")), GENES)
    pd.testing.assert_frame_equal(new, TABLE[:3].astype(np.float32))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("top", ["k__B|p__P", "d__B|p__P"])
def test_parents_go_from_the_profiles_of_metaphlan_and_kraken(read, top, layout):
    species = [f"{top}|s__{name}" for name in GENES]
    table = with_first([top[:4], top], TABLE.set_axis(species, axis=1))
    assert_is_the_table(read(table=LAYOUTS[layout](table), labels=LABELS).table, species)


@pytest.mark.parametrize(("corner", "mark"), [("ASV", "|"), ("index", ";")])
def test_a_column_of_lineages_is_no_header(read, corner, mark):
    table = TABLE.T.rename_axis(corner).assign(lineage=[f"k__B{mark}p__{it}" for it in GENES])
    dataset = read(table=table, labels=LABELS, drop="lineage")
    assert_is_the_table(dataset.table)
    assert dataset.dialects == []


def test_a_plain_table_with_a_label_and_a_group_is_not_mothurs(read):
    table = TABLE.rename(columns={"g3": "num_lesions"})
    table = table.assign(label=LABELS.diagnosis, Group=list("aabbccdd"))
    dataset = read(table=table, label="label", group="Group")
    assert_is_the_table(dataset.table, ["g1", "g2", "num_lesions"])


def test_a_label_file_with_a_remark_is_not_cbioportals(read):
    labels = "# From the clinic\n" + LABELS.assign(PATIENT_ID=list("aabbccdd")).to_csv()
    dataset = read(table=TABLE, labels=labels, group="PATIENT_ID")
    assert (list(dataset.labels), dataset.dialects) == (list(LABELS.diagnosis), [])


@pytest.mark.parametrize("drop", ["gene_id", "*_id"])
def test_a_dropped_column_does_not_name_the_features(read, drop):
    table = TABLE.T.rename_axis("gene_name").assign(gene_id=["E1", "E2", "E3"])
    assert_is_the_table(read(table=table, labels=LABELS, drop=drop).table)


@pytest.mark.parametrize("kept", [{}, {"Length": 900}])
def test_featurecounts_after_cut(read, kept):
    table = TABLE.rename(index="bam/{}.bam".format).T.rename_axis("Geneid").assign(**kept)
    assert_is_the_table(read(table=table, labels=LABELS).table)


def test_files_of_one_name_in_several_folders_are_not_one_sample(read):
    table = TABLE.rename(index="{}/aligned.bam".format).T.rename_axis("Geneid")
    with pytest.raises(InputError, match="looks like 'K1'") as refusal:
        read(table=table, labels=LABELS)
    advised = str(refusal.value).split("`id_pattern: '")[1].split("'`")[0]
    assert_is_the_table(read(table=table, labels=LABELS, id_pattern=advised).table)


def test_a_plain_table_from_pandas_is_no_bar_plot(read):
    names = ["t__cells", "g2", "g3"]
    table = TABLE.set_axis(names, axis=1).rename_axis("index")
    assert_is_the_table(read(table=table, labels=LABELS).table, names)


def test_olinks_control_assays_and_samples_go(read):
    table = with_first(["Inc Ctrl 1", "Extension control 2"]).rename_axis("SampleID")
    table = pd.concat([table, table[:1].rename(index={"K1": "pool"})])
    long = table.reset_index().melt("SampleID", var_name="Assay", value_name="NPX")
    long["OlinkID"] = "OID" + long.Assay
    long["Sample_Type"] = np.where(long.SampleID == "pool", "CONTROL", "SAMPLE")
    Path("npx.csv").write_text(long.to_csv(index=False, sep=";"))
    assert_is_the_table(read(table="npx.csv", labels=LABELS).table)
    assert_is_the_table(read_new_samples(DatasetSpec(predict="npx.csv"), GENES))


def test_a_note_does_not_claim_what_the_entry_overrules(read):
    for id, values in TABLE.iterrows():
        columns = {"EffectiveLength": 5, "TPM": values, "NumReads": 1}
        pd.DataFrame(columns).to_csv(f"{id}.sf", sep="\t", index_label="Name")
    dataset = read(table="*.sf", labels=LABELS, value_column="TPM")
    assert_is_the_table(dataset.table)
    assert "NumReads" not in " ".join(dataset.notes)


@pytest.mark.parametrize("above", ["# counted on Monday\n", "\n", "#gene\tcount\n", "g0\tNA\n"])
def test_a_samples_first_feature_is_no_header(read, above):
    for id, values in TABLE.iterrows():
        Path(f"{id}.txt").write_text(above + values.to_csv(sep="\t", header=False))
    table = read(table="*.txt", labels=LABELS, value_column=2).table
    assert ("g0" in table) == above.startswith("g0")
    assert_is_the_table(table.drop(columns="g0", errors="ignore"))


def test_rows_of_a_long_table_that_agree_count_once_unless_they_are_summed(read):
    long = TABLE.rename_axis("id").reset_index().melt("id")
    entry = {"labels": LABELS, "long": {"feature": "variable", "value": "value"}}
    twice = pd.concat([long, long]).set_index("id")
    assert_is_the_table(read(table=twice, **entry).table)
    assert_is_the_table(read(table=twice, duplicates="sum", **entry).table / 2)
    twice.iloc[-1, -1] += 1
    with pytest.raises(InputError, match="several rows for one feature"):
        read(table=twice, **entry)
