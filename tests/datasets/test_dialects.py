"""Files as the field's tools write them give the right table with no key but the files' names."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.dialects import catalogue
from aggmap.datasets.prepare import read_new_samples
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec

IDS = [f"K{i}" for i in range(1, 9)]
LABELS = pd.DataFrame({"diagnosis": ["control", "case"] * 4}, pd.Index(IDS, name="id"))
GENES = ["g1", "g2", "g3"]
VALUES = np.random.default_rng(0).integers(1, 500, (3, 8))
SPECIES = [f"k__B|p__{name}" for name in ("P|g__G|s__a", "P|g__G|s__b", "Q|g__H|s__c")]


def write(name, table, above="", **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(above + table.to_csv(sep="\t", index=False, **options))
    return name


def wide(described, samples="{}", rows=None):
    """The columns ``described``, then the samples. ``rows`` are further ones that are no data."""
    table = pd.DataFrame(described).join(pd.DataFrame(VALUES, columns=map(samples.format, IDS)))
    further = [dict.fromkeys(table, 7) | row for row in rows or ()]
    return pd.concat([table, pd.DataFrame(further)], ignore_index=True) if rows else table


def each_sample(path, table_of, **options):
    for id, values in zip(IDS, VALUES.T, strict=True):
        write(path.format(id), pd.DataFrame(table_of(values)), **options)
    return path.format("*")


def featurecounts():
    places = {"Chr": "1;1", "Start": "5;9", "End": "7;12", "Strand": "+;+", "Length": 500}
    table = wide({"Geneid": GENES, **places}, "star/{}_Aligned.sortedByCoord.out.bam")
    return write("t.txt", table, "# Program:featureCounts v2\n")


def maxquant(prefix="LFQ intensity {}"):
    flags = dict.fromkeys(["Reverse", "Potential contaminant", "Only identified by site"], "")
    described = {
        "Protein IDs": GENES,
        "Majority protein IDs": GENES,
        "Gene names": ["A", "B", ""],
    }
    described |= {"Intensity": 9, "iBAQ K1": 3, **flags}
    marked = [flags | {"Protein IDs": f"x{flag}", flag: "+"} for flag in flags]
    return write("t.txt", wide(described, prefix, marked))


def olink():
    table = wide({"OlinkID": ["O1", "O2", "O3"], "Assay": ["IL6", "TNF", "IL6"]})
    table = table.assign(CONTROL=1).melt(
        ["OlinkID", "Assay"], var_name="SampleID", value_name="NPX"
    )
    return write("t.csv", pd.concat([table, table[table.SampleID == "CONTROL"]]).assign(LOD=0.5))


def olink_wide():
    table = pd.DataFrame(VALUES.T, columns=GENES).assign(**{"Plate ID": "p", "QC Warning": "Pass"})
    table.insert(0, "Assay", IDS)
    header, *rows = table.to_csv(index=False).splitlines()
    lines = ["NPX data,,,,,", "Panel,a,a,a,a,a", header, "OlinkID,O1,O2,O3,,", ",,,,,", *rows]
    Path("t.csv").write_text("\n".join([*lines, ",,,,,", "LOD,1,1,1,,"]))
    return "t.csv"


def metaphlan():
    others = ["UNCLASSIFIED", "k__B", "k__B|p__P", "k__B|p__P|g__G", f"{SPECIES[0]}|t__SGB1"]
    return wide({"clade_name": SPECIES}, "{}_profile", [{"clade_name": it} for it in others])


def diann_report():
    table = wide({"Protein.Group": GENES, "Genes": "G"}, rows=[{"Protein.Group": ""}])
    table = table.melt(["Protein.Group", "Genes"], var_name="Run", value_name="PG.MaxLFQ")
    precursors = [table.assign(**{"Precursor.Id": name}) for name in ("AAK2", "AAK3")]
    return write("t", pd.concat(precursors).assign(**{"First.Protein.Description": "d"}))


def by_sample(described):
    return pd.DataFrame(described).join(pd.DataFrame(VALUES.T, columns=GENES))


STAR = ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
DIANN = {"Protein.Group": GENES, "Protein.Ids": "p", "Genes": "G", "First.Protein.Description": "d"}
MAF = {
    "database_identifier": "",
    "metabolite_identification": ["a", "", "a"],
    "retention_time": 1.5,
}
TAXA = [f"d__B;p__{name}" for name in GENES]
DOTTED = {name: f"k__Bacteria.p__{name}" for name in GENES}
FILES = {
    "featurecounts": (featurecounts, GENES),
    "htseq": (
        lambda: each_sample(
            "c/{}.counts.txt",
            lambda values: {"a": [*GENES, "__no_feature"], "b": [*values, 9]},
            header=False,
        ),
        GENES,
    ),
    "htseq_merged": (lambda: write("t", wide({"g": GENES}, rows=[{"g": "__no_feature"}])), GENES),
    "htseq_transposed": (
        lambda: write("t", by_sample({"id": IDS}).assign(**{"__no_feature": 9})),
        GENES,
    ),
    "star_transposed": (lambda: write("t", by_sample({"id": IDS}).assign(N_noFeature=9)), GENES),
    "star": (
        lambda: each_sample(
            "{}_ReadsPerGene.out.tab",
            lambda values: {"a": STAR + GENES, "b": [9, 9, 9, 9, *values], "c": 1, "d": 2},
            header=False,
        ),
        GENES,
    ),
    "star_gdc": (
        lambda: each_sample(
            "{}.rna_seq.augmented_star_gene_counts.tsv",
            lambda values: {
                "gene_id": STAR + GENES,
                "gene_name": "x",
                "unstranded": [9, 9, 9, 9, *values],
                "stranded_first": 1,
            },
            above="# gene-model: GENCODE v36\n",
        ),
        GENES,
    ),
    "star_merged": (lambda: write("t", wide({"g": GENES}, rows=[{"g": it} for it in STAR])), GENES),
    "salmon": (
        lambda: each_sample(
            "{}/quant.sf",
            lambda values: {"Name": GENES, "EffectiveLength": 5, "TPM": 1.5, "NumReads": values},
        ),
        GENES,
    ),
    "nfcore": (lambda: write("t", wide({"gene_id": GENES, "gene_name": "x"})), GENES),
    "nfcore_transcripts": (lambda: write("t", wide({"tx": GENES, "gene_id": "x"})), GENES),
    "cbioportal": (lambda: write("t", wide({"Hugo_Symbol": GENES, "Entrez_Gene_Id": 1})), GENES),
    "maxquant": (maxquant, GENES),
    "maxquant_reporters": (lambda: maxquant("Reporter intensity corrected {}"), GENES),
    "maxquant_intensities": (lambda: maxquant("Intensity {}"), GENES),
    "diann": (lambda: write("t", wide(DIANN, r"D:\runs\{}.raw")), GENES),
    "diann_report": (diann_report, GENES),
    "olink": (olink, ["IL6 (O1)", "TNF", "IL6 (O3)"]),
    "olink_wide": (olink_wide, GENES),
    "metaphlan": (lambda: write("t", metaphlan(), "#mpa_vJan21\n"), SPECIES),
    "metaphlan_transposed": (
        lambda: write("t", metaphlan().set_index("clade_name").T.reset_index(names="id")),
        SPECIES,
    ),
    "metaphlan_from_r": (
        lambda: write("t", by_sample({"id": IDS, "k__Bacteria": 9}).rename(columns=DOTTED)),
        list(DOTTED.values()),
    ),
    "metaphlan_gtdb": (
        lambda: write("t", wide({"clade_name": TAXA}, rows=[{"clade_name": "d__B"}])),
        TAXA,
    ),
    "mothur": (lambda: write("t", by_sample({"label": 0.03, "Group": IDS, "numOtus": 3})), GENES),
    "qiime2": (
        lambda: write("t", wide({"#OTU ID": GENES}).assign(taxonomy="k__B"), "# From biom\n"),
        GENES,
    ),
    "qiime2_barplot": (
        lambda: write(
            "t", by_sample({"index": IDS}).set_axis(["index", *TAXA], axis=1).assign(day=3)
        ),
        TAXA,
    ),
    "metabolights": (lambda: write("t", wide(MAF)), ["a (1)", "unnamed", "a (2)"]),
}


def test_every_dialect_of_tables_has_a_file_here():
    signed = {name for name, it in catalogue().items() if it.columns or it.rows or it.starts_with}
    assert {name for name in signed if not catalogue()[name].for_labels} == set(FILES)


@pytest.mark.parametrize("name", FILES)
def test_a_tools_file_needs_no_key(read, name):
    make, features = FILES[name]
    file, wanted = make(), pd.DataFrame(VALUES.T, IDS, features, np.float32)
    for dataset in (read(table=file, labels=LABELS), read(table=file, labels=LABELS, format=name)):
        pd.testing.assert_frame_equal(dataset.table, wanted)
        assert dataset.dialects == [catalogue()[name].title]
    new = read_new_samples(
        DatasetSpec(predict=file, duplicates="mean" if name == "olink" else None), features
    )
    pd.testing.assert_frame_equal(new.drop(index="CONTROL", errors="ignore"), wanted)


@pytest.mark.parametrize("spell", [str.lower, str.upper])
@pytest.mark.parametrize("name", [name for name in FILES if catalogue()[name].columns])
def test_the_letter_case_of_a_header_does_not_matter(read, name, spell):
    make, features = FILES[name]
    file = make()
    for path in Path().glob(file):
        path.write_text(spell(path.read_text()))
    ids = IDS if "*" in file else list(map(spell, IDS))
    dataset = read(table=file, labels=LABELS.set_axis(ids))
    assert list(map(str.lower, dataset.table)) == list(map(str.lower, features))
    np.testing.assert_array_equal(dataset.table, VALUES.T)


def test_tallies_do_not_enter_a_total(read):
    dataset = read(table=FILES["htseq"][0](), labels=LABELS, transform="cpm")
    np.testing.assert_allclose(dataset.table, 1e6 * (VALUES / VALUES.sum(axis=0)).T, rtol=1e-6)
    assert "'__no_feature'" in dataset.notes[0]


@pytest.mark.parametrize("name", [name for name in FILES if name.startswith("maxquant")])
def test_maxquants_columns_as_r_renames_them(read, name):
    dataset = read(table=Path(FILES[name][0]()).read_text().replace(" ", "."), labels=LABELS)
    pd.testing.assert_frame_equal(dataset.table, pd.DataFrame(VALUES.T, IDS, GENES, np.float32))
    assert dataset.display_names == {"g1": "A", "g2": "B"}


def test_maxquants_zeros_are_missing_and_its_genes_are_shown(read):
    text = Path(maxquant()).read_text().replace(f"\t{VALUES[0, 0]}\t", "\t0\t", 1)
    dataset = read(table=text, labels=LABELS)
    assert np.argwhere(dataset.table.isna()).tolist() == [[0, 0]]
    assert (dataset.missing_codes, dataset.display_names) == ([0], {"g1": "A", "g2": "B"})


def test_an_entry_that_spells_out_what_a_dialect_does_still_works(read):
    labels = LABELS.rename(index="star/{}_Aligned.sortedByCoord.out.bam".format)
    dataset = read(table=featurecounts(), labels=labels, drop=["Chr", "Start", "End", "Strand"])
    assert list(dataset.table.index) == list(labels.index)


def test_an_entrys_keys_win_and_plain_turns_a_dialect_off(read):
    file = write("t", metaphlan().rename(columns=lambda name: name.removesuffix("_profile")))
    assert list(read(table=file, labels=LABELS, rank="genus").table) == ["k__B|p__P|g__G"]
    assert read(table=file, labels=LABELS, format="plain").table.shape == (8, 8)
    with pytest.raises(InputError, match="Did you mean 'metaphlan'"):
        read(table=file, labels=LABELS, format="metaphlam")


def test_cbioportals_clinical_files_give_labels_and_patients(read):
    ids = [f"P-{number // 2}-0{number % 2 + 1}" for number in range(8)]
    table = wide({"Hugo_Symbol": GENES, "Entrez_Gene_Id": 1}).rename(
        columns=dict(zip(IDS, ids, strict=True))
    )
    patients = pd.DataFrame({"PATIENT_ID": [f"P-{i}" for i in range(4)], "diagnosis": list("abab")})
    samples = pd.DataFrame({"PATIENT_ID": [id[:3] for id in ids], "SAMPLE_ID": ids})
    write("patients", patients, "#Patient\tDiagnosis\n#STRING\tSTRING\n")
    write("samples", samples, "#Patient\tSample\n#STRING\tSTRING\n")
    for labels in ("patients", ["samples", "patients"], ["patients", "samples"]):
        dataset = read(table=write("t", table), labels=labels)
        assert list(dataset.labels) == list("aabbaabb")
        assert list(dataset.groups) == list(samples.PATIENT_ID)


def test_the_sample_files_of_qiime_and_metabolights_are_understood(read):
    table = write("t", wide({"g": GENES}))
    qiime = pd.concat([pd.DataFrame({"diagnosis": "categorical"}, ["#q2:types"]), LABELS])
    isa = pd.DataFrame({"Source Name": "plant", "Sample Name": IDS, "diagnosis": list("ab" * 4)})
    for labels in (qiime, write("s", isa)):
        dataset = read(table=table, labels=labels)
        assert (len(dataset.table), len(dataset.notes)) == (8, 1)


def test_each_block_has_its_own_dialect(read):
    blocks = {"proteins": {"table": maxquant()}, "panel": {"table": olink()}}
    dataset = read(blocks=blocks, labels=LABELS)
    np.testing.assert_array_equal(dataset.table, np.hstack([VALUES.T] * 2))
    assert dataset.dialects == ["MaxQuant", "Olink NPX"]
    assert dataset.missing_codes == {"proteins": [0], "panel": []}
    assert dataset.display_names == {"proteins:g1": "A", "proteins:g2": "B"}
