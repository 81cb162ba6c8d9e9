import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import maximum_filter
from scipy.signal import correlate
from scipy.special import softmax
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import r2_score

from aggmap import AggMapNetClassifier, AggMapNetRegressor
from aggmap.errors import InputError
from aggmap.maps.rivals import OrderedLayout

FIXTURES = Path(__file__).parent / "fixtures"
SMALL = {"kernel_size": 3, "n_blocks": 1, "dense": (16,), "learning_rate": 3e-3, "random_state": 0}


def samples(n, seed):
    rng = np.random.default_rng(seed)
    labels = np.resize(["viral", "bacterial", "healthy"], n)
    table = pd.DataFrame(rng.normal(size=(n, 20)), columns=[f"gene {i}" for i in range(20)])
    table.iloc[labels == "viral", :6] += 4
    table.iloc[labels == "healthy", 14:] += 4
    return table, labels


TABLE, LABELS = samples(60, seed=0)
NEW, NEW_LABELS = samples(90, seed=1)


def small(**params):
    return AggMapNetClassifier(OrderedLayout(n_channels=3), **SMALL | {"epochs": 2} | params)


@pytest.fixture(scope="module")
def model():
    return small(epochs=25, class_weight={"viral": 1.5}).fit(TABLE, LABELS)


def documented_forward(weights, image, n_blocks):
    """The class's docstring, in SciPy."""

    def convolve(x, layer):
        kernel = weights[f"{layer}/kernel"]
        x = np.pad(x, [(len(kernel) // 2,) * 2] * 2 + [(0, 0)])
        maps = [correlate(x, each, "valid") for each in np.moveaxis(kernel, -1, 0)]
        return np.maximum(np.concatenate(maps, axis=-1) + weights[f"{layer}/bias"], 0)

    x = convolve(image.astype(float), "conv")
    for i in range(1, n_blocks + 1):
        x = maximum_filter(x, (3, 3, 1), mode="constant")[
            1 - len(x) % 2 :: 2, 1 - x.shape[1] % 2 :: 2
        ]
        x = np.concatenate([convolve(x, f"block{i}_{k}x{k}") for k in (5, 3, 1)], axis=-1)
    x = np.maximum(x.max(axis=(0, 1)) @ weights["dense1/kernel"] + weights["dense1/bias"], 0)
    return softmax(x @ weights["output/kernel"] + weights["output/bias"])


@pytest.mark.parametrize(
    ("kernel_size", "n_channels", "dense", "n_classes", "published"),
    [(3, 1, (128, 64), 10, 303_178), (3, 5, (128, 64), 10, 304_906), (11, 5, (128,), 2, 323_138)],
)
def test_parameter_counts_are_the_published(kernel_size, n_channels, dense, n_classes, published):
    model = AggMapNetClassifier(kernel_size=kernel_size, dense=dense)
    model.layout_ = OrderedLayout(n_channels=n_channels).fit(TABLE)
    model._learn_targets(np.arange(60) % n_classes)
    with model._cached_network() as network:
        assert sum(array.size for array in network.weights().values()) == published


def test_learns_text_labels(model):
    assert list(model.classes_) == ["bacterial", "healthy", "viral"]
    assert model.score(NEW, NEW_LABELS) > 0.9


def test_weights_mean_what_the_docstring_says(model):
    images = model.layout_.transform(NEW[:3])
    expected = [documented_forward(model.weights_, image, n_blocks=1) for image in images]
    np.testing.assert_allclose(model.predict_images(images), expected, atol=1e-5)
    np.testing.assert_allclose(model.predict_proba(NEW[:3]), expected, atol=1e-5)


def test_a_single_row_with_shuffled_columns_gets_its_answer_from_the_batch(model):
    batch = model.predict_proba(NEW)
    for row in (0, 63, 89):
        alone = model.predict_proba(NEW.iloc[[row], ::-1])
        np.testing.assert_allclose(alone[0], batch[row], atol=1e-7)


def test_validation_samples_shape_neither_layout_nor_weights():
    plain = small(epochs=1).fit(TABLE, LABELS)
    validated = small(epochs=1).fit(TABLE, LABELS, 100 * NEW, NEW_LABELS)
    np.testing.assert_array_equal(validated.predict_proba(NEW), plain.predict_proba(NEW))


def test_validation_fraction_is_kept_from_the_scaling():
    spikes = pd.DataFrame(np.eye(20) + 1e-3 * TABLE[:20].to_numpy())  # one a sample
    model = small(validation_fraction=0.3).fit(spikes, LABELS[:20])
    unseen = model.layout_.scale(spikes).max(axis=1) > 10
    assert sorted(np.unique(LABELS[:20][unseen], return_counts=True)[1]) == [2, 2, 2]
    assert "val_score" in model.history_


def test_a_frozen_layout_is_not_refitted_nor_follows_its_original():
    layout = OrderedLayout(n_channels=3).fit(NEW)
    expected = layout.transform(TABLE)
    model = clone(small().set_params(layout=FrozenEstimator(layout))).fit(TABLE, LABELS)
    layout.fit(TABLE)
    np.testing.assert_array_equal(model.layout_.transform(TABLE), expected)


def test_saved_model_is_the_same_model(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = AggMapNetClassifier.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(NEW), model.predict_proba(NEW))
    np.testing.assert_array_equal(loaded.predict(NEW), model.predict(NEW))
    pd.testing.assert_frame_equal(loaded.history_, model.history_)
    assert loaded.class_weight == {"viral": 1.5}
    assert not any(len(TABLE) in array.shape for array in model.state()[1].values())


def test_version_1_file_still_predicts_what_it_did():
    expected = json.loads((FIXTURES / "aggmapnet_v1.json").read_text())
    model = AggMapNetClassifier.load(FIXTURES / "aggmapnet_v1.zip")
    table = pd.DataFrame(expected["table"])
    np.testing.assert_allclose(model.predict_proba(table), expected["probabilities"], atol=1e-5)
    assert list(model.classes_) == expected["classes"]


def test_truncated_newer_and_other_files_are_refused(model, tmp_path):
    path = tmp_path / "model"
    model.save(path)
    with pytest.raises(InputError, match="not a saved AggMapNetRegressor"):
        AggMapNetRegressor.load(path)
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(InputError, match="truncated"):
        AggMapNetClassifier.load(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps({"kind": "AggMapNetClassifier", "version": 2}))
    with pytest.raises(InputError, match="Upgrade"):
        AggMapNetClassifier.load(path)


FRESH_PROCESS = """
import pickle, sys
import numpy as np
from sklearn.base import clone
from aggmap import AggMapNetClassifier

with open("things.pickle", "rb") as file:
    pickled, table, labels = pickle.load(file)
loaded = AggMapNetClassifier.load("model")
assert "keras" not in sys.modules
refitted = clone(pickled).fit(table, labels)
np.save("answers", [each.predict_proba(table) for each in (pickled, loaded, refitted)])
"""


@pytest.mark.slow
def test_a_fresh_process_loads_and_refits_to_the_same_answers_in_silence(model, tmp_path):
    model.save(tmp_path / "model")
    (tmp_path / "things.pickle").write_bytes(pickle.dumps((model, TABLE, LABELS)))
    run = subprocess.run([sys.executable, "-c", FRESH_PROCESS], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
    for answers in np.load(tmp_path / "answers.npy"):
        np.testing.assert_array_equal(answers, model.predict_proba(TABLE))


def test_class_weights_are_those_of_the_loss():
    model = small(epochs=10, class_weight={"viral": 0, "healthy": 0}).fit(TABLE, LABELS)
    assert set(model.predict(NEW)) == {"bacterial"}


def test_balanced_weights_are_inverse_to_the_counts():
    labels = np.repeat([5, 7, 9], [40, 10, 10])
    balanced = small(class_weight="balanced").fit(TABLE, labels)
    by_hand = small(class_weight={5: 0.5, 7: 2, 9: 2}).fit(TABLE, labels)
    np.testing.assert_array_equal(balanced.predict_proba(NEW), by_hand.predict_proba(NEW))


def test_rescoring_keeps_the_epoch_of_lowest_training_loss():
    model = small(epochs=8, learning_rate=0.3, rescore_training=True).fit(TABLE, LABELS)
    losses = model.history_["rescored_loss"]
    own = model.predict_proba(TABLE)[LABELS[:, None] == model.classes_]
    assert model.best_epoch_ == losses.idxmin()
    assert -np.log(own).mean() == pytest.approx(losses.min(), rel=1e-6)


def test_batch_norm_holds_the_training_statistics_after_a_few_steps():
    model = small(n_blocks=0, kernel_size=1, batch_norm=True).fit(TABLE[:57], LABELS[:57])
    weights, pixels = model.weights_, model.layout_.transform(TABLE[:57]).reshape(-1, 3)
    sums = pixels @ weights["conv/kernel"][0, 0] + weights["conv/bias"]
    np.testing.assert_allclose(weights["norm/moving_mean"], sums.mean(axis=0), atol=1e-3)
    np.testing.assert_allclose(weights["norm/moving_variance"], sums.var(axis=0), rtol=0.01)


def test_regressor_learns_in_any_units_and_survives_saving(tmp_path):
    def pressure(table):
        return 5000 + 300 * table.iloc[:, :6].mean(axis=1)

    model = AggMapNetRegressor(OrderedLayout(n_channels=3), epochs=30, **SMALL)
    model.fit(TABLE, pressure(TABLE)).save(tmp_path / "model")
    predicted = AggMapNetRegressor.load(tmp_path / "model").predict(NEW)
    assert r2_score(pressure(NEW), predicted) > 0.8
    np.testing.assert_array_equal(predicted, model.predict_images(model.layout_.transform(NEW)))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"kernel_size": 4}, "kernel_size must be an odd"),
        ({"epochs": 0}, "epochs must be"),
        ({"learning_rate": "1e-4"}, "learning_rate must be a number"),
        ({"dense": 128}, "list of layer widths"),
        ({"monitor": "rocauc"}, "Did you mean 'roc_auc'"),
        ({"class_weight": {"fungal": 2}}, "'fungal'"),
        ({"validation_fraction": 0.01}, "cannot split"),
        ({"layout": "umap"}, "layout must be"),
    ],
)
def test_bad_settings_are_named(params, message):
    with pytest.raises(InputError, match=message):
        small().set_params(**params).fit(TABLE, LABELS)


def test_misuse_of_a_fitted_model_is_refused(model):
    with pytest.raises(InputError, match="must have the shape"):
        model.predict_images(np.zeros((1, 4, 5, 3)))
    with pytest.raises(InputError, match="Fit it again"):
        pickle.loads(pickle.dumps(model)).set_params(kernel_size=1).predict(NEW)
    with pytest.raises(NotFittedError):
        small().predict(NEW)


def test_a_grid_over_the_layouts_parameters_reaches_the_default_layout():
    unchanged = AggMapNetClassifier()
    searched = clone(unchanged).set_params(layout__n_channels=2, epochs=3)
    assert (searched.layout.n_channels, searched.epochs, unchanged.layout) == (2, 3, None)
    assert clone(searched).get_params()["layout__n_channels"] == 2
    assert type(small().set_params(layout__n_channels=2).layout) is OrderedLayout
