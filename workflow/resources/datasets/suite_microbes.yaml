# Microbiomes of the group `suite`.

mi_gevers_cd_ileum:
  title: Crohn's disease, from the ileum's microbes
  credit: Gevers et al. (2014) PMID 24629344, as processed by MLRepo; MIT licence
  omics: microbiome
  download:
    suite/mlrepo:
      url: https://raw.githubusercontent.com/knights-lab/MLRepo/4bbfee98c911d861c40664e93fa1dee28bb415da/
      files:
        datasets/gevers/refseq/otutable.txt: 92735ea76b8ea700e0c7a0f61f2823907cc50a620c00dcc58fdf96bbbec15900
        datasets/gevers/task-ileum.txt: 6b45f391464c3aad767384d0dab38603b24899314b81880aa49374d133d05128
  table: suite/mlrepo/datasets/gevers/refseq/otutable.txt
  labels: suite/mlrepo/datasets/gevers/task-ileum.txt
  label: Var
  classes: {control: "no", CD: CD}
  drop_constant: true
  # log10(share of the sample + 1e-5), plus 6
  transform: &log_share [cpm, {name: log10, pseudocount: 10}]
  expect: {samples: 140, features: 378, classes: {CD: 78, control: 62}}

mi_kostic_tumour:
  title: Colon tumour against adjacent tissue, from microbes
  credit: Kostic et al. (2012) PMID 22009990, as processed by MLRepo; MIT licence
  omics: microbiome
  download:
    suite/mlrepo:
      url: https://raw.githubusercontent.com/knights-lab/MLRepo/4bbfee98c911d861c40664e93fa1dee28bb415da/
      files:
        datasets/kostic/refseq/otutable.txt: 1acbd1b035687214a9957f5e9b5d0b3d81ebcb192ae4ecae065f01f60c1ac26b
        datasets/kostic/task.txt: 0260081e4fdd17e1c577dfb21bb1dba2fe2bfb224941452a68c9560036ff6aee
  table: suite/mlrepo/datasets/kostic/refseq/otutable.txt
  labels: suite/mlrepo/datasets/kostic/task.txt
  label: Var
  classes: [Healthy, Tumor]
  group: ControlVar  # the patient
  drop_constant: true
  transform: *log_share
  expect: {samples: 172, features: 868, classes: {Healthy: 86, Tumor: 86}}

mi_morgan_ibd:
  title: Crohn's disease and ulcerative colitis, from stool microbes
  credit: Morgan et al. (2012), as processed by MLRepo; MIT licence
  omics: microbiome
  download:
    suite/mlrepo:
      url: https://raw.githubusercontent.com/knights-lab/MLRepo/4bbfee98c911d861c40664e93fa1dee28bb415da/
      files:
        datasets/sokol/refseq/otutable.txt: 7688eb2f6ccdcaf3dc83da37ea7d2e0d7d574fe3faf5a55d771c8ed4893e3d9d
        datasets/sokol/task-healthy-cd.txt: bd83609e80c1ad8109cab2db83061e93ea0a991444e1b34424931e2ba48d3ff2
        datasets/sokol/task-healthy-uc.txt: 9dbd35cf2adcc8f5b70646a6ca486bb1cd11f9bc700903bbea627be707c352db
  table: suite/mlrepo/datasets/sokol/refseq/otutable.txt
  labels:
    - suite/mlrepo/datasets/sokol/task-healthy-cd.txt
    - suite/mlrepo/datasets/sokol/task-healthy-uc.txt
  label: Var
  classes: {Healthy: Healthy, CD: Crohn's disease, UC: Ulcerative Colitis}
  drop_constant: true
  transform: *log_share
  expect: {samples: 128, features: 687, classes: {CD: 62, Healthy: 19, UC: 47}}

mi_turnbaugh_obesity:
  title: Obesity in twins, from stool microbes
  credit: Turnbaugh et al. (2009) PMID 19043404, as processed by MLRepo; MIT licence
  omics: microbiome
  download:
    suite/mlrepo:
      url: https://raw.githubusercontent.com/knights-lab/MLRepo/4bbfee98c911d861c40664e93fa1dee28bb415da/
      files:
        datasets/turnbaugh/refseq/otutable.txt: 90d32b1a61e8eb4d066bd6ce6555e30a3812ca09845f93b385f6e6dd636e998d
        datasets/turnbaugh/task-obese-lean-all.txt: 983d104bff979ae1bc4624d4bc0c8bd85f2db5867e6bbf14b86576290fd92b16
  table: suite/mlrepo/datasets/turnbaugh/refseq/otutable.txt
  labels: suite/mlrepo/datasets/turnbaugh/task-obese-lean-all.txt
  label: Var
  classes: [Lean, Obese]
  group: ControlVar  # the family
  drop_constant: true
  transform: *log_share
  expect: {samples: 142, features: 497, classes: {Lean: 35, Obese: 107}}

mi_ravel_nugent:
  title: Nugent score, from vaginal microbes
  credit: Ravel et al. (2011), as processed by MLRepo; MIT licence
  omics: microbiome
  download:
    suite/mlrepo:
      url: https://raw.githubusercontent.com/knights-lab/MLRepo/4bbfee98c911d861c40664e93fa1dee28bb415da/
      files:
        datasets/ravel/refseq/otutable.txt: 3aed881d4fff988d406b0336960d6ef68bcab627e855fe4cf3e083477900f91e
        datasets/ravel/task-nugent-category.txt: f93074802ba057ede370df9fea2eef25596218f8e247b910a90db9cc96567e0e
  table: suite/mlrepo/datasets/ravel/refseq/otutable.txt
  labels: suite/mlrepo/datasets/ravel/task-nugent-category.txt
  label: Var
  classes: [low, high]
  drop_constant: true
  transform: *log_share
  expect: {samples: 342, features: 509, classes: {high: 97, low: 245}}

mi_alzheimer_16s:
  title: Alzheimer's disease, from gut genera
  credit: >-
    Probably BioProject PRJNA633959, as compiled in jmu27/microbiome-ml-benchmark; no licence is
    stated
  omics: microbiome
  download:
    suite/gutbench:
      url: https://raw.githubusercontent.com/jmu27/microbiome-ml-benchmark/a0a40fbd28dc73656bf7b7ebe2bb3f44bb594534/
      files:
        data/rawdata/AD_Amplicon_genus.csv: 5420fd89c5b2f453684606545c22a0b107bf0d27c76526e36970ee7d69f1d493
  table: suite/gutbench/data/rawdata/AD_Amplicon_genus.csv
  id: Row.names
  feature_pattern: ^ncbi_
  where: {pair_rank: 1}
  label: Group
  classes: [Control, Case]
  drop_constant: true
  transform: *log_share
  expect: {samples: 171, features: 103, classes: {Case: 100, Control: 71}}

mi_autism_16s:
  title: Autism, from gut genera
  credit: >-
    Probably BioProject PRJNA453621, as compiled in jmu27/microbiome-ml-benchmark; no licence is
    stated
  omics: microbiome
  download:
    suite/gutbench:
      url: https://raw.githubusercontent.com/jmu27/microbiome-ml-benchmark/a0a40fbd28dc73656bf7b7ebe2bb3f44bb594534/
      files:
        data/rawdata/ASD_Amplicon_genus.csv: bb8a36a3c26a93059def5ffb0f8ddcf5dfa925b9396d45faeeb5cedcf3275b16
  table: suite/gutbench/data/rawdata/ASD_Amplicon_genus.csv
  id: Row.names
  feature_pattern: ^ncbi_
  where: {pair_rank: 3}
  label: Group
  classes: [Control, Case]
  drop_constant: true
  transform: *log_share
  expect: {samples: 286, features: 142, classes: {Case: 143, Control: 143}}

mi_spondylitis_wgs:
  title: Ankylosing spondylitis, from gut species
  credit: >-
    Probably BioProject PRJNA375935, as compiled in jmu27/microbiome-ml-benchmark; no licence is
    stated
  omics: microbiome
  download:
    suite/gutbench:
      url: https://raw.githubusercontent.com/jmu27/microbiome-ml-benchmark/a0a40fbd28dc73656bf7b7ebe2bb3f44bb594534/
      files:
        data/rawdata/AS_Metagenomics_species.csv: 669cb04875e4c803b3ab7c84029551735ff3671a3ae05de28d9815a19185a875
  table: suite/gutbench/data/rawdata/AS_Metagenomics_species.csv
  id: Row.names
  feature_pattern: ^ncbi_
  where: {pair_rank: 1}
  label: Group
  classes: [Control, Case]
  drop_constant: true
  transform: *log_share
  expect: {samples: 211, features: 370, classes: {Case: 97, Control: 114}}

mi_parkinson_wgs:
  title: Parkinson's disease, from gut species
  credit: >-
    Probably BioProject PRJNA433459, as compiled in jmu27/microbiome-ml-benchmark; no licence is
    stated
  omics: microbiome
  download:
    suite/gutbench:
      url: https://raw.githubusercontent.com/jmu27/microbiome-ml-benchmark/a0a40fbd28dc73656bf7b7ebe2bb3f44bb594534/
      files:
        data/rawdata/PD_Metagenomics_species.csv: fe5e67e97b5ed632e28c4de83c618ee9246aec1c3a46f75113c107095f6e25f0
  table: suite/gutbench/data/rawdata/PD_Metagenomics_species.csv
  id: Row.names
  feature_pattern: ^ncbi_
  where: {pair_rank: 2}
  label: Group
  classes: [Control, Case]
  drop_constant: true
  transform: *log_share
  expect: {samples: 80, features: 331, classes: {Case: 40, Control: 40}}

mi_nafld_16s:
  title: Fatty liver disease, from gut genera
  credit: >-
    Probably BioProject PRJNA246121, as compiled in jmu27/microbiome-ml-benchmark; no licence is
    stated
  omics: microbiome
  download:
    suite/gutbench:
      url: https://raw.githubusercontent.com/jmu27/microbiome-ml-benchmark/a0a40fbd28dc73656bf7b7ebe2bb3f44bb594534/
      files:
        data/rawdata/NAFLD_Amplicon_genus.csv: 9ff24d4a07e325614ee8d89e597f80765b8918343cad9eef9582b4c9d97aa223
  table: suite/gutbench/data/rawdata/NAFLD_Amplicon_genus.csv
  id: Row.names
  feature_pattern: ^ncbi_
  where: {pair_rank: 2}
  label: Group
  classes: [Control, Case]
  drop_constant: true
  transform: *log_share
  expect: {samples: 85, features: 180, classes: {Case: 53, Control: 32}}

mi_schubert_cdi:
  title: C. difficile against other diarrhoea
  credit: >-
    Schubert et al. (2014), through MicrobiomeHD and DeepCoDA (Quinn et al. 2020); no licence is
    stated
  omics: microbiome
  download:
    suite/deepcoda:
      url: https://raw.githubusercontent.com/nphdang/DeepCoDA/9092e7bcfa12cc1cae4e8c90c206460580218617/
      files:
        data/3a-duvallet-schubert-case-v-diarrhea-x.csv: 60ca6ddabc3d9462425e9ee1e6b5a176e7439ad3a898c76801f32368c074cc1a
        data/3a-duvallet-schubert-case-v-diarrhea-y.csv: 6ed8b4b3ea34cee80c784b7faa133f7454180ffff069a9df29b7579886d394f6
  table: suite/deepcoda/data/3a-duvallet-schubert-case-v-diarrhea-x.csv
  samples_in: rows
  labels: suite/deepcoda/data/3a-duvallet-schubert-case-v-diarrhea-y.csv
  labels_in_order: true
  label: x
  classes: {other: 0, C. difficile: 1}
  transform: *log_share
  expect: {samples: 182, features: 278, classes: {other: 89, C. difficile: 93}}
