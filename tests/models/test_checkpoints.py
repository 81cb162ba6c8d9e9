"""A killed training goes on from its checkpoint, to the very same result."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification

from aggmap import AggMapNetClassifier, AggMapNetPlusClassifier
from aggmap.maps.rivals import RandomLayout
from aggmap.models.yu import YuMLPClassifier

ROWS, LABELS = make_classification(60, 12, random_state=0)
X, y, VALIDATION = ROWS[:40], LABELS[:40], {"X_val": ROWS[40:], "y_val": LABELS[40:]}
MLP = YuMLPClassifier(epochs=12, batch_size=4, patience=3, learning_rate=0.05, random_state=0)


class Killed(Exception):
    pass


@pytest.fixture
def calls(monkeypatch):
    """Save after every call of three steps, count the calls, and die at ``calls["last"]``."""
    from aggmap.models.neural import checkpoint, network

    calls, train = {"made": 0, "last": None}, network.Network.train

    def counted(*arguments):
        if calls["made"] == calls["last"]:
            raise Killed
        calls["made"] += 1
        return train(*arguments)

    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(network, "MOST_STEPS_PER_CALL", 3)
    monkeypatch.setattr(network.Network, "train", counted)
    network._shared.cache_clear()  # those were traced for other calls
    yield calls
    network._shared.cache_clear()


def kill(model, calls, after, *data, **more):
    calls.update(made=0, last=after)
    with pytest.raises(Killed):
        clone(model).fit(*data, **more)
    calls.update(made=0, last=None)


@pytest.mark.parametrize(
    ("model", "more"),
    [
        (MLP, VALIDATION),
        (AggMapNetClassifier(RandomLayout(), kernel_size=3, n_blocks=1, dropout=0.3,
                             batch_norm=True, epochs=4, rescore_training=True, random_state=0), {}),
        (AggMapNetPlusClassifier(RandomLayout(), epochs=15, random_state=0), {}),
    ],
)  # fmt: skip
def test_resuming_repeats_no_step_and_changes_no_bit(model, more, calls, tmp_path):
    whole = clone(model).fit(X, y, **more)
    n_calls, more = calls["made"], more | {"checkpoint": tmp_path / "state"}
    for after in (1, n_calls // 2, n_calls - 1):
        kill(model, calls, after, X, y, **more)
        resumed = clone(model).fit(X, y, **more)
        assert calls["made"] == n_calls - after
        np.testing.assert_array_equal(resumed.predict_proba(ROWS), whole.predict_proba(ROWS))
        assert not hasattr(whole, "history_") or resumed.history_.equals(whole.history_)
        assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("params", "table", "labels"),
    [({"random_state": 1}, X, y), ({"learning_rate": 0.01}, X, y), ({}, X + 1, y), ({}, X, 1 - y)],
)
def test_another_trainings_checkpoint_is_not_resumed(params, table, labels, calls, tmp_path):
    kill(MLP, calls, 5, X, y, checkpoint=tmp_path / "state")
    other = clone(MLP).set_params(**params)
    found = clone(other).fit(table, labels, checkpoint=tmp_path / "state").predict_proba(X)
    np.testing.assert_array_equal(found, other.fit(table, labels).predict_proba(X))
