"""On a wide table costly methods are bounded, unless a paper or the user set their parameters."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.fitting import Fitter
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec

STRICT = Task("toy", "strict", DatasetSpec())
PUBLISHED = Task("toy", "published", DatasetSpec(published={}))


@pytest.fixture
def make_fitter(root):
    def make(id, changes=None, task=STRICT):
        catalogue = Catalogue(root / "workflow", {"methods": {id: changes} if changes else {}})
        return Fitter(catalogue.method(id, task))

    return make


@pytest.mark.parametrize(
    ("id", "changes", "n_features", "name", "expected"),
    [
        ("rf", None, 4000, "max_features", 0.1),
        ("rf", None, 20_000, "max_features", 0.02),
        ("rf", {"params": {"n_estimators": 2000}}, 20_000, "max_features", 0.02),
        ("rf", {"grid": {"max_features": [0.1]}}, 20_000, "max_features", 0.1),
        ("rf", {"wide": None}, 20_000, "max_features", 0.1),
        ("lgb", None, 4000, "colsample_bytree", 0.3),
        ("lgb", None, 20_000, "colsample_bytree", 0.03),
        ("lgb", {"params": {"colsample_bytree": 0.5}}, 20_000, "colsample_bytree", 0.5),
        ("xgb", None, 20_000, "tree_method", "exact"),
        ("xgb", {"params": {"max_bin": 16}}, 20_000, "tree_method", None),
    ],
)
def test_parameters_by_width(make_fitter, id, changes, n_features, name, expected):
    setting = {"max_features": 0.1} if id == "rf" else {}
    estimator = make_fitter(id, changes).estimator(setting, n_features, tuning=True)
    assert estimator.get_params()[name] == expected


def test_the_final_forest_has_no_limits(make_fitter):
    forest = make_fitter("rf").estimator({"max_features": 0.1}, 20_000)
    assert (forest.max_features, forest.n_estimators) == (0.1, 500)


@pytest.mark.parametrize("id", ["rf", "xgb", "lgb"])
def test_the_published_protocol_has_no_limits(make_fitter, id):
    fitter = make_fitter(id, task=PUBLISHED)
    wide, narrow = fitter.estimator({}, 20_000, tuning=True), fitter.estimator({}, 10)
    assert repr(wide) == repr(narrow)


def test_a_users_own_selection_is_not_cut_further(make_fitter):
    assert make_fitter("mlp").method.wide.select == 2000
    assert make_fitter("mlp", {"select": 5000}).method.wide is None


def test_a_searched_tree_count_is_not_cut_in_tuning(make_fitter):
    fitter = make_fitter("rf")
    assert fitter.estimator({"n_estimators": 300}, 20_000, tuning=True).n_estimators == 300
    assert fitter.estimator({}, 20_000, tuning=True).n_estimators == 100


def test_inner_folds_get_the_small_forest_and_the_final_fit_the_whole(make_fitter):
    wide = {"above": 10, "max_drawn": {"max_features": 2}, "max_in_tuning": {"n_estimators": 3}}
    fitter = make_fitter("rf", {"params": {"n_estimators": 7}, "wide": wide})
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 64))).add_prefix("f")
    codes, setting = np.arange(30) % 2, {"max_features": 0.1}
    training, held_out = (table[:20], codes[:20]), (table[20:], codes[20:])

    def expected(n_trees):
        forest = RandomForestClassifier(n_trees, max_features=2, random_state=0)
        return forest.fit(*training).predict_proba(held_out[0])

    [inner] = fitter.validate([setting], training, held_out)
    np.testing.assert_array_equal(inner.probabilities, expected(3))
    final = fitter.fit(setting, training)
    np.testing.assert_array_equal(final.predict_proba(held_out[0]), expected(7))


@pytest.mark.parametrize(("n_features", "n_kept"), [(30, 30), (31, 2)])
def test_only_a_wide_table_is_cut_to_its_best_features(make_fitter, n_features, n_kept):
    fitter = make_fitter("lgr", {"wide": {"above": 30, "select": 2}})
    codes = np.arange(40) % 2
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, n_features))).add_prefix("f")
    table[["f7", "f20"]] += 4 * codes[:, None]
    table = table.astype(np.float32)  # as a prepared dataset is

    model = fitter.fit({}, (table, codes))

    kept = set(model[:-1].get_feature_names_out())
    assert len(kept) == n_kept
    assert {"f7", "f20"} <= kept
    [inner] = fitter.validate([{}], (table, codes), (table, codes))
    np.testing.assert_array_equal(inner.probabilities, model.predict_proba(table))


def test_the_width_is_what_a_reduction_leaves(make_fitter):
    wide = {"above": 30, "max_drawn": {"max_features": 1}}
    fitter = make_fitter("rf_pca", {"params": {"n_estimators": 2}, "wide": wide})
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 64))).add_prefix("f")
    assert fitter.fit({"max_features": 0.5}, (table, np.arange(20) % 2))[-1].max_features == 0.5


@pytest.mark.parametrize("address", ["lightgbm.LGBMClassifier", "xgboost.XGBClassifier"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_booster_keeps_to_the_jobs_threads(address, threads):
    assert make_estimator(address, {}, seed=0, threads=threads).n_jobs == threads
