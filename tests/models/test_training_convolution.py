import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

odd = st.sampled_from([1, 3, 5, 13])


@given(st.integers(1, 3), st.integers(1, 14), st.integers(1, 14), odd, odd)
@example(2, 14, 13, 5, 5)
@example(2, 6, 5, 13, 13)
def test_values_and_gradients_are_those_of_conv2d(n_images, rows, columns, height, width):
    import tensorflow as tf

    from aggmap.models.neural.backend import keras
    from aggmap.models.neural.convolution import Convolution

    rng = np.random.default_rng(0)
    images = tf.constant(rng.normal(size=(n_images, rows, columns, 2)), tf.float32)
    ours = Convolution(3, (height, width), "ours")
    plain = keras.layers.Conv2D(3, (height, width), padding="same")
    ours.build(images.shape)
    plain.build(images.shape)
    kernel, bias = rng.normal(size=plain.kernel.shape), rng.normal(size=3)
    top, left = max(height // 2 - rows + 1, 0), max(width // 2 - columns + 1, 0)
    live = np.s_[top : height - top, left : width - left]
    plain.set_weights([kernel, bias])
    ours.set_weights([kernel[live], bias])
    upstream = rng.normal(size=(n_images, rows, columns, 3))

    def outputs_and_gradients(layer):
        with tf.GradientTape() as tape:
            tape.watch(images)
            outputs = layer(images)
            loss = outputs * upstream
        gradients = tape.gradient(loss, [images, layer.bias, layer.kernel])
        return [tf.convert_to_tensor(each).numpy() for each in (outputs, *gradients)]

    *expected, kernel_gradient = outputs_and_gradients(plain)
    found = outputs_and_gradients(ours)
    for mine, theirs in zip(found, [*expected, kernel_gradient[live]], strict=True):
        np.testing.assert_allclose(mine, theirs, atol=1e-3)
    kernel_gradient[live] = 0
    assert not kernel_gradient.any(), "a tap that was left out could have learnt"
