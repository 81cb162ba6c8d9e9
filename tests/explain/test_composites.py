"""The quick paths for models made of several, against changing one value at a time."""

import numpy as np
import pytest
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss

from aggmap import (
    AggMapNetClassifier,
    AggMapNetPlusClassifier,
    effect_explain,
    shapley_explain,
    simply_explain,
)
from aggmap.explain import adapters
from aggmap.maps.rivals import RandomLayout
from aggmap.models.average import WeightedAverage


@pytest.fixture(scope="module")
def study(make_dataset):
    dataset = make_dataset(30, classes=("a", "b", "c"))
    table, codes = dataset.table, dataset.codes
    plus = AggMapNetPlusClassifier(RandomLayout(), scalings=["clipped"], epochs=9, random_state=0)
    network = AggMapNetClassifier(RandomLayout(max_features=7), epochs=2, random_state=0)
    trees = HistGradientBoostingClassifier(min_samples_leaf=3, max_iter=5)
    return [model.fit(table, codes) for model in (plus, network, trees)], table, codes


def brute_force(model, table, codes, reference):
    def losses(rows):
        probabilities = model.predict_proba(rows)
        return np.array([log_loss(codes == k, probabilities[:, k]) for k in range(3)])

    blanked = (table.assign(**{name: reference[name].mean()}) for name in table)
    return np.array([losses(rows) for rows in blanked]) - losses(table)


def test_aggmapnet_plus(study):
    (model, *_), table, codes = study
    found = simply_explain(model, table, codes).loc[table.columns]
    np.testing.assert_allclose(found, brute_force(model, table, codes, table), atol=1e-5)
    assert list(found.sum(axis=1).nlargest(3).index.sort_values()) == sorted(table.columns[:3])


def test_an_ensemble_in_several_batches_and_with_a_missing_value(study, monkeypatch):
    members, table, codes = study
    model = WeightedAverage(members, [5, 3, 2])
    explained = table.copy()
    explained.iloc[2, 0] = np.nan
    monkeypatch.setattr(adapters, "_BATCH_ROWS", 24)
    found = simply_explain(model, explained, codes, reference=table)
    expected = brute_force(model, explained, codes, table)
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("kind", ["plus", "network", "regressor", "ensemble"])
def test_effects_by_gradients_equal_brute_force_for_small_steps(study, network, kind, monkeypatch):
    monkeypatch.setattr(adapters, "_BATCH_ROWS", 2)
    members, table, _ = study
    model = {"plus": members[0], "network": members[1]}.get(
        kind, WeightedAverage(members[:2], [1, 2])
    )
    if kind == "regressor":
        model, table, _ = network(28, n_classes=0)
    near = table.iloc[3] + 0.02 * table[:3].astype(float)

    def outputs(rows):
        if kind == "regressor":
            return model.predict(rows)[:, None]
        return model.predict_proba(rows) if kind == "ensemble" else logit(model.predict_proba(rows))

    found = effect_explain(model, near, reference=near)
    blanked = (near.assign(**{name: near[name].mean()}) for name in found.index)
    expected = np.array([abs(outputs(rows) - outputs(near)).mean(axis=0) for rows in blanked])
    # The median, since a few steps cross a kink of a ReLU or of a pool.
    assert np.median(abs(found - expected)) < 0.05 * np.median(expected)


def test_shapley_values_of_aggmapnet_plus_add_up_to_its_prediction(study):
    (model, *_), table, _ = study
    values = shapley_explain(model, table[:1], [0], reference=table, local=True, n_evaluations=64)
    sample, background = (
        model.predict_proba(it)[0, 0] for it in (table[:1], table.mean().to_frame().T)
    )
    assert values.sum().item() == pytest.approx(sample - background, abs=1e-5)
