# The six baselines of Shen et al. (2022), each behind the reduction that the paper gave it.
# Components keep their variances (`scale: false`): rescaled, the n - 1 components of a wide table
# put all n training samples at the same distance from each other.
lgr_pca:
  title: Logistic regression on PCA
  base: lgr
  reduction: pca
  scale: false

rf_pca:
  title: Random forest on PCA
  base: rf
  reduction: pca

knn_pca:
  title: k nearest neighbours on PCA
  base: knn
  reduction: pca
  scale: false

rotf_fs:
  title: Rotation forest after fold-change selection
  base: rotf
  reduction: fold_change

xgb_fs:
  title: XGBoost after fold-change selection
  base: xgb
  reduction: fold_change

lgb_fs:
  title: LightGBM after fold-change selection
  base: lgb
  reduction: fold_change
