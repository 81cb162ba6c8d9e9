"""The loop that all networks share, tried on the cheapest of them."""

import io
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, average_precision_score, log_loss, roc_auc_score

from aggmap.errors import InputError
from aggmap.models.yu import YuMLPClassifier

ROWS, LABELS = make_classification(
    140, 10, n_informative=5, n_classes=3, flip_y=0.2, random_state=0
)
X, y, X_val, y_val = ROWS[:70], LABELS[:70], ROWS[70:], LABELS[70:]


def mlp(**params):
    return YuMLPClassifier(**{"epochs": 5, "learning_rate": 0.02, "random_state": 0} | params)


def test_stops_after_patience_and_keeps_the_best_epoch():
    model = mlp(epochs=200, patience=4, monitor="loss", learning_rate=3e-3).fit(X, y, X_val, y_val)
    assert 1 < model.best_epoch_ == model.history_["val_loss"].idxmin()
    assert len(model.history_) == model.best_epoch_ + 4
    stopped_there = mlp(epochs=model.best_epoch_, learning_rate=3e-3).fit(X, y)
    np.testing.assert_array_equal(model.predict_proba(X), stopped_there.predict_proba(X))


def test_without_validation_every_epoch_runs_and_the_last_is_kept():
    model = mlp(epochs=9, patience=1).fit(X, y)
    assert (model.best_epoch_, list(model.history_.index)) == (9, list(range(1, 10)))


@pytest.mark.parametrize(
    ("monitor", "metric"),
    [
        ("loss", lambda y, p: -log_loss(y, p)),
        ("accuracy", lambda y, p: accuracy_score(y, p.argmax(axis=1))),
        ("roc_auc", lambda y, p: roc_auc_score(y, p, multi_class="ovr")),
        ("pr_auc", average_precision_score),
    ],
)
def test_monitors_agree_with_scikit_learn(monitor, metric):
    model = mlp(monitor=monitor).fit(X, y, X_val, y_val)
    expected = metric(y_val, model.predict_proba(X_val))
    assert model.history_["val_score"].max() == pytest.approx(expected)


def test_a_perfect_score_does_not_freeze_a_barely_trained_network():
    rows = X + 5 * np.eye(3, 10)[y]
    model = mlp(epochs=20, monitor="roc_auc").fit(rows, y, rows, y)
    assert model.history_["val_score"].idxmax() < 10 < model.best_epoch_


@pytest.mark.parametrize("monitor", ["loss", "accuracy", "roc_auc", "pr_auc"])
def test_validation_may_lack_a_class(monitor):
    model = mlp(monitor=monitor).fit(X, y, X_val[y_val != 1], y_val[y_val != 1])
    assert np.isfinite(model.history_["val_score"]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, y, X_val, None), "go together"),
        ((X, y, X_val, y_val + 1), "y_val holds '3'"),
        ((X, y, X_val[y_val == 1], y_val[y_val == 1]), "needs two classes"),
        ((X, 0 * y), "one class"),
        ((X, np.where(y, "case", None)), "missing labels"),
    ],
)
def test_bad_labels_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        mlp(monitor="roc_auc").fit(*arguments)


def test_a_seed_decides_the_fit_whatever_ran_before():
    first = mlp().fit(X, y)
    expected = first.predict_proba(X_val)
    other = mlp(random_state=1, batch_size=None, learning_rate=0.5).fit(X_val, y_val)
    assert not np.allclose(other.predict_proba(X_val), expected)
    np.testing.assert_array_equal(first.predict_proba(X_val), expected)
    np.testing.assert_array_equal(mlp().fit(X, y).predict_proba(X_val), expected)
    assert not np.allclose(mlp(random_state=1).fit(X, y).predict_proba(X_val), expected)


def test_threads_do_not_share_a_half_trained_network():
    def answers(seed):
        return mlp(random_state=seed).fit(X, y).predict_proba(X_val)

    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(answers, range(3)))
    np.testing.assert_array_equal(together, [answers(seed) for seed in range(3)])


def test_global_generators_are_left_alone():
    def states():
        return random.getstate(), str(np.random.get_state())  # noqa: NPY002

    mlp().fit(X, y)  # Keras' import is not ours to answer for
    before = states()
    mlp(widths=[7]).fit(X, y).predict(X)
    assert states() == before


def test_further_fits_trace_nothing(monkeypatch):
    from aggmap.models.neural.backend import keras

    mlp().fit(X, y, X_val, y_val)
    monkeypatch.setattr(keras.layers.Dense, "call", lambda *_: pytest.fail("traced again"))
    for n_rows in (33, 64, 69):
        model = mlp(learning_rate=1 / n_rows).fit(X[:n_rows], y[:n_rows], X_val[:9], y_val[:9])
        assert model.predict_proba(X[:n_rows]).shape == (n_rows, 3)


@pytest.mark.parametrize("epochs", [1, 3])
def test_a_diverged_fit_raises_and_leaves_no_model(epochs):
    model = mlp().fit(X, y).set_params(learning_rate=1e30, epochs=epochs, batch_size=None)
    with pytest.raises(InputError, match=r"diverged.*Lower learning_rate"):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)
    assert np.isfinite(mlp().fit(X, y).predict_proba(X)).all()


def test_an_overflowing_sample_raises():
    with pytest.raises(InputError, match="Rows '1' of X"):
        mlp(learning_rate=1.0).fit(X, y).predict(np.array([X[0], np.full(10, 3e38)]))


@pytest.mark.parametrize(
    ("terminal", "verbose", "shown"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
def test_progress_bar_is_for_terminals(monkeypatch, terminal, verbose, shown):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", stream)
    mlp(verbose=verbose).fit(X, y)
    assert ("0/5" in stream.getvalue()) == shown


def test_training_equals_plain_keras_on_the_same_batches():
    """Over more steps than one call takes, and with a short last batch."""
    from aggmap.models.neural.backend import keras

    rows, labels = np.tile(X, (8, 1))[:-1], np.tile(y, 8)[:-1]
    model = mlp(widths=[4], dropout=0.0, epochs=1, batch_size=2, learning_rate=1e-3)
    model.fit(rows, labels)

    rng = np.random.default_rng(np.random.RandomState(0).randint(2**31 - 1))
    with model._cached_network() as network:
        network.start(rng)
        first_weights = list(network.weights().values())
    order = rng.permutation(len(rows))
    plain = keras.Sequential(
        [keras.Input((10,)), keras.layers.Dense(4, "relu"), keras.layers.Dense(3, "softmax")]
    )
    plain.set_weights(first_weights)
    plain.compile("rmsprop", "sparse_categorical_crossentropy")
    plain.fit(rows[order], labels[order], batch_size=2, shuffle=False, verbose=0)
    for ours, theirs in zip(model.weights_.values(), plain.get_weights(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
