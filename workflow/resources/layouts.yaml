# Ways to place features on the grid. All take their channels from the same tree.
# `ignores` lets a study swap the layout and keep the rest of a method.
umap:
  title: AggMap (UMAP)
  estimator: aggmap.maps.aggmap.AggMap
  ignores: [order]
tsne:
  title: AggMap (t-SNE)
  estimator: aggmap.maps.aggmap.AggMap
  ignores: [order]
  params: {embedding: tsne}
mds:
  title: AggMap (MDS)
  estimator: aggmap.maps.aggmap.AggMap
  ignores: [order]
  params: {embedding: mds}
spectral:
  title: AggMap (spectral)
  estimator: aggmap.maps.aggmap.AggMap
  ignores: [order]
  params: {embedding: spectral}
given:
  title: Given order
  estimator: aggmap.maps.rivals.OrderedLayout
  ignores: [embedding, embedding_params, n_neighbors, min_dist, spread, n_starts, solver]
random:
  title: Random order
  estimator: aggmap.maps.rivals.RandomLayout
  ignores: &both [order, embedding, embedding_params, n_neighbors, min_dist, spread, n_starts, solver]
refined:
  title: REFINED
  estimator: aggmap.maps.rivals.RefinedLayout
  ignores: *both
