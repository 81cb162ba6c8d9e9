# The conclusions that need whole transcriptomes or many cancer types. No address serves these
# tables, so they are read as your own, from the folder tcga/. docs/datasets.md says what they are.
# Each experiment has a twin on downloadable data: `--config only=transcriptomes_firehose`.
name: tcga_tables
conclusions: true
only: [transcriptomes, cancer_types, yu_imbalance, yu_label_noise]

experiments:
  # Shen et al. (2022)
  - &transcriptomes
    name: transcriptomes
    protocol: published
    cv: {tune_by: roc_auc}
    datasets: [gdc_skcm_stage, gdc_luad_stage, gdc_brca_stage]
    methods: [aggmapnet, lgr, rf]
    studies: [layouts]
    options: {layouts: {layouts: [umap, random]}}
  - &cancer_types
    name: cancer_types
    protocol: published
    cv: {outer: 10}
    datasets: [pancan16]
    methods: [aggmapnet, one_channel]
    studies: [noise, layouts]
    options: {layouts: {layouts: [umap, given, refined]}}

  # Yu et al. (2019)
  - &imbalance
    name: yu_imbalance
    cv: {tune_by: accuracy}
    datasets: [gdc_brca_tumour]
    methods: [yu_mlp, yu_mlp_16_32, yu_cnn, lda, mlr, nb, yu_rf, yu_svm]
    studies: [imbalance]
    options: {imbalance: {ratios: [1, 2, 4, 6, 8, 10]}}
  - &label_noise
    <<: *imbalance
    name: yu_label_noise
    studies: [label_noise]

  - {<<: *transcriptomes, name: transcriptomes_firehose, datasets: [skcm_stage, luad_stage, brca_stage]}
  - {<<: *cancer_types, name: cancer_types_firehose, datasets: [tcga_t]}
  - {<<: *imbalance, name: yu_imbalance_firehose, datasets: [yu_brca_tumour]}
  - {<<: *label_noise, name: yu_label_noise_firehose, datasets: [yu_brca_tumour]}

# `base` gives the stage tasks the paper's splits and settings; null removes the base's own files.
datasets:
  gdc_brca_stage:
    base: brca_stage
    title: BRCA stage (GDC)
    credit: &gdc TCGA Research Network and NCI Genomic Data Commons; Liu et al. (2018) Cell 173:400
    table: tcga/BRCA.parquet
    labels: tcga/BRCA_samples.csv
    label: stage
    <<: {firehose: null, download: null, id: null, join_on: null, allow_unmatched: null,
         label_pattern: null, transform: null, max_features: null}
    expect: {samples: 1067, features: 17954, classes: {I-II: 800, III-IV: 267}}
  gdc_luad_stage:
    base: gdc_brca_stage
    title: LUAD stage (GDC)
    table: tcga/LUAD.parquet
    labels: tcga/LUAD_samples.csv
    classes: {I: I, II-IV: [II, III, IV]}
    expect: {samples: 505, features: 17954, classes: {I: 274, II-IV: 231}}
  gdc_skcm_stage:
    base: gdc_brca_stage
    title: SKCM stage (GDC)
    table: tcga/SKCM.parquet
    labels: tcga/SKCM_samples.csv
    where: {tissue: [primary, metastasis]}
    expect: {samples: 409, features: 17954, classes: {I-II: 216, III-IV: 193}}
  gdc_brca_tumour:
    title: BRCA tumour against normal (GDC)
    credit: *gdc
    table: tcga/BRCA.parquet
    labels: tcga/BRCA_samples.csv
    label: tissue
    classes: {normal: normal, tumour: primary}
    group: patient
  pancan16:
    title: 16 cancer types
    credit: TCGA Research Network, through MetaGSCA and RTCGA
    table: tcga/pancan16.parquet
    labels: tcga/pancan16_samples.csv
    label: cohort
    group: patient
    expect: {samples: 1513, features: 3556}
    published:  # As for TCGA-T, but a patient's tumour and normal tissue share a fold.
      prefit: all
      methods:
        aggmapnet:
          tune_epochs: false
          params:
            {batch_size: 64, learning_rate: 1.0e-3, epochs: 100, rescore_training: true,
             random_state: 32, layout__random_state: 32, layout__n_starts: 1, layout__solver: lapjv}

methods:
  one_channel: {base: aggmapnet, title: "AggMapNet, one channel", params: {layout__n_channels: 1}}
