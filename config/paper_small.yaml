# The part of paper.yaml that a laptop can run.
# Experiments without `cut_down` or `max_epochs` are as in paper.yaml.
name: paper_small
protocol: published
conclusions: true
cv: {tune_by: roc_auc}

experiments:
  - name: restructuring
    datasets: &permuted [mnist_permuted, fashion_mnist_permuted]
    methods: []
    studies: [restructuring]
  - name: images_original
    datasets: [mnist, fashion_mnist]
    methods: [unmapped]
    max_epochs: 5
    studies: [noise]
    options: &image_noise {noise: {sd: [0, 0.12, 0.24, 0.36, 0.48, 0.6, 0.72]}}
  - name: images_permuted
    datasets: *permuted
    methods: [aggmapnet, one_channel, unmapped]
    max_epochs: 5
    studies: [noise]
    options: *image_noise

  - name: cell_cycle
    datasets: [cell_cycle]
    methods: []
    studies: [annotation]

  - name: tcga_t5
    protocol: strict
    cut_down: 5 of 33 cohorts, 3 x 2 folds, at most 10 epochs
    cv: &few_folds {outer: 3, inner: 2, tune_by: brier}
    max_epochs: 10
    datasets: [tcga_t5]
    methods: &audited [aggmapnet, one_channel, plain_forest]
    studies: [noise, channels]
    options: &one_or_five {channels: {counts: [1, 5]}}
  - name: stad_panels
    protocol: strict
    cut_down: 1,577 genes, 3 x 2 folds, at most 20 epochs
    cv: *few_folds
    max_epochs: 20
    datasets: [panel_stad_stage, panel_stad_grade]
    methods: *audited
    studies: [noise, channels]
    options: *one_or_five

  - name: cov_d
    datasets: [cov_d]
    methods: [aggmapnet]
    studies: [explain]
  - name: cov_s
    datasets: [cov_s]
    methods: [aggmapnet]
    studies: [explain]
    options: {explain: {top_k: 50}}

  - name: explainers_wdbc
    datasets: [wdbc]
    methods: []
    studies: [explainers]
  - name: explainers_mnist
    datasets: [mnist_permuted]
    methods: []
    max_epochs: 5
    studies: [explainers]
    options: {explainers: {method: one_channel}}

  - name: audit_published
    datasets: [cov_d, cov_s]
    methods: *audited
    studies: [prefit, layouts, noise]
    options: {prefit: {samples: [all, train]}, layouts: &control {layouts: [umap, random]}}
  - name: audit_strict
    protocol: strict
    cv: {tune_by: brier}
    datasets: [cov_d, cov_s]
    methods: *audited
    studies: [layouts, noise]
    options: {layouts: *control}

methods:
  one_channel: {base: aggmapnet, title: "AggMapNet, one channel", params: {layout__n_channels: 1}}
  unmapped:
    base: one_channel
    title: The network on the given order
    layout: given
    params: {layout__variance_threshold: null}
  plain_forest: {base: rf, title: "Random forest, untuned", grid: {}}
