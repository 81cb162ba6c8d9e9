# The four papers' conclusions on built-in data. Run one experiment with `--config only=deep_som`;
# docs/reproduction.md estimates the costs. tcga_tables.yaml has those on larger tables.
name: conclusions
conclusions: true
cv: {tune_by: accuracy}

experiments:
  # Shen et al. (2022): stage and grade against twelve baseline settings
  - name: panels
    protocol: published
    cv: {tune_by: roc_auc}
    datasets: [tcga_panels]
    methods:
      [aggmapnet, lgr, lgr_pca, rf, rf_pca, knn, knn_pca, rotf, rotf_fs, xgb, xgb_fs, lgb, lgb_fs]

  # Yu et al. (2019): their eleven MLPs and six CNNs, the best without dropout, and the other models
  - name: yu_shapes
    datasets: [tcga_panels]
    methods:
      [yu_mlp_16, yu_mlp_32, yu_mlp_64, yu_mlp_128, yu_mlp_16_32, yu_mlp_16_32_64, yu_mlp_32_64,
       yu_mlp_64_128, yu_mlp_128x2, yu_mlp_128x3, yu_mlp_128x4, yu_mlp_128_no_dropout,
       yu_cnn_16, yu_cnn_32, yu_cnn_64, yu_cnn_128, yu_cnn_16_32, yu_cnn_16_32_64]
  - name: yu_models
    datasets: [tcga_panels]
    methods: [yu_mlp, yu_cnn, lda, mlr, nb, yu_rf, yu_svm]

  # Buturović and Miljković (2020) gave every model the few features that fill a 5 x 5 kernel.
  - name: tac
    datasets: [cov_d_25, wdbc_25, stad_grade_25]
    methods: [tac, tac_photograph, svm_linear]

  # Sokolovska et al. (2016). Their gut microbiome cohort is not public.
  - name: deep_som
    datasets: [gut]
    methods: [deep_som, deep_som_enet, lasso, elastic_net, lgr]

datasets:
  cov_d_25: {base: cov_d, title: "COV-D, 25 peaks", max_features: 25}
  wdbc_25: {base: wdbc, title: "WDBC, 25 features", max_features: 25}
  stad_grade_25: {base: panel_stad_grade, title: "STAD grade, 25 genes", max_features: 25}
