# Every experiment of Shen et al. (2022) at full size, and an audit of its protocol.
# Run some of them with `--config only=cov_d,cov_s`; docs/reproduction.md gives each one's cost.
# The paper's splits and network settings are in the `published` blocks of the datasets' entries.
name: paper
protocol: published
conclusions: true
cv: {tune_by: roc_auc}

experiments:
  # MNIST and Fashion-MNIST: Fig. 4 and Table 2
  - name: restructuring
    datasets: [mnist_permuted, fashion_mnist_permuted]
    methods: []
    studies: [restructuring]
  - &original  # Org1
    name: images_original
    datasets: [mnist]
    methods: [unmapped]
    studies: [noise]
    options: {noise: {sd: [0, 0.12, 0.24, 0.36, 0.48, 0.6, 0.72]}}
  - &permuted  # RPAgg5, RPAgg1, OrgRP1
    <<: *original
    name: images_permuted
    datasets: [mnist_permuted]
    methods: [aggmapnet, one_channel, unmapped]
  - {<<: *original, name: fashion_original, datasets: [fashion_mnist]}
  - {<<: *permuted, name: fashion_permuted, datasets: [fashion_mnist_permuted]}

  - name: cell_cycle
    datasets: [cell_cycle]
    methods: []
    studies: [annotation]

  # TCGA-T: Table 2 and Fig. 7. Its genes come in Lyu's order, so `given` is Lyu's layout.
  - name: tcga_t
    datasets: [tcga_t]
    methods: [aggmapnet, one_channel, shuffled]
    studies: [noise, prefit, layouts]
    options:
      prefit: {samples: [45, 317, all]}
      layouts: {layouts: [umap, given, refined]}

  # The channel sweeps of Fig. 6
  - name: channels_mnist
    datasets: [mnist_training]
    methods: [swept_on_mnist]
    published_cv: {splitter: stratified, outer: 5, seeds: [8]}
    studies: [channels]
    options: {channels: {method: swept_on_mnist, counts: [1, 5, 9, 13, 17, 25]}}
  - name: channels_coad
    datasets: [smith_coad_stage]
    methods: [epochs_100]
    published_cv: &five_by_five {outer: 5, seeds: [8, 16, 32, 64, 128]}
    studies: [channels]
    options: {channels: {method: epochs_100, counts: &counts [1, 5, 9, 13, 17, 21, 25, 29]}}
  - name: channels_hnsc
    datasets: [smith_hnsc_grade]
    methods: [epochs_50]
    published_cv: *five_by_five
    studies: [channels]
    options: {channels: {method: epochs_50, counts: *counts}}
  - name: channels_cov_d  # also Fig. 8B
    datasets: [cov_d]
    methods: [kernel_13]
    published_cv: *five_by_five
    studies: [channels]
    options: {channels: {method: kernel_13, counts: [1, 3, 5, 9, 17, 25, 41]}}

  # The 10 stage and 8 grade tasks against twelve baseline settings
  - name: stage_and_grade
    datasets: [smith]
    one_map: true
    methods:
      [aggmapnet, lgr, lgr_pca, rf, rf_pca, knn, knn_pca, rotf, rotf_fs, xgb, xgb_fs, lgb, lgb_fs]

  - name: cov_d
    datasets: [cov_d]
    methods: [aggmapnet]
    model_seeds: [1, 2]
    studies: [explain]
  - name: cov_s
    datasets: [cov_s]
    methods: [aggmapnet]
    model_seeds: [1, 2, 3, 4]
    studies: [explain]
    options: {explain: {top_k: 50}}
  # The paper quotes these two rivals' scores from other studies. Here they meet the same folds.
  - name: cov_d_svm
    datasets: [cov_d]
    methods: [aggmapnet, svm]
  - name: cov_s_forest
    datasets: [cov_s]
    methods: [aggmapnet, plain_forest]

  - name: explainers_wdbc
    datasets: [wdbc]
    methods: []
    studies: [explainers]
  - name: explainers_mnist
    datasets: [mnist_permuted]
    methods: []
    studies: [explainers]
    options: {explainers: {method: explained_on_mnist}}

  # The audit. On the paper's own folds: maps that never see test samples, a random layout, and
  # five channels against one and against a forest under noise. Then the same without any leak.
  - name: audit_published
    datasets: [cov_d, cov_s]
    methods: [aggmapnet, one_channel, plain_forest]
    studies: [prefit, layouts, noise]
    options: {prefit: {samples: [all, train]}, layouts: {layouts: [umap, random]}}
  - name: audit_strict
    protocol: strict
    cv: {tune_by: brier}
    datasets: [cov_d, cov_s]
    methods: [aggmapnet, one_channel, plain_forest]
    studies: [layouts, noise]
    options: {layouts: {layouts: [umap, random]}}

datasets:
  mnist_training:
    base: mnist
    title: MNIST training set
    where: {part: train}
    test: null
    expect: {samples: 60000, features: 784}

methods:
  one_channel: {base: aggmapnet, title: "AggMapNet, one channel", params: {layout__n_channels: 1}}
  unmapped:
    base: one_channel
    title: The network on the given order
    layout: given
    params: {layout__variance_threshold: null}
  shuffled: {base: one_channel, title: The network on a random order, layout: random}
  plain_forest: {base: rf, title: "Random forest, untuned", grid: {}}
  kernel_13:  # The sweeps plot the last epoch's score, not that of the best weights.
    base: aggmapnet
    title: AggMapNet, 13 x 13 kernel
    params: {kernel_size: 13, rescore_training: false}
  epochs_100: {base: aggmapnet, title: "AggMapNet, 100 epochs", params: {epochs: 100}, tune_epochs: false}
  epochs_50: {base: epochs_100, title: "AggMapNet, 50 epochs", params: {epochs: 50}}
  swept_on_mnist:
    base: aggmapnet
    title: AggMapNet, min-max scaling
    params: {layout__scaling: minmax, validation_fraction: 0}
  explained_on_mnist:
    base: one_channel
    title: AggMapNet, one channel, 80 epochs
    params: {layout__scaling: minmax, epochs: 80, monitor: loss}
