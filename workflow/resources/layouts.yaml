# Ways to place features on the grid. All take their channels from the same tree.
umap:
  title: AggMap (UMAP)
  estimator: aggmap.maps.aggmap.AggMap
  params: {}
tsne:
  title: AggMap (t-SNE)
  estimator: aggmap.maps.aggmap.AggMap
  params: {embedding: tsne}
mds:
  title: AggMap (MDS)
  estimator: aggmap.maps.aggmap.AggMap
  params: {embedding: mds}
spectral:
  title: AggMap (spectral)
  estimator: aggmap.maps.aggmap.AggMap
  params: {embedding: spectral}
given:
  title: Given order
  estimator: aggmap.maps.rivals.OrderedLayout
  params: {}
random:
  title: Random order
  estimator: aggmap.maps.rivals.RandomLayout
  params: {}
refined:
  title: REFINED
  estimator: aggmap.maps.rivals.RefinedLayout
  params: {}
