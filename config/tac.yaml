# Tabular convolution with different base images, against the best baseline of its paper.
# For an image of your own, add a method {base: tac, params: {base_image: rose.png}}.
name: tac
cut_down: images of 64 x 64 pixels instead of 400 x 400, and 3 x 3 folds
run:
  datasets: [cov_d]
  methods: [tac, tac_photograph, tac_blocks, svm_linear]
cv: {outer: 3, inner: 3}
methods:
  tac: &small {params: {image_size: 64}}
  tac_photograph: *small
  tac_blocks: *small
