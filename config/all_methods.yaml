# Every method on a real table, and the paths for wide tables on a transcriptome. The budgets are
# short: this shows that each runs and what it costs, not which is best.
name: all_methods
cut_down: 3 x 2 folds, fewer trees and epochs, small TAC images
cv: {outer: 3, inner: 2}
experiments:
  - name: narrow
    datasets: [cov_d]
    methods:
      [aggmapnet_plus, aggmapnet, rf, lgr, knn, rotf, xgb, lgb, svm, svm_linear, mlp,
       lgr_pca, rf_pca, knn_pca, rotf_fs, xgb_fs, lgb_fs, lgr_tuned_fs,
       tac, tac_photograph, deep_som, deep_som_enet, deep_som_supervised, lasso, elastic_net,
       yu_mlp, yu_cnn, lda, nb, mlr, yu_rf, yu_svm, ensemble]
  - name: wide
    datasets: [tcga_t5]
    methods: [lgr, lgr_pca, lgr_tuned_fs, rotf, rotf_fs, tac, tac_blocks, deep_som, lasso, yu_mlp, lda]

methods:
  aggmapnet: {params: {epochs: 40}}
  rf: &few_trees {params: {n_estimators: 100}}
  rf_pca: *few_trees
  rotf: &few_rotations {params: {n_estimators: 20}}
  rotf_fs: *few_rotations
  tac: &small_images {params: {image_size: 16, epochs: 8, batch_size: 32}, tune_epochs: false}
  tac_photograph: *small_images
  tac_blocks: *small_images
  yu_mlp: &few_epochs {params: {epochs: 50}}
  yu_cnn: *few_epochs
  lgr_tuned_fs: {base: lgr, title: Logistic regression after tuned selection, reduction: fold_change_tuned}
