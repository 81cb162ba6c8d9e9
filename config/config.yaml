# The default experiment: offline, and done in minutes. It is used only when you give no
# experiment of your own, and yours inherits nothing from it. README.md here explains every key.
name: demo
cut_down: 3 x 3 folds, fewer trees and epochs, small TAC images
run:
  datasets: [wdbc]
  methods:
    [blend, aggmapnet_plus, aggmapnet, rf, lgr, knn, rotf, xgb, lgb, svm, svm_linear, mlp, tac,
     deep_som, ensemble]
  studies: [noise, channels]
cv: {outer: 3, inner: 3}

studies:
  channels: {counts: [1, 3, 5]}

methods:
  aggmapnet_plus: {params: {epochs: 20}}
  aggmapnet: {params: {epochs: 30, patience: 8}}
  rf: {params: {n_estimators: 200}}
  rotf: {params: {n_estimators: 30}}
  tac: {params: {image_size: 16, epochs: 6, batch_size: 64}, tune_epochs: false}
