"""The choice of a panel, and final models that need only the columns they use."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import Ridge

from aggmap import FinalModel, effect_explain, shapley_explain, simply_explain
from aggmap.benchmark.evaluate import train
from aggmap.benchmark.map_fitting import mapped_rows
from aggmap.benchmark.new_samples import score_new_samples
from aggmap.benchmark.panels import RIDGE
from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.preprocessing import PanelSelector
from aggmap.benchmark.splits import make_splits
from aggmap.datasets.transforms import apply_transform
from aggmap.errors import InputError
from aggmap.models.average import WeightedAverage
from aggmap.spec.cell import Cell, Perturbation, Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.method import Component, Method
from aggmap.spec.parts import BlockFilters

LINEAR = Method("sklearn.linear_model.LogisticRegression", scale=True)
TREES = Method("sklearn.ensemble.ExtraTreesClassifier", params={"n_estimators": 5})
LOW = DatasetSpec(transform="log2p1", min_detected=0.5, impute="half_minimum").detection
PCA = Component("sklearn.decomposition.PCA", {"n_components": 2}, scale=True)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_each_pick_is_the_one_that_lowers_the_ridge_loss_most(n_classes):
    rng = np.random.default_rng(n_classes)
    codes = np.arange(45) % n_classes
    values = rng.normal(size=(45, 4)) @ rng.normal(size=(4, 12)) + rng.normal(
        codes[:, None], 2, (45, 12)
    )
    table = pd.DataFrame(values.round()).mask(rng.random(values.shape) < 0.1)
    ranks = (table.rank() - table.rank().mean()).fillna(0)
    targets = pd.get_dummies(codes).astype(float).pipe(lambda it: it - it.mean())
    ranks, targets = (it / np.linalg.norm(it, axis=0) for it in (ranks, targets))

    def loss(columns):
        fit = Ridge(RIDGE).fit(ranks[columns].to_numpy(), targets.to_numpy())
        errors = fit.predict(ranks[columns].to_numpy()) - targets.to_numpy()
        return np.sum(errors**2) + RIDGE * np.sum(fit.coef_**2)

    chosen = []
    for _ in range(6):
        chosen.append(min(table.columns.drop(chosen), key=lambda it: loss([*chosen, it])))
    assert list(PanelSelector(6).fit(table, codes).kept_) == chosen


def test_copies_of_a_marker_give_way_to_a_weaker_marker_and_constants_come_last():
    rng, codes = np.random.default_rng(0), np.arange(400) % 2
    strong, weak = rng.normal(1.5 * codes), rng.normal(1.2 * codes)
    copies = {f"copy{n}": rng.normal(strong, 0.05) for n in range(5)}
    table = pd.DataFrame({"flat": 1.0, "empty": np.nan, **copies, "weak": weak})
    kept = list(PanelSelector(20).fit(table, codes).kept_)
    assert kept[0] in copies and kept[1] == "weak" and kept[-2:] == ["flat", "empty"]


@pytest.fixture
def fitted(make_dataset):
    """The raw table, the model of all its columns, and the final model made of that."""

    def fit(method, transform="log2p1", classes=("control", "case")):
        dataset = make_dataset(classes=classes, shift=1.0)
        raw = 2 ** (dataset.table + 6)
        raw = raw.mask(np.random.default_rng(1).random(raw.shape) < 0.05 * method.preprocess)
        task = Task("d", "strict", DatasetSpec(transform=transform))
        dataset = replace(dataset, table=apply_transform(raw, task.entry.transform))
        cell = Cell(task, "m", method)
        whole = make_splits(dataset, task).whole
        model = train(cell, dataset, whole, needs_inner=False).model
        return raw, model.predict_proba(dataset.table), FinalModel.of(model, {}, cell, dataset)

    return fit


@pytest.mark.parametrize(
    ("method", "n_needed"),
    [
        (replace(LINEAR, panel=1), 1),
        (replace(LINEAR, select=3), 3),
        (replace(LINEAR, panel=3, detection=LOW), 3),
        (replace(LINEAR, max_features=8, panel=5, select=4), 4),
        (replace(LINEAR, max_features=6, reduction=PCA, select=1), 6),
        (replace(TREES, panel=3, preprocess=False), 3),
        (replace(TREES, select=3, preprocess=False), 12),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_final_model_predicts_the_same_from_its_own_columns(fitted, method, n_needed, tmp_path):
    raw, expected, final = fitted(method)
    final.save(tmp_path / "model")
    final = FinalModel.load(tmp_path / "model", allow_pickle=True)
    assert len(final.features) == n_needed
    measured = raw[final.features].notna().any(axis=1)
    found = final.predict_proba(raw.loc[measured, final.features[::-1]])
    np.testing.assert_allclose(found, expected[measured], atol=1e-5)
    with pytest.raises(InputError, match="far above"):
        final.predict(1000 * raw[final.features].dropna())


def test_a_transform_of_whole_samples_still_needs_every_column(fitted):
    raw, expected, final = fitted(replace(LINEAR, panel=3), transform=["cpm", "log2p1"])
    assert final.features == list(raw.columns) and len(final.coefficients) == 4
    np.testing.assert_allclose(final.predict_proba(raw), expected, atol=1e-5)


def test_an_ensemble_needs_the_columns_of_all_its_members(fitted, make_dataset):
    members = [fitted(replace(LINEAR, **it))[2] for it in ({"panel": 2}, {"max_features": 5})]
    average = WeightedAverage([each.model for each in members], [1, 1])
    cell = Cell(Task("d", "strict", DatasetSpec()), "m", Method())
    final = FinalModel.of(average, {}, cell, make_dataset())
    assert set(final.features) == {*members[0].features, *members[1].features}


@pytest.mark.parametrize("detection", [None, LOW])
def test_the_coefficients_give_the_probabilities_by_hand(fitted, tmp_path, detection):
    raw, expected, final = fitted(replace(LINEAR, panel=4, detection=detection))
    final.save(tmp_path / "model")
    table = FinalModel.load(tmp_path / "model", allow_pickle=True).coefficients.set_index("feature")
    values = np.log2(raw[final.features] + 1).fillna(table["if_missing"])
    log_odds = values.assign(**{"(intercept)": 1}) @ table["coefficient"]
    np.testing.assert_allclose(expit(log_odds), expected[:, 1], atol=1e-4)
    np.testing.assert_allclose(table["per_sd"][1:], final.model[-1].coef_[0], rtol=0.02)


def test_only_a_linear_model_has_coefficients(fitted):
    assert fitted(replace(TREES, panel=2))[2].coefficients is None
    three = fitted(replace(LINEAR, select=2), classes=("a", "b", "c"))[2].coefficients
    assert list(three["class"]) == ["b"] * 3 + ["c"] * 3


def test_explainers_take_a_final_model_with_raw_values_and_named_classes(fitted):
    raw, _, final = fitted(replace(LINEAR, panel=3))
    codes, logged = np.arange(len(raw)) % 2, np.log2(raw[final.features] + 1)
    found = simply_explain(final, raw, np.array(final.classes)[codes])
    assert list(found.columns) == ["control", "case"]
    np.testing.assert_allclose(found, simply_explain(final.model, logged, codes), atol=1e-5)

    one = raw.dropna()[:1]
    shares = shapley_explain(final, one, ["case"], local=True)
    at_mean = final.model.predict_proba(logged.mean().to_frame().T)[0, 1]
    gap = final.predict_proba(one)["case"].item() - at_mean
    assert shares.sum().item() == pytest.approx(gap, abs=1e-5)
    assert len(repr(final)) < 200


def test_a_new_samples_leading_features_are_its_largest_terms(fitted):
    raw, _, final = fitted(replace(LINEAR, panel=4))
    new = raw.dropna()[:6]
    weights = final.coefficients.set_index("feature")["coefficient"][final.features]
    terms = (np.log2(new[final.features] + 1) - final.means) * weights
    terms = terms.mul(np.where(final.predict(new) == "case", 1, -1), axis=0)
    np.testing.assert_allclose(effect_explain(final, new, local=True).T, terms, atol=1e-4)
    leading = final.leading_features(new, n=2)
    first = leading[leading["rank"] == 1].set_index("sample")
    assert len(leading) == 12 and list(first["feature"]) == list(terms.abs().idxmax(axis=1))
    np.testing.assert_allclose(first["effect"].abs(), terms.abs().max(axis=1), atol=1e-4)


def test_a_panel_makes_no_call_where_it_cannot_judge_and_calls_the_others(fitted):
    raw, _, final = fitted(replace(LINEAR, panel=1))
    new = raw[final.features].dropna()[:4].mul([np.nan, 1, 1e6, 1], axis=0)
    calls, leading = score_new_samples(final, new, extrapolate=False)
    expected = final.predict_proba(new[1::2]).reindex(new.index)
    np.testing.assert_allclose(calls[["p_control", "p_case"]], expected)
    assert list(calls["predicted"] == "") == [True, False, True, False]
    assert calls["refused"][0] == "are all missing" and "far above" in calls["refused"][2]
    assert list(leading["sample"]) == list(new.index[1::2])
    assert score_new_samples(final, new, extrapolate=True)[0]["p_case"].isna().sum() == 1
    calls, nothing = score_new_samples(final, new[:1], extrapolate=False)
    assert calls["p_case"].isna().all() and nothing.empty and list(nothing) == list(leading)


@pytest.mark.parametrize("change", [Perturbation("label_noise", 1), Perturbation("imbalance", 4)])
def test_a_maps_panel_is_chosen_by_the_labels_that_the_method_is_told(make_dataset, change):
    dataset, task = make_dataset(n_features=40, shift=0.5), Task("d", "strict", DatasetSpec())
    fold = make_splits(dataset, task).outer[0]
    cell = Cell(task, "m", Method(layout=Component("a.Layout"), panel=5), change)
    told = training_set(dataset, task, fold, change)
    expected = PanelSelector(5).fit_transform(dataset.table.iloc[told.rows], told.codes)
    assert mapped_rows(cell.map_fit, dataset, fold).equals(expected)
    assert cell.on_panel(None).map_fit == cell.on_panel(None).perturbed(None).map_fit


@pytest.mark.parametrize(
    "steps",
    [
        {"blocks": (BlockFilters("a"), BlockFilters("b"))},
        {"blocks": (BlockFilters("a", LOW), BlockFilters("b", max_features=2))},
        {"panel": 50},
    ],
)
def test_a_rank_model_of_blocks_or_a_panel_needs_no_pickle(make_dataset, steps, tmp_path):
    dataset = make_dataset()
    table = (dataset.table + 9).mask(np.eye(60, 12, dtype=bool))
    table.columns = [f"{'ab'[number // 6]}:{number}" for number in range(12)]
    method = Method("aggmap.models.rank_ridge.RankRidgeClassifier", preprocess=False, **steps)
    cell, dataset = (
        Cell(Task("d", "strict", DatasetSpec()), "m", method),
        replace(dataset, table=table),
    )
    model = train(cell, dataset, make_splits(dataset, cell.task).whole, needs_inner=False).model
    FinalModel.of(model, {}, cell, dataset).save(tmp_path / "model")
    found = FinalModel.load(tmp_path / "model").predict_proba(table)
    np.testing.assert_allclose(found, model.predict_proba(table), atol=1e-5)
