import numpy as np
import pytest
import yaml
from sklearn.datasets import make_classification
from sklearn.svm import SVC

from aggmap.models.svm import MarginSVC
from aggmap.models.yu import YuCNNClassifier, YuMLPClassifier


def bumps(n, seed):
    """Class 1 has a bump somewhere along its row."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n, 12)), np.arange(n) % 2
    X[np.arange(n), rng.integers(12, size=n)] += 7 * y
    return X, y


@pytest.mark.parametrize("family", [YuMLPClassifier, YuCNNClassifier])
def test_learns(family):
    model = family((16, 32), epochs=60, learning_rate=0.01, random_state=0).fit(*bumps(300, 0))
    assert model.score(*bumps(200, 1)) > 0.85


def test_cnn_has_the_stated_layers():
    model = YuCNNClassifier((16, 32), epochs=1).fit(*bumps(40, 0))
    kernels = [array.shape for name, array in model.weights_.items() if name.endswith("kernel")]
    assert kernels == [(1, 3, 1, 16), (1, 3, 16, 32), (32, 32), (32, 2)]


def test_dropout_acts_in_training_only():
    X, y = bumps(40, 0)
    dropped, whole = (
        YuMLPClassifier((16, 32), dropout=share, epochs=2, random_state=0).fit(X, y)
        for share in (0.5, 0.0)
    )
    assert not np.allclose(dropped.predict_proba(X), whole.predict_proba(X))
    whole.weights_ = dropped.weights_
    np.testing.assert_allclose(dropped.predict_proba(X), whole.predict_proba(X), atol=1e-7)


def test_each_shapes_id_says_what_it_is(root):
    catalogue = yaml.safe_load((root / "workflow/resources/methods/networks.yaml").read_text())
    shapes = {k: entry for k, entry in catalogue.items() if k.startswith(("yu_mlp_", "yu_cnn_"))}
    assert len(shapes) == 11 + 6 + 2 * 6
    for name, entry in shapes.items():
        widths = entry["params"]["widths"]
        repeated = len(widths) > 1 and len(set(widths)) == 1
        shape = f"{widths[0]}x{len(widths)}" if repeated else "_".join(map(str, widths))
        suffix = "_no_dropout" if entry["params"].get("dropout") == 0 else ""
        assert name == f"{entry['base']}_{shape}{suffix}"


@pytest.mark.parametrize("weights", [[0.75, 0.25], [0.6, 0.25, 0.15]])
def test_the_svm_decides_as_a_plain_one_on_unequal_classes(weights):
    X, y = make_classification(
        300, n_informative=4, n_classes=len(weights), weights=weights, flip_y=0.3, random_state=0
    )
    probabilities = MarginSVC(kernel="linear").fit(X[:150], y[:150]).predict_proba(X[150:])
    plain = SVC(kernel="linear", break_ties=True).fit(X[:150], y[:150])
    assert (probabilities.argmax(axis=1) == plain.predict(X[150:])).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
