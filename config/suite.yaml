# The leaderboard of docs/benchmark.md. Each method is an experiment, so that it can be run and
# stored alone: --config only=lgr, then `aggmap reference results/suite`. The cheapest come first.
name: suite
experiments:
  - {name: rank_ridge, datasets: [suite], methods: [rank_ridge]}
  - {name: blend, datasets: [suite], methods: [blend]}
  - {name: plsda, datasets: [suite], methods: [plsda]}
  - {name: lgr, datasets: [suite], methods: [lgr]}
  - {name: knn, datasets: [suite], methods: [knn]}
  - {name: svm, datasets: [suite], methods: [svm]}
  # These tasks had no part in the design of blend and rank_ridge.
  - {name: confirmation, datasets: [tcga_panels], methods: [blend, rank_ridge, lgr]}
  # It needs no download, so the tests can recompute its stored scores anywhere.
  - {name: offline, datasets: [wdbc], methods: [blend, rank_ridge, lgr]}
  - {name: elastic_net, datasets: [suite], methods: [elastic_net]}
  - {name: lgb, datasets: [suite], methods: [lgb]}
  - {name: xgb, datasets: [suite], methods: [xgb]}
  - {name: rf, datasets: [suite], methods: [rf]}
  - {name: deep_som, datasets: [suite], methods: [deep_som]}
  - name: mlp
    datasets: [suite]
    methods: [mlp]
    cut_down: of more than 4,000 features, the 2,000 with the highest ANOVA F
  - name: rotf
    datasets: [suite]
    methods: [rotf]
    cut_down: the 300 features with the highest ANOVA F
  - name: aggmapnet_plus
    datasets: [suite]
    methods: [aggmapnet_plus]
    cut_down: &capped the 2,000 most variable features
  - {name: aggmapnet, datasets: [suite], methods: [aggmapnet], cut_down: *capped}
  - {name: aggmapnet_random, datasets: [suite], methods: [aggmapnet_random], cut_down: *capped}
  - {name: yu_mlp, datasets: [suite], methods: [yu_mlp]}
  - name: tac
    datasets: [suite]
    methods: [tac]
    cut_down: images of 64 pixels a side, from the 49 most variable features

methods:
  aggmapnet: {params: {layout__max_features: 2000}}
  aggmapnet_plus: {params: {layout__max_features: 2000}}
  aggmapnet_random: {base: aggmapnet, title: "AggMapNet, random layout", layout: random}
  tac: {params: {image_size: 64}}
