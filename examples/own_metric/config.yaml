# Metrics of your own: a scikit-learn function, and one in a Python file.
name: own_metric
run:
  datasets: [wdbc]
  methods: [lgr, knn]
cv: {tune_by: f1}
metrics:
  f1: {function: sklearn.metrics.f1_score, takes: classes, title: F1 score}
  cost:
    function: cost.py:mean_cost
    takes: classes
    params: {missed_case: 5}
    lower_is_better: true
    bounds: [0, 5]
    title: cost per patient
