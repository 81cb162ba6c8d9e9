"""A layout that fills the grid row by row, in the order of a dendrogram's leaves."""

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from aggmap.maps.grid import first_cells
from aggmap.maps.layout import Layout


class TreeRows(Layout):
    def place(self, features):
        tree = linkage(squareform(features.distances, checks=False), "average")
        varying, constant = np.flatnonzero(features.varies), np.flatnonzero(~features.varies)
        order = np.r_[varying[leaves_list(tree)], constant]
        cells = first_cells(len(order))[np.argsort(order)]
        return cells[:, ::-1].astype(float), cells
