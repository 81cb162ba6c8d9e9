# The four experiments of Yu et al. (2019) on their public data, without leaks. The first two
# take days of CPU time; run one with `--config only=label_noise`.
name: yu
cv: {tune_by: accuracy}
experiments:
  - name: architectures
    datasets: &public [yu_tumour, yu_stage, yu_lung]
    methods:
      [yu_mlp_16, yu_mlp_32, yu_mlp_64, yu_mlp_128, yu_mlp_16_32, yu_mlp_16_32_64,
       yu_mlp_32_64, yu_mlp_64_128, yu_mlp_128x2, yu_mlp_128x3, yu_mlp_128x4,
       yu_mlp_16_no_dropout, yu_mlp_32_no_dropout, yu_mlp_64_no_dropout, yu_mlp_128_no_dropout,
       yu_mlp_16_32_no_dropout, yu_mlp_16_32_64_no_dropout,
       yu_cnn_16, yu_cnn_32, yu_cnn_64, yu_cnn_128, yu_cnn_16_32, yu_cnn_16_32_64,
       yu_cnn_16_no_dropout, yu_cnn_32_no_dropout, yu_cnn_64_no_dropout, yu_cnn_128_no_dropout,
       yu_cnn_16_32_no_dropout, yu_cnn_16_32_64_no_dropout]
  - name: models
    datasets: *public
    methods: [yu_mlp, yu_cnn, lda, mlr, nb, yu_rf, yu_svm]
  - name: imbalance
    datasets: [yu_brca_tumour]
    methods: &robustness [yu_mlp, yu_mlp_16_32, yu_cnn, lda, mlr, nb, yu_rf, yu_svm]
    studies: [imbalance]
    options: {imbalance: {ratios: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}}
  - name: label_noise
    datasets: [yu_brca_tumour]
    methods: *robustness
    studies: [label_noise]
