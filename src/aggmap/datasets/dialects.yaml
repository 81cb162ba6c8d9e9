# What the field's tools write, as keys of a dataset entry. The first that fits a file is taken.
# aggmap.spec.dialect explains the signs. A column that these keys name need not be in the file.

# RNA-seq
featurecounts:
  title: featureCounts
  columns: [Geneid, [Length, "*.bam"]]
  keys:
    samples_in: columns
    id: Geneid
    id_pattern: '(?i)([^/\\]+?)(?:[._/\\]?(?:Aligned\..*|accepted_hits)|(?:[._](?:sort|sorted|markdup|dedup))*)\.(?:bam|sam|cram)$'
    drop: [Geneid, Chr, Start, End, Strand, Length, gene_name, gene_biotype, gene_type]
    display_column: gene_name
htseq:
  title: HTSeq counts
  rows: &htseq_sign [[__no_feature, X__no_feature, no_feature]]
  width: 2
  keys:
    value_column: 2
    # As HTSeq writes them, as R renames them, and as early versions wrote them.
    drop: &htseq_tallies ["__*", "X__*", no_feature, ambiguous, too_low_aQual, not_aligned,
      alignment_not_unique]
htseq_merged:
  title: HTSeq counts
  rows: *htseq_sign
  keys: {samples_in: columns, drop: *htseq_tallies}
htseq_transposed:
  title: HTSeq counts
  columns: *htseq_sign
  keys: {samples_in: rows, drop: *htseq_tallies}
star:
  title: STAR gene counts
  starts_with: N_unmapped
  width: 4
  note: The counts are the unstranded ones; `value_column` 3 or 4 takes one strand's.
  keys:
    value_column: 2
    id_pattern: '([^/\\]+?)[._/\\]?ReadsPerGene\.out\.tab'
    drop: &star_tallies [N_unmapped, N_multimapping, N_noFeature, N_ambiguous]
star_gdc:
  title: STAR gene counts from the GDC
  columns: [gene_id, gene_name, unstranded, stranded_first]
  note: The counts are the unstranded ones; `value_column` takes another column.
  keys:
    value_column: unstranded
    id_pattern: '([^/\\]+?)\.rna_seq\.'
    drop: *star_tallies
    display_column: gene_name
star_merged:
  title: STAR gene counts
  rows: [N_noFeature]
  keys: {samples_in: columns, drop: *star_tallies}
star_transposed:
  title: STAR gene counts
  columns: [N_noFeature]
  keys: {samples_in: rows, drop: *star_tallies}
salmon:
  title: Salmon
  columns: [Name, EffectiveLength, TPM, NumReads]
  note: "The values are NumReads; `value_column: TPM` takes those."
  keys: {value_column: NumReads, id_pattern: '([^/\\]+?)(?:[._/\\]quant)*(?:\.genes)?\.sf'}
nfcore:
  title: nf-core/rnaseq counts
  columns: [gene_id, gene_name]
  keys: {samples_in: columns, id: gene_id, drop: [gene_id, gene_name], display_column: gene_name}
nfcore_transcripts:
  title: nf-core/rnaseq counts
  columns: [tx, gene_id]
  keys: {samples_in: columns, id: tx, drop: [tx, gene_id], display_column: gene_id}
cbioportal:
  title: cBioPortal
  columns: [Hugo_Symbol, Entrez_Gene_Id]
  keys:
    samples_in: columns
    id: Hugo_Symbol
    drop: [Hugo_Symbol, Entrez_Gene_Id, Cytoband]
    duplicates: number
cbioportal_samples:
  title: cBioPortal clinical data
  for_labels: true
  rows: &column_types [["#STRING", "#NUMBER", "#BOOLEAN"]]
  columns: [PATIENT_ID, SAMPLE_ID]
  keys: {id: SAMPLE_ID, group: PATIENT_ID}
cbioportal_patients:
  title: cBioPortal clinical data
  for_labels: true
  rows: *column_types
  columns: [PATIENT_ID]
  keys: {id: PATIENT_ID, join_on_prefix: true}

# Proteomics. R writes a full stop for each space in a column's name.
maxquant:
  title: MaxQuant
  columns:
    - [Majority protein IDs, Majority.protein.IDs, Protein IDs, Protein.IDs]
    - ["LFQ intensity *", "LFQ.intensity.*"]
  note: The LFQ intensity columns are the samples, and a zero is missing.
  keys: &maxquant
    samples_in: columns
    id: [Protein IDs, Protein.IDs, Majority protein IDs, Majority.protein.IDs]
    sample_pattern: "(?i)^LFQ.intensity[ .]"
    id_pattern: "(?i)^(?:LFQ.intensity|Intensity|iBAQ|Reporter.intensity.corrected)[ .](.+)"
    drop_where: {Potential contaminant: +, Contaminant: +, Reverse: +, Only identified by site: +,
      Potential.contaminant: +, Only.identified.by.site: +}
    missing: 0
    display_column: [Gene names, Gene.names]
maxquant_reporters:
  title: MaxQuant
  columns:
    - &majority [Majority protein IDs, Majority.protein.IDs]
    - ["Reporter intensity corrected *", "Reporter.intensity.corrected.*"]
  note: The corrected reporter intensities are the samples, and a zero is missing.
  keys: {<<: *maxquant, sample_pattern: "(?i)^Reporter.intensity.corrected[ .]"}
maxquant_intensities:
  title: MaxQuant
  columns: [*majority, ["Intensity *", "Intensity.*"]]
  note: It has no LFQ values, so the intensity columns are the samples. A zero is missing.
  keys: {<<: *maxquant, sample_pattern: "(?i)^Intensity[ .]"}
diann_report:
  title: DIA-NN
  columns: [Run, Protein.Group, PG.MaxLFQ]
  note: The values are PG.MaxLFQ, and a zero is missing. No row is left out for its q-values.
  keys:
    long: {sample: Run, feature: Protein.Group, value: PG.MaxLFQ}
    drop_where: {Protein.Group: "", Decoy: 1}
    missing: 0
    display_column: Genes
diann:
  title: DIA-NN
  columns: [Protein.Group, First.Protein.Description]
  note: A zero is missing.
  keys:
    samples_in: columns
    id: [Precursor.Id, Protein.Group]
    id_pattern: '(?i)([^/\\]+?)\.(?:raw|d|mzml|wiff|dia)(?:\.dia)?$'
    drop: [Protein.*, Genes, First.Protein.Description, N.Sequences, N.Proteotypic.Sequences,
      Proteotypic, Stripped.Sequence, Modified.Sequence, Precursor.*]
    missing: 0
    display_column: Genes
olink:
  title: Olink NPX
  columns: [SampleID, OlinkID, Assay, NPX]
  keys:
    long: {sample: SampleID, feature: [Assay, OlinkID], value: NPX}
    drop_where:
      AssayType: "*_ctrl"
      Assay: [Inc Ctrl*, Det Ctrl, Ext Ctrl, Incubation control*, Extension control*,
        Amplification control*]
      SampleType: "*CONTROL"
      Sample_Type: "*CONTROL"
olink_wide:
  title: Olink NPX
  rows: [Assay, OlinkID]
  keys:
    header: Assay
    samples_in: rows
    id: Assay
    drop: [Uniprot ID, OlinkID, Unit, LOD, Max LOD, Plate LOD, LLOQ, ULOQ, Missing Data freq.,
      Normalization, Assay warning, Plate ID, QC Warning, QC Deviation*, Inc Ctrl*, Det Ctrl, Ext Ctrl]
    duplicates: number

# Microbiome
metaphlan:
  title: MetaPhlAn
  rows: ["?__*|p__*"]
  keys: &metaphlan
    samples_in: columns
    rank: species
    id_pattern: '(?i)(.+?)[._](?:metaphlan\w*|profile\w*)$'
    drop: ["#*", NCBI_tax_id, clade_taxid, UNKNOWN, UNCLASSIFIED]
metaphlan_transposed:
  title: MetaPhlAn
  columns: ["?__*|p__*"]
  keys: {<<: *metaphlan, samples_in: rows}
metaphlan_from_r:
  title: MetaPhlAn
  columns: [k__Bacteria, "k__Bacteria.p__*"]
  keys: {<<: *metaphlan, samples_in: rows}
metaphlan_gtdb:
  title: MetaPhlAn
  columns: [clade_name]
  rows: ["d__*;p__*"]
  keys: *metaphlan
mothur:
  title: mothur
  columns: [label, Group, [numOtus, numASVs, numPhylos]]
  keys: {samples_in: rows, id: Group, drop: [label, numOtus, numASVs, numPhylos]}
qiime2:
  title: QIIME 2 feature table
  columns: ["#OTU ID"]
  keys:
    id: "#OTU ID"
    drop: [taxonomy, Taxonomy, Consensus Lineage]
    display_column: [taxonomy, Taxonomy, Consensus Lineage]
qiime2_barplot:
  title: QIIME 2 bar plot
  starts_with: index
  columns: [["d__*", "k__*", "D_0__*"]]
  keys: {samples_in: rows, id: index, feature_pattern: "__|^Unassigned$"}
qiime2_metadata:
  title: QIIME 2 metadata
  for_labels: true
  rows: ["#q2:*"]
  keys: {drop: "#*"}

# Metabolomics
metabolights:
  title: MetaboLights
  columns: [database_identifier, metabolite_identification]
  keys:
    samples_in: columns
    id: metabolite_identification
    drop: [database*, chemical_*, smiles, inchi*, metabolite_identification, mass_to_charge,
      fragmentation, modifications, charge, retention_*, RI, multiplicity, taxid, species,
      reliability, uri, search_engine*, smallmolecule_abundance_*]
    duplicates: number
metabolights_samples:
  title: ISA-Tab samples
  for_labels: true
  columns: [Source Name, Sample Name]
  keys: {id: Sample Name}

# These go with a format, whose reader names them.
mwtab: {title: Metabolomics Workbench, keys: {duplicates: number}}
biom: {title: BIOM, keys: {display_column: [taxonomy, Taxonomy]}}
h5ad: {title: AnnData, keys: {display_column: [feature_name, gene_symbols, gene_symbol, gene_name]}}
gct: {title: GCT, keys: {display_column: Description}}
geo: {title: GEO series matrix}
