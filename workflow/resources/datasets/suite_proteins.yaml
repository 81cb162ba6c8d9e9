# Proteomes of the group `suite`.

pr_bader_alzheimer:
  title: Alzheimer's disease, from spinal fluid
  credit: >-
    OmicLearn (doi:10.1021/acs.jproteome.2c00473), probably the data of Bader et al. (2020);
    Apache-2.0
  omics: proteomics
  download:
    suite/omiclearn:
      url: https://raw.githubusercontent.com/MannLabs/OmicLearn/31c9b92230290c08fa935ad38aee8ce95b0fc803/
      files:
        omiclearn/data/Alzheimer.xlsx: 4b627a0d98dc456ac23e3d6ffe3109b8f980a571c1a635edc65babe7b3abecf0
  table: {path: suite/omiclearn/omiclearn/data/Alzheimer.xlsx, sheet: Data}
  id: false
  drop: "_*"
  label: _primary biochemical AD classification
  classes: {control: biochemical control, AD: biochemical AD}
  drop_constant: true
  missing: 0
  transform: log10
  impute: half_minimum
  expect: {samples: 197, features: 1541, classes: {AD: 88, control: 109}}

pr_craigschapiro_impairment:
  title: Cognitive impairment, from spinal fluid
  credit: >-
    Craig-Schapiro et al. (2011) PLoS ONE 6:e18850, as modified for the R package
    AppliedPredictiveModeling; GPL-2
  omics: proteomics
  download:
    suite/apm:
      url: https://raw.githubusercontent.com/topepo/AppliedPredictiveModeling/9a3717b2dcd040af8a674b57f4fe90e7995d5002/
      files:
        data/AlzheimerDisease.RData: 68e6f4be673c298183461ef7988530c4d05149dfd3fdbce7abf6bf0d0594bb3b
  table: {path: suite/apm/data/AlzheimerDisease.RData, sheet: predictors + diagnosis}
  drop: [age, male, Genotype, tau, p_tau, Ab_42]  # covariates and the established markers
  label: diagnosis
  classes: [Control, Impaired]
  expect: {samples: 333, features: 124, classes: {Control: 242, Impaired: 91}}

pr_karayel_parkinson:
  title: Parkinson's disease, from spinal fluid
  credit: Probably Karayel et al. (2022), as copied in xiao-zhu-pei-mei/Essence; BSD-3-Clause
  omics: proteomics
  download:
    suite/essence:
      url: https://raw.githubusercontent.com/xiao-zhu-pei-mei/Essence/bd30dec8beb1d908b4b7b08ea37d4fe9e379841f/
      files:
        Data/2020-11-20_CSF_HBS_DIA_Proteins_Percentile025.csv: d3bd7700b7013e108f8a6b68e530ee38b6fe0cc1b6a41351a1f939cf36753096
        Data/mmc2.xlsx: 0f6d14c0219e5d9b01bd1527a4b5832faa30ab5fc9900f2cbdbd3905bc50f2a4
  table: suite/essence/Data/2020-11-20_CSF_HBS_DIA_Proteins_Percentile025.csv
  samples_in: columns
  id: [PG.ProteinGroups, Sample ID]
  drop: ["PG.*", "*UsedForQuantification"]
  id_pattern: ^\[(\d+)\]
  labels: {path: suite/essence/Data/mmc2.xlsx, sheet: HBS}
  where: {Samples removed: ""}
  label: Disease category
  classes: [HC, PD]
  transform: log10
  expect: {samples: 79, features: 1493, classes: {HC: 41, PD: 38}}

pr_tcga_kirc_stage:
  title: KIRC stage, from protein arrays
  credit: >-
    TCGA Research Network, through Broad GDAC Firehose and the R package RTCGA.RPPA (GPL-2); Liu et
    al. (2018) Cell 173:400
  omics: proteomics
  download:
    suite/rppa:
      url: https://raw.githubusercontent.com/RTCGA/RTCGA.RPPA/6bc469ce9932e502789d8acd89bb247751d4ba5f/
      files:
        data/KIRC.RPPA.rda: c73d3ddb87ba456d1ef3cb43b4ca2e22722edf6948bb7850054b7e6fe866fc0e
    tcga-clinical: &clinical
      url: https://raw.githubusercontent.com/jahanshah/cdrvis/5cf9294ec134f0d3fdd6e928e2de2f975203b688/data/
      files:
        TCGA-CDR-SupplementalTableS1.xlsx: f9324865e3b9e1f034a26eeebd87b7cc45e2f1a271ff5dceb5d9cde5e47f95ed
  table: suite/rppa/data/KIRC.RPPA.rda
  id_pattern: ^(TCGA-..-....)-01  # the patient of a primary tumour
  duplicates: first
  labels: {path: tcga-clinical/TCGA-CDR-SupplementalTableS1.xlsx, sheet: TCGA-CDR}
  id: bcr_patient_barcode
  allow_unmatched: true
  label: ajcc_pathologic_tumor_stage
  classes: {I-II: [Stage I, Stage II], III-IV: [Stage III, Stage IV]}
  expect: {samples: 475, features: 217, classes: {I-II: 282, III-IV: 193}}

pr_tcga_blca_stage:
  title: BLCA stage, from protein arrays
  credit: >-
    TCGA Research Network, through Broad GDAC Firehose and the R package RTCGA.RPPA (GPL-2); Liu et
    al. (2018) Cell 173:400
  omics: proteomics
  download:
    suite/rppa:
      url: https://raw.githubusercontent.com/RTCGA/RTCGA.RPPA/6bc469ce9932e502789d8acd89bb247751d4ba5f/
      files:
        data/BLCA.RPPA.rda: 5bbefab492507a9820e458bf9a4b2d38f78e5a6bb7f77ba3277595dc2e2f3b9d
    tcga-clinical: *clinical
  table: suite/rppa/data/BLCA.RPPA.rda
  id_pattern: ^(TCGA-..-....)-01  # the patient of a primary tumour
  duplicates: first
  labels: {path: tcga-clinical/TCGA-CDR-SupplementalTableS1.xlsx, sheet: TCGA-CDR}
  id: bcr_patient_barcode
  allow_unmatched: true
  label: ajcc_pathologic_tumor_stage
  classes: {I-II: [Stage I, Stage II], III-IV: [Stage III, Stage IV]}
  expect: {samples: 342, features: 208, classes: {I-II: 107, III-IV: 235}}
