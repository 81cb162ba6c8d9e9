"""The samples that a report draws on the map."""

import numpy as np
import pandas as pd

from aggmap.datasets.record import Dataset
from aggmap.studies.findings import first_of_each_class

_MOST_SAMPLES = 4


def examples(dataset: Dataset) -> pd.DataFrame:
    """The class means and a few samples, as columns headed by their captions."""
    means = dataset.table.groupby(dataset.labels).mean().loc[list(dataset.classes)]
    rows = first_of_each_class(dataset.codes, np.arange(len(dataset.table)))[:_MOST_SAMPLES]
    captions = [f"Mean of {name}" for name in dataset.classes]
    captions += [f"{dataset.table.index[row]} ({dataset.labels[row]})" for row in rows]
    drawn = pd.concat([means, dataset.table.iloc[rows]]).set_axis(captions)
    return drawn.T.rename_axis("feature").reset_index()
