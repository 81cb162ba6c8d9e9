"""What the engine relies on, checked for every method of the catalogue."""

import pickle
from pathlib import Path

import cloudpickle
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.fitting import Fitter, predict
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec

WORKFLOW = Path(__file__).parents[2] / "workflow"
CATALOGUE = Catalogue(WORKFLOW, {})
SMALL_BUDGET = {"epochs": 2, "n_estimators": 20, "image_size": 32}


def is_slow(id):
    return id.startswith("tac") or id.startswith(("yu_mlp_", "yu_cnn_"))


METHODS = [
    pytest.param(id, marks=[pytest.mark.slow] * is_slow(id))
    for id, entry in CATALOGUE.built_in["method"].items()
    if "members" not in entry  # an ensemble trains nothing
]


def small_fitter(id):
    """The method on a small budget, and the first setting of its grid."""
    task = Task("toy", "strict", DatasetSpec())
    accepted = Fitter(CATALOGUE.method(id, task)).estimator({}).get_params()
    budget = {name: value for name, value in SMALL_BUDGET.items() if name in accepted}
    method = CATALOGUE.method(id, task, {"params": budget})

    def make_layout(searched):
        return make_estimator(method.layout.estimator, method.layout.params | searched, seed=0)

    return Fitter(method, 7, 1, method.layout and make_layout), ParameterGrid(method.grid)[0]


@pytest.mark.parametrize("id", METHODS)
def test_contract(id, make_dataset):
    classes = ("NA", "viral", "bacterial")
    dataset, new = make_dataset(33, classes=classes), make_dataset(9, classes=classes, seed=1).table
    dataset.table.iloc[::5, 1] = new.iloc[0, 2] = np.nan
    dataset.table["f4"] = np.float32(1)
    dataset.table["f5"] = np.float32("nan")
    training = dataset.table, dataset.codes
    fitter, setting = small_fitter(id)

    clone(fitter.estimator(setting))
    model = fitter.fit(setting, training)
    probabilities = predict(model, new, n_classes=3)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(predict(model, new.iloc[[4]], 3), probabilities[[4]], atol=1e-4)
    np.testing.assert_array_equal(predict(fitter.fit(setting, training), new, 3), probabilities)
    restored = pickle.loads(cloudpickle.dumps(model))
    np.testing.assert_array_equal(predict(restored, new, 3), probabilities)


@pytest.mark.parametrize(
    "id", ["rf", "lgr", "knn", "rotf", "xgb", "lgb", "svm", "svm_linear", "mlp"]
)
def test_some_setting_of_each_baseline_learns_from_24_samples(id, make_dataset):
    dataset, new = make_dataset(24, shift=4), make_dataset(40, shift=4, seed=1)
    fitter, _ = small_fitter(id)
    models = (
        fitter.fit(it, (dataset.table, dataset.codes)) for it in ParameterGrid(fitter.method.grid)
    )
    assert any(np.mean(model.predict(new.table) == new.codes) > 0.9 for model in models)
