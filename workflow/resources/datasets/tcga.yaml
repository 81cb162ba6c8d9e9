# TCGA: cancer type, stage and grade. The expected counts of the Firehose tasks follow from the
# barcodes in the recorded folds of TCGA-T and from the clinical table.

tcga_t:
  title: Cancer type (TCGA-T)
  credit: TCGA Research Network, through Broad GDAC Firehose; genes of Lyu and Haque (2018)
  omics: transcriptomics
  firehose:
    [ACC, BLCA, BRCA, CESC, CHOL, COAD, DLBC, ESCA, GBM, HNSC, KICH, KIRC, KIRP, LAML, LGG, LIHC,
     LUAD, LUSC, MESO, OV, PAAD, PCPG, PRAD, READ, SARC, SKCM, STAD, TGCT, THCA, THYM, UCEC, UCS,
     UVM]
  download:
    tcga-t:
      url: https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/a5b82316b2107c3d8f3e1924185388f11061bad2/paper/02_transcriptome/CNN/
      files:
        feature_name.csv: a41aeb1499b1de389e5f628865abb6a85f2075bf660406ae163982639e538dca
    tcga-t/folds:
      url: https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/a5b82316b2107c3d8f3e1924185388f11061bad2/paper/02_transcriptome/CNN/fold_results_c5/
      files:
        fold_00/test_true_label.csv: b15b6d425f69b545a18dc118cd10a5272b9a3ab00fec192519c4faaf3f111824
        fold_01/test_true_label.csv: 1adc2e0e3bd06d096a90d5f680a92aec55087a5ad1589befc57dba360a474312
        fold_02/test_true_label.csv: 6365757b1c7b29116a1ddeb4f4aedf82aedc7eadb052575167e49ce18e8d824c
        fold_03/test_true_label.csv: 147f7fa89f6aadf713940f11c3181a166e9dbd43c9c0cd19c59bd733fa06884b
        fold_04/test_true_label.csv: c25671d69eda5396d0c1167daa58b6341a818fd4fcb538aa85f89e74b9afcf48
        fold_05/test_true_label.csv: 55909b93f46e6c9378bf121d9db6028d1fe04283eeafccf9c4eb2077049b3d82
        fold_06/test_true_label.csv: da619a59ace52defad9aed1d249e63e3f1cb95fae0ff77095f17f2d1e4e25f8a
        fold_07/test_true_label.csv: 7ac8c84271bc5f10d7286dd90349558b49fa1fea8e5d56c0ae747074035fb19d
        fold_08/test_true_label.csv: 54421457c736cb1de6e2ddc9544c5ef0c9ba773c0db4120da29d81b03de367a2
        fold_09/test_true_label.csv: d5a9d9c1a640f652c5cca8c7d4fa1dcfe187cfbd27b79f9651003b419a1909ed
  features: tcga-t/feature_name.csv
  transform: log2p1
  label: cohort
  where: {tumour: "yes"}
  group: patient
  expect:
    samples: 9721
    features: 10381
    classes:
      {ACC: 79, BLCA: 408, BRCA: 1100, CESC: 306, CHOL: 36, COAD: 287, DLBC: 48, ESCA: 185,
       GBM: 166, HNSC: 522, KICH: 66, KIRC: 534, KIRP: 291, LAML: 173, LGG: 530, LIHC: 373,
       LUAD: 517, LUSC: 501, MESO: 87, OV: 307, PAAD: 179, PCPG: 184, PRAD: 498, READ: 95,
       SARC: 263, SKCM: 472, STAD: 415, TGCT: 156, THCA: 509, THYM: 120, UCEC: 177, UCS: 57,
       UVM: 80}
  published: &tcga_t_paper
    dataset: &recorded_folds
      where: null
      group: false  # the paper's folds split patients
      labels:
        [tcga-t/folds/fold_00/test_true_label.csv, tcga-t/folds/fold_01/test_true_label.csv,
         tcga-t/folds/fold_02/test_true_label.csv, tcga-t/folds/fold_03/test_true_label.csv,
         tcga-t/folds/fold_04/test_true_label.csv, tcga-t/folds/fold_05/test_true_label.csv,
         tcga-t/folds/fold_06/test_true_label.csv, tcga-t/folds/fold_07/test_true_label.csv,
         tcga-t/folds/fold_08/test_true_label.csv, tcga-t/folds/fold_09/test_true_label.csv]
      folds: file
      expect:
        samples: 10446
        features: 10381
        classes:
          {ACC: 79, BLCA: 427, BRCA: 1212, CESC: 309, CHOL: 45, COAD: 328, DLBC: 48, ESCA: 196,
           GBM: 171, HNSC: 566, KICH: 91, KIRC: 606, KIRP: 323, LAML: 173, LGG: 530, LIHC: 423,
           LUAD: 576, LUSC: 552, MESO: 87, OV: 307, PAAD: 183, PCPG: 187, PRAD: 550, READ: 105,
           SARC: 265, SKCM: 473, STAD: 450, TGCT: 156, THCA: 568, THYM: 122, UCEC: 201, UCS: 57,
           UVM: 80}
    prefit: all
    methods:
      aggmapnet:
        tune_epochs: false
        params:
          <<: &seeds
            {random_state: 32, layout__random_state: 32, layout__n_starts: 1, layout__solver: lapjv}
          batch_size: 64
          learning_rate: 1.0e-3
          epochs: 100
          rescore_training: true

tcga_t5:
  base: tcga_t
  title: Cancer type, five small cohorts of TCGA-T
  firehose: [ACC, CHOL, DLBC, UCS, UVM]
  expect: {samples: 300, features: 10381, classes: {ACC: 79, CHOL: 36, DLBC: 48, UCS: 57, UVM: 80}}
  published:
    <<: *tcga_t_paper
    dataset:
      <<: *recorded_folds
      expect:
        {samples: 309, features: 10381, classes: {ACC: 79, CHOL: 45, DLBC: 48, UCS: 57, UVM: 80}}

# Stage and grade, rebuilt from Firehose and the clinical table. They are equivalent to the
# paper's TCGA-S and TCGA-G, not identical: samples, genes and scale differ.

brca_stage:
  title: BRCA stage (rebuilt)
  credit: TCGA Research Network, through Broad GDAC Firehose; Liu et al. (2018) Cell 173:400
  omics: transcriptomics
  firehose: [BRCA]
  download:
    tcga-clinical: &clinical_download
      url: https://raw.githubusercontent.com/jahanshah/cdrvis/5cf9294ec134f0d3fdd6e928e2de2f975203b688/data/
      files:
        TCGA-CDR-SupplementalTableS1.xlsx: f9324865e3b9e1f034a26eeebd87b7cc45e2f1a271ff5dceb5d9cde5e47f95ed
  labels: &clinical {path: tcga-clinical/TCGA-CDR-SupplementalTableS1.xlsx, sheet: TCGA-CDR}
  id: bcr_patient_barcode
  join_on: patient
  allow_unmatched: true
  label: ajcc_pathologic_tumor_stage
  label_pattern: &stage ^Stage (IV|I{1,3})([A-C]\d?)?$
  classes: &late {I-II: [I, II], III-IV: [III, IV]}
  where: {tissue: primary}
  group: patient
  one_per_group: true
  transform: log2p1
  max_features: 17970  # as many genes as the paper's maps hold
  expect: {samples: 1069, features: 20531, classes: {I-II: 800, III-IV: 269}}
  published: &stage_and_grade_paper
    cv: {splitter: kfold, outer: 5, seeds: [123], inner: 5, inner_seed: 1}
    prefit: all
    methods:
      aggmapnet:
        tune_epochs: mean_best
        params: {<<: *seeds, batch_size: 16, epochs: 200, patience: 20}
      xgb:
        params: {learning_rate: 0.3, subsample: 1, colsample_bytree: 1, max_bin: 256}
        grid: {max_depth: [4, 6, 9], n_estimators: [20, 50, 100]}
      lgb:
        params:
          {learning_rate: 0.1, subsample: 1, colsample_bytree: 1, max_bin: 255, min_data_in_bin: 3}
        grid: {max_depth: [4, 6, 10], n_estimators: [50, 100, 200]}
      rotf:
        select: null
        params: {n_estimators: 50, min_group: 10, max_group: 10}
      lgr:
        grid: {C: [1.0e-3, 0.01, 0.1, 1, 10, 100, 1.0e+3, 1.0e+4, 1.0e+5, 1.0e+6]}
      rf:
        params: {n_estimators: 100}
        grid: {max_depth: [4, 8, 16, 32, 64, 128]}
      knn:
        grid: {n_neighbors: [1, 3, 5, 7, 9]}

coad_stage:
  base: brca_stage
  title: COAD stage (rebuilt)
  firehose: [COAD]
  expect: {samples: 273, features: 20531, classes: {I-II: 154, III-IV: 119}}

kirc_stage:
  base: brca_stage
  title: KIRC stage (rebuilt)
  firehose: [KIRC]
  expect: {samples: 530, features: 20531, classes: {I-II: 324, III-IV: 206}}

skcm_stage:
  base: brca_stage
  title: SKCM stage (rebuilt)
  firehose: [SKCM]
  where: {tissue: [primary, metastasis]}
  expect: {samples: 410, features: 20531, classes: {I-II: 217, III-IV: 193}}

stad_stage:
  base: brca_stage
  title: STAD stage (rebuilt)
  firehose: [STAD]
  expect: {samples: 390, features: 20531, classes: {I-II: 180, III-IV: 210}}

lihc_stage:
  base: brca_stage
  title: LIHC stage (rebuilt)
  firehose: [LIHC]
  classes: {I: I, II-IV: [II, III, IV]}
  expect: {samples: 347, features: 20531, classes: {I: 171, II-IV: 176}}

luad_stage:
  base: lihc_stage
  title: LUAD stage (rebuilt)
  firehose: [LUAD]
  expect: {samples: 507, features: 20531, classes: {I: 275, II-IV: 232}}

lusc_stage:
  base: lihc_stage
  title: LUSC stage (rebuilt)
  firehose: [LUSC]
  expect: {samples: 497, features: 20531, classes: {I: 244, II-IV: 253}}

thca_stage:
  base: lihc_stage
  title: THCA stage (rebuilt)
  firehose: [THCA]
  expect: {samples: 499, features: 20531, classes: {I: 283, II-IV: 216}}

ucec_stage:
  base: lihc_stage
  title: UCEC stage (rebuilt)
  firehose: [UCEC]
  label: clinical_stage
  expect: {samples: 176, features: 20531, classes: {I: 97, II-IV: 79}}

cesc_grade:
  base: brca_stage
  title: CESC grade (rebuilt)
  firehose: [CESC]
  label: histological_grade
  label_pattern: null
  classes: {G1-G2: [G1, G2], G3-G4: [G3, G4]}
  expect: {samples: 272, features: 20531, classes: {G1-G2: 153, G3-G4: 119}}

hnsc_grade:
  base: cesc_grade
  title: HNSC grade (rebuilt)
  firehose: [HNSC]
  expect: {samples: 498, features: 20531, classes: {G1-G2: 366, G3-G4: 132}}

kirc_grade:
  base: cesc_grade
  title: KIRC grade (rebuilt)
  firehose: [KIRC]
  expect: {samples: 525, features: 20531, classes: {G1-G2: 243, G3-G4: 282}}

lgg_grade:
  base: cesc_grade
  title: LGG grade (rebuilt)
  firehose: [LGG]
  expect: {samples: 514, features: 20531, classes: {G1-G2: 249, G3-G4: 265}}

lihc_grade:
  base: cesc_grade
  title: LIHC grade (rebuilt)
  firehose: [LIHC]
  expect: {samples: 366, features: 20531, classes: {G1-G2: 232, G3-G4: 134}}

paad_grade:
  base: cesc_grade
  title: PAAD grade (rebuilt)
  firehose: [PAAD]
  expect: {samples: 176, features: 20531, classes: {G1-G2: 126, G3-G4: 50}}

stad_grade:
  base: cesc_grade
  title: STAD grade (rebuilt)
  firehose: [STAD]
  expect: {samples: 406, features: 20531, classes: {G1-G2: 160, G3-G4: 246}}

ucec_grade:
  base: cesc_grade
  title: UCEC grade (rebuilt)
  firehose: [UCEC]
  expect: {samples: 172, features: 20531, classes: {G1-G2: 35, G3-G4: 137}}

# The same tasks with the samples and labels of Smith et al., which the paper used.

smith_brca_stage:
  title: BRCA stage (Smith et al.)
  credit: Smith et al. (2020) BMC Bioinformatics 21:119; recount2; CC BY 4.0
  omics: transcriptomics
  download:
    tcga-sg:
      url:
        - https://ndownloader.figshare.com/files/14546420
        - https://api.figshare.com/v2/file/download/14546420
      files: {tasks_all_clr.tar.gz: null}
    tcga-sg/genes:
      url: https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/a5b82316b2107c3d8f3e1924185388f11061bad2/paper/02_transcriptome/ML/03_get_results/feature%20points_17970_correlation_umap_scatter.html
      files:
        gene_set_O.html: d1fabe9faf1f37eb122417fa12fc74cc82486e19d875081d06532a6056b9d51b
  format: smith
  table: tcga-sg/tasks_all_clr.tar.gz
  features: tcga-sg/genes/gene_set_O.html
  task: BRCA_stage
  label: label
  classes: [0, 1]
  expect: {samples: 1134, features: 17970, classes: {0: 861, 1: 273}}
  published: *stage_and_grade_paper

smith_coad_stage:
  base: smith_brca_stage
  title: COAD stage (Smith et al.)
  task: COAD_stage
  expect: {samples: 505, features: 17970, classes: {0: 296, 1: 209}}

smith_kirc_stage:
  base: smith_brca_stage
  title: KIRC stage (Smith et al.)
  task: KIRC_stage
  expect: {samples: 544, features: 17970, classes: {0: 338, 1: 206}}

smith_skcm_stage:
  base: smith_brca_stage
  title: SKCM stage (Smith et al.)
  task: SKCM_stage
  expect: {samples: 249, features: 17970, classes: {0: 157, 1: 92}}

smith_stad_stage:
  base: smith_brca_stage
  title: STAD stage (Smith et al.)
  task: STAD_stage
  expect: {samples: 416, features: 17970, classes: {0: 206, 1: 210}}

smith_lihc_stage:
  base: smith_brca_stage
  title: LIHC stage (Smith et al.)
  task: LIHC_stage
  expect: {samples: 374, features: 17970, classes: {0: 197, 1: 177}}

smith_luad_stage:
  base: smith_brca_stage
  title: LUAD stage (Smith et al.)
  task: LUAD_stage
  expect: {samples: 542, features: 17970, classes: {0: 306, 1: 236}}

smith_lusc_stage:
  base: smith_brca_stage
  title: LUSC stage (Smith et al.)
  task: LUSC_stage
  expect: {samples: 504, features: 17970, classes: {0: 249, 1: 255}}

smith_thca_stage:
  base: smith_brca_stage
  title: THCA stage (Smith et al.)
  task: THCA_stage
  expect: {samples: 513, features: 17970, classes: {0: 291, 1: 222}}

smith_ucec_stage:
  base: smith_brca_stage
  title: UCEC stage (Smith et al.)
  task: UCEC_stage
  expect: {samples: 554, features: 17970, classes: {0: 342, 1: 212}}

smith_cesc_grade:
  base: smith_brca_stage
  title: CESC grade (Smith et al.)
  task: CESC_grade
  expect: {samples: 306, features: 17970, classes: {0: 187, 1: 119}}

smith_hnsc_grade:
  base: smith_brca_stage
  title: HNSC grade (Smith et al.)
  task: HNSC_grade
  expect: {samples: 504, features: 17970, classes: {0: 385, 1: 119}}

smith_kirc_grade:
  base: smith_brca_stage
  title: KIRC grade (Smith et al.)
  task: KIRC_grade
  expect: {samples: 544, features: 17970, classes: {0: 337, 1: 207}}

smith_lgg_grade:
  base: smith_brca_stage
  title: LGG grade (Smith et al.)
  task: LGG_grade
  expect: {samples: 532, features: 17970, classes: {0: 263, 1: 269}}

smith_lihc_grade:
  base: smith_brca_stage
  title: LIHC grade (Smith et al.)
  task: LIHC_grade
  expect: {samples: 374, features: 17970, classes: {0: 250, 1: 124}}

smith_paad_grade:
  base: smith_brca_stage
  title: PAAD grade (Smith et al.)
  task: PAAD_grade
  expect: {samples: 179, features: 17970, classes: {0: 131, 1: 48}}

smith_stad_grade:
  base: smith_brca_stage
  title: STAD grade (Smith et al.)
  task: STAD_grade
  expect: {samples: 416, features: 17970, classes: {0: 170, 1: 246}}

smith_ucec_grade:
  base: smith_brca_stage
  title: UCEC grade (Smith et al.)
  task: UCEC_grade
  expect: {samples: 554, features: 17970, classes: {0: 230, 1: 324}}

# Stage and grade on a panel of 1,577 genes: small enough for a laptop.

panel_stad_stage:
  title: STAD stage, gene panel
  credit: >-
    TCGA Research Network, through UCSC Xena and SurvPath (Jaume et al. 2024; non-commercial
    academic use); Liu et al. (2018) Cell 173:400
  omics: transcriptomics
  download:
    tcga-clinical: *clinical_download
    tcga-panel:
      url: https://raw.githubusercontent.com/mahmoodlab/SurvPath/3f73ddd6705ec67d643020c5bb04fb13f9f382cc/datasets_csv/raw_rna_data/xena/
      files:
        coadread/rna_clean.csv: f0788c6bf91e6d72d7aaeaafa9beb421174baeb4d467614fde1c058af626daec
        stad/rna_clean.csv: a3044a51c98fdd08bcc589252abb95bfd7844b7d0f53464c9739d7dacc2356d1
  table: tcga-panel/stad/rna_clean.csv
  labels: *clinical
  id: bcr_patient_barcode
  label: ajcc_pathologic_tumor_stage
  label_pattern: *stage
  classes: *late
  expect: {samples: 328, features: 1577, classes: {I-II: 149, III-IV: 179}}

panel_stad_grade:
  base: panel_stad_stage
  title: STAD grade, gene panel
  label: histological_grade
  label_pattern: null
  classes: {G1-G2: [G1, G2], G3: G3}
  expect: {samples: 327, features: 1577, classes: {G1-G2: 128, G3: 199}}

panel_coadread_stage:
  base: panel_stad_stage
  title: COADREAD stage, gene panel
  table: tcga-panel/coadread/rna_clean.csv
  duplicates: first  # three patients have two rows
  expect: {samples: 301, features: 1577, classes: {I-II: 162, III-IV: 139}}

# 16 of the paper's 18 tasks on panels of about 1,550 genes, which were not chosen by label.

tcga_panel_brca_stage:
  title: BRCA stage (TCGA panel)
  credit: >-
    TCGA Research Network, through PORPOISE (Chen et al. 2022, Cancer Cell 40:865; GPL-3.0);
    Liu et al. (2018) Cell 173:400
  omics: transcriptomics
  download:
    tcga-clinical: *clinical_download
    porpoise:
      url: https://raw.githubusercontent.com/mahmoodlab/PORPOISE/3390dc40e15995ba852d7a561faf0e996cf20501/datasets_csv_mutsig/
      files:
        tcga_brca_all_clean.csv.zip: 4bc9de58ef6e8f8f7566fef6512c6c7db62cb827e4117b6f356d679e26e3e5f8
        tcga_coadread_all_clean.csv.zip: 12121e5c92bf29bbd264bb3d2ed45fb115d0b87e9dbb57e9bf810c2e245b1d10
        tcga_gbmlgg_all_clean.csv.zip: 2d07efeaecddd185c41f2186280f5900f69df381efb40efb59016d61a84eb635
        tcga_hnsc_all_clean.csv.zip: cf273fdb10a5d6027dd73113c80d8f4a77451e0d8245f127278a796037db5391
        tcga_kirc_all_clean.csv.zip: 97c0748a8900af7723a199299ecc026e2ae83134400b359b1b2bf776c4d4d31b
        tcga_lihc_all_clean.csv.zip: 2263a062cfa8fda38bfe6abcafe1ab05523cca74a4b1644379d812ab8af47fea
        tcga_luad_all_clean.csv.zip: 75da300c70de2c3aa59ecf03bcf3ed66bae2a96731413c4188b24a5314259403
        tcga_lusc_all_clean.csv.zip: fbbdf5e3c9b467084e216ca9cc4a8bedc4c6e6f5493d3c1b7b17ae38418a478d
        tcga_paad_all_clean.csv.zip: 2f3be72e20f3376dc7b441571fca5489f053ddf72868c786844693a07cfa2e85
        tcga_skcm_all_clean.csv.zip: 99e02653fd3ad70df54a7137975817357d68f1bfacb5c514dba4b40b78e969f2
        tcga_stad_all_clean.csv.zip: c8e5987e2ad24b8b95a065d5f44338bf9176651b53d8a17a98ce7aa9e904220d
  table: porpoise/tcga_brca_all_clean.csv.zip
  labels: *clinical
  id: [case_id, bcr_patient_barcode]
  duplicates: first  # a row for each slide
  feature_pattern: _rnaseq$
  transform: {name: clip, bound: 5}  # z-scores in the thousands would crush min-max scaling
  label: ajcc_pathologic_tumor_stage
  label_pattern: *stage
  classes: *late
  expect: {samples: 934, features: 1558, classes: {I-II: 711, III-IV: 223}}
  published: *stage_and_grade_paper

tcga_panel_coad_stage:
  base: tcga_panel_brca_stage
  title: COAD stage (TCGA panel)
  table: porpoise/tcga_coadread_all_clean.csv.zip
  where: {type: COAD}
  expect: {samples: 248, features: 1550, classes: {I-II: 138, III-IV: 110}}

tcga_panel_kirc_stage:
  base: tcga_panel_brca_stage
  title: KIRC stage (TCGA panel)
  table: porpoise/tcga_kirc_all_clean.csv.zip
  expect: {samples: 343, features: 1556, classes: {I-II: 223, III-IV: 120}}

tcga_panel_skcm_stage:
  base: tcga_panel_brca_stage
  title: SKCM stage (TCGA panel)
  table: porpoise/tcga_skcm_all_clean.csv.zip
  expect: {samples: 209, features: 1602, classes: {I-II: 110, III-IV: 99}}

tcga_panel_stad_stage:
  base: tcga_panel_brca_stage
  title: STAD stage (TCGA panel)
  table: porpoise/tcga_stad_all_clean.csv.zip
  expect: {samples: 341, features: 1558, classes: {I-II: 153, III-IV: 188}}

tcga_panel_lihc_stage:
  base: tcga_panel_brca_stage
  title: LIHC stage (TCGA panel)
  table: porpoise/tcga_lihc_all_clean.csv.zip
  classes: &beyond_first {I: I, II-IV: [II, III, IV]}
  expect: {samples: 313, features: 1550, classes: {I: 158, II-IV: 155}}

tcga_panel_luad_stage:
  base: tcga_panel_lihc_stage
  title: LUAD stage (TCGA panel)
  table: porpoise/tcga_luad_all_clean.csv.zip
  expect: {samples: 446, features: 1555, classes: {I: 247, II-IV: 199}}

tcga_panel_lusc_stage:
  base: tcga_panel_lihc_stage
  title: LUSC stage (TCGA panel)
  table: porpoise/tcga_lusc_all_clean.csv.zip
  expect: {samples: 446, features: 1556, classes: {I: 220, II-IV: 226}}

tcga_panel_ucec_stage:
  base: panel_stad_stage
  title: UCEC stage (TCGA panel)
  download:
    tcga-clinical: *clinical_download
    tcga-panel/ucec:
      url: https://raw.githubusercontent.com/mahmoodlab/SurvPath/7fe12cfd6e5a44740f8d00053fae0afde3133d2d/datasets_csv/raw_rna_data/xena/ucec/
      files:
        rna_clean.csv: 87a8ca8731abac0e8e0e2b4748ebf34d026041f3069bdd565f22376757b78801
  table: tcga-panel/ucec/rna_clean.csv
  duplicates: first  # one patient has several rows
  label: clinical_stage
  classes: *beyond_first
  expect: {samples: 147, features: 1577, classes: {I: 79, II-IV: 68}}
  published: *stage_and_grade_paper

tcga_panel_hnsc_grade:
  base: tcga_panel_brca_stage
  title: HNSC grade (TCGA panel)
  table: porpoise/tcga_hnsc_all_clean.csv.zip
  label: histological_grade
  label_pattern: null
  classes: {G1-G2: [G1, G2], G3-G4: [G3, G4]}
  expect: {samples: 404, features: 1557, classes: {G1-G2: 300, G3-G4: 104}}

tcga_panel_kirc_grade:
  base: tcga_panel_hnsc_grade
  title: KIRC grade (TCGA panel)
  table: porpoise/tcga_kirc_all_clean.csv.zip
  expect: {samples: 338, features: 1556, classes: {G1-G2: 157, G3-G4: 181}}

tcga_panel_lgg_grade:
  base: tcga_panel_hnsc_grade
  title: LGG grade (TCGA panel)
  table: porpoise/tcga_gbmlgg_all_clean.csv.zip
  where: {type: LGG}
  expect: {samples: 478, features: 1544, classes: {G1-G2: 229, G3-G4: 249}}

tcga_panel_lihc_grade:
  base: tcga_panel_hnsc_grade
  title: LIHC grade (TCGA panel)
  table: porpoise/tcga_lihc_all_clean.csv.zip
  expect: {samples: 328, features: 1550, classes: {G1-G2: 204, G3-G4: 124}}

tcga_panel_paad_grade:
  base: tcga_panel_hnsc_grade
  title: PAAD grade (TCGA panel)
  table: porpoise/tcga_paad_all_clean.csv.zip
  expect: {samples: 164, features: 1553, classes: {G1-G2: 117, G3-G4: 47}}

tcga_panel_stad_grade:
  base: tcga_panel_hnsc_grade
  title: STAD grade (TCGA panel)
  table: porpoise/tcga_stad_all_clean.csv.zip
  expect: {samples: 340, features: 1558, classes: {G1-G2: 131, G3-G4: 209}}

tcga_panel_ucec_grade:
  base: tcga_panel_ucec_stage
  title: UCEC grade (TCGA panel)
  label: histological_grade
  label_pattern: null
  classes: {G1-G2: [G1, G2], G3-G4: [G3, High Grade]}
  expect: {samples: 147, features: 1577, classes: {G1-G2: 33, G3-G4: 114}}
