# A starter config. It runs as it is; `aggmap list` shows what else is built in.
name: my_study  # results go to results/my_study/

run:
  datasets: [wdbc]  # for your own table: [my_table], with its entry below
  methods: [blend, rank_ridge, lgr]  # for maps and networks, add aggmapnet_plus
  studies: [noise, explain]  # [] for the comparison alone

# Outer folds test, and inner folds tune. A small study gains from more repeats.
cv: {outer: 5, inner: 5, repeats: 1}

# datasets:
#   my_table:
#     table: expression.csv  # CSV, TSV, Excel, Parquet or GCT; samples in rows or in columns
#     labels: clinical.csv  # leave it out if `table` holds the labels too
#     label: diagnosis  # the column to predict
#     classes: [control, case]  # optional: keep only these; of two, the last is the positive one
#     group: patient  # optional: its samples never straddle training and test
#     covariates: [age, sex]  # optional: never features; add the study `covariates` to compare
#     batch: site  # optional: also score within each site
#     transform: log2p1  # optional: also log10, clr or cpm
#     max_features: 5000  # optional: keep the most variable, chosen within each fold
#     predict: new_samples.csv  # optional: unlabelled samples for the final models to score

# Any scikit-learn classifier can join the comparison: add its id to `run.methods`.
# methods:
#   extra_trees:
#     estimator: sklearn.ensemble.ExtraTreesClassifier
#     params: {n_estimators: 500}
#     grid: {max_features: [sqrt, 0.1]}
