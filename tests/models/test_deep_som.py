import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.preprocessing import scale

from aggmap.errors import InputError
from aggmap.models import som_selector
from aggmap.models.deep_som import DeepSOMClassifier
from aggmap.models.lasso import LassoClassifier, error_by_size
from aggmap.models.som import train_map
from aggmap.models.som_selector import POOLED, DeepSOMSelector
from aggmap.report.som_figures import plot_error_by_size, plot_hierarchy


def planted_modules(seed, n_modules=8, size=25, n_noise=800, n_samples=80):
    """A table, each column's module (-1 for noise), and the factor behind each module."""
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(n_samples, n_modules))
    modules = rng.permutation(np.r_[np.repeat(np.arange(n_modules), size), np.full(n_noise, -1)])
    table = rng.normal(size=(n_samples, len(modules))) + 2 * factors[:, modules] * (modules >= 0)
    return table, modules, factors


def test_a_map_keeps_neighbours_together_and_picks_central_members():
    points = np.random.default_rng(0).uniform(size=(600, 2)).astype(np.float32)
    som = train_map(points, np.ones(600), 25, 30, np.random.default_rng(0))
    centres = np.array([points[som.units == unit].mean(axis=0) for unit in range(25)])
    for axis in (0, 1):  # a 5 x 5 lattice on the unit square has steps of 0.2
        steps = np.linalg.norm(np.diff(centres.reshape(5, 5, 2), axis=axis), axis=-1)
        assert steps.max() < 0.35
    errors = np.sqrt(np.mean((points - centres[som.units]) ** 2, axis=1))
    assert som.quantisation_error == pytest.approx(errors.mean(), rel=0.02)
    assert errors[som.representatives].mean() < errors.mean() / 3
    np.testing.assert_array_equal(som.units[som.representatives], som.units)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("n_sources", [1, 3])
def test_each_planted_module_keeps_a_representative(seed, n_sources):
    table, modules, _ = planted_modules(seed)
    sources = np.where(modules < 0, np.arange(len(modules)), modules) % n_sources
    selector = DeepSOMSelector(feature_groups=sources, random_state=seed).fit(table)
    assert len(selector.selected_) <= 100
    assert set(modules[selector.selected_]) >= set(range(8))


def test_sources_are_mapped_apart_and_then_pooled():
    table, _, _ = planted_modules(0, n_noise=205)
    sources = np.repeat(["genes", "species", "clinic"], [300, 100, 5])
    selector = DeepSOMSelector(25, feature_groups=sources, random_state=0).fit(table)
    levels = selector.describe_levels()
    assert levels["source"].tolist() == np.repeat(["genes", "species", POOLED], 3).tolist()
    assert levels["depth"].tolist() == [1, 2, 3, 1, 2, 3, 4, 5, 6]
    assert set(sources[selector.levels_[3].inputs]) == {"species"}
    assert levels["n_in"][6] == levels["n_out"][2] + levels["n_out"][5] + 5


@given(st.integers(1, 40), st.integers(1, 4), st.integers(1, 30))
def test_any_small_table_gives_a_selection_without_constants(n_features, n_sources, n_units):
    table = np.random.default_rng(0).normal(size=(12, n_features + 1))
    table[:, 0] = 7
    sources = np.arange(n_features + 1) % n_sources
    selector = DeepSOMSelector(
        n_units, feature_groups=sources, supervised=True, n_trials=1, random_state=0
    )
    kept = selector.fit(table, np.arange(12) % 2).get_support()
    assert kept.any()
    assert not kept[0]


def test_the_backward_walk_finds_a_marker_that_the_maps_passed_over():
    rng = np.random.default_rng(0)
    table = np.repeat(rng.normal(size=(120, 2)), 6, axis=1) + 0.3 * rng.normal(size=(120, 12))
    labels = np.arange(120) % 2
    table[:, 3] += 2 * labels  # which moves it away from the centre of its module
    unsupervised = DeepSOMSelector(2, n_levels=1, random_state=0).fit(table)
    supervised = DeepSOMSelector(2, n_levels=1, supervised=True, random_state=0).fit(table, labels)
    assert 3 not in unsupervised.selected_
    assert 3 in supervised.selected_
    assert supervised.accuracies_[-1] > supervised.accuracies_[0] + 0.15


@pytest.mark.parametrize(("n_classes", "l1_ratio"), [(2, 1.0), (2, 0.5), (3, 1.0)])
def test_lasso_reaches_the_optimum_over_all_features(n_classes, l1_ratio):
    labels = np.arange(60) % n_classes
    truth = np.eye(n_classes)[labels]
    table = np.random.default_rng(0).normal(size=(60, 400))
    table[:, :n_classes] += truth
    emptying = np.abs(scale(table).T @ (truth - truth.mean(axis=0))).max() / l1_ratio
    direct = LogisticRegression(
        C=1 / (0.2 * emptying), l1_ratio=l1_ratio, solver="saga", tol=1e-5, max_iter=20_000
    ).fit(scale(table), labels)
    model = LassoClassifier(0.2, l1_ratio, random_state=0).fit(table, labels)
    np.testing.assert_allclose(
        model.predict_proba(table), direct.predict_proba(scale(table)), atol=0.03
    )


def test_lasso_on_constant_features_predicts_the_class_shares():
    model = LassoClassifier().fit(np.ones((4, 3)), [0, 1, 1, 1])
    np.testing.assert_allclose(model.predict_proba(np.zeros((1, 3))), [[0.25, 0.75]])


@pytest.mark.parametrize("n_classes", [2, 3])
def test_each_class_signature_leads_with_its_own_module(n_classes):
    table, modules, factors = planted_modules(0, n_noise=100, n_samples=150)
    labels = np.array(["a", "b", "c"])[factors[:, :n_classes].argmax(axis=1)]
    model = DeepSOMClassifier(0.3, random_state=0).fit(table, labels)
    signature = model.signature([f"module {module}" for module in modules])
    leaders = signature.groupby("class").first()
    assert leaders["feature"].tolist() == [f"module {code}" for code in range(n_classes)]
    assert (leaders["weight"] > 0).all()


def test_thirty_features_are_thinned_and_still_classify():
    table, labels = load_breast_cancer(return_X_y=True)
    model = DeepSOMClassifier(0.02, random_state=0)
    assert cross_val_score(model, table, labels, cv=3).mean() > 0.93
    assert 8 <= len(model.fit(table, labels).selector_.selected_) <= 16


def test_a_search_over_penalties_trains_each_folds_maps_once(monkeypatch):
    calls = []
    monkeypatch.setattr(som_selector, "_recent", {})
    monkeypatch.setattr(som_selector, "train_map", lambda *a: calls.append(1) or train_map(*a))
    table, _, factors = planted_modules(0, n_noise=0)
    search = GridSearchCV(DeepSOMClassifier(random_state=0), {"penalty": [0.5, 0.2, 0.1]}, cv=2)
    search.fit(table, factors[:, 0] > 0)
    assert len(calls) == (2 + 1) * 3  # two folds and the refit, three levels each


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"penalty": 1.0}, "share of the one that leaves no feature"),
        ({"n_levels": 0}, "at least 1"),
        ({"feature_groups": ["a", "b"]}, "2 entries for 3 features"),
        ({"supervised": True}, "two samples a class"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        DeepSOMClassifier(**settings).fit(np.eye(3), [0, 1, 1])


def test_figures_show_the_levels_the_signature_and_the_curve(tmp_path):
    table, modules, factors = planted_modules(0, n_noise=0)
    labels = factors[:, 0] > 0
    model = DeepSOMClassifier(feature_groups=modules % 2, random_state=0)
    names = [f"$module_{{{module}$" for module in modules]  # not valid as mathematics
    figure = plot_hierarchy(model.fit(table, labels), names)
    figure.savefig(tmp_path / "hierarchy.png", dpi=30)
    assert sum(bool(axes.images) for axes in figure.axes) == 9
    assert figure.axes[8].images[0].get_array().sum() == table.shape[1]
    assert "1  $module_{0$" in figure.subfigs[1].texts[0].get_text()

    curve = error_by_size(model, table, labels, penalties=[0.9, 0.05], cv=2)
    sizes, errors = plot_error_by_size({"Deep SOM": curve}).axes[0].lines[0].get_data()
    assert sizes[0] > sizes[1] >= 1
    assert errors[0] == pytest.approx(curve.query("penalty == 0.05")["error"].mean())
