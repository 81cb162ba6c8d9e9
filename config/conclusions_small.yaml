# conclusions.yaml in a few CPU hours. Every experiment is cut down.
name: conclusions_small
conclusions: true
cv: {tune_by: accuracy}

experiments:
  - name: panels
    protocol: published
    cut_down: AggMapNet and the trees are tuned on the first inner fold of 5
    cv: {tune_by: roc_auc}
    datasets: [tcga_panels]
    methods:
      [aggmapnet, lgr, lgr_pca, rf, rf_pca, knn, knn_pca, rotf, rotf_fs, xgb, xgb_fs, lgb, lgb_fs]

  - name: yu_shapes
    cut_down: 4 shapes of 18, epochs from the first inner fold of 5, batches of 32 only
    datasets: [tcga_panels]
    methods: [yu_mlp_16, yu_mlp_128, yu_mlp_128x3, yu_mlp_128_no_dropout]
  - name: yu_models
    cut_down: 5 models of 7, epochs from the first inner fold of 5, batches of 32 only
    datasets: [tcga_panels]
    methods: [yu_mlp, yu_cnn, lda, yu_rf, yu_svm]

  - name: tac
    cut_down: images of 32 x 32 pixels for 400 x 400, at most 10 epochs of 25, 3 x 2 folds
    cv: {outer: 3, inner: 2}
    max_epochs: 10
    datasets: [cov_d_25, wdbc_25, stad_grade_25]
    methods: [tac, tac_photograph, svm_linear]

datasets:
  cov_d_25: {base: cov_d, title: "COV-D, 25 peaks", max_features: 25}
  wdbc_25: {base: wdbc, title: "WDBC, 25 features", max_features: 25}
  stad_grade_25: {base: panel_stad_grade, title: "STAD grade, 25 genes", max_features: 25}

methods:
  aggmapnet: &first_fold {max_inner_folds: 1}
  rf: *first_fold
  rf_pca: *first_fold
  xgb: *first_fold
  xgb_fs: *first_fold
  lgb: *first_fold
  lgb_fs: *first_fold
  yu_rf: *first_fold  # it has nothing to tune, so it runs no inner fold
  yu_mlp: &batches_of_32 {max_inner_folds: 1, params: {batch_size: 32}}
  yu_mlp_16: *batches_of_32
  yu_mlp_128: *batches_of_32
  yu_mlp_128x3: *batches_of_32
  yu_mlp_128_no_dropout: *batches_of_32
  yu_cnn: *batches_of_32
  tac: &small_images {params: {image_size: 32}}
  tac_photograph: *small_images
