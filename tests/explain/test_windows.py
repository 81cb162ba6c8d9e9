import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from aggmap.explain.windows import WindowedNetwork
from aggmap.models.neural import architectures
from aggmap.models.neural.backend import keras
from aggmap.models.neural.stage import weight_owners


@settings(max_examples=20)
@given(
    shape=st.tuples(st.integers(1, 34), st.integers(1, 34), st.integers(1, 4)),
    kernel_size=st.sampled_from([1, 3, 5, 7, 13]),
    n_blocks=st.integers(0, 3),
    dense=st.sampled_from([(), (8,), (8, 4)]),
    batch_norm=st.booleans(),
)
def test_windows_equal_keras_on_any_map(shape, kernel_size, n_blocks, dense, batch_norm):
    rng = np.random.default_rng(0)
    layers = architectures.aggmapnet(shape, 3, kernel_size, n_blocks, dense, 0.5, batch_norm)
    model, weights = keras.Model(*layers), {}
    for layer in weight_owners(model):
        for variable in layer.weights:
            size = tuple(variable.shape)
            values = rng.normal(size=size) * (np.prod(size[:-1]) ** -0.5 if size[1:] else 0.3)
            variable.assign(np.abs(values) + 0.1 if "variance" in variable.name else values)
            # On a small map Keras holds only the taps that can touch it.
            full = (*layer.size, *size[2:]) if len(size) == 4 else size
            margins = [((a - b) // 2,) * 2 for a, b in zip(full, size, strict=True)]
            weights[f"{layer.name}/{variable.name}"] = np.pad(variable.numpy(), margins)

    # The three outermost lines on each side, and both parities in the middle.
    lines = [np.unique(np.r_[-3:3, side // 2, side // 2 + 1] % side) for side in shape[:2]]
    cells = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    image = rng.normal(size=shape).astype(np.float32)
    changes = rng.normal(0, 5, (len(cells), shape[2]))
    images = np.repeat(image[None], len(cells) + 1, axis=0)
    images[np.arange(len(cells)), *cells.T] += changes
    expected = keras.ops.convert_to_numpy(model(images))  # run eagerly: nothing is traced

    windowed = WindowedNetwork(weights, image)
    assert np.ptp(expected, axis=0).max() > 1e-3
    np.testing.assert_allclose(windowed.outputs, expected[-1], atol=1e-4)
    np.testing.assert_allclose(windowed.changed_outputs(cells, changes), expected[:-1], atol=1e-4)


@pytest.mark.parametrize(
    "setting", [{"n_features": 28}, {"n_features": 600, "kernel_size": 3, "batch_norm": True}]
)
def test_every_cell_of_a_fitted_model_equals_keras(network, setting):
    model, table, _ = network(**setting)
    image = model.layout_.transform(table)[0]
    cells = np.argwhere(np.ones(image.shape[:2]))
    changes = np.random.default_rng(0).normal(0, 5, (len(cells), image.shape[2]))
    images = np.repeat(image[None], len(cells), axis=0)
    images[np.arange(len(cells)), *cells.T] += changes
    logits = WindowedNetwork(model.weights_, image).changed_outputs(cells, changes)
    expected = model.predict_images(images)
    assert np.ptp(expected, axis=0).max() > 0.01
    np.testing.assert_allclose(softmax(logits, axis=1), expected, atol=1e-4)
