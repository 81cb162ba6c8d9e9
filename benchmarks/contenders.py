"""One piece of work by one contender, for peers.py. It keeps to Python 3.8.

usage: contenders.py CONTENDER WORK TABLE.npz RESULT.json [NUMBER...]

Imports are not timed. Compiling on a first call is, since every job pays for it.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import peak_gb, timed


class Ours:
    def __init__(self):
        import umap  # noqa: F401

        from aggmap import AggMap

        self.AggMap = AggMap

    def fit_map(self, table, quickly=False):
        return self.AggMap(random_state=0).fit(table)

    def quick_layout(self, table, channels):
        """Real channels in the table's own order, which saves the embedding."""
        from aggmap.maps.rivals import OrderedLayout

        return OrderedLayout(n_channels=channels).fit(table)

    def transform(self, layout, table):
        return layout.transform(table)

    def network(self, table, labels, layout, channels, kernel, batch, epochs):
        """A function that trains, and gives the model."""
        from sklearn.frozen import FrozenEstimator

        from aggmap import AggMapNetClassifier

        layout = FrozenEstimator(layout)
        settings = {"kernel_size": kernel, "batch_size": batch, "epochs": epochs, "verbose": False}
        return lambda: AggMapNetClassifier(layout, **settings).fit(table, labels)

    def predict(self, model, table):
        return model.predict_proba(table)

    def explain(self, model, layout, table, labels):
        from aggmap import simply_explain

        return simply_explain(model, table, labels, background="global_min", overwrite="cell")


class Original:
    """The authors' aggmap 1.2.1, through its public interface."""

    def __init__(self):
        from aggmap import AggMap, AggMapNet

        self.AggMap, self.AggMapNet = AggMap, AggMapNet

    def fit_map(self, table, quickly=False):
        return self.AggMap(table, by_scipy=quickly, n_cpus=1).fit(verbose=0)

    def quick_layout(self, table, channels):
        return None

    def transform(self, layout, table):
        return layout.batch_transform(table.to_numpy(), n_jobs=1)

    def network(self, table, labels, layout, channels, kernel, batch, epochs):
        if layout:
            images = self.transform(layout, table)
        else:  # It cannot map a wide table, and training takes as long on any image of that size.
            rows = int(np.ceil(table.shape[1] ** 0.5))
            shape = len(table), rows, -(-table.shape[1] // rows), channels
            images = np.random.default_rng(0).random(shape, np.float32)
        self.images = images
        model = self.AggMapNet.MultiClassEstimator(epochs, kernel, batch_size=batch, gpuid=-1)
        return lambda: (model.fit(images, np.eye(2)[labels]), model)[1]

    def predict(self, model, table):
        return model.predict_proba(np.resize(self.images, (len(table), *self.images.shape[1:])))

    def explain(self, model, layout, table, labels):
        explainer = self.AggMapNet.simply_explainer(model, layout, backgroud="global_min")
        return explainer.global_explain(self.transform(layout, table), np.eye(2)[labels])


def textbook(table):
    """SciPy's distances and linkage, UMAP, and lapjv on the raw embedding."""
    from lapjv import lapjv
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import cdist, pdist, squareform
    from umap import UMAP

    from aggmap.maps.grid import assign_cells, cell_points, grid_shape

    def fit():
        distances = np.nan_to_num(pdist(table.to_numpy().T, "correlation"), nan=1).clip(0)
        linkage(distances, "complete")
        umap = UMAP(metric="precomputed", random_state=0, compatibility_layout=True)
        points = umap.fit_transform(squareform(distances))
        costs = cdist(points, targets, "sqeuclidean")
        return points, lapjv(costs * (100_000 / costs.max()))[0]

    targets = cell_points(table.shape[1])
    (points, cells), times = timed(fit)
    auction = np.ravel_multi_index(assign_cells(points).T, grid_shape(len(points)))
    ours, theirs = (((points - targets[each]) ** 2).sum() for each in (auction, cells))
    return {**times, "auction_over_lapjv": ours / theirs - 1}


def matrix_product():
    matrix = np.ones((4096, 4096), np.float32)
    return min((timed(np.matmul, matrix, matrix)[1] for _ in range(3)), key=lambda it: it["cpu"])


def measure(name, work, table, labels, settings):
    if name == "matmul":
        return matrix_product()
    if name == "textbook":
        return textbook(table)
    who = {"ours": Ours, "original": Original}[name]()
    if work == "map":
        return timed(who.fit_map, table)[1]
    if work == "transform":
        return timed(who.transform, who.fit_map(table, quickly=True), table)[1]
    if work == "explain":
        layout = who.fit_map(table, quickly=True)
        model = who.network(table, labels, layout, *settings)()
        return timed(who.explain, model, layout, table, labels)[1]
    if work == "predict":  # for each sample, after a first call that traces
        layout = who.quick_layout(table, settings[0])
        model = who.network(table[:16], np.arange(16) % 2, layout, *settings)()
        who.predict(model, table[:16])
        return {clock: it / len(table) for clock, it in timed(who.predict, model, table)[1].items()}
    # What further epochs add to a fit of one, for each sample: tracing cancels out.
    *shape, more = settings
    layout = who.quick_layout(table, shape[0])
    fits = [who.network(table, labels, layout, *shape, epochs) for epochs in (1, 1, 1 + more)]
    _, short, long = (timed(fit)[1] for fit in fits)
    return {clock: (long[clock] - short[clock]) / (more * len(table)) for clock in long}


if __name__ == "__main__":
    name, work, source, target, *numbers = sys.argv[1:]
    with np.load(source) as saved:
        table, labels = pd.DataFrame(saved["values"]).add_prefix("f"), saved["labels"]
    result = measure(name, work, table, labels, list(map(int, numbers)))
    Path(target).write_text(json.dumps({**result, "peak_gb": peak_gb()}))
