# Any scikit-learn-compatible class becomes a method, tuned on the same inner folds as the rest.
name: own_class
run:
  datasets: [wdbc]
  methods: [lgr, extra_trees]
methods:
  extra_trees:
    estimator: sklearn.ensemble.ExtraTreesClassifier
    params: {n_estimators: 100}
    grid: {max_features: [sqrt, 0.1]}
