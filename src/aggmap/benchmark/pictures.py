"""The map that a report shows: fitted on all samples, and never used for a score."""

from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.mapping import layout_params
from aggmap.datasets.record import Dataset
from aggmap.maps.geometry import Geometry
from aggmap.plan.specs import Component
from aggmap.tsv import write_tsv

_MOST_SAMPLES = 4


def save_pictured_map(
    layout: Component, geometry: Geometry, dataset: Dataset, path: Path, examples: Path
) -> None:
    """Save the map, and the class means and first samples that are to be drawn on it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    params = layout_params(layout, geometry, dataset)
    make_estimator(layout.estimator, params, seed=0).fit(dataset.table).save(path)

    means = dataset.table.groupby(dataset.labels).mean().loc[list(dataset.classes)]
    firsts = [np.argmax(dataset.labels == name) for name in dataset.classes[:_MOST_SAMPLES]]
    samples = dataset.table.iloc[firsts]
    captions = [f"Mean of {name}" for name in dataset.classes]
    captions += [f"{it} ({name})" for it, name in zip(samples.index, dataset.classes, strict=False)]
    drawn = pd.concat([means, samples]).set_axis(captions).T
    write_tsv(drawn.rename_axis("feature").reset_index(), examples)
