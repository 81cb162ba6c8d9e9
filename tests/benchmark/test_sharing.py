"""Shared work gives what separate fits of plain scikit-learn pipelines give."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.calibration import CalibratedClassifierCV
from sklearn.impute import SimpleImputer
from sklearn.model_selection import ParameterGrid, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from aggmap.benchmark import sharing
from aggmap.benchmark.fitting import Fitter
from aggmap.benchmark.preprocessing import MedianImputer, fit_steps
from aggmap.benchmark.span import span_coordinates
from aggmap.errors import InputError
from aggmap.models.svm import RadialSVC
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.method import Sharing

TASK = Task("toy", "strict", DatasetSpec())


@pytest.fixture
def make_fitter(root):
    def make(entry):
        return Fitter(Catalogue(root / "workflow", {"methods": {"own": entry}}).method("own", TASK))

    return make


def training_and_held_out(n_features=120, n_classes=3):
    rng = np.random.default_rng(0)
    codes = np.arange(57) % n_classes
    values = rng.normal(3, 1, (57, n_features)) + np.outer(codes, np.arange(n_features) < 15)
    values[rng.random(values.shape) < 0.05] = np.nan
    table = pd.DataFrame(values.astype("f4")).add_prefix("f")
    return (table[:45], codes[:45]), (table[45:], codes[45:])


def plain_probabilities(fitter, setting, training, held_out):
    estimator = fitter.estimator(setting)
    if not hasattr(estimator, "predict_proba"):
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        estimator = CalibratedClassifierCV(estimator, cv=folds, ensemble=False)
    scaler = StandardScaler() if fitter.method.scale else None
    model = make_pipeline(SimpleImputer(strategy="median"), scaler, estimator)
    return model.fit(*training).predict_proba(held_out[0])


def assert_agrees_with_plain_fits(fitter, training, held_out):
    grid, groups = ParameterGrid(fitter.method.grid), fitter.setting_groups()
    assert sorted(sum(groups, ())) == list(range(len(grid)))
    for group in groups:
        settings = [grid[position] for position in group]
        results = list(fitter.validate(settings, training, held_out))
        for setting, result in zip(settings, results, strict=True):
            expected = plain_probabilities(fitter, setting, training, held_out)
            np.testing.assert_allclose(result.probabilities, expected, atol=1e-3)
    final = fitter.fit(setting, training)
    np.testing.assert_allclose(final.predict_proba(held_out[0]), expected, atol=1e-3)


ROUNDS = {"by": "rounds", "along": "n_estimators"}
SHARING_ENTRIES = [
    {"base": "lgr", "params": {"tol": 1e-7, "class_weight": "balanced"}, "grid": {"C": [0.01, 1]}},
    {"base": "knn"},
    {"base": "knn", "scale": False},
    {"base": "svm", "grid": {"C": [1, 10], "gamma_factor": [0.3]}},
    {"base": "svm_linear", "grid": {"C": [0.001, 1]}},
    {
        "estimator": "sklearn.linear_model.RidgeClassifier",
        "scale": True,
        "grid": {"alpha": [10, 1000]},
        "share": {"by": "span"},
    },
    {"base": "xgb", "grid": {"max_depth": [1, 2], "n_estimators": [3, 8, 5]}},
    {"base": "lgb", "grid": {"min_child_samples": [3, 20], "n_estimators": [3, 8]}},
    {
        "estimator": "sklearn.ensemble.GradientBoostingClassifier",
        "grid": {"n_estimators": [2, 4]},
        "share": ROUNDS,
    },
    {
        "estimator": "sklearn.ensemble.ExtraTreesClassifier",
        "grid": {"n_estimators": [3, 6], "max_depth": [1, 3]},
        "share": ROUNDS | {"by": "warm_start"},
    },
]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("entry", SHARING_ENTRIES, ids=lambda it: it.get("base") or it["estimator"])
def test_shared_work_changes_no_probability(make_fitter, entry, n_classes):
    fitter = make_fitter(entry)
    assert fitter.method.share
    assert_agrees_with_plain_fits(fitter, *training_and_held_out(n_classes=n_classes))


@pytest.mark.parametrize(
    "entry",
    [
        {"base": "lgr", "params": {"l1_ratio": 1, "solver": "liblinear"}, "grid": {"C": [1]}},
        {"base": "lgr", "estimator": "sklearn.svm.LinearSVC", "grid": {"C": [0.01]}},
        {"base": "knn", "grid": {"metric": ["euclidean", "manhattan"]}},
        {"base": "svm_linear", "params": {"kernel": "rbf", "C": 1}},
        {"base": "xgb", "params": {"booster": "dart"}, "grid": {"n_estimators": [2, 4]}},
        {"base": "knn", "share": None},
    ],
)
def test_a_variant_does_not_inherit_sharing_that_might_not_hold(make_fitter, entry):
    fitter = make_fitter(entry)
    assert fitter.method.share is None
    assert_agrees_with_plain_fits(fitter, *training_and_held_out(n_classes=2))


def test_an_estimator_that_changes_its_input_spoils_no_other_setting(make_fitter, tmp_path):
    (tmp_path / "doubling.py").write_text(
        "from sklearn.linear_model import LogisticRegression\n"
        "class Doubling(LogisticRegression):\n"
        "    def fit(self, X, y):\n"
        "        X *= 2\n"
        "        return super().fit(X, y)\n"
    )
    entry = {"estimator": f"{tmp_path}/doubling.py:Doubling", "scale": True}
    fitter = make_fitter(entry | {"grid": {"C": [0.01, 0.1]}})
    assert_agrees_with_plain_fits(fitter, *training_and_held_out())


def test_sharing_follows_overrides_and_a_studys_changes(root):
    methods = {"knn": {"params": {"metric": "manhattan"}}, "mine": {"base": "knn"}}
    catalogue = Catalogue(root / "workflow", {"methods": methods})
    assert [catalogue.method(id, TASK).share for id in ("knn", "mine")] == [None, None]
    assert catalogue.method("lgr_pca", TASK, {"params": {"C": 1}}).share == Sharing(by="span")
    assert catalogue.method("lgr", TASK, {"params": {"l1_ratio": 0.5}}).share is None


@pytest.mark.parametrize("share", [{"by": "rounds"}, {"by": "span", "along": "C"}, {"by": "gram"}])
def test_incomplete_sharing_is_refused(make_fitter, share):
    with pytest.raises(InputError, match="share"):
        make_fitter({"base": "lgr", "share": share})


@pytest.mark.parametrize(
    ("base", "share", "message"),
    [
        ("xgb", {"by": "rounds", "along": "n_estimator"}, "n_estimators"),
        ("lgr", {"by": "rounds", "along": "max_iter"}, "first rounds"),
        ("svm", {"by": "warm_start", "along": "C"}, "warm_start"),
    ],
)
def test_sharing_that_the_estimator_cannot_do_is_refused(make_fitter, base, share, message):
    with pytest.raises(InputError, match=message):
        make_fitter({"base": base, "share": share}).estimator({})


@pytest.mark.parametrize(("n_features", "n_gram_matrices"), [(20, 0), (120, 1)])
def test_only_a_wide_table_gets_a_gram_matrix_and_only_one(
    make_fitter, monkeypatch, n_features, n_gram_matrices
):
    calls = []
    monkeypatch.setattr(
        sharing, "span_coordinates", lambda *tables: calls.append(1) or span_coordinates(*tables)
    )
    fitter = make_fitter({"base": "knn"})
    settings = list(ParameterGrid(fitter.method.grid))
    list(fitter.validate(settings, *training_and_held_out(n_features)))
    assert len(calls) == n_gram_matrices


@pytest.mark.parametrize("seed", range(20))
def test_span_coordinates_keep_inner_products_and_distances(seed):
    rng = np.random.default_rng(seed)
    n_rows, rank = rng.integers(1, 15), rng.integers(0, 15)
    training = rng.normal(size=(n_rows, rank)) @ rng.normal(size=(rank, 2100)) * 10.0 ** (seed % 4)
    training[-1] = training[0]
    other = np.vstack([rng.normal(size=(3, 2100)), training[:1]])

    inside, outside = span_coordinates(training, other)

    assert inside.shape[1] <= min(n_rows, rank) + 1
    size = max(1, abs(training).max())
    for ours, table in ((inside, training), (outside, other)):
        np.testing.assert_allclose(ours @ inside.T, table @ training.T, atol=1e-9 * size**2)
        np.testing.assert_allclose(cdist(ours, inside), cdist(table, training), atol=1e-5 * size)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_radial_svm_gives_libsvms_decision_values(n_classes):
    values, codes = np.random.default_rng(0).normal(size=(40, 20)), np.arange(30) % n_classes
    ours = RadialSVC(C=3, gamma_factor=2).fit(values[:30], codes)
    expected = SVC(C=3, gamma=0.1).fit(values[:30], codes).decision_function(values[30:])
    np.testing.assert_allclose(ours.decision_function(values[30:]), expected, atol=1e-10)


@pytest.mark.parametrize("seed", range(8))
def test_the_imputer_gives_scikit_learns_values(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rng.integers(1, 12), 30))
    values[rng.random(values.shape) < np.linspace(0, 1, 30)] = np.nan
    table = pd.DataFrame(values).add_prefix("f").astype(["f4", "f8", "Float64"][seed % 3])
    before = table.copy()
    expected = SimpleImputer(strategy="median", keep_empty_features=True).fit_transform(table)

    imputed = MedianImputer().fit_transform(table)

    np.testing.assert_array_equal(imputed, expected, strict=True)
    pd.testing.assert_frame_equal(table, before)


def test_a_scaler_fitted_in_blocks_gives_the_same_values():
    values = np.random.default_rng(0).normal(100, 1, (150, 17_000)).astype("f4")
    values[:, 0], values[::3, 1] = 0.1, np.nan
    table = pd.DataFrame(values).add_prefix("f")
    scaled, _ = fit_steps([("scale", StandardScaler())], table, np.zeros(150))
    np.testing.assert_allclose(scaled, StandardScaler().fit_transform(values), atol=1e-5)


def test_the_imputer_refuses_other_columns_and_infinity():
    table = pd.DataFrame({"a": [1.0, 2], "b": [3.0, 4]})
    imputer = MedianImputer().fit(table)
    with pytest.raises(ValueError, match="same order"):
        imputer.transform(table[["b", "a"]])
    with pytest.raises(ValueError, match="infinity"):
        imputer.transform(table * np.inf)
