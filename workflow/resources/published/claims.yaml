# The headline numbers of Shen et al. (2022) Nucleic Acids Res 50:e45, by topic. A source that
# starts with paper/ is in the authors' repository, github.com/shenwanxiang/bidd-aggmap.
#
# experiment, dataset, method  Where config/paper.yaml measures it. A group stands for its mean.
# study, level    The study's table and its level, class, condition or length of top list.
# by, published   One number, or one for each `level`, `method` or `metric`.
# stand_in        Other data whose value is shown, as not comparable, when the paper's were not run.
# caveat          Why our value can never be comparable. A `note` leaves the verdict alone.
# features        A list in features.yaml.

MNIST:
  mnist_org1: &org1
    description: original pixels (Org1), noise SD {level}
    experiment: images_original
    dataset: mnist
    method: unmapped
    study: noise
    metric: accuracy
    source: Table 2
    by: level
    published: {0: 0.995, 0.12: 0.994, 0.24: 0.975, 0.36: 0.769, 0.48: 0.456, 0.6: 0.25, 0.72: 0.154}
  mnist_orgrp1: &orgrp1
    <<: *org1
    description: permuted pixels (OrgRP1), noise SD {level}
    experiment: images_permuted
    dataset: mnist_permuted
    published: {0: 0.967, 0.12: 0.954, 0.24: 0.825, 0.36: 0.56, 0.48: 0.375, 0.6: 0.26, 0.72: 0.204}
  mnist_rpagg1: &rpagg1
    <<: *orgrp1
    description: mapped, one channel (RPAgg1), noise SD {level}
    method: one_channel
    published: {0: 0.992, 0.12: 0.991, 0.24: 0.964, 0.36: 0.751, 0.48: 0.474, 0.6: 0.271, 0.72: 0.181}
  mnist_rpagg5: &rpagg5
    <<: *orgrp1
    description: mapped, five channels (RPAgg5), noise SD {level}
    method: aggmapnet
    published: {0: 0.991, 0.12: 0.991, 0.24: 0.979, 0.36: 0.9, 0.48: 0.679, 0.6: 0.42, 0.72: 0.266}

Fashion-MNIST:
  fashion_org1:
    <<: *org1
    experiment: fashion_original
    dataset: fashion_mnist
    published: {0: 0.925, 0.12: 0.836, 0.24: 0.587, 0.36: 0.327, 0.48: 0.194, 0.6: 0.145, 0.72: 0.127}
  fashion_orgrp1:
    <<: *orgrp1
    experiment: fashion_permuted
    dataset: fashion_mnist_permuted
    published: {0: 0.888, 0.12: 0.816, 0.24: 0.617, 0.36: 0.417, 0.48: 0.286, 0.6: 0.218, 0.72: 0.185}
  fashion_rpagg1:
    <<: *rpagg1
    experiment: fashion_permuted
    dataset: fashion_mnist_permuted
    published: {0: 0.907, 0.12: 0.828, 0.24: 0.612, 0.36: 0.434, 0.48: 0.302, 0.6: 0.211, 0.72: 0.16}
  fashion_rpagg5:
    <<: *rpagg5
    experiment: fashion_permuted
    dataset: fashion_mnist_permuted
    published: {0: 0.911, 0.12: 0.869, 0.24: 0.711, 0.36: 0.474, 0.48: 0.313, 0.6: 0.236, 0.72: 0.209}
  fashion_restored:
    description: likeness of mapped images to the originals
    experiment: restructuring
    dataset: fashion_mnist_permuted
    method: aggmapnet
    study: restructuring
    level: umap_epochs=500
    metric: ssim
    source: paper/NAR/04_theoretical_basis/, mean of five images
    published: 0.082
    caveat: We align the images before taking SSIM. The paper does not, and uses other images.

TCGA-T:
  tcga_c5: &tcga_c5
    description: five channels, noise SD {level}
    experiment: tcga_t
    dataset: tcga_t
    stand_in: tcga_t5
    method: aggmapnet
    study: noise
    metric: accuracy
    source: Table 2
    by: level
    published: {0: 0.964, 0.08: 0.96, 0.16: 0.942, 0.24: 0.899, 0.32: 0.813, 0.4: 0.684, 0.48: 0.535}
  tcga_c1:
    <<: *tcga_c5
    description: one channel, noise SD {level}
    method: one_channel
    published: {0: 0.955, 0.08: 0.947, 0.16: 0.921, 0.24: 0.848, 0.32: 0.717, 0.4: 0.554, 0.48: 0.413}
  tcga_unmapped:
    <<: *tcga_c5
    description: without AggMap, noise SD {level}
    method: shuffled
    published: {0: 0.951, 0.08: 0.94, 0.16: 0.864, 0.24: 0.627, 0.32: 0.364, 0.4: 0.209, 0.48: 0.132}
    note: Table 2 heads this Org1, but the authors' notebooks call it a random order, as ours is.
  tcga_class_mean: &class_mean
    description: mean over classes, {method}
    experiment: tcga_t
    dataset: tcga_t
    metric: balanced_accuracy
    source: paper/02_transcriptome/CNN/
    by: method
    published: {aggmapnet: 0.94, one_channel: 0.925, shuffled: 0.919}
  tcga_weak_c5: &weak_classes
    <<: *class_mean
    description: the class {level}, five channels
    method: aggmapnet
    study: classes
    metric: recall
    by: level
    published: {READ: 0.467, CHOL: 0.711, ESCA: 0.867, UCS: 0.825, KICH: 0.912}
  tcga_weak_c1:
    <<: *weak_classes
    description: the class {level}, one channel
    method: one_channel
    published: {READ: 0.419, CHOL: 0.578, ESCA: 0.827, UCS: 0.825, KICH: 0.879}
  tcga_prefit_317: &prefit
    <<: *class_mean
    description: mean over classes, map of {level} samples
    method: aggmapnet
    study: prefit
    level: 317
    by: null
    published: 0.938
    note: Both draw the 317 samples at random, so they are not the same ones.
  tcga_prefit_45:
    <<: *prefit
    level: 45
    published: 0.934
    note: ""
    caveat: The paper's 45 samples are all of one class, CHOL. Ours are drawn at random.
  tcga_lyu:
    <<: *class_mean
    description: Lyu and Haque's layout
    method: aggmapnet
    study: layouts
    level: given
    source: paper/02_transcriptome/CNN/org_paper/
    by: metric
    published: {balanced_accuracy: 0.923, accuracy: 0.956}
    caveat: >-
      The paper's 92% is that of Lyu and Haque's own CNN on their own folds. Ours is AggMapNet on
      their order of genes.

Channel sweeps:
  channels_mnist: &sweep
    description: MNIST, {level}-channel maps
    experiment: channels_mnist
    dataset: mnist_training
    method: swept_on_mnist
    study: channels
    metric: accuracy
    source: Fig. 6, the curve's last point
    by: level
    published: {1: 0.9954, 5: 0.9959, 9: 0.9957, 13: 0.996, 17: 0.9955, 25: 0.996}
    caveat: >-
      The paper plots one-vs-rest accuracy, in which 0.9954 to 0.996 is roughly 0.977 to 0.98 of
      the images right. Ours is the share of images right.
  channels_coad: &coad_sweep
    <<: *sweep
    description: COAD stage, {level}-channel maps
    experiment: channels_coad
    dataset: smith_coad_stage
    stand_in: panel_stad_stage
    method: epochs_100
    metric: roc_auc
    published: {1: 0.659, 5: 0.709, 9: 0.723, 13: 0.719, 17: 0.722, 21: 0.701, 25: 0.707, 29: 0.707}
    caveat: &clr The paper used Smith et al.'s z-scored files, and paper.yaml reads their CLR files.
  channels_hnsc:
    <<: *coad_sweep
    description: HNSC grade, {level}-channel maps
    experiment: channels_hnsc
    dataset: smith_hnsc_grade
    stand_in: panel_stad_grade
    method: epochs_50
    published: {1: 0.7, 5: 0.747, 9: 0.728, 13: 0.741, 17: 0.735, 21: 0.745, 25: 0.739, 29: 0.745}
  channels_cov_d: &cov_d_sweep
    <<: *sweep
    description: COV-D, {level}-channel maps
    experiment: channels_cov_d
    dataset: cov_d
    method: kernel_13
    metric: roc_auc
    published: {1: 0.979, 5: 0.983, 9: 0.981, 17: 0.982, 25: 0.984, 41: 0.988}
    caveat: ""
  channels_cov_d_accuracy:
    <<: *cov_d_sweep
    metric: accuracy
    source: Fig. 8B; paper/03_COVID-19/5FCV_valid.csv
    published: {1: 0.922, 3: 0.935, 5: 0.947}

Stage and grade:
  tasks_mean: &tasks
    description: mean of the 18 tasks, {method}
    experiment: stage_and_grade
    dataset: smith
    stand_in: tcga_sg
    metric: roc_auc
    source: paper/02_transcriptome/ML/ and paper/NAR/09_LGB_XGB_RotF/
    by: method
    published:
      {aggmapnet: 0.698, lgr: 0.686, lgr_pca: 0.662, rf: 0.671, rf_pca: 0.681, knn: 0.61,
       knn_pca: 0.607, rotf: 0.582, rotf_fs: 0.59, xgb: 0.672, xgb_fs: 0.669, lgb: 0.68,
       lgb_fs: 0.674}
    caveat: *clr
  tasks_won_printed:
    <<: *tasks
    description: AggMapNet against {method}, as printed
    metric: wins
    source: Results
    published:
      {lgr: 12, lgr_pca: 18, rf: 17, rf_pca: 15, knn: 18, knn_pca: 18, rotf: 18, rotf_fs: 18,
       xgb: 18, xgb_fs: 16, lgb: 15, lgb_fs: 16}
  tasks_won_files:
    <<: *tasks
    description: AggMapNet against {method}, by the authors' files
    metric: wins
    published:
      {lgr: 12, lgr_pca: 16, rf: 16, rf_pca: 15, knn: 18, knn_pca: 18, rotf: 18, rotf_fs: 18,
       xgb: 17, xgb_fs: 16, lgb: 15, lgb_fs: 14}

COV-D:
  cov_d: &cov_d
    description: four folds, five times
    experiment: cov_d
    dataset: cov_d
    method: aggmapnet
    source: Results; paper/03_COVID-19/results.xlsx
    by: metric
    published: {accuracy: 0.945, sensitivity: 0.961, specificity: 0.923, roc_auc: 0.987}
  cov_d_top_10: &top_peaks
    <<: *cov_d
    description: our top {level} peaks that are in the paper's top {level}
    study: explain
    level: 10
    features: cov_d_top_10
    metric: overlap
    source: paper/03_COVID-19/saved_model/feature_importance.xlsx
    by: null
    published: 1
    note: The paper averages importances over the first 4 of the 20 folds, and we over all.
  cov_d_top_30: {<<: *top_peaks, level: 30, features: cov_d_top_30}
  cov_d_significant:
    <<: *top_peaks
    description: the top {level} peaks that are among the 39 significant ones
    features: cov_d_significant
    source: Results
    by: level
    published: {10: 0.7, 30: 0.6}
  cov_d_noise_c5: &cov_d_noise
    <<: *cov_d
    description: five channels, noise SD {level}
    experiment: audit_published
    study: noise
    metric: accuracy
    source: paper/NAR/03_COVID-19/06_robustness_on_noise.ipynb
    by: level
    published: {0.08: 0.932, 0.24: 0.741, 0.48: 0.566}
    caveat: >-
      The authors' run, which the main text leaves out, has other folds and a larger kernel, and
      keeps the weights that do best on the test fold.
  cov_d_noise_c1:
    <<: *cov_d_noise
    description: one channel, noise SD {level}
    method: one_channel
    published: {0.08: 0.922, 0.24: 0.762, 0.48: 0.619}

COV-S:
  cov_s: &cov_s
    description: the ten test patients
    experiment: cov_s
    dataset: cov_s
    method: aggmapnet
    source: Results; paper/NAR/03_COV19_Severe/
    by: metric
    published: {accuracy: 0.8, sensitivity: 1.0, specificity: 0.667, roc_auc: 1.0}
  cov_s_top_50:
    <<: *cov_s
    description: our top {level} features that are in the paper's top {level}
    study: explain
    level: 50
    features: cov_s_top_50
    metric: overlap
    source: paper/03_COV19_Severe/results/feature_importance.xlsx
    by: null
    published: 1
    note: Of the paper's 50, 39 lie on an odd row and column of its map, where 12 are expected.

Explainers:
  explainers_wdbc:
    description: Simply against Shapley on WDBC
    experiment: explainers_wdbc
    dataset: wdbc
    method: aggmapnet
    study: explainers
    level: global
    metric: correlation
    source: Results
    published: 0.866
  simply_clean: &saliency
    description: Simply against the map on MNIST
    experiment: explainers_mnist
    dataset: mnist_permuted
    method: explained_on_mnist
    study: explainers
    level: explainer=simply;noise_sd=0
    source: paper/NAR/05_shap_simp_mnist_explaination/, read from its figures
    by: metric
    published: {correlation: 0.683, ssim: 0.587}
  shapley_clean:
    <<: *saliency
    description: Shapley against the map on MNIST
    level: explainer=shapley;noise_sd=0
    published: {correlation: 0.533, ssim: 0.352}
  simply_noisy:
    <<: *saliency
    description: Simply against the map on MNIST, noise SD 0.36
    level: explainer=simply;noise_sd=0.36
    published: {correlation: 0.456, ssim: 0.316}
  shapley_noisy:
    <<: *saliency
    description: Shapley against the map on MNIST, noise SD 0.36
    level: explainer=shapley;noise_sd=0.36
    published: {correlation: 0.429, ssim: 0.207}
