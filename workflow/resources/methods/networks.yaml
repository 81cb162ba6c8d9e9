# Tabular convolution, and the models of Yu et al. docs/networks.md describes them.

tac:
  title: Tabular convolution
  cite: Buturović and Miljković (2020) bioRxiv
  estimator: aggmap.models.tac.TACClassifier
  cost: {per_sample: 4.0e-6, per_value: 0, times: [epochs, image_size, image_size]}
  params: {base_image: noise, image_size: 400, epochs: 25, batch_size: 16}
  tune_epochs: mean_best

tac_photograph:
  base: tac
  title: Tabular convolution, photograph
  params: {base_image: photograph}

tac_blocks:
  base: tac
  title: Tabular convolution, stacked blocks
  params: {max_blocks: 16}

# Yu et al.: the best shape of each family, and their five classical models.

yu_mlp:
  title: MLP on 40 components
  cite: &yu Yu et al. (2019) BMC Genomics 20:167
  estimator: aggmap.models.yu.YuMLPClassifier
  cost: {per_sample: 2.0e-4, per_value: 2.0e-9}
  reduction: pca40
  scale: true
  params: {widths: [128], dropout: 0.5, epochs: 200, patience: 50, monitor: accuracy}
  grid: {batch_size: [1, 32, null]}  # null: all samples
  tune_epochs: mean_curve

yu_cnn:
  base: yu_mlp
  title: 1-D CNN on 40 components
  estimator: aggmap.models.yu.YuCNNClassifier
  params: {widths: [16, 32, 64]}

lda:
  title: Linear discriminant analysis on 40 components
  cite: *yu
  estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
  cost: {per_value: 2.0e-7}
  reduction: pca40

nb:
  title: Naive Bayes on 40 components
  cite: *yu
  estimator: sklearn.naive_bayes.GaussianNB
  dtype: float64
  cost: {per_value: 2.0e-7}
  reduction: pca40

mlr:
  title: Multinomial logistic regression on 40 components
  cite: *yu
  estimator: sklearn.linear_model.LogisticRegression
  cost: {per_value: 2.0e-7}
  reduction: pca40
  scale: true
  params: {C: 1.0e+12, max_iter: 1000}  # no penalty; JSON has no infinity

yu_rf:
  title: Random forest on 40 components
  cite: *yu
  estimator: sklearn.ensemble.RandomForestClassifier
  cost: {per_sample: 3.0e-3, per_value: 2.0e-7}
  reduction: pca40
  params: {n_estimators: 500, max_features: sqrt}

yu_svm:
  title: Linear SVM on 40 components
  cite: *yu
  estimator: aggmap.models.svm.MarginSVC
  cost: {per_value: 2.0e-7}
  reduction: pca40
  scale: true
  params: {kernel: linear, C: 1.0}

# Every shape of their ranking of architectures.

yu_mlp_16:
  base: yu_mlp
  title: MLP 16
  params: {widths: [16]}
yu_mlp_32:
  base: yu_mlp
  title: MLP 32
  params: {widths: [32]}
yu_mlp_64:
  base: yu_mlp
  title: MLP 64
  params: {widths: [64]}
yu_mlp_128:
  base: yu_mlp
  title: MLP 128
  params: {widths: [128]}
yu_mlp_16_32:
  base: yu_mlp
  title: MLP 16-32
  params: {widths: [16, 32]}
yu_mlp_16_32_64:
  base: yu_mlp
  title: MLP 16-32-64
  params: {widths: [16, 32, 64]}
yu_mlp_32_64:
  base: yu_mlp
  title: MLP 32-64
  params: {widths: [32, 64]}
yu_mlp_64_128:
  base: yu_mlp
  title: MLP 64-128
  params: {widths: [64, 128]}
yu_mlp_128x2:
  base: yu_mlp
  title: MLP 128-128
  params: {widths: [128, 128]}
yu_mlp_128x3:
  base: yu_mlp
  title: MLP 128-128-128
  params: {widths: [128, 128, 128]}
yu_mlp_128x4:
  base: yu_mlp
  title: MLP 128-128-128-128
  params: {widths: [128, 128, 128, 128]}

yu_mlp_16_no_dropout:
  base: yu_mlp
  title: MLP 16, no dropout
  params: {widths: [16], dropout: 0.0}
yu_mlp_32_no_dropout:
  base: yu_mlp
  title: MLP 32, no dropout
  params: {widths: [32], dropout: 0.0}
yu_mlp_64_no_dropout:
  base: yu_mlp
  title: MLP 64, no dropout
  params: {widths: [64], dropout: 0.0}
yu_mlp_128_no_dropout:
  base: yu_mlp
  title: MLP 128, no dropout
  params: {widths: [128], dropout: 0.0}
yu_mlp_16_32_no_dropout:
  base: yu_mlp
  title: MLP 16-32, no dropout
  params: {widths: [16, 32], dropout: 0.0}
yu_mlp_16_32_64_no_dropout:
  base: yu_mlp
  title: MLP 16-32-64, no dropout
  params: {widths: [16, 32, 64], dropout: 0.0}

yu_cnn_16:
  base: yu_cnn
  title: 1-D CNN 16
  params: {widths: [16]}
yu_cnn_32:
  base: yu_cnn
  title: 1-D CNN 32
  params: {widths: [32]}
yu_cnn_64:
  base: yu_cnn
  title: 1-D CNN 64
  params: {widths: [64]}
yu_cnn_128:
  base: yu_cnn
  title: 1-D CNN 128
  params: {widths: [128]}
yu_cnn_16_32:
  base: yu_cnn
  title: 1-D CNN 16-32
  params: {widths: [16, 32]}
yu_cnn_16_32_64:
  base: yu_cnn
  title: 1-D CNN 16-32-64
  params: {widths: [16, 32, 64]}

yu_cnn_16_no_dropout:
  base: yu_cnn
  title: 1-D CNN 16, no dropout
  params: {widths: [16], dropout: 0.0}
yu_cnn_32_no_dropout:
  base: yu_cnn
  title: 1-D CNN 32, no dropout
  params: {widths: [32], dropout: 0.0}
yu_cnn_64_no_dropout:
  base: yu_cnn
  title: 1-D CNN 64, no dropout
  params: {widths: [64], dropout: 0.0}
yu_cnn_128_no_dropout:
  base: yu_cnn
  title: 1-D CNN 128, no dropout
  params: {widths: [128], dropout: 0.0}
yu_cnn_16_32_no_dropout:
  base: yu_cnn
  title: 1-D CNN 16-32, no dropout
  params: {widths: [16, 32], dropout: 0.0}
yu_cnn_16_32_64_no_dropout:
  base: yu_cnn
  title: 1-D CNN 16-32-64, no dropout
  params: {widths: [16, 32, 64], dropout: 0.0}
