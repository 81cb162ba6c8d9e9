"""Final models: files of each format version, and what they refuse."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from aggmap import FinalModel, effect_explain
from aggmap.benchmark.fitting import Fitter
from aggmap.errors import InputError
from aggmap.models.average import WeightedAverage
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec

SAVED = Path(__file__).parent / "saved"
EXPECTED = json.loads((SAVED / "version_1.json").read_text())
TABLE = pd.DataFrame(EXPECTED["table"])

# Between them, these files pickle each class of ours that a final model can hold.
PICKLED = json.loads((SAVED / "version_1_pickled.json").read_text())


@pytest.mark.parametrize("method", PICKLED)
def test_a_pickled_class_of_the_first_release_still_predicts_what_it_did(method):
    model = FinalModel.load(SAVED / f"version_1_{method}.model", allow_pickle=True)
    np.testing.assert_allclose(model.predict_proba(TABLE)["case"], PICKLED[method], atol=1e-5)
    assert repr(model.model)  # this reads every parameter of every part


@pytest.mark.parametrize("method", ["aggmapnet", "aggmapnet_plus", "lgr"])
def test_a_version_1_file_still_predicts_what_it_did(method):
    model = FinalModel.load(SAVED / f"version_1_{method}.model", allow_pickle=method == "lgr")
    np.testing.assert_allclose(model.predict_proba(TABLE)["case"], EXPECTED[method], atol=1e-5)


def test_a_saved_ensemble_needs_allow_pickle_only_for_a_baseline_in_it(tmp_path):
    network = FinalModel.load(SAVED / "version_1_aggmapnet.model")
    linear = FinalModel.load(SAVED / "version_1_lgr.model", allow_pickle=True)
    file = tmp_path / "ensemble.model"
    replace(network, model=WeightedAverage([network.model, linear.model], [0.25, 0.75])).save(file)
    with pytest.raises(InputError, match="allow_pickle"):
        FinalModel.load(file)
    expected = np.dot([0.25, 0.75], [EXPECTED["aggmapnet"], EXPECTED["lgr"]])
    found = FinalModel.load(file, allow_pickle=True).predict_proba(TABLE)["case"]
    np.testing.assert_allclose(found, expected, atol=1e-5)

    replace(network, model=WeightedAverage([network.model] * 2, [0.5, 0.5])).save(file)
    assert FinalModel.load(file).predict(TABLE).equals(network.predict(TABLE))


@pytest.mark.parametrize("name", ["blend", "rank_ridge"])
@pytest.mark.parametrize(
    "keys", [{}, {"max_features": 9, "min_detected": 0.5, "impute": "minimum"}]
)
def test_rank_models_need_no_pickle_even_behind_filters(name, keys, root, make_dataset, tmp_path):
    dataset = make_dataset()
    table = dataset.table.abs().mask(np.eye(60, 12, dtype=bool))
    method = Catalogue(root / "workflow", {}).method(
        name, Task("toy", "strict", DatasetSpec(**keys))
    )
    model = Fitter(method).fit({}, (table, dataset.codes))
    FinalModel(model, list(table), list(dataset.classes), None, {}).save(tmp_path / "file")
    found = FinalModel.load(tmp_path / "file").predict_proba(table)
    np.testing.assert_allclose(found, model.predict_proba(table))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("blend", [0.031262, 0.94505, 0.051141, 0.888876]),
        ("rank_ridge", [0.030555, 0.921534, 0.09425, 0.905636]),
    ],
)
def test_a_version_3_rank_model_still_predicts_what_it_did(name, expected):
    model = FinalModel.load(SAVED / f"version_3_{name}.model")
    np.testing.assert_allclose(model.predict_proba(TABLE)["case"], expected, atol=1e-5)


def test_a_sample_without_any_value_gets_no_class():
    model = FinalModel.load(SAVED / "version_1_lgr.model", allow_pickle=True)
    with pytest.raises(InputError, match="'blank' have no value"):
        model.predict(TABLE.reindex([0, "blank"]))


def test_a_version_2_file_predicts_and_refuses_other_units(tmp_path):
    """It holds the network of version 1, and the ranges of this table's samples, each 5 times."""
    FinalModel.load(SAVED / "version_2_aggmapnet.model").save(tmp_path / "again.model")
    model = FinalModel.load(tmp_path / "again.model")
    np.testing.assert_allclose(model.predict_proba(TABLE)["case"], EXPECTED["aggmapnet"], atol=1e-5)
    new = TABLE.set_axis(["fine", "large", "also fine", "small"]).mul([1, 1000, 1, 0.01], axis=0)
    with pytest.raises(InputError, match=r"'large' lie far above.*'small' lie far below"):
        model.predict(new)
    assert model.predict(new, extrapolate=True).index.equals(new.index)


def test_tables_of_other_libraries_are_matched_by_name():
    model = FinalModel.load(SAVED / "version_1_lgr.model", allow_pickle=True)
    backwards = pa.table(dict(reversed(EXPECTED["table"].items())))
    np.testing.assert_allclose(model.predict_proba(backwards)["case"], EXPECTED["lgr"], atol=1e-5)


def test_a_version_3_panel_needs_two_columns_and_explains_itself():
    model = FinalModel.load(SAVED / "version_3_panel.model", allow_pickle=True)
    new = pd.DataFrame({"f2": [10, 12], "f5": [10, 11]})
    np.testing.assert_allclose(model.predict_proba(new)["case"], [0.202552, 0.910626], atol=1e-5)
    np.testing.assert_allclose(
        model.leading_features(new, 1)["effect"], [0.8195, 1.9806], atol=1e-4
    )
    assert list(model.coefficients["feature"]) == ["(intercept)", "f2", "f5"]


def test_an_older_file_is_explained_against_a_reference():
    model = FinalModel.load(SAVED / "version_1_lgr.model", allow_pickle=True)
    with pytest.raises(InputError, match="reference=training_table"):
        model.leading_features(TABLE)
    effects = effect_explain(model, TABLE[:1], reference=TABLE, local=True)
    assert effects.shape == (TABLE.shape[1], 1) and effects.to_numpy().any()
