"""Every quick path of the baselines, against predicting one changed table for each feature."""

from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from aggmap import BlendClassifier, RankRidgeClassifier, effect_explain, simply_explain
from aggmap.benchmark.fitting import Fitter
from aggmap.benchmark.preprocessing import VarianceFilter
from aggmap.explain import shortcuts, trees
from aggmap.explain.dispatch import adapter_for
from aggmap.explain.inputs import split_model
from aggmap.models.average import WeightedAverage
from aggmap.models.deep_som import DeepSOMClassifier
from aggmap.models.lasso import LassoClassifier
from aggmap.models.neighbours import NeighboursClassifier
from aggmap.models.plsda import PLSDAClassifier
from aggmap.models.reductions import CappedPCA, FoldChangeFilter
from aggmap.models.svm import RadialSVC
from aggmap.models.yu import YuMLPClassifier
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec

CATALOGUE = Catalogue(Path(__file__).parents[2] / "workflow", {})


def calibrated(svm):
    return CalibratedClassifierCV(svm, cv=2, ensemble=False)


ESTIMATORS = {
    "lgr": LogisticRegression(),
    "lda": LinearDiscriminantAnalysis(),
    "plsda": PLSDAClassifier(random_state=0),
    "rank_ridge": RankRidgeClassifier(),
    "blend": BlendClassifier(random_state=0),
    "lasso": LassoClassifier(random_state=0),
    "deep_som": DeepSOMClassifier(n_passes=2, random_state=0),
    "nb": GaussianNB(),
    "mlp": MLPClassifier((6, 5), tol=1, random_state=0),
    "mlp_tanh": MLPClassifier((6,), "tanh", tol=1, random_state=0),
    "svm": calibrated(RadialSVC()),
    "svm_linear": calibrated(SVC(kernel="linear", C=0.1)),
    "knn": NeighboursClassifier(3),
    "knn_weighted": NeighboursClassifier(4, "distance"),
    "rf": RandomForestClassifier(6, random_state=0),
    "extra_trees": ExtraTreesClassifier(4, random_state=0),
    "xgb": XGBClassifier(n_estimators=5, n_jobs=1),
    "lgb": LGBMClassifier(n_estimators=5, min_child_samples=3, verbose=-1, n_jobs=1),
    # These have no shortcut, and must not be mistaken for one.
    "other": BernoulliNB(),
    "knn_manhattan": NeighboursClassifier(3, metric="manhattan"),
    "svm_polynomial": calibrated(SVC(kernel="poly")),
    "lgb_linear": LGBMClassifier(n_estimators=3, min_child_samples=9, linear_tree=True, verbose=-1),
}
FRONTS = {
    "selected": [VarianceFilter(9), SimpleImputer(), SelectKBest(k=7), StandardScaler()],
    "mixed": [SimpleImputer(), StandardScaler(), CappedPCA(5), SelectKBest(k=4), StandardScaler()],
}


def study(n_classes, missing=True):
    """Training rows, their classes, and other rows, in unequal units."""
    rng, codes = np.random.default_rng(0), np.arange(54) % n_classes
    values = rng.normal(size=(54, 10)) + 1.5 * np.eye(n_classes, 10)[codes]
    table = pd.DataFrame(values * np.linspace(2, 0.5, 10) + 3).add_prefix("f")
    table = table.mask(missing & (rng.random(table.shape) < 0.05))
    return table[:48], codes[:48], table[48:]


def brute_force(model, table, background):
    """Probabilities (n_samples, n_features, n_classes), with each feature put to its background."""
    blanked = pd.concat([table.assign(**{name: background[name]}) for name in table])
    return model.predict_proba(blanked).reshape(table.shape[1], len(table), -1).swapaxes(0, 1)


def assert_exact(model, table, background):
    adapter = adapter_for(model, table)
    original = model.predict_proba(table)
    found = np.repeat(original[:, None], table.shape[1], axis=1).astype(float)
    for samples, features, before, after in adapter.as_outputs(
        adapter.changes(background.to_numpy())
    ):
        np.testing.assert_allclose(before - original[samples], 0, atol=1e-6)
        found[samples, features] = after
    expected = brute_force(model, table, background)
    assert np.ptp(expected, axis=1).max() > 1e-3
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize(("front", "n_classes"), [("selected", 2), ("selected", 4), ("mixed", 3)])
@pytest.mark.parametrize("name", ESTIMATORS)
def test_changes_equal_brute_force(name, front, n_classes, monkeypatch):
    monkeypatch.setattr(shortcuts, "_BLOCK_VALUES", 150)
    monkeypatch.setattr(trees, "_BATCH_FEATURES", 4)
    train, codes, test = study(n_classes)
    model = clone(make_pipeline(*FRONTS[front], ESTIMATORS[name])).fit(train, codes)
    assert_exact(model, test, train.mean())


@pytest.mark.parametrize(
    "front",
    [[FoldChangeFilter(min_features=4)], [PCA(4), PCA(3)], [PCA(4, whiten=True)], [Normalizer()]],
)
def test_other_transformers_equal_brute_force(front):
    train, codes, test = study(3, missing=False)
    assert_exact(make_pipeline(*front, LogisticRegression()).fit(train, codes), test, train.min())


@pytest.mark.parametrize("missing_in_training", [False, True])
@pytest.mark.parametrize("name", ["rf", "xgb", "lgb"])
def test_trees_follow_missing_values_and_values_on_a_split(name, missing_in_training):
    train, codes, test = study(3, missing_in_training)
    train, test = train.round() - 3, (test.round() - 3).mask(np.eye(6, 10, dtype=bool))
    assert_exact(clone(ESTIMATORS[name]).fit(train, codes), test, train.median().round())


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", ["rf", "xgb", "lgb"])
def test_trees_without_a_split_give_every_feature_zero(name, n_classes):
    train, codes, test = study(n_classes, missing=False)
    model = clone(ESTIMATORS[name]).fit(0 * train, codes)
    assert not effect_explain(model, test).any(axis=None)
    assert not simply_explain(model, test, codes[:6]).any(axis=None)


@pytest.mark.parametrize("name", ["rank_ridge", "blend"])
def test_rank_models_are_explained_with_their_missing_values(name):
    train, codes, test = study(2)
    test = test.mask(np.eye(6, 10, dtype=bool))
    assert_exact(clone(ESTIMATORS[name]).fit(train, codes), test, train.quantile(0.8))


def test_a_training_sample_is_its_own_nearest_neighbour():
    train, codes, _ = study(3, missing=False)
    assert_exact(clone(ESTIMATORS["knn_weighted"]).fit(train, codes), train[:6], train.mean())


@pytest.mark.parametrize(
    ("name", "n_classes", "scale"),
    [("lgr", 2, logit), ("lgr", 4, logit), ("svm", 2, logit), ("knn_manhattan", 3, np.array)],
)
def test_an_effect_is_the_mean_absolute_change_in_output(name, n_classes, scale):
    train, codes, test = study(n_classes)
    model = clone(make_pipeline(*FRONTS["selected"], ESTIMATORS[name])).fit(train, codes)
    before, after = model.predict_proba(test)[:, None], brute_force(model, test, train.mean())
    found = effect_explain(model, test, reference=train)
    np.testing.assert_allclose(found, abs(scale(after) - scale(before)).mean(axis=0), atol=1e-8)
    assert (found == 0).all(axis=1).sum() >= 3  # those that were not selected


def test_effects_do_not_vanish_where_a_model_is_sure():
    train, codes, test = study(2, missing=False)
    model = LogisticRegression().fit(train, codes)
    model.intercept_ += 5000
    expected = abs(model.coef_[0]) * abs(test - train.mean()).mean()
    np.testing.assert_allclose(effect_explain(model, test, reference=train)[1], expected)


def test_an_svms_effects_do_not_jump_with_its_votes():
    train, codes, test = study(3, missing=False)
    model = clone(ESTIMATORS["svm_linear"]).fit(train, codes)
    svm = model.calibrated_classifiers_[0].estimator
    # A sample so near the border between two classes that any small step crosses it.
    sample = test[:1] - (test[:1] @ svm.coef_[0] + svm.intercept_[0]).item() * (
        svm.coef_[0] / np.sum(svm.coef_[0] ** 2)
    )
    references = [sample + 1e-4, sample - 1e-4]
    jumps = [
        abs(brute_force(model, sample, it.mean()) - model.predict_proba(sample))
        for it in references
    ]
    assert np.max(jumps) > 0.01
    for reference in references:
        assert 0 < effect_explain(model, sample, reference=reference).max(axis=None) < 1e-3


@pytest.mark.parametrize("name", ["rf", "xgb", "lgb"])
def test_tree_effects_are_shapley_values(name):
    """On a balanced grid TreeSHAP's expectations are plain means, which brute force can take."""
    grid = pd.DataFrame(list(np.ndindex(2, 2, 2, 2)) * 8, columns=list("abcd"), dtype=float)
    codes = ((grid["a"] * grid["b"] + grid["c"]) > 0).to_numpy(int)
    settings = {"bootstrap": False} if name == "rf" else {"n_estimators": 1}
    model = clone(ESTIMATORS[name]).set_params(**settings).fit(grid, codes)
    outputs = model.predict_proba(grid)[:, 1]
    outputs = pd.Series(outputs if name == "rf" else logit(outputs))

    def knowing(names):
        return (
            outputs.groupby([grid[it] for it in names]).transform("mean")
            if names
            else outputs.mean()
        )

    expected = []
    for feature in grid:
        others = grid.columns.drop(feature)
        subsets = (subset for size in range(4) for subset in combinations(others, size))
        gains = ((knowing((*it, feature)) - knowing(it)) / comb(3, len(it)) for it in subsets)
        expected.append(abs(sum(gains) / 4).mean())
    assert min(expected[:3]) > 0.01
    np.testing.assert_allclose(effect_explain(model, grid)[1], expected, atol=1e-5)


@pytest.mark.parametrize(
    "model", [NeighboursClassifier(9), make_pipeline(CappedPCA(10), RandomForestClassifier(30))]
)
def test_slopes_find_markers_where_single_jumps_would_not(model):
    rng, codes = np.random.default_rng(0), np.arange(120) % 2
    table = pd.DataFrame(rng.normal(size=(120, 600)))
    table.iloc[:, :10] += 2 * codes[:, None]
    table /= table.std()
    model = clone(model).set_params(**{it: 0 for it in model.get_params() if "random_state" in it})
    train, test = table[:100], table[100:]
    found = effect_explain(model.fit(train, codes[:100]), test, reference=train)[1]
    assert set(found.nlargest(10).index) == set(range(10))
    jumps = simply_explain(model, test, codes[100:], reference=train)[1]
    assert len(set(jumps.nlargest(10).index) & set(range(10))) < 10


def test_the_slopes_of_neighbours_are_those_of_a_soft_vote():
    train, codes, test = study(3, missing=False)
    sample = test[:1].to_numpy()[0]
    edge, beyond = np.sort(((train - sample) ** 2).sum(axis=1))[[2, 22]]

    def vote(row):
        weights = expit((edge - ((train - row) ** 2).sum(axis=1)) / (beyond - edge))
        return np.bincount(codes, weights) / weights.sum()

    expected = [abs(vote(sample + step) - vote(sample)) for step in 1e-5 * np.eye(10)]
    model = NeighboursClassifier(3).fit(train.to_numpy(), codes)
    found = effect_explain(model, [sample], reference=[sample + 1e-5])
    np.testing.assert_allclose(found, expected, rtol=1e-2)


def test_the_slopes_of_a_network_on_components_are_near_its_exact_effects(make_dataset):
    dataset = make_dataset(30, n_features=60)
    network = YuMLPClassifier((16,), epochs=5, random_state=0, verbose=False)
    model = make_pipeline(CappedPCA(4), StandardScaler(), network).fit(dataset.table, dataset.codes)
    table = dataset.table[:5].astype(float)
    changes = (
        logit(brute_force(model, table, table.mean())) - logit(model.predict_proba(table))[:, None]
    )
    expected = abs(changes).mean(axis=0)
    assert abs(effect_explain(model, table) - expected).mean(axis=None) < 0.1 * expected.mean()


def test_an_ensembles_effects_are_in_probability():
    train, codes, test = study(3)
    members = [make_pipeline(*FRONTS[front], ESTIMATORS["lgr"]) for front in FRONTS]
    model = WeightedAverage([clone(member).fit(train, codes) for member in members], [1, 3])
    changes = brute_force(model, test, train.mean()) - model.predict_proba(test)[:, None]
    np.testing.assert_allclose(effect_explain(model, test, reference=train), abs(changes).mean(0))


def baselines():
    """All methods without a map. Those that differ from another only in their shape are slow."""
    for id, entry in CATALOGUE.built_in["method"].items():
        if "members" not in entry and "layout" not in entry:
            is_slow = id.startswith(("tac", "yu_mlp_", "yu_cnn"))
            yield pytest.param(id, marks=[pytest.mark.slow] * is_slow)


@pytest.mark.parametrize("id", list(baselines()))
def test_no_built_in_method_predicts_a_whole_row_for_each_feature(id, make_dataset, monkeypatch):
    task, dataset = (
        Task("toy", "strict", DatasetSpec()),
        make_dataset(18, 900, classes=tuple("abc"), shift=5),
    )
    accepted = Fitter(CATALOGUE.method(id, task)).estimator({}).get_params()
    budget = {"epochs": 1, "n_estimators": 2, "image_size": 8, "max_blocks": 2, "n_trials": 2}
    params = {name: value for name, value in budget.items() if name in accepted}
    method = CATALOGUE.method(id, task, {"params": params})
    model = Fitter(method).fit(ParameterGrid(method.grid)[0], (dataset.table, dataset.codes))

    sizes, sample = [], dataset.table[:1]
    for kind in {type(model), type(split_model(model)[1])}:

        def counted(self, rows, predict=kind.predict_proba):
            sizes.append(rows.size)
            return predict(self, rows)

        monkeypatch.setattr(kind, "predict_proba", counted)
    effect_explain(model, sample, reference=dataset.table)
    simply_explain(model, sample, [0], reference=dataset.table)
    assert 0 < sum(sizes) < 2 * 900**2 / 4
