# The main conclusions of four papers, each as a paired contrast: `first` minus `second`, where the
# paper favours `first`. Fix an entry before its experiment is run. aggmap.paper.conclusions has the
# rule for the verdicts.
#
# config, experiment  Where it is measured in full. In a config with `conclusions: true`, the
#                     experiment of that name tests it.
# data, n_tasks       The data in words, and their number. A run on fewer tasks is cut down.
# first, second       Two methods, or two levels of a `study`. Several seconds, each with its words,
#                     make a conclusion each.
# study, condition    The rows of contrasts.tsv; without them, those of pairwise.tsv.
# says                That `first` is `better` (the default) or `no_worse`.
# margin              The smallest difference that matters; by default 0.01.

Shen et al. (2022):
  stage_and_grade:
    conclusion: AggMapNet predicts stage and grade better than {second}
    config: conclusions.yaml
    experiment: panels
    data: 16 TCGA gene panels
    n_tasks: 16
    metric: roc_auc
    first: aggmapnet
    second:
      lgr: logistic regression
      lgr_pca: logistic regression on PCA
      rf: a random forest
      rf_pca: a random forest on PCA
      knn: nearest neighbours
      knn_pca: nearest neighbours on PCA
      rotf: a rotation forest
      rotf_fs: a rotation forest on selected genes
      xgb: XGBoost
      xgb_fs: XGBoost on selected genes
      lgb: LightGBM
      lgb_fs: LightGBM on selected genes
  transcriptomes: &transcriptomes
    conclusion: On whole transcriptomes, AggMapNet beats {second}
    config: tcga_tables.yaml
    experiment: transcriptomes
    data: SKCM, LUAD and BRCA stage
    n_tasks: 3
    metric: roc_auc
    first: aggmapnet
    second: {lgr: logistic regression, rf: a random forest}
  transcriptome_map:
    <<: *transcriptomes
    conclusion: On whole transcriptomes, AggMap's layout beats a random one
    study: layouts
    first: umap
    second: random
  cancer_type_channels: &cancer_types
    conclusion: Five channels tell cancer types apart better than one
    config: tcga_tables.yaml
    experiment: cancer_types
    data: 16 cancer types
    n_tasks: 1
    metric: accuracy
    first: aggmapnet
    second: one_channel
  cancer_type_noise:
    <<: *cancer_types
    conclusion: On expression with noise of SD 0.48, five channels beat one
    study: noise
    condition: noise_sd=0.48
  cancer_type_map:
    <<: *cancer_types
    conclusion: AggMap's layout tells cancer types apart better than {second}
    study: layouts
    first: umap
    second: {given: the table's own order of genes, refined: REFINED}
  mnist_map: &mnist
    conclusion: The map wins back accuracy that shuffling an image's pixels loses
    config: paper.yaml
    experiment: images_permuted
    data: MNIST
    n_tasks: 1
    metric: accuracy
    first: one_channel
    second: unmapped
  mnist_noise:
    <<: *mnist
    conclusion: On images with noise of SD 0.36, five channels beat one
    study: noise
    condition: noise_sd=0.36
    first: aggmapnet
    second: one_channel
  cov_d_channels: &cov_d
    conclusion: Five channels detect COVID-19 better than one
    config: paper.yaml
    experiment: channels_cov_d
    data: COV-D
    n_tasks: 1
    metric: accuracy
    study: channels
    first: "5"
    second: "1"
  cov_d_svm: &cov_d_svm
    <<: *cov_d
    conclusion: AggMapNet detects COVID-19 better than a radial SVM
    experiment: cov_d_svm
    study: ""
    first: aggmapnet
    second: svm
  cov_s_forest:
    <<: *cov_d_svm
    conclusion: AggMapNet predicts severe COVID-19 better than a random forest
    experiment: cov_s_forest
    data: COV-S
    second: plain_forest

Yu et al. (2019):
  yu_shapes: &yu
    conclusion: One wide layer makes a better MLP than {second}
    config: conclusions.yaml
    experiment: yu_shapes
    data: 16 TCGA gene panels
    n_tasks: 16
    metric: kappa
    first: yu_mlp_128
    second: {yu_mlp_16: one narrow layer, yu_mlp_128x3: three wide layers}
  yu_dropout:
    <<: *yu
    conclusion: Dropout helps the MLP
    second: yu_mlp_128_no_dropout
  yu_models:
    <<: *yu
    conclusion: The MLP beats {second}
    experiment: yu_models
    first: yu_mlp
    second: {yu_cnn: the 1-D CNN, lda: linear discriminant analysis, yu_rf: a random forest, yu_svm: a linear SVM}
  yu_imbalance: &yu_brca
    conclusion: With ten tumours to a normal sample, a random forest beats the one-layer MLP
    config: tcga_tables.yaml
    experiment: yu_imbalance
    data: BRCA, tumour or normal
    n_tasks: 1
    metric: kappa
    study: imbalance
    condition: ratio=10
    first: yu_rf
    second: yu_mlp
  yu_label_noise:
    <<: *yu_brca
    conclusion: With half the labels shuffled, a random forest beats a linear SVM
    experiment: yu_label_noise
    study: label_noise
    condition: shuffled_share=0.5
    second: yu_svm

Buturović and Miljković (2020):
  tac_matches: &tac
    conclusion: Tabular convolution (TAC) is as accurate as a linear SVM
    config: conclusions.yaml
    experiment: tac
    data: COV-D, WDBC and STAD grade, 25 features each
    n_tasks: 3
    metric: accuracy
    says: no_worse
    margin: 0.02
    first: tac_photograph
    second: svm_linear
  tac_base_image:
    <<: *tac
    conclusion: Noise serves TAC as well as a photograph
    first: tac
    second: tac_photograph

Sokolovska et al. (2016):
  som_elastic_net: &som
    conclusion: Selecting features by a deep SOM costs the elastic net no accuracy
    config: conclusions.yaml
    experiment: deep_som
    data: Five gut microbiome tasks
    n_tasks: 5
    metric: accuracy
    says: no_worse
    margin: 0.02
    first: deep_som_enet
    second: elastic_net
  som_lasso:
    <<: *som
    conclusion: Selecting features by a deep SOM costs the lasso no accuracy
    first: deep_som
    second: lasso
  som_signature:
    <<: *som
    conclusion: The elastic net's signature is longer without the deep SOM
    metric: signature_size
    says: better
    margin: 1
    first: elastic_net
    second: deep_som_enet
  elastic_net_beats_lasso:
    <<: *som
    conclusion: The elastic net is more accurate than the lasso
    says: better
    margin: 0.01
    first: elastic_net
    second: lasso
