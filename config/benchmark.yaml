# AggMapNet+ against the paper's network and tuned baselines: docs/aggmapnet-plus.md.
# Its design was settled on the development tasks alone.
name: benchmark
experiments:
  - name: development
    datasets: [cov_d, gut_crc, gut_ibd, gut_cirrhosis, panel_stad_grade]
    methods: &methods [aggmapnet_plus, aggmapnet, lgr, rf, svm, xgb, ensemble]
  - name: confirmation
    datasets: [gut_t2d, gut_obesity, cov_s, panel_coadread_stage, crc_countries_no_france]
    methods: *methods
