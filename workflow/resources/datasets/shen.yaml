# The datasets of Shen et al. (2022), apart from TCGA. docs/tables.md explains the keys.

wdbc:
  title: Wisconsin breast cancer
  credit: Wolberg, Street and Mangasarian; UCI Machine Learning Repository, through scikit-learn
  sklearn: breast_cancer
  label: label
  classes: [benign, malignant]
  expect: {samples: 569, features: 30, classes: {benign: 357, malignant: 212}}
  published:  # The paper compares explainers on all samples and holds none out.
    prefit: all
    methods:
      aggmapnet:
        tune_epochs: false
        params: &paper
          kernel_size: 13
          batch_size: 128
          epochs: 50
          rescore_training: true
          random_state: 32
          layout__scaling: minmax
          layout__n_starts: 1
          layout__solver: lapjv
          layout__random_state: 32

digits:
  title: Handwritten digits, 8 x 8
  credit: Alpaydin and Kaynak; UCI Machine Learning Repository, through scikit-learn
  sklearn: digits
  label: label
  expect:
    samples: 1797
    features: 64
    classes: {0: 178, 1: 182, 2: 177, 3: 183, 4: 181, 5: 182, 6: 181, 7: 179, 8: 174, 9: 180}

cov_d:
  title: COVID-19 detection (COV-D)
  credit: Nachtigall et al. (2020) Nat Biotechnol 38:1168
  omics: proteomics
  download:
    cov-d:
      url: https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/a5b82316b2107c3d8f3e1924185388f11061bad2/paper/03_COVID-19/
      files:
        COVID19.xlsx: d365f985f454a67ab561d7cb2bd1c2765d47a559300b20fbce216835f825d67f
  table: {path: cov-d/COVID19.xlsx, sheet: data}
  labels: {path: cov-d/COVID19.xlsx, sheet: sample_info}
  label: class
  classes: [Control, COVID-19]
  expect: {samples: 362, features: 88, classes: {Control: 151, COVID-19: 211}}
  published:
    cv: {splitter: kfold, outer: 4, seeds: [8, 16, 32, 64, 128]}
    prefit: all
    explain: {"on": train, background: global_min, overwrite: cell, standardise: true, log: true}
    methods:
      aggmapnet:
        tune_epochs: false
        params: {<<: *paper, kernel_size: 11, batch_size: 4, layout__scaling: standard}

cov_s:
  title: COVID-19 severity (COV-S)
  credit: Shen B. et al. (2020) Cell 182:59
  omics: multi-omics
  download:
    cov-s:
      url: https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/a5b82316b2107c3d8f3e1924185388f11061bad2/paper/03_COV19_Severe/
      files:
        proteins_metabolites.xlsx: d33cc50681806786aca1b39b2843c802f2bd0dc7849a8970efca473178f2246d
  table: cov-s/proteins_metabolites.xlsx
  label: Severe
  classes: {non-severe: false, severe: true}
  test: {column: Train_Test, value: Test}
  expect: {samples: 41, features: 1486, classes: {non-severe: 24, severe: 17}}
  published:
    prefit: all
    explain: {"on": train, background: global_min, overwrite: cell, standardise: true}
    methods:
      aggmapnet:
        tune_epochs: false
        params:
          <<: *paper
          kernel_size: 5
          batch_size: 1
          layout__scaling: standard
          layout__random_state: 123

cell_cycle:
  title: Cell cycle (CCTD-U)
  credit: Hao et al. (2020) eLife 9:e55102
  omics: transcriptomics
  download:
    cctd-u:
      url:
        - https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/a5b82316b2107c3d8f3e1924185388f11061bad2/paper/06_cell-cycle/
        - https://cdn.elifesciences.org/articles/55102/
      files:
        elife-55102-supp5-v1.xlsx: 44c1fe986dd6be84a2f458f540dbf87aab901d5b48c5d8362a4b3a763c2ce62a
  table: {path: cctd-u/elife-55102-supp5-v1.xlsx, sheet: all_phase_specific_with_TPM}
  samples_in: columns
  id: ensemble_id
  drop: [gene_names, bio_type]
  feature_facts: [phase]
  label: sample
  label_pattern: ^TPM_(\w+)_rep
  classes: [G1, G1S, S, G2, M]
  pictures_only: true
  layout: &cell_cycle_map {n_channels: 6, n_neighbors: 500, spread: 2.0, scaling: standard}
  expect: {samples: 10, features: 5162, classes: {G1: 2, G1S: 2, S: 2, G2: 2, M: 2}}
  published:
    dataset:
      drop: [gene_names, bio_type, TPM_G1_rep1]
      layout: {<<: *cell_cycle_map, solver: lapjv, random_state: 32}
      expect: {samples: 9, features: 5162, classes: {G1: 1, G1S: 2, S: 2, G2: 2, M: 2}}
    prefit: all

mnist:
  title: MNIST
  credit: LeCun and Cortes; CC BY-SA 3.0
  download:
    mnist:
      url:
        - https://storage.googleapis.com/cvdf-datasets/mnist/
        - https://ossci-datasets.s3.amazonaws.com/mnist/
        - https://raw.githubusercontent.com/fgnt/mnist/ae608a02b796c9ee908c082585a5f006fe05258e/
      files:
        t10k-images-idx3-ubyte.gz: 8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6
        t10k-labels-idx1-ubyte.gz: f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6
        train-images-idx3-ubyte.gz: 440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609
        train-labels-idx1-ubyte.gz: 3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c
  format: idx
  table: [mnist/train-images-idx3-ubyte.gz, mnist/t10k-images-idx3-ubyte.gz]
  labels: [mnist/train-labels-idx1-ubyte.gz, mnist/t10k-labels-idx1-ubyte.gz]
  label: label
  test: {column: part, value: test}
  layout: {shape: [28, 28]}
  expect:
    samples: 70000
    features: 784
    classes:
      {0: 6903, 1: 7877, 2: 6990, 3: 7141, 4: 6824, 5: 6313, 6: 6876, 7: 7293, 8: 6825, 9: 6958}
  published:
    prefit: train
    noise_range: [0, 1]
    methods:
      aggmapnet:
        tune_epochs: false
        params:
          <<: *paper
          kernel_size: 3
          dense: [128, 64]
          batch_size: 64
          epochs: 100
          patience: 100
          validation_fraction: 0.1
          monitor: accuracy
          rescore_training: false
          random_state: 888
          layout__scaling: null

mnist_permuted:
  base: mnist
  title: MNIST, pixels permuted
  permute: 888
  layout: &without_constant_pixels {shape: [28, 28], variance_threshold: 0}

fashion_mnist:
  base: mnist
  title: Fashion-MNIST
  credit: Xiao et al. (2017), Zalando SE; MIT licence
  download:
    fashion-mnist:
      url:
        - https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/b2617bb6d3ffa2e429640350f613e3291e10b141/data/fashion/
        - http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/
      files:
        t10k-images-idx3-ubyte.gz: 346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073
        t10k-labels-idx1-ubyte.gz: 67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5
        train-images-idx3-ubyte.gz: 3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84
        train-labels-idx1-ubyte.gz: a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845
  table: [fashion-mnist/train-images-idx3-ubyte.gz, fashion-mnist/t10k-images-idx3-ubyte.gz]
  labels: [fashion-mnist/train-labels-idx1-ubyte.gz, fashion-mnist/t10k-labels-idx1-ubyte.gz]
  expect:
    samples: 70000
    features: 784
    classes:
      {0: 7000, 1: 7000, 2: 7000, 3: 7000, 4: 7000, 5: 7000, 6: 7000, 7: 7000, 8: 7000, 9: 7000}

fashion_mnist_permuted:
  base: fashion_mnist
  title: Fashion-MNIST, pixels permuted
  permute: 888
  layout: *without_constant_pixels
