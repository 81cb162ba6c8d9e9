# The two COVID-19 datasets of Shen et al. (2022): as the paper ran them, and without leaks
# against every baseline.
name: covid
experiments:
  - name: published
    protocol: published
    cv: {tune_by: roc_auc}
    datasets: [cov_d, cov_s]
    methods: [aggmapnet]
    studies: [explain]
  - name: strict
    datasets: [cov_d, cov_s]
    methods: [aggmapnet, rf, lgr, knn, rotf, xgb, lgb, svm, svm_linear, mlp, ensemble]
    studies: [noise, explain]

studies:
  explain: {methods: [aggmapnet]}
