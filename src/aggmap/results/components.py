"""The samples on their first two principal components, for a picture. No model uses them."""

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from aggmap.datasets.record import Dataset

# A picture needs no more, and the time stays below a second or two.
_MOST_SAMPLES, _MOST_FEATURES = 1000, 5000


def principal_components(dataset: Dataset, seed: int) -> pd.DataFrame:
    """Of the standardised features, with a missing value at its feature's mean."""
    rng, (n_samples, n_features) = np.random.default_rng(seed), dataset.table.shape
    rows = np.sort(rng.permutation(n_samples)[:_MOST_SAMPLES])
    table = dataset.table.iloc[rows, rng.permutation(n_features)[:_MOST_FEATURES]].astype(float)
    table = table.loc[:, table.min() < table.max()]
    values = np.nan_to_num(((table - table.mean()) / table.std()).to_numpy())
    gram = values @ values.T
    variances, vectors = eigh(gram, subset_by_index=(len(rows) - 2, len(rows) - 1))
    variances, vectors = variances[::-1].clip(0), vectors[:, ::-1]
    vectors *= np.sign(vectors[abs(vectors).argmax(axis=0), [0, 1]])  # libraries differ in sign
    scores, shares = vectors * np.sqrt(variances), variances / (np.trace(gram) or 1)
    cohorts = dataset.batches if dataset.batches is not None else dataset.cohorts.get("left_out")
    return pd.DataFrame(
        {
            "sample": table.index,
            "label": dataset.labels[rows],
            "cohort": "" if cohorts is None else cohorts[rows],
            **{"pc1": scores[:, 0], "pc2": scores[:, 1]},
            **{"pc1_share": shares[0], "pc2_share": shares[1]},
        }
    )
