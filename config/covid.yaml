# The two COVID-19 datasets of Shen et al. (2022): as the paper ran them, and without leaks
# against every baseline.
name: covid
experiments:
  - name: published
    protocol: published
    datasets: [cov_d, cov_s]
    methods: [aggmapnet]
    studies: [explain]
  - name: strict
    datasets: [cov_d, cov_s]
    methods: [aggmapnet, rf, lgr, knn, rotf, xgb, lgb, svm, svm_linear, mlp]
    studies: [noise, channels, explain]

studies:
  channels: {counts: [1, 5]}
  explain: {methods: [aggmapnet]}
