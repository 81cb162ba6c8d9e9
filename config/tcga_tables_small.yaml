# tcga_tables.yaml in a few CPU hours. Every experiment is cut down. It takes its datasets from
# that file, so give both: --configfile config/tcga_tables.yaml config/tcga_tables_small.yaml
name: tcga_tables_small

experiments:
  - name: transcriptomes
    protocol: published
    cut_down: >-
      3 folds of 5, and at most 40 epochs of 200; AggMapNet and the forest are tuned on the first
      inner fold of 5; cells by the auction solver
    cv: {tune_by: roc_auc}
    published_cv: {outer: 3}
    max_epochs: 40
    datasets: [gdc_skcm_stage, gdc_luad_stage, gdc_brca_stage]
    methods: [aggmapnet, lgr, rf]
    studies: [layouts]
    options: {layouts: {layouts: [umap, random]}}
  - name: cancer_types
    protocol: published
    cut_down: 5 folds of 10, and 25 epochs of 100; cells by the auction solver
    cv: {outer: 5}
    max_epochs: 25
    datasets: [pancan16]
    methods: [aggmapnet, one_channel]
    studies: [noise, layouts]
    options: {layouts: {layouts: [umap, given, refined]}}

  - &imbalance
    name: yu_imbalance
    cut_down: 4 models of 8 at 3 levels of 6, epochs from the first inner fold, batches of 32 only
    cv: {tune_by: accuracy}
    datasets: [gdc_brca_tumour]
    methods: [yu_mlp, lda, yu_rf, yu_svm]
    studies: [imbalance]
    options: {imbalance: {ratios: [1, 4, 10]}, label_noise: {shares: [0, 0.3, 0.5]}}
  - {<<: *imbalance, name: yu_label_noise, studies: [label_noise]}

methods:
  # The auction reaches the same cost as the paper's solver, in a fraction of the time.
  aggmapnet: {max_inner_folds: 1, params: {layout__solver: auction}}
  rf: &first_fold {max_inner_folds: 1}
  yu_mlp: {max_inner_folds: 1, params: {batch_size: 32}}
  # These have nothing to tune, so they run no inner fold.
  lda: *first_fold
  yu_rf: *first_fold
  yu_svm: *first_fold
