"""The Simply-explainer against Shapley values, with the paper's backgrounds."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import pearsonr
from skimage.metrics import structural_similarity

from aggmap.benchmark.final import FinalModel
from aggmap.explain.shapley import shapley_explain
from aggmap.explain.simply import simply_explain
from aggmap.studies.findings import Findings, ImagePanel, first_of_each_class, measure_rows
from aggmap.studies.measures.importance import explain_in_steps
from aggmap.studies.measures.noise import noisy_test_sets
from aggmap.studies.work import FittedFold, Work

_SIMPLY: dict[str, Any] = {"background": "min", "overwrite": "cell", "standardise": True}
# By the SD of the noise, the score below which the paper blanks a Simply picture.
_THRESHOLDS = {0.0: 0.5, 0.36: 0.8}


def compare_on_table(work: Work) -> Findings:
    """Pearson r between the two global importances of the first class, and their CPU times."""
    table, codes, progress = work.dataset.table, work.dataset.codes, work.progress
    model = FinalModel.load(work.final[0], allow_pickle=True).model
    model.predict_proba(table[:1])  # so that neither is charged for starting Keras
    started = progress.cpu_seconds()
    simply = progress.once("simply", partial(simply_explain, model, table, codes, **_SIMPLY))
    between = progress.cpu_seconds()
    options = {"background": "min", "random_state": work.cell.task.seed}
    shapley = explain_in_steps(shapley_explain, model, table, table, options, progress)
    seconds = {
        "simply_seconds": between - started,
        "shapley_seconds": progress.cpu_seconds() - between,
    }
    measures = {"correlation": simply[0].corr(shapley[0]), "n_features": len(simply), **seconds}
    return Findings(measure_rows(measures, "global"))


def compare_on_images(fold: FittedFold) -> Findings:
    """How much the local explanations of one test image a class look like its clean map."""
    model, dataset, layout = fold.model, fold.dataset, fold.model.layout_
    rows = first_of_each_class(dataset.codes, fold.rows.test)
    clean, codes = dataset.table.iloc[rows], dataset.codes[rows]
    panel = ImagePanel(dataset.labels[rows].tolist())
    measured, maps = [], layout.transform(clean).sum(axis=-1)

    for sd, noisy in noisy_test_sets(dataset, fold.task, fold.rows, _THRESHOLDS):
        table = noisy.loc[clean.index]
        local = {"reference": fold.train, "local": True}
        simply = simply_explain(model, table, codes, log=True, **local, **_SIMPLY)
        shapley = shapley_explain(model, table, codes, background="min", **local)
        panel.rows[f"Map, noise {sd:g}"] = layout.transform(table).sum(axis=-1)
        explanations: dict[str, pd.DataFrame] = {
            "simply": simply.where(simply >= _THRESHOLDS[sd], 0),
            "simply_unthresholded": simply,
            "shapley": shapley.abs(),
        }
        for name, scores in explanations.items():
            images = layout.to_images(scores.loc[layout.features_].T.to_numpy()).sum(axis=-1)
            panel.rows[f"{name.replace('_', ', ').capitalize()}, noise {sd:g}"] = images
            measured.append(measure_rows(likeness(images, maps), explainer=name, noise_sd=sd))
    return Findings(pd.concat(measured), panel)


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
