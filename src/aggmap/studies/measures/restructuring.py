"""How well a map puts shuffled pixels back: with fewer images to fit on, or fewer UMAP epochs."""

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes
from scipy.ndimage import affine_transform
from scipy.spatial.distance import pdist, squareform
from scipy.stats import pearsonr, spearmanr
from skimage.metrics import structural_similarity
from sklearn.utils import resample

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.seeds import derive_seed
from aggmap.maps.aggmap import AggMap
from aggmap.studies.findings import Findings, ImagePanel, first_of_each_class, measure_rows
from aggmap.studies.work import Work

# The paper slows UMAP down to watch it.
_LEARNING_RATE = 0.5


def restore_images(work: Work, fractions: list[float], umap_epochs: list[int]) -> Findings:
    """Maps are fitted on training images, and pictures drawn of the first test image a class."""
    cell, dataset = work.cell, work.dataset
    assert cell.method.layout
    fold, shape = work.splits.outer[0], tuple(dataset.image_shape)
    training = dataset.table.iloc[fold.train]
    rows = first_of_each_class(dataset.codes, fold.test)
    shown = dataset.table.iloc[rows]
    panel = ImagePanel(dataset.labels[rows].tolist())
    panel.rows["Original"] = originals(shown, shape)
    panel.rows["As given"] = shown.to_numpy().reshape(-1, *shape)
    measured = []
    seed = derive_seed(cell.task.seed, "restructuring")
    address = cell.method.layout.estimator
    params = cell.method.layout.params | {"n_channels": 1, "scaling": None}

    for fraction in fractions:
        size = max(2, round(fraction * len(training)))
        strata = dataset.codes[fold.train]
        seen = resample(training, replace=False, n_samples=size, stratify=strata, random_state=seed)
        layout = make_estimator(address, params, seed).fit(seen)
        measures = {"n_images": size} | restoration(layout, shown, shape)
        measured.append(measure_rows(measures, fraction=fraction))
        panel.rows[f"Map of {size:,} images"] = upright(layout, shown, shape)

    distances = pd.DataFrame(AggMap().distances(training), training.columns, training.columns)
    for epochs in umap_epochs:
        slowed = {"embedding_params": {"n_epochs": epochs, "learning_rate": _LEARNING_RATE}}
        layout = make_estimator(address, params | slowed | {"metric": distances}, seed).fit(
            training
        )
        measures = restoration(layout, shown, shape) | graph_fit(layout, distances)
        measured.append(measure_rows(measures, umap_epochs=epochs))
    return Findings(pd.concat(measured), panel)


def originals(table: pd.DataFrame, shape: tuple[int, ...]) -> np.ndarray:
    images = np.zeros((len(table), *shape), np.float32)
    images[:, *_true_cells(table.columns).T] = table.to_numpy()
    return images


def upright(layout: AggMap, table: pd.DataFrame, shape: tuple[int, ...]) -> np.ndarray:
    """The mapped images, turned. A map cannot know which way is up.

    All get the one rotation or reflection, and shift, that best takes cells to their true places.
    """
    cells = layout.positions_[["row", "column"]].to_numpy(float)
    truth = _true_cells(layout.positions_.index).astype(float)
    turn, _ = orthogonal_procrustes(truth - truth.mean(axis=0), cells - cells.mean(axis=0))
    offset = cells.mean(axis=0) - truth.mean(axis=0) @ turn
    images = layout.transform(table).sum(axis=-1)
    return np.array(
        [
            affine_transform(it, turn.T, offset, shape, order=1, mode="grid-constant")
            for it in images
        ]
    )


def restoration(layout: AggMap, table: pd.DataFrame, shape: tuple[int, ...]) -> dict[str, float]:
    """Likeness of upright images to the originals, and of grid distances to true ones."""
    expected = originals(table, shape)
    likeness = [
        structural_similarity(*pair, data_range=np.ptp(expected))
        for pair in zip(upright(layout, table, shape), expected, strict=True)
    ]
    truth, cells = _true_cells(layout.positions_.index), layout.positions_[["row", "column"]]
    return {
        "ssim": float(np.mean(likeness)),
        "distance_correlation": spearmanr(pdist(truth), pdist(cells)).statistic,
    }


def graph_fit(layout: AggMap, distances: pd.DataFrame) -> dict[str, float]:
    """Cross-entropy and Pearson r between UMAP's edge weights in the table and in the plane."""
    from umap.umap_ import find_ab_params, fuzzy_simplicial_set

    names = layout.positions_.index
    matrix = distances.loc[names, names].to_numpy(copy=True)
    graph = fuzzy_simplicial_set(matrix, layout.n_neighbors, 0, "precomputed")[0]
    high = squareform(graph.toarray(), checks=False)
    a, b = find_ab_params(layout.spread, layout.min_dist)
    low = 1 / (1 + a * pdist(layout.positions_[["x", "y"]]) ** (2 * b))
    return {
        "graph_loss": float(-(high / high.sum()) @ np.log(low / low.sum())),
        "graph_correlation": pearsonr(high, low).statistic,
    }


def _true_cells(pixels: pd.Index) -> np.ndarray:
    """Pixels are named ``pixel_<row>_<column>``."""
    return np.array([name.split("_")[1:] for name in pixels], dtype=int)
