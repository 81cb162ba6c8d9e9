import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.signal import convolve2d
from scipy.stats import zscore
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score

from aggmap.errors import InputError
from aggmap.models.tac import TACClassifier


class UntrainedTAC(TACClassifier):
    """Makes the images, and spares the tests a ResNet."""

    def _train(self, *_):
        return {}


def table(n_features):
    """Variance rises from each column to the next."""
    return zscore(np.random.default_rng(0).normal(size=(12, n_features))) * (
        1 + np.arange(n_features)
    )


def prepared(X, **params):
    return UntrainedTAC(**{"image_size": 16, "random_state": 0} | params).fit(X, np.arange(12) % 2)


@given(st.integers(1, 120), st.integers(1, 3), st.sampled_from(["noise", "photograph"]))
def test_images_are_scipys_convolution_standardised(n_features, max_blocks, base_image):
    X = table(n_features)
    model = prepared(X, max_blocks=max_blocks, base_image=base_image)
    images, side = model.images(X), model.kernel_size_
    values = np.zeros((12, images.shape[-1] * side**2))
    values[:, : len(model.kept_)] = zscore(X[:, model.kept_])
    expected = [
        [convolve2d(model.base_image_, k - k.mean(), "same", boundary="symm") for k in kernels]
        for kernels in values.reshape(12, -1, side, side)
    ]
    np.testing.assert_allclose(images, np.moveaxis(zscore(expected, axis=None), 1, -1), atol=1e-4)


@pytest.mark.parametrize(
    ("n_features", "side", "first_kept"), [(4, 3, 0), (29, 5, 4), (40, 7, 0), (5000, 7, 4951)]
)
def test_kernel_is_the_nearest_odd_square_of_the_most_variable(n_features, side, first_kept):
    model = prepared(table(n_features))
    assert model.kernel_size_ == side
    assert list(model.kept_) == list(range(first_kept, n_features))


def test_blocks_take_the_features_in_order_of_variance():
    model = prepared(table(200), max_blocks=2)
    assert list(model.kept_) == [*range(151, 200), *range(102, 151)]


def test_new_samples_use_the_training_statistics():
    X = table(30)
    model = prepared(X)
    np.testing.assert_allclose(model.images(X[:1])[0], model.images(X)[0], atol=1e-6)


def test_noise_follows_the_seed():
    first, again, other = (prepared(table(9), random_state=s).base_image_ for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_users_image_is_made_grey_and_square(tmp_path):
    pixels = np.zeros((30, 50, 3), np.uint8)
    pixels[:, 25:] = 200, 10, 90
    Image.fromarray(pixels).save(tmp_path / "halves.png")
    base = prepared(table(9), base_image=tmp_path / "halves.png").base_image_
    assert base.shape == (16, 16)
    assert base[:, :6].max() < 0.1 < 0.9 < base[:, 10:].min()


def test_unusable_settings_are_named(tmp_path):
    Image.new("L", (20, 20), 7).save(tmp_path / "blank.png")
    for params, message in [
        ({"base_image": tmp_path / "blank.png"}, "blank.png is blank"),
        ({"base_image": "rose"}, "rose cannot be read"),
        ({"batch_size": 1}, "2 or more"),
        ({"image_size": 4}, "image_size must be at least"),
    ]:
        with pytest.raises(InputError, match=message):
            prepared(table(9), **params)


def test_learning_rate_makes_one_cycle():
    rates = TACClassifier(learning_rate=1.0)._rates(np.array([0, 0.15, 0.3, 0.65, 1]))
    np.testing.assert_allclose(rates, [0.04, 0.52, 1, 0.5, 0], atol=1e-12)


def test_network_has_the_parameters_of_resnet34():
    """The well-known count is for colour images and ImageNet's thousand classes."""
    from aggmap.models.neural.architectures import resnet34
    from aggmap.models.neural.backend import keras

    model = keras.Model(*resnet34((224, 224, 3), 1000))
    assert sum(np.prod(weight.shape) for weight in model.trainable_weights) == 21_797_672


@pytest.mark.slow
def test_predicts_well_after_few_steps_with_a_last_batch_of_one():
    X, y = load_breast_cancer(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(X))
    train, test = order[: 4 * 64 + 1], order[4 * 64 + 1 :]
    model = TACClassifier(image_size=16, epochs=4, batch_size=64, random_state=0)
    model.fit(X[train], y[train])
    probabilities = model.predict_proba(X[test])
    assert roc_auc_score(y[test], probabilities[:, 1]) > 0.85
    assert model.score(X[test], y[test]) > 0.8  # stale statistics would give one class to all
    np.testing.assert_allclose(model.predict_proba(X[test[:1]]), probabilities[:1], atol=1e-6)
