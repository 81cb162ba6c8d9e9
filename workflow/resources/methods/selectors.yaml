# The deep SOM and its controls, which are the same sparse models on all features.
# `penalty` is a share of the smallest penalty that leaves no feature; the sparsest model is first.
lasso:
  title: Lasso
  estimator: aggmap.models.lasso.LassoClassifier
  cost: {per_value: 5.0e-7}
  grid: &penalties
    penalty: [0.7, 0.4, 0.2, 0.1, 0.05, 0.02]

elastic_net:
  title: Elastic net
  base: lasso
  params: {l1_ratio: 0.5}

deep_som:
  title: Deep SOM with lasso
  cite: "Sokolovska et al. (2016) IJCNN"
  estimator: aggmap.models.deep_som.DeepSOMClassifier
  cost: {per_value: 2.0e-6}
  grid: *penalties

deep_som_enet:
  title: Deep SOM with elastic net
  base: deep_som
  params: {l1_ratio: 0.5}

deep_som_supervised:
  title: Supervised deep SOM with lasso
  base: deep_som
  params: {supervised: true}
