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
  - {name: deep_som, datasets: [suite], methods: [deep_som]}
  - {name: lgb, datasets: [suite], methods: [lgb], cut_down: &two tuned on 2 inner folds of 5}
  - {name: xgb, datasets: [suite], methods: [xgb], cut_down: *two}
  - name: rf
    datasets: [suite]
    methods: [rf]
    cut_down: tuned on 2 inner folds of 5, with 100 trees and at most 400 features a split; refitted in full
  - name: mlp
    datasets: [suite]
    methods: [mlp]
    cut_down: tuned on 2 inner folds of 5; of more than 4,000 features, the 2,000 with the highest ANOVA F
  - name: rotf
    datasets: [suite]
    methods: [rotf]
    cut_down: untuned, with 50 trees and groups of 10, on the 300 features with the highest ANOVA F
  - name: yu_mlp
    datasets: [suite]
    methods: [yu_mlp]
    cut_down: epochs from the first inner fold, batches of 32 only
  - name: aggmapnet_plus
    datasets: [suite]
    methods: [aggmapnet_plus]
    cut_down: the 2,000 most variable features
  - name: aggmapnet
    datasets: [suite]
    methods: [aggmapnet]
    cut_down: &capped epochs from the first inner fold, on the 2,000 most variable features
  - {name: aggmapnet_random, datasets: [suite], methods: [aggmapnet_random], cut_down: *capped}
  - name: tac
    datasets: [suite]
    methods: [tac]
    cut_down: images of 64 pixels a side, from the 49 most variable features

methods:
  lgb: {max_inner_folds: 2}
  xgb: {max_inner_folds: 2}
  rf:
    max_inner_folds: 2
    wide: {above: 0, max_drawn_in_tuning: {max_features: 400}, max_in_tuning: {n_estimators: 100}}
  mlp: {max_inner_folds: 2}
  rotf: {max_inner_folds: 1, params: {n_estimators: 50, min_group: 10, max_group: 10}}
  yu_mlp: {max_inner_folds: 1, params: {batch_size: 32}}
  aggmapnet: {max_inner_folds: 1, params: {layout__max_features: 2000}}
  aggmapnet_plus: {params: {layout__max_features: 2000}}
  aggmapnet_random: {base: aggmapnet, title: "AggMapNet, random layout", layout: random}
  tac: {params: {image_size: 64}}
