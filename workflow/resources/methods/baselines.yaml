# AggMapNet and the usual baselines. docs/methods.md explains the keys.

aggmapnet:
  title: AggMapNet
  cite: Shen et al. (2022) Nucleic Acids Res 50:e45
  estimator: aggmap.models.aggmapnet.AggMapNetClassifier
  cost: {per_sample: 3.0e-4, per_value: 6.0e-7}
  layout: umap
  params:
    layout__n_channels: 5
    layout__scaling: minmax
    batch_size: 8
    learning_rate: 1.0e-4
    epochs: 100
    patience: 15
  tune_epochs: mean_best

aggmapnet_plus:
  title: AggMapNet+
  estimator: aggmap.models.aggmapnet_plus.AggMapNetPlusClassifier
  cost: {per_sample: 4.0e-5, per_value: 1.0e-7, one_fit: true}  # it uses about 40 of 100 epochs
  layout: umap
  params: {layout__n_channels: 5, epochs: 100}

blend:
  title: Blend
  estimator: aggmap.models.blend.BlendClassifier
  cost: {per_sample: 1.0e-3, per_value: 1.0e-7, per_class: true}
  preprocess: false

rank_ridge:
  title: Ridge on ranks
  estimator: aggmap.models.rank_ridge.RankRidgeClassifier
  cost: {per_value: 1.0e-7}
  preprocess: false

plsda:
  title: PLS-DA
  cite: Barker and Rayens (2003) J Chemom 17:166
  estimator: aggmap.models.plsda.PLSDAClassifier
  cost: {per_value: 1.0e-7}
  scale: true

ensemble:
  title: Ensemble
  members: []  # all other methods of the experiment

rf:
  title: Random forest
  cite: Breiman (2001) Mach Learn 45:5
  estimator: sklearn.ensemble.RandomForestClassifier
  cost: {per_sample: 3.0e-6, per_value: 4.0e-9, times: [n_estimators]}
  params: {n_estimators: 500}
  grid: {max_features: [sqrt, 0.1], min_samples_leaf: [1, 3]}
  wide:
    above: &wide 4000
    max_drawn_in_tuning: {max_features: 400}
    max_in_tuning: {n_estimators: 100}
    holds_for: [n_estimators, min_samples_leaf, max_depth, class_weight, criterion, random_state]

lgr:
  title: Logistic regression
  estimator: sklearn.linear_model.LogisticRegression
  cost: {per_value: 3.0e-8, per_class: true}
  scale: true
  params: {max_iter: 5000}
  grid: {C: [1.0e-4, 1.0e-3, 0.01, 0.1, 1, 10, 100, 1000]}
  share: {by: span, holds_for: [C, class_weight, fit_intercept, max_iter, tol]}

knn:
  title: Nearest neighbours
  estimator: aggmap.models.neighbours.NeighboursClassifier
  cost: {per_value: 1.0e-8}
  scale: true
  grid: {n_neighbors: [1, 3, 5, 7, 9, 15, 25], weights: [uniform, distance]}
  share: {by: span, holds_for: [n_neighbors, weights]}

rotf:
  title: Rotation forest
  cite: Rodríguez et al. (2006) IEEE Trans Pattern Anal Mach Intell 28:1619
  estimator: sktime.classification.sklearn.RotationForest
  cost: {per_value: 7.0e-7, times: [n_estimators]}
  # Each tree fits one PCA to every few features: a whole transcriptome would take days.
  select: 300
  params: {n_estimators: 100}
  grid:
    - {min_group: [3], max_group: [3]}
    - {min_group: [10], max_group: [10]}

xgb:
  title: XGBoost
  cite: Chen and Guestrin (2016) Proc KDD:785
  estimator: xgboost.XGBClassifier
  cost: {per_value: 3.0e-9, times: [n_estimators], per_class: true}
  params: {learning_rate: 0.05, subsample: 0.8, colsample_bytree: 0.3, max_bin: 64}
  grid: {max_depth: [2, 4, 6], n_estimators: [100, 400]}
  share:
    by: rounds
    along: n_estimators
    holds_for: [
      learning_rate, max_depth, max_bin, subsample, colsample_bytree, reg_alpha, reg_lambda,
      min_child_weight, gamma, scale_pos_weight, random_state,
    ]
  wide:
    above: *wide
    # The default method builds histograms of all features, drawn or not.
    params: {tree_method: exact}
    max_drawn: {colsample_bytree: 600}
    holds_for: [
      n_estimators, learning_rate, max_depth, subsample, reg_alpha, reg_lambda,
      min_child_weight, gamma, scale_pos_weight, random_state,
    ]

lgb:
  title: LightGBM
  cite: Ke et al. (2017) Adv Neural Inf Process Syst 30:3146
  estimator: lightgbm.LGBMClassifier
  cost: {per_value: 1.0e-9, times: [n_estimators], per_class: true}
  params:
    learning_rate: 0.05
    subsample: 0.8
    subsample_freq: 1
    colsample_bytree: 0.3
    max_bin: 63
    min_data_in_bin: 1
    deterministic: true
    force_col_wise: true
    verbose: -1
  # With the default of 20 samples a leaf, a small cohort allows no split at all.
  grid: {min_child_samples: [3, 20], num_leaves: [4, 16], n_estimators: [100, 400]}
  share:
    by: rounds
    along: n_estimators
    holds_for: [
      learning_rate, max_depth, max_bin, subsample, colsample_bytree, reg_alpha, reg_lambda,
      num_leaves, min_child_samples, min_data_in_bin, class_weight, random_state,
    ]
  wide:
    above: *wide
    params: {enable_bundle: false}  # looking for sparse features to merge is slow
    max_drawn: {colsample_bytree: 600}
    holds_for: [
      n_estimators, learning_rate, max_depth, max_bin, subsample, reg_alpha, reg_lambda,
      num_leaves, min_child_samples, min_data_in_bin, class_weight, random_state,
    ]

svm:
  title: Radial SVM
  cite: &svm Cortes and Vapnik (1995) Mach Learn 20:273
  estimator: aggmap.models.svm.RadialSVC
  cost: {per_value: 5.0e-8, per_class: true}
  scale: true
  grid: {C: [0.1, 1, 10, 100], gamma_factor: [0.1, 0.3, 1, 3]}
  share: {by: span, holds_for: [C, gamma_factor, class_weight]}

svm_linear:
  title: Linear SVM
  cite: *svm
  estimator: sklearn.svm.SVC
  cost: {per_value: 5.0e-8}
  scale: true
  params: {kernel: linear}
  grid: {C: [1.0e-4, 1.0e-3, 0.01, 0.1, 1, 10]}
  share: {by: span, holds_for: [C, class_weight, tol]}

mlp:
  title: Multilayer perceptron
  estimator: sklearn.neural_network.MLPClassifier
  cost: {per_sample: 1.0e-3, per_value: 1.0e-6}
  scale: true
  params: {max_iter: 500, tol: 1.0e-3}
  grid: {hidden_layer_sizes: [[128], [64, 64]], alpha: [1.0e-3, 0.1, 1, 10]}
  wide:
    above: *wide
    select: 2000
    holds_for: [hidden_layer_sizes, alpha, activation, max_iter, tol, random_state]
