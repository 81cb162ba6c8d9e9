from functools import cache

import numpy as np
import pandas as pd
import pytest

from aggmap.maps.rivals import RandomLayout
from aggmap.models.aggmapnet import AggMapNetClassifier, AggMapNetRegressor


@cache
def _network(n_features, n_classes=3, n_channels=3, shape=None, **settings):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(6, n_features))).add_prefix("f")
    layout = RandomLayout(n_channels=n_channels, shape=shape, scaling="standard", random_state=0)
    kind = AggMapNetClassifier if n_classes else AggMapNetRegressor
    labels = np.array(list("abcd"))[np.arange(6) % n_classes] if n_classes else rng.normal(size=6)
    model = kind(layout, epochs=1, random_state=0, verbose=False, **settings).fit(table, labels)
    # One step leaves biases and normalisation near their neutral start, where a slip is invisible.
    for name, array in model.weights_.items():
        if array.ndim == 1:
            array *= rng.uniform(0.5, 1.5, array.shape)
            array += rng.normal(0, 0.1, array.shape) * ("variance" not in name)
        else:
            array *= 1.5
    return model, table, labels


@pytest.fixture(scope="session")
def network():
    """Makes (model, table, labels), once for each setting. ``n_classes=0`` is a regressor."""
    return _network
