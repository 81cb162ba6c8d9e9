"""The Simply-explainer against Shapley values, with the paper's backgrounds."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import pearsonr
from skimage.metrics import structural_similarity

from aggmap.benchmark.analyses.findings import Findings, Plate, first_of_each_class
from aggmap.benchmark.importance import explain_in_steps
from aggmap.benchmark.noise import noisy_test_sets
from aggmap.benchmark.progress import UNSAVED, Progress
from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.explain.shapley import shapley_explain
from aggmap.explain.simply import simply_explain
from aggmap.plan.specs import Task

_SIMPLY: dict[str, Any] = {"background": "min", "overwrite": "cell", "standardise": True}
# By the SD of the noise, the score below which the paper blanks a Simply picture.
_THRESHOLDS = {0.0: 0.5, 0.36: 0.8}


def compare_on_table(
    model: Any, dataset: Dataset, seed: int, progress: Progress = UNSAVED
) -> Findings:
    """Pearson r between the two global importances of the first class, and their CPU times."""
    table, codes = dataset.table, dataset.codes
    model.predict_proba(table[:1])  # so that neither is charged for starting Keras
    started = progress.cpu_seconds()
    simply = progress.once("simply", partial(simply_explain, model, table, codes, **_SIMPLY))
    between = progress.cpu_seconds()
    options = {"background": "min", "random_state": seed}
    shapley = explain_in_steps(shapley_explain, model, table, table, options, progress)
    seconds = {
        "simply_seconds": between - started,
        "shapley_seconds": progress.cpu_seconds() - between,
    }
    correlation = simply[0].corr(shapley[0])
    return Findings({"global": {"correlation": correlation, "n_features": len(simply), **seconds}})


def compare_on_images(model: Any, dataset: Dataset, task: Task, fold: Fold) -> Findings:
    """How much the local explanations of one test image a class look like its clean map."""
    layout, training = model.layout_, dataset.table.iloc[fold.train]
    rows = first_of_each_class(dataset.codes, fold.test)
    clean, codes = dataset.table.iloc[rows], dataset.codes[rows]
    plate = Plate(dataset.labels[rows].tolist())
    findings, maps = Findings(plate=plate), layout.transform(clean).sum(axis=-1)

    for sd, noisy in noisy_test_sets(dataset, task, fold, _THRESHOLDS):
        table = noisy.loc[clean.index]
        local = {"reference": training, "local": True}
        simply = simply_explain(model, table, codes, log=True, **local, **_SIMPLY)
        shapley = shapley_explain(model, table, codes, background="min", **local)
        plate.rows[f"Map, noise {sd:g}"] = layout.transform(table).sum(axis=-1)
        explanations: dict[str, pd.DataFrame] = {
            "simply": simply.where(simply >= _THRESHOLDS[sd], 0),
            "simply_unthresholded": simply,
            "shapley": shapley.abs(),
        }
        for name, scores in explanations.items():
            images = layout.to_images(scores.loc[layout.features_].T.to_numpy()).sum(axis=-1)
            plate.rows[f"{name.replace('_', ', ').capitalize()}, noise {sd:g}"] = images
            findings.measures[f"explainer={name};noise_sd={sd:g}"] = likeness(images, maps)
    return findings


def likeness(images: np.ndarray, originals: np.ndarray) -> dict[str, float]:
    """Mean Pearson r and SSIM, each image being divided by its maximum."""
    first, second = (
        each / each.max(axis=(1, 2), keepdims=True).clip(1e-12) for each in (images, originals)
    )
    pairs = list(zip(first, second, strict=True))
    return {
        "correlation": np.mean([pearsonr(a.ravel(), b.ravel()).statistic for a, b in pairs]).item(),
        "ssim": np.mean([structural_similarity(a, b, data_range=1) for a, b in pairs]).item(),
    }
