import numpy as np
import pytest
import yaml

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
