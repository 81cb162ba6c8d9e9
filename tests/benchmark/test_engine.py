from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from aggmap.benchmark.evaluate import train
from aggmap.benchmark.fitting import Fitter, predict
from aggmap.benchmark.map_fitting import mapped_rows, save_map
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.preprocessing import VarianceFilter
from aggmap.benchmark.splits import make_splits
from aggmap.benchmark.tuning import choose, choose_epochs, run_unit, tune, tuning_units
from aggmap.errors import InputError
from aggmap.maps.rivals import RandomLayout
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.checks import check_run
from aggmap.plan.plan import Plan
from aggmap.spec.cell import Cell, MapFit, Prefit, Splitting, Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.method import Component
from aggmap.stats.metrics import METRICS
from aggmap.studies.measures.noise import noisy_test_sets

STRICT = Task("toy", "strict", DatasetSpec(), Splitting(outer=3, inner=2))
PUBLISHED = replace(STRICT, protocol="published", entry=DatasetSpec(published={"prefit": "all"}))
SHORT = {"params": {"epochs": 3, "kernel_size": 3}}
SHORT_PLUS = {"params": {"epochs": 3}}


@pytest.fixture
def run_fold(root, tmp_path):
    catalogue = Catalogue(root / "workflow", {})

    def run(method, dataset, splits, number=0, task=STRICT, changes=None, tune_by="brier"):
        spec, prefit = catalogue.method(method, task, changes), Prefit(task is PUBLISHED)
        cell = Cell(task, method, spec, prefit=prefit, tune_by=tune_by)
        fold = splits.outer[number]
        if cell.map_fit:
            mapped = splits.whole if prefit.all_samples else fold
            save_map(cell.map_fit, mapped_rows(cell.map_fit, dataset, mapped), mapped, tmp_path)
        return train(cell, dataset, fold, fold_geometry(cell, fold, [tmp_path]))

    return run


def with_other_test_rows(dataset, fold):
    table, labels = dataset.table.copy(), dataset.labels.copy()
    table.iloc[fold.test] = (
        np.random.default_rng(1).normal(5, 30, (len(fold.test), 12)).astype("f4")
    )
    labels[fold.test] = labels[fold.test][::-1]
    return replace(dataset, table=table, labels=labels)


def test_tuning_agrees_with_scikit_learns_grid_search(make_dataset, run_fold):
    dataset = make_dataset(shift=0.8)
    dataset.table.iloc[::7, 1] = np.nan
    splits = make_splits(dataset, STRICT)
    trained = run_fold("lgr", dataset, splits, tune_by="log_loss")

    fold = splits.outer[0]
    data = dataset.table.iloc[fold.train], dataset.codes[fold.train]
    steps = SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression(max_iter=5000)
    grid = {"logisticregression__C": [10.0**power for power in range(-4, 4)]}
    inner = PredefinedSplit(fold.inner)
    search = GridSearchCV(make_pipeline(*steps), grid, cv=inner, scoring="neg_log_loss").fit(*data)

    assert trained.chosen == {"C": search.best_params_["logisticregression__C"]}
    test = dataset.table.iloc[fold.test]
    np.testing.assert_allclose(trained.model.predict_proba(test), search.predict_proba(test), 1e-5)
    out_of_fold = cross_val_predict(search.best_estimator_, *data, cv=inner, method="predict_proba")
    np.testing.assert_allclose(trained.inner_predictions["p_case"], out_of_fold[:, 1], 1e-5)


@pytest.mark.parametrize(
    ("method", "changes"),
    [
        ("aggmapnet", SHORT),
        ("aggmapnet_plus", SHORT_PLUS),
        ("lgr_pca", None),
        ("svm", {"reduction": "fold_change", "select": 5}),
    ],
)
def test_test_rows_and_labels_change_nothing_that_is_fitted(
    make_dataset, run_fold, method, changes
):
    task = replace(STRICT, entry=DatasetSpec(max_features=9))
    dataset, probe = make_dataset(), make_dataset(seed=5).table
    dataset.table.iloc[::4, 0] = probe.iloc[::3, 0] = np.nan
    splits = make_splits(dataset, task)
    before, after = (
        run_fold(method, each, splits, task=task, changes=changes)
        for each in (dataset, with_other_test_rows(dataset, splits.outer[0]))
    )
    assert before.chosen == after.chosen
    pd.testing.assert_frame_equal(before.inner_predictions, after.inner_predictions, rtol=0, atol=0)
    np.testing.assert_array_equal(
        before.model.predict_proba(probe), after.model.predict_proba(probe)
    )


def test_a_users_classifier_works_in_double_precision(root):
    """A taxon that no class has, but a new sample does, gives log likelihoods near -1e9."""
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(60, 40)) * (rng.random((60, 40)) < 0.03)
    table, codes = pd.DataFrame(values, dtype=np.float32).add_prefix("taxon"), np.arange(60) % 2
    own = {"methods": {"bayes": {"estimator": "sklearn.naive_bayes.GaussianNB"}}}
    fitter = Fitter(Catalogue(root / "workflow", own).method("bayes", STRICT))
    training, test = (table[:30], codes[:30]), table[30:]
    exact = GaussianNB().fit(table[:30].astype(float), codes[:30]).predict_proba(test.astype(float))
    np.testing.assert_allclose(predict(fitter.fit({}, training), test, 2), exact, atol=1e-5)
    (held_out,) = fitter.validate([{}], training, (test, codes[30:]))
    np.testing.assert_allclose(held_out.probabilities, exact, atol=1e-5)


@pytest.mark.parametrize("name", ["rank_ridge", "blend", "plsda"])
def test_groups_reach_a_method_that_holds_samples_out_itself(name, make_dataset, run_fold):
    patients = np.arange(90) % 30
    alone = make_dataset(90, 60, shift=0)
    alone.table[:] = alone.table.to_numpy()[patients] + alone.table.to_numpy() / 5
    grouped = replace(alone, groups=patients.astype(str))
    splits, new = make_splits(grouped, STRICT), make_dataset(100, 60, shift=0, seed=1).table
    told, untold = (
        predict(run_fold(name, it, splits).model, new, 2)[:, 1].std() for it in (grouped, alone)
    )
    assert untold > 1.5 * told


def test_such_a_method_gives_its_own_inner_predictions_unless_labels_chose_its_features(
    make_dataset, run_fold
):
    dataset = make_dataset(90, 2000, shift=0)
    splits = make_splits(dataset, STRICT)
    plain = run_fold("rank_ridge", dataset, splits)
    assert list(plain.inner_predictions["p_case"]) == list(plain.model.held_out_proba_[:, 1])
    selected = run_fold("rank_ridge", dataset, splits, changes={"select": 20, "preprocess": True})
    inner = selected.inner_predictions
    flattered = selected.model[-1].held_out_proba_[:, 1]
    is_case = inner["label"] == "case"
    assert roc_auc_score(is_case, inner["p_case"]) < 0.7 < roc_auc_score(is_case, flattered)


def test_the_published_map_does_see_test_rows(make_dataset, run_fold):
    dataset = make_dataset()
    splits = make_splits(dataset, PUBLISHED)
    changes = SHORT | {"tune_epochs": False}
    before, after = (
        run_fold("aggmapnet", each, splits, task=PUBLISHED, changes=changes).model.layout_
        for each in (dataset, with_other_test_rows(dataset, splits.outer[0]))
    )
    scaled = before.scale(dataset.table)
    np.testing.assert_allclose([scaled.min(axis=0), 1 - scaled.max(axis=0)], 0, atol=1e-5)
    assert not np.allclose(scaled, after.scale(dataset.table))


@pytest.mark.parametrize(
    ("method", "n_features", "changes"),
    [("lgr", 1000, {"select": 10}), ("aggmapnet", 12, {"params": {"epochs": 8, "kernel_size": 3}})],
)
def test_shuffled_labels_score_at_chance(make_dataset, run_fold, method, n_features, changes):
    # Selecting 10 of 1,000 features on all samples would score above 0.75 here.
    dataset = make_dataset(150, n_features)
    dataset = replace(dataset, labels=np.random.default_rng(0).permutation(dataset.labels))
    splits = make_splits(dataset, STRICT)
    scores = []
    for number, fold in enumerate(splits.outer):
        model = run_fold(method, dataset, splits, number, changes=changes).model
        probabilities = model.predict_proba(dataset.table.iloc[fold.test])
        scores.append(roc_auc_score(dataset.codes[fold.test], probabilities[:, 1]))
    assert np.mean(scores) == pytest.approx(0.5, abs=0.12)


def test_a_map_sees_unlabelled_samples_but_they_do_not_choose_its_features(make_dataset):
    extra = make_dataset(5, seed=1).table.add_prefix("new ", axis=0)
    extra.iloc[:, -3:] += 50
    dataset = make_dataset(shift=4, unlabelled=extra)
    fold = make_splits(dataset, STRICT).outer[0]
    seen = mapped_rows(MapFit(STRICT, Component("", {"max_features": 3})), dataset, fold)
    assert list(seen.index) == [*dataset.table.index[fold.train], *extra.index]
    assert list(seen) == list(dataset.table)[:3]


def test_an_svm_is_not_calibrated_on_replicates_of_its_training_patients(make_dataset, run_fold):
    patients = make_dataset(60, 100, shift=0)
    rows = np.repeat(np.arange(60), 3)
    table = patients.table.iloc[rows].reset_index(drop=True).rename(index=str)
    table += make_dataset(180, 100, shift=0, seed=1).table.to_numpy() / 10
    dataset = replace(patients, table=table, labels=patients.labels[rows], groups=rows.astype(str))
    splits = make_splits(dataset, STRICT)
    model = run_fold("svm_linear", dataset, splits, changes={"grid": {"C": [1]}}).model
    test = splits.outer[0].test
    # Without any signal the best loss is log(2), which overconfidence far exceeds.
    assert log_loss(dataset.codes[test], model.predict_proba(table.iloc[test])) < 0.75


def test_a_searched_channel_count_replaces_the_feature_groups(make_dataset, run_fold):
    dataset = make_dataset(feature_groups=np.repeat(["protein", "lipid"], 6))
    changes = SHORT | {"layout": "random", "grid": {"layout__n_channels": [4]}}
    model = run_fold("aggmapnet", dataset, make_splits(dataset, STRICT), changes=changes).model
    assert model.layout_.image_shape_[2] == 4


def test_shapley_on_too_wide_a_table_is_refused_before_training(make_dataset, root):
    experiment = {"datasets": ["wdbc"], "methods": ["lgr"], "studies": ["explain"]}
    config = {"name": "x", "run": experiment, "studies": {"explain": {"explainer": "shapley"}}}
    (run,), dataset = Plan(config, root / "workflow").runs, make_dataset(n_features=2001)
    with pytest.raises(InputError, match="at most 2,000 features"):
        check_run(run, dataset, make_splits(dataset, run.task))


@pytest.mark.parametrize("method", ["lgr", "svm"])
def test_tuning_units_can_run_in_any_order(make_dataset, root, method):
    dataset = make_dataset(shift=0.8)
    data = dataset.table, dataset.codes, make_splits(dataset, STRICT).whole.inner
    fitter = Fitter(Catalogue(root / "workflow", {}).method(method, STRICT))

    backwards = {
        unit: run_unit(fitter, unit, *data) for unit in tuning_units(fitter, data[2])[::-1]
    }

    brier = METRICS["brier"]
    best, expected = choose(fitter, backwards, *data[1:], brier), tune(fitter, *data, brier)
    assert best.setting == expected.setting
    np.testing.assert_array_equal(best.probabilities, expected.probabilities)


@pytest.mark.parametrize("n_folds", [1, 2])
def test_tuning_on_the_first_inner_folds_agrees_with_a_grid_search_on_them(
    make_dataset, root, n_folds
):
    dataset, task = make_dataset(shift=0.8), replace(STRICT, splitting=Splitting(outer=3, inner=4))
    method = Catalogue(root / "workflow", {}).method("lgr", task, {"max_inner_folds": n_folds})
    fold = make_splits(dataset, task).outer[0]
    data = dataset.table.iloc[fold.train], dataset.codes[fold.train]
    best = tune(Fitter(method), *data, fold.inner, METRICS["log_loss"])

    steps = make_pipeline(StandardScaler(), LogisticRegression(max_iter=5000))
    grid = {"logisticregression__C": [10.0**power for power in range(-4, 4)]}
    first = PredefinedSplit(np.where(fold.inner < n_folds, fold.inner, -1))
    search = GridSearchCV(steps, grid, cv=first, scoring="neg_log_loss").fit(*data)
    assert best.setting["C"] == pytest.approx(search.best_params_["logisticregression__C"])
    assert best.score == pytest.approx(-search.best_score_, abs=1e-3)

    trained = train(Cell(task, "lgr", method, tune_by="log_loss"), dataset, fold)
    assert trained.chosen == best.setting
    assert (trained.record.n_tuning_folds, trained.record.n_inner_folds) == (n_folds, 4)
    assert trained.inner_predictions is None  # most rows have none


def test_a_limit_of_all_inner_folds_or_more_changes_nothing(make_dataset, run_fold):
    dataset = make_dataset(shift=0.8)
    splits = make_splits(dataset, STRICT)
    plain = run_fold("lgr", dataset, splits)
    limited = run_fold("lgr", dataset, splits, changes={"max_inner_folds": 9})
    pd.testing.assert_frame_equal(limited.inner_predictions, plain.inner_predictions)


def test_covariates_need_every_inner_fold(root):
    task = replace(STRICT, entry=DatasetSpec(covariates=["age"]))
    with pytest.raises(InputError, match=r"covariates of toy .* Leave out `max_inner_folds`"):
        Catalogue(root / "workflow", {}).method("lgr", task, {"max_inner_folds": 1})


def test_epoch_rules():
    curves = [(2, np.array([0.5, 0.8, 0.7])), (6, np.array([0.1, 0.2, 0.3, 0.3, 0.5, 0.6, 0.6]))]
    assert choose_epochs(curves, "mean_best") == 4
    assert choose_epochs(curves, "mean_curve") == 6


@pytest.mark.parametrize("bad", [[np.nan, 1], [0.9, 0.9], [-0.5, 1.5], [1.0]])
def test_a_broken_model_gives_an_error_and_no_score(make_dataset, bad):
    class Broken:
        def predict_proba(self, table):
            return np.tile(bad, (len(table), 1))

    with pytest.raises(RuntimeError, match="probabilities"):
        predict(Broken(), make_dataset().table, 2)


def test_strict_noise_is_in_units_of_the_training_range(make_dataset):
    dataset = make_dataset(3000)
    fold = make_splits(dataset, STRICT).outer[0]
    dataset = with_other_test_rows(dataset, fold)
    noisy = dict(noisy_test_sets(dataset, STRICT, fold, [0, 0.1, 0.4]))
    test, training = dataset.table.iloc[fold.test], dataset.table.iloc[fold.train]
    pd.testing.assert_frame_equal(noisy[0], test)
    np.testing.assert_allclose((noisy[0.4] - test).std(), 0.4 * np.ptp(training, axis=0), rtol=0.08)
    np.testing.assert_allclose(noisy[0.4] - test, 4 * (noisy[0.1] - test), atol=1e-3)


def test_published_noise_scales_adds_and_clips(make_dataset):
    dataset = make_dataset()
    fold = make_splits(dataset, PUBLISHED).outer[0]
    ((_, noisy),) = noisy_test_sets(dataset, PUBLISHED, fold, [0.3])
    low, span = dataset.table.min(), dataset.table.max() - dataset.table.min()
    scaled = (dataset.table.iloc[fold.test] - low) / span
    expected = (scaled + np.random.RandomState(123).normal(0, 0.3, scaled.shape)).clip(0, 1)
    np.testing.assert_allclose((noisy - low) / span, expected, atol=1e-5)


def test_aggmapnet_plus_is_its_inner_folds_networks_and_is_not_refitted(make_dataset, run_fold):
    dataset = make_dataset(groups=np.repeat(np.arange(20), 3).astype(str))
    splits = make_splits(dataset, STRICT)
    trained = run_fold("aggmapnet_plus", dataset, splits, changes=SHORT_PLUS)
    fold = splits.outer[0]
    alone = clone(trained.model)
    alone.fit(dataset.table.iloc[fold.train], dataset.codes[fold.train], inner_folds=fold.inner)
    assert len(trained.model.members_) == STRICT.splitting.inner
    np.testing.assert_array_equal(trained.inner_predictions["p_case"], alone.inner_proba_[:, 1])
    np.testing.assert_array_equal(
        *(it.predict_proba(dataset.table) for it in (trained.model, alone))
    )


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"grid": {"layout__scaling": ["minmax", "standard"]}}, "chooses its own scaling"),
        ({"tune_epochs": "mean_best"}, "chooses its own scaling"),
        ({"max_inner_folds": 1}, "one network for each inner fold"),
    ],
)
def test_tuning_that_aggmapnet_plus_would_ignore_is_refused(make_dataset, root, changes, reason):
    experiment = {"datasets": ["wdbc"], "methods": ["aggmapnet_plus"]}
    config = {"name": "x", "run": experiment, "methods": {"aggmapnet_plus": changes}}
    (run,), dataset = Plan(config, root / "workflow").runs, make_dataset()
    with pytest.raises(InputError, match=reason):
        check_run(run, dataset, make_splits(dataset, run.task))


def test_maps_and_baselines_keep_the_same_features_on_ties():
    values = np.random.default_rng(0).normal(size=(20, 1)).repeat(12, axis=1)
    table = pd.DataFrame(values).add_prefix("x").iloc[:, ::-1]
    kept = VarianceFilter(max_features=4).fit(table).kept_
    mapped = RandomLayout(max_features=4).fit(table).features_
    assert set(kept) == set(mapped) == {"x0", "x1", "x2", "x3"}


def test_with_cohorts_left_out_a_self_tuned_methods_inner_predictions_leave_them_out_too(
    make_dataset, run_fold
):
    """Each site has a marker of its own, which is worth nothing at any other."""
    sites = np.arange(120) // 30
    dataset = make_dataset(120, 4, shift=0, design="cohorts", folds=sites.astype(str))
    dataset.table[:] += np.float32(6 * np.eye(4)[sites] * (2 * dataset.codes[:, None] - 1))
    trained = run_fold("rank_ridge", dataset, make_splits(dataset, STRICT))
    is_case = trained.inner_predictions["label"] == "case"
    mixed = roc_auc_score(is_case, trained.model.held_out_proba_[:, 1])
    assert roc_auc_score(is_case, trained.inner_predictions["p_case"]) < 0.7 < 0.8 < mixed
