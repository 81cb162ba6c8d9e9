# The public tasks of Yu et al. (2019) BMC Genomics 20:167.

# Tumour against normal tissue, with every primary tumour and patients kept together.

yu_brca_tumour:
  title: BRCA tumour against normal
  credit: TCGA Research Network, through Broad GDAC Firehose
  omics: transcriptomics
  firehose: [BRCA]
  label: tissue
  classes: {normal: normal, tumour: primary}
  group: patient
  transform: log2p1
  max_features: 17970
  expect: {samples: 1205, features: 20531, classes: {normal: 112, tumour: 1093}}

yu_coad_tumour:
  base: yu_brca_tumour
  title: COAD tumour against normal
  firehose: [COAD]
  expect: {samples: 326, features: 20531, classes: {normal: 41, tumour: 285}}

yu_coadread_tumour:
  base: yu_brca_tumour
  title: COADREAD tumour against normal
  firehose: [COAD, READ]
  expect: {samples: 430, features: 20531, classes: {normal: 51, tumour: 379}}

yu_hnsc_tumour:
  base: yu_brca_tumour
  title: HNSC tumour against normal
  firehose: [HNSC]
  expect: {samples: 564, features: 20531, classes: {normal: 44, tumour: 520}}

yu_kich_tumour:
  base: yu_brca_tumour
  title: KICH tumour against normal
  firehose: [KICH]
  expect: {samples: 91, features: 20531, classes: {normal: 25, tumour: 66}}

yu_kipan_tumour:
  base: yu_brca_tumour
  title: KIPAN tumour against normal
  firehose: [KICH, KIRC, KIRP]
  expect: {samples: 1018, features: 20531, classes: {normal: 129, tumour: 889}}

yu_kirc_tumour:
  base: yu_brca_tumour
  title: KIRC tumour against normal
  firehose: [KIRC]
  expect: {samples: 605, features: 20531, classes: {normal: 72, tumour: 533}}

yu_kirp_tumour:
  base: yu_brca_tumour
  title: KIRP tumour against normal
  firehose: [KIRP]
  expect: {samples: 322, features: 20531, classes: {normal: 32, tumour: 290}}

yu_lihc_tumour:
  base: yu_brca_tumour
  title: LIHC tumour against normal
  firehose: [LIHC]
  expect: {samples: 421, features: 20531, classes: {normal: 50, tumour: 371}}

yu_luad_tumour:
  base: yu_brca_tumour
  title: LUAD tumour against normal
  firehose: [LUAD]
  expect: {samples: 574, features: 20531, classes: {normal: 59, tumour: 515}}

yu_lusc_tumour:
  base: yu_brca_tumour
  title: LUSC tumour against normal
  firehose: [LUSC]
  expect: {samples: 552, features: 20531, classes: {normal: 51, tumour: 501}}

yu_prad_tumour:
  base: yu_brca_tumour
  title: PRAD tumour against normal
  firehose: [PRAD]
  expect: {samples: 549, features: 20531, classes: {normal: 52, tumour: 497}}

yu_thca_tumour:
  base: yu_brca_tumour
  title: THCA tumour against normal
  firehose: [THCA]
  expect: {samples: 560, features: 20531, classes: {normal: 59, tumour: 501}}

yu_ucec_tumour:
  base: yu_brca_tumour
  title: UCEC tumour against normal
  firehose: [UCEC]
  expect: {samples: 200, features: 20531, classes: {normal: 24, tumour: 176}}

# Stages as separate classes, without those of fewer than 50 patients.

yu_brca_stage:
  base: brca_stage
  title: BRCA stages
  firehose: [BRCA]
  classes: [I, II, III]
  published: null
  expect: {samples: 1049, features: 20531, classes: {I: 181, II: 619, III: 249}}

yu_blca_stage:
  base: yu_brca_stage
  title: BLCA stages
  firehose: [BLCA]
  classes: [II, III, IV]
  expect: {samples: 404, features: 20531, classes: {II: 130, III: 140, IV: 134}}

yu_coad_stage:
  base: yu_brca_stage
  title: COAD stages
  firehose: [COAD]
  classes: [II, III]
  expect: {samples: 189, features: 20531, classes: {II: 109, III: 80}}

yu_coadread_stage:
  base: yu_brca_stage
  title: COADREAD stages
  firehose: [COAD, READ]
  classes: [I, II, III, IV]
  expect: {samples: 357, features: 20531, classes: {I: 57, II: 135, III: 113, IV: 52}}

yu_hnsc_stage:
  base: yu_brca_stage
  title: HNSC stages
  firehose: [HNSC]
  classes: [II, III, IV]
  expect: {samples: 418, features: 20531, classes: {II: 71, III: 81, IV: 266}}

yu_kipan_stage:
  base: yu_brca_stage
  title: KIPAN stages
  firehose: [KICH, KIRC, KIRP]
  classes: [I, II, III, IV]
  expect: {samples: 856, features: 20531, classes: {I: 460, II: 103, III: 189, IV: 104}}

yu_kirc_stage:
  base: yu_brca_stage
  title: KIRC stages
  firehose: [KIRC]
  classes: [I, II, III, IV]
  expect: {samples: 530, features: 20531, classes: {I: 267, II: 57, III: 123, IV: 83}}

yu_kirp_stage:
  base: yu_brca_stage
  title: KIRP stages
  firehose: [KIRP]
  classes: [I, III]
  expect: {samples: 224, features: 20531, classes: {I: 172, III: 52}}

yu_lihc_stage:
  base: yu_brca_stage
  title: LIHC stages
  firehose: [LIHC]
  classes: [I, II, III]
  expect: {samples: 342, features: 20531, classes: {I: 171, II: 86, III: 85}}

yu_luad_stage:
  base: yu_brca_stage
  title: LUAD stages
  firehose: [LUAD]
  classes: [I, II, III]
  expect: {samples: 481, features: 20531, classes: {I: 275, II: 122, III: 84}}

yu_lusc_stage:
  base: yu_brca_stage
  title: LUSC stages
  firehose: [LUSC]
  classes: [I, II, III]
  expect: {samples: 490, features: 20531, classes: {I: 244, II: 162, III: 84}}

yu_thca_stage:
  base: yu_brca_stage
  title: THCA stages
  firehose: [THCA]
  classes: [I, II, III, IV]
  expect: {samples: 499, features: 20531, classes: {I: 283, II: 51, III: 110, IV: 55}}

# Lung cancer microarrays. `expect` holds only the counts that are established.

yu_gse10245_histology:
  title: Lung cancer histology, GSE10245
  credit: The series' submitters, through NCBI GEO
  omics: transcriptomics
  geo: GSE10245
  label: disease state
  classes: [adenocarcinoma, squamous cell carcinoma]
  max_features: 17970
  expect: {samples: 58, classes: {adenocarcinoma: 40, squamous cell carcinoma: 18}}

yu_gse11969_histology:
  base: yu_gse10245_histology
  title: Lung cancer histology, GSE11969
  geo: GSE11969
  label: Histology
  classes: [AD, SQ]
  expect: null

yu_gse41271_histology:
  base: yu_gse10245_histology
  title: Lung cancer histology, GSE41271
  geo: GSE41271
  label: histology
  label_pattern: (?i)^(adenocarcinoma|squamous)
  classes: null  # their spelling is not established
  expect: {samples: 263}

yu_gse42127_histology:
  base: yu_gse10245_histology
  title: Lung cancer histology, GSE42127
  geo: GSE42127
  label: histology
  classes: [Adenocarcinoma, Squamous]
  expect: {samples: 176, classes: {Adenocarcinoma: 133, Squamous: 43}}

yu_gse11969_stage:
  base: yu_gse11969_histology
  title: Lung cancer stages, GSE11969
  label: pStage
  label_pattern: ^(I{1,3})[ABab]?$
  classes: [I, II, III]

yu_gse41271_stage:
  base: yu_gse11969_stage
  title: Lung cancer stages, GSE41271
  geo: GSE41271
  label: final patient stage

yu_gse42127_stage:
  base: yu_gse11969_stage
  title: Lung cancer stages, GSE42127
  geo: GSE42127
  label: final.pat.stage
