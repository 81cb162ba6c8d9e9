"""The costly part of a map, its geometry: fitted once for a training set, a layout and a seed."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.preprocessing import PanelSelector, VarianceFilter, detection_steps
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold, Splits
from aggmap.datasets.record import Dataset
from aggmap.maps.quality import neighbour_preservation
from aggmap.spec.cell import MapFit
from aggmap.tsv import write_tsv


def mapped_folds(splits: Splits, map_fit: MapFit) -> list[Fold]:
    """The folds that have a geometry of their own."""
    return [splits.whole] if map_fit.prefit.all_samples else [*splits.outer, splits.whole]


def fit_layout(map_fit: MapFit, table: pd.DataFrame, fold: Fold) -> Any:
    seed = derive_seed(map_fit.task.seed, "map", fold.name)
    n_samples = min(map_fit.prefit.n_samples or len(table), len(table))
    seen = table.sample(n_samples, random_state=seed) if n_samples < len(table) else table
    return make_estimator(map_fit.layout.estimator, map_fit.layout.params, seed).fit(seen)


def save_map(map_fit: MapFit, table: pd.DataFrame, fold: Fold, folder: Path) -> None:
    """Leave the fold's geometry in ``folder``, with a label-free score of its quality."""
    layout = fit_layout(map_fit, table, fold)
    layout.geometry_.save(folder / f"{fold.name}.geometry")
    quality = pd.DataFrame([{"repeat": fold.repeat, "fold": fold.number}])
    quality["neighbour_preservation"] = neighbour_preservation(layout, table)
    write_tsv(quality, folder / f"{fold.name}.tsv")


def mapped_rows(map_fit: MapFit, dataset: Dataset, fold: Fold) -> pd.DataFrame:
    """The fold's training rows and any unlabelled ones, after the dataset's `detection_steps`."""
    labelled = training_set(dataset, map_fit.task, fold, map_fit.perturbation)
    training = dataset.table.iloc[labelled.rows]
    steps = detection_steps(map_fit.task.entry.detection, map_fit.blocks)
    if dataset.unlabelled is None and not map_fit.panel:
        return Pipeline(steps).fit_transform(training) if steps else training
    # In the pooled rows, a shift between the two tables would pass for variance.
    params = map_fit.layout.params
    kept = VarianceFilter(params.get("max_features"), params.get("variance_threshold"))
    steps.append(("filter", kept))
    if map_fit.panel:
        steps.append(("panel", PanelSelector(map_fit.panel)))
    fitted = Pipeline(steps).fit(training, labelled.codes)
    return fitted.transform(pd.concat([training, dataset.unlabelled]))


def pooled_rows(datasets: Iterable[str]) -> pd.DataFrame:
    """All samples of several saved datasets, on the features that they share."""
    return pd.concat([Dataset.load(path).table for path in datasets], join="inner")
