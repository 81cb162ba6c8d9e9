"""The kernels that skip zeros, against Keras' plain operations."""

import os
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

sides, seeds = st.integers(1, 19), st.integers(0, 1000)
# Whole numbers add up exactly, and so tie exactly and often.
kinds = st.sampled_from(["continuous", "whole numbers"])


def draw(rng, kind, shape):
    values = rng.normal(size=shape) if kind == "continuous" else rng.integers(-1, 2, shape)
    return values.astype(np.float32)


def draw_maps(rng, kind, n_maps, rows, columns, n_channels):
    channels = np.eye(n_channels, dtype=np.float32)[rng.integers(n_channels, size=(rows, columns))]
    return draw(rng, kind, (n_maps, rows, columns, 1)) * channels


def outputs_and_gradients(layer, inputs, upstream):
    import tensorflow as tf

    inputs = tf.constant(inputs)
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        outputs = layer(inputs, training=True)
        loss = outputs * upstream
    gradients = tape.gradient(loss, [inputs, *layer.trainable_weights])
    return [tf.convert_to_tensor(each).numpy() for each in (outputs, *gradients)]


def is_close_race(stage, inputs):
    """The outputs whose winner, or whose sign, rounding could change."""
    sums = np.concatenate([branch(inputs) for branch in stage.branches], axis=-1)
    if stage.whole_map:
        windows = sums.reshape(len(sums), -1, sums.shape[-1]).transpose(0, 2, 1)
    else:
        margins = [(0, 0), *((side % 2, 1) for side in sums.shape[1:3]), (0, 0)]
        padded = np.pad(sums, margins, constant_values=-np.inf)
        windows = sliding_window_view(padded, (3, 3), (1, 2))[:, ::2, ::2]
        windows = windows.reshape(*windows.shape[:4], 9)
    ranked = np.sort(np.insert(windows, 0, 0, axis=-1))
    return ranked[..., -1] - ranked[..., -2] < 1e-2


def compare_stages(skip, filters, sizes, inputs, whole_map, rng, kind, exact):
    from aggmap.models.neural.convolution import Convolution
    from aggmap.models.neural.stage import Stage

    ours, plain = (
        Stage([Convolution(filters, (k, k), f"c{k}") for k in sizes], whole_map, skip=each)
        for each in (skip, None)
    )
    ours.build(inputs.shape)
    plain.build(inputs.shape)
    weights = [draw(rng, kind, each.shape) for each in plain.weights]
    ours.set_weights(weights)
    plain.set_weights(weights)
    upstream = draw(rng, kind, plain.compute_output_shape(inputs.shape))
    if not exact:
        upstream[is_close_race(plain, inputs)] = 0

    found, expected = (outputs_and_gradients(each, inputs, upstream) for each in (ours, plain))
    assert len(found) == 2 + 2 * len(sizes)
    for mine, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(mine, theirs, atol=0 if exact else 3e-5 * abs(theirs).max())


@given(
    st.integers(1, 9), sides, sides, st.integers(1, 7), st.sampled_from([1, 3, 5, 13]),
    st.booleans(), kinds, st.booleans(), seeds,
)  # fmt: skip
@example(8, 19, 18, 5, 13, False, "whole numbers", False, 0)
def test_the_first_stage_equals_the_plain_one(
    n_maps, rows, columns, n_channels, size, whole_map, kind, full_cells, seed
):
    rng, shape = np.random.default_rng(seed), (n_maps, rows, columns, n_channels)
    maps = draw(rng, kind, shape) if full_cells else draw_maps(rng, kind, *shape)
    exact = kind == "whole numbers"
    compare_stages("empty_channels", 48, [size], maps, whole_map, rng, kind, exact)


@given(
    st.integers(1, 5), sides, sides, st.sampled_from([1, 2]), st.booleans(), kinds,
    st.booleans(), st.sampled_from([1, 3]), seeds,
)  # fmt: skip
@example(5, 19, 17, 1, False, "continuous", True, 1, 0)
@example(2, 10, 9, 2, True, "whole numbers", False, 1, 0)
def test_a_block_equals_the_plain_one(
    n_maps, rows, columns, block, whole_map, kind, by_winograd, n_threads, seed
):
    from aggmap.models.neural.sparse import operations

    rng = np.random.default_rng(seed)
    inputs = draw(rng, kind, (n_maps, rows, columns, 48 * block))
    exact = kind == "whole numbers" and not by_winograd
    with (
        patch.object(operations, "FEWEST_CELLS_FOR_WINOGRAD", 0 if by_winograd else np.inf),
        patch.multiple(operations, N_THREADS=n_threads, FEWEST_CELLS_PER_THREAD=1),
    ):
        compare_stages("pool_losers", 32 * block, [5, 3, 1], inputs, whole_map, rng, kind, exact)


@settings(max_examples=8)
@given(sides, sides, st.integers(1, 5), st.sampled_from([3, 13]), st.integers(0, 3), st.booleans())
@example(23, 22, 5, 13, 2, False)
@example(23, 22, 5, 5, 1, True)
def test_the_network_equals_the_plain_one(rows, columns, n_channels, size, n_blocks, batch_norm):
    from aggmap.models.neural.architectures import aggmapnet
    from aggmap.models.neural.backend import keras

    rng = np.random.default_rng(0)
    maps = draw_maps(rng, "continuous", 5, rows, columns, n_channels)
    sizes = maps.shape[1:], 3, size, n_blocks, (8,), 0.0, batch_norm
    ours, plain = (keras.Model(*aggmapnet(*sizes, plain=each)) for each in (False, True))
    assert any(getattr(layer, "skip", None) for layer in ours.layers) != (batch_norm > n_blocks)
    assert not any(getattr(layer, "skip", None) for layer in plain.layers)
    weights = [rng.normal(size=it.shape) / np.prod(it.shape[:-1]) ** 0.5 for it in plain.weights]
    ours.set_weights(weights)
    plain.set_weights(weights)

    upstream = rng.normal(size=(5, 3)).astype(np.float32)
    found, expected = (outputs_and_gradients(each, maps, upstream) for each in (ours, plain))
    np.testing.assert_allclose(found[0], expected[0], atol=1e-4)
    # Looser, since rounding may hand a close race to another cell.
    for mine, theirs in zip(found[1:], expected[1:], strict=True):
        assert np.linalg.norm(mine - theirs) <= 0.02 * np.linalg.norm(theirs) + 1e-4


def test_a_pool_does_not_hide_an_overflow():
    from aggmap.models.neural.sparse.kernels import Windows, pool

    sums, whole = np.ones((1, 3, 3, 16), np.float32), Windows(3, 3, 3, 0, 1)
    sums[0, 1, 1, 0], sums[0, 2, 2] = np.nan, 2
    maxima, winners = np.empty((2, 1, 1, 1, 16), np.float32)
    pool(sums, whole, whole, maxima, winners, 0)
    np.testing.assert_array_equal(maxima.ravel(), [np.nan, *[2] * 15])


def test_the_fused_adam_equals_keras_own():
    from aggmap.models.neural.adam import Adam
    from aggmap.models.neural.backend import keras

    def after_steps(kind):
        rng, variable = np.random.default_rng(0), keras.Variable(np.ones(50, np.float32))
        optimizer = kind(0.1, epsilon=1e-3, weight_decay=0.2)
        for _ in range(5):
            optimizer.apply([keras.ops.convert_to_tensor(draw(rng, "continuous", 50))], [variable])
        return variable.numpy()

    np.testing.assert_allclose(after_steps(Adam), after_steps(keras.optimizers.Adam), atol=1e-5)


@pytest.mark.slow
def test_the_kernels_are_right_with_narrower_registers(tmp_path):
    narrow = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": tmp_path}
    command = [sys.executable, "-m", "pytest", __file__, "-k", "first_stage or a_block"]
    subprocess.run(command, env=os.environ | narrow, check=True)


@pytest.mark.parametrize("side", [6, 24])
def test_a_training_step_leaves_no_order_of_summing_to_tensorflow(side):
    """AddN starts from whichever term's memory is free, so with three terms its rounding varies."""
    import tensorflow as tf

    from aggmap.models.neural.architectures import aggmapnet
    from aggmap.models.neural.backend import keras

    def most_terms(plain):
        model = keras.Model(*aggmapnet((side, side, 2), 2, 5, 2, (8,), 0.0, False, plain))

        @tf.function(autograph=False)
        def gradients(maps):
            with tf.GradientTape() as tape:
                outputs = model(maps, training=True)
            return tape.gradient(outputs, model.trainable_weights)

        graph = gradients.get_concrete_function(tf.TensorSpec((16, side, side, 2))).graph
        sums = [len(op.inputs) for op in graph.get_operations() if op.type == "AddN"]
        return max(sums, default=0)

    assert most_terms(plain=False) <= 2 < most_terms(plain=True)
