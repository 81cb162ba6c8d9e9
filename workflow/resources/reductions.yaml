# Steps that a method puts in front of its estimator with `reduction: <id>`.
# All standardise first: Shen et al. applied theirs to z-scores, and in a table's own units the
# largest features would make the components and a cut-off of 0.5 could mean anything.
pca:
  title: PCA, up to 512 components
  estimator: aggmap.models.reductions.CappedPCA
  params: {max_components: 512}
  scale: true

pca40:
  title: PCA, up to 40 components
  estimator: aggmap.models.reductions.CappedPCA
  params: {max_components: 40}
  scale: true

fold_change:
  title: Fold-change selection, means and a fixed cut-off
  estimator: aggmap.models.reductions.FoldChangeFilter
  params: {centre: mean, cutoff: 0.5}
  scale: true

fold_change_tuned:
  title: Fold-change selection, medians and a tuned cut-off
  estimator: aggmap.models.reductions.FoldChangeFilter
  params: {centre: median}
  grid: {cutoff: [0.25, 0.5, 0.75, 1.0]}
  scale: true
