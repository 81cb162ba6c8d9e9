"""rank_ridge, blend and plsda, against brute force, planted truth and published scores."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.cross_decomposition import PLSRegression
from sklearn.impute import SimpleImputer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from aggmap import BlendClassifier, InputError, RankRidgeClassifier
from aggmap.models import blend, ramps
from aggmap.models.plsda import PLSDAClassifier, pls_path
from aggmap.models.ridge_path import PENALTIES, ridge_path

MODELS = [RankRidgeClassifier(), BlendClassifier(random_state=0), PLSDAClassifier(random_state=0)]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda it: type(it).__name__)


@pytest.mark.slow
@parametrize_with_checks(MODELS)
def test_scikit_learn_conventions_without_exception(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n_features", [4, 50])
@pytest.mark.parametrize(
    "groups", [np.arange(15), np.array([3, 0, 1, 1, 2, 0, 1, 4, 4, 1, 5, 6, 6, 6, 2])]
)
def test_held_out_scores_are_those_of_refitting_without_each_group(n_features, groups):
    table, truth = (
        np.random.default_rng(0).normal(3, size=(15, n_features)),
        np.eye(3)[np.arange(15) % 3],
    )
    path = ridge_path(table, truth, groups)
    for number in (0, 3, 6):
        ridge = Ridge(PENALTIES[number] * table.var(axis=0).sum())
        np.testing.assert_allclose(path.weights[number], ridge.fit(table, truth).coef_.T, atol=1e-8)
        squares = 0
        for train, test in LeaveOneGroupOut().split(table, groups=groups):
            predicted = ridge.fit(table[train], truth[train]).predict(table[test])
            expected = predicted - truth[train].mean(axis=0)
            np.testing.assert_allclose(path.held_out[number, test], expected, atol=1e-8)
            squares += np.square(predicted - truth[test]).sum()
        assert path.errors[number] == pytest.approx(squares / truth.size)


def test_ranks_are_scipys_and_a_missing_or_constant_feature_is_in_the_middle():
    table = np.random.default_rng(0).poisson(2, size=(32, 3)).astype(float)
    table[:, 2] = 7
    model = RankRidgeClassifier().fit(table, np.arange(32) % 2)
    np.testing.assert_allclose(model.ranks(table), (2 * rankdata(table, axis=0) - 33) / 32)
    assert model.ranks([[np.nan, 99, 99]]).tolist() == [[0, 1, 0]]


def test_a_radial_part_is_kernel_ridge_regression(monkeypatch):
    def only_last_fit(paths):
        weights = [0 * it.weights[3] for it in paths[:-1]] + [paths[-1].weights[3]]
        return weights, paths[-1].held_out[3]

    monkeypatch.setattr(blend, "average_paths", only_last_fit)
    rng, model = np.random.RandomState(0), BlendClassifier()
    ranks, truth = rng.randint(-32, 33, (30, 5)) / 32, np.eye(2)[np.arange(30) % 2]
    model._fit_kernels(ranks, truth, np.arange(30), rng)
    kernel = np.exp(-model.decays_[-1] * np.square(ranks[:, None] - ranks).sum(axis=2))
    centred = (centring := np.eye(30) - 1 / 30) @ kernel @ centring
    ridge = KernelRidge(PENALTIES[3] * np.trace(centred) / 30, kernel="precomputed")
    found = model.radial_logits(model._squared_distances(ranks)) + model.intercept_
    np.testing.assert_allclose(found, ridge.fit(centred, truth - 0.5).predict(centred), atol=1e-5)


def test_ramps_score_a_fold_without_its_labels():
    ranks, codes = np.random.default_rng(0).uniform(-1, 1, (40, 20)), np.arange(40) % 2
    folds = np.arange(40) % 5
    before, after = (
        ramps.boost_ramps(ranks, np.eye(2)[labels], folds, np.random.RandomState(0)).held_out
        for labels in (codes, np.where(folds == 0, 1 - codes, codes))
    )
    np.testing.assert_allclose(before[folds == 0], after[folds == 0], atol=1e-5)
    assert abs(before - after)[folds != 0].mean() > 0.1


@pytest.mark.parametrize("n_targets", [1, 3])
def test_pls_weights_are_scikit_learns(n_targets):
    rng = np.random.default_rng(0)
    table, targets = rng.normal(2, size=(30, 40)), rng.normal(size=(30, n_targets))
    for count, weights in enumerate(pls_path(table, targets, 4), start=1):
        pls = PLSRegression(count, scale=False, tol=1e-16, max_iter=5000).fit(table, targets)
        np.testing.assert_allclose(weights, pls.coef_.T, atol=1e-6)


@each_model
def test_probabilities_are_close_to_the_true_ones(model):
    rng = np.random.default_rng(0)
    table = rng.uniform(-1, 1, (2400, 20))
    true = 1 / (1 + np.exp(1 - table[:, :4] @ [2, -2, 1, 1]))
    codes = rng.random(2400) < true
    found = clone(model).fit(table[:400], codes[:400]).predict_proba(table[400:])[:, 1]
    assert abs(found - true[400:]).mean() < 0.08
    for quarter in np.argsort(found).reshape(4, -1):
        assert found[quarter].mean() == pytest.approx(true[400:][quarter].mean(), abs=0.06)


@each_model
def test_repeated_patients_without_signal_leave_it_unsure_only_if_it_knows_them(model):
    rng, patients = np.random.default_rng(0), np.arange(200) % 100
    spreads = []
    for _ in range(4):  # one study can show a signal by chance
        table = rng.normal(size=(100, 300))[patients] + rng.normal(0, 0.2, (200, 300))
        fits = (clone(model).fit(table, patients % 2, groups) for groups in (patients, None))
        spreads.append([it.predict_proba(rng.normal(size=(50, 300)))[:, 1].std() for it in fits])
    told, untold = np.mean(spreads, axis=0)
    assert told < 0.12 and untold > 2 * told


def test_blend_finds_a_lone_marker_and_an_interaction_that_a_linear_model_misses():
    rng = np.random.default_rng(0)
    wide, narrow = rng.normal(size=(400, 1000)), rng.normal(size=(400, 4))
    for table, codes in [(wide, wide[:, 0] > 0), (narrow, narrow[:, 0] * narrow[:, 1] > 0)]:
        linear, blended = (
            roc_auc_score(codes[120:], it.predict_proba(table[120:])[:, 1])
            for it in (clone(model).fit(table[:120], codes[:120]) for model in MODELS[:2])
        )
        assert linear < 0.75 and blended > 0.9


@pytest.mark.parametrize("model", MODELS[:2], ids=["rank_ridge", "blend"])
def test_many_classes_with_missing_values_on_any_scale(model, monkeypatch):
    monkeypatch.setattr(blend, "_MOST_LANDMARKS", 50)
    rng, codes = np.random.default_rng(0), np.arange(240) % 12
    table = (rng.normal(size=(12, 40))[codes] + rng.normal(0, 0.7, (240, 40))).round(2)
    table[rng.random(table.shape) < 0.2] = np.nan
    plain, stretched = (
        clone(model).fit(it[:120], codes[:120]).predict_proba(it[120:])
        for it in (table, np.exp(table))
    )
    assert np.mean(plain.argmax(axis=1) == codes[120:]) > 0.9
    np.testing.assert_allclose(plain, stretched, atol=1e-6)


@each_model
def test_a_table_without_variation_gives_the_classes_shares(model):
    fitted = clone(model).fit(np.ones((40, 3)), np.arange(40) % 4 == 0)
    assert fitted.predict_proba([[0, 1, 2]])[0, 1] == pytest.approx(0.25, abs=0.06)


@each_model
def test_one_group_is_refused(model):
    with pytest.raises(InputError, match="one group"):
        clone(model).fit(np.eye(4), [0, 1, 0, 1], groups=["a"] * 4)


@pytest.mark.slow
@pytest.mark.parametrize(("study", "published"), [("MTBLS90", 0.83), ("MTBLS92", 0.77)])
def test_plsda_scores_as_mendez_et_al_published(mirror, study, published):
    """They tested on one third of the samples, once. Their intervals are 0.11 and 0.24 wide."""
    sheet = pd.read_excel(
        mirror / f"suite/cimcb/notebooks/data/{study}.xlsx", "Data", engine="openpyxl"
    )
    sheet = sheet[sheet["Class"].isin([0, 1])]
    table, codes = sheet.filter(regex=r"^M\d+$"), sheet["Class"]
    table = np.log10(table) if study == "MTBLS92" else table  # the other holds logarithms
    scores = []
    for seed in range(10):
        train, test = train_test_split(
            table.index, test_size=1 / 3, stratify=codes, random_state=seed
        )
        model = make_pipeline(SimpleImputer(), StandardScaler(), clone(MODELS[2]))
        model.fit(table.loc[train], codes[train])
        scores.append(roc_auc_score(codes[test], model.predict_proba(table.loc[test])[:, 1]))
    print(np.mean(scores))
    assert np.mean(scores) == pytest.approx(published, abs=0.055 if study == "MTBLS90" else 0.12)
