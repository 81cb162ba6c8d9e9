from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from aggmap.benchmark.biomarkers import biomarker_table, fold_agreement, rank_sum_tests
from aggmap.benchmark.importance import explain_fold
from aggmap.datasets.record import Dataset
from aggmap.models.lasso import LassoClassifier


def planted(shifts=(), n_features=40, classes=("well", "ill"), seed=0):
    """Sixty samples. In the last class the first features are shifted."""
    labels = np.resize(classes, 60)
    values = np.random.default_rng(seed).normal(size=(60, n_features))
    values[:, : len(shifts)] += np.outer(labels == classes[-1], shifts)
    table = pd.DataFrame(values, dtype=np.float32).add_prefix("f").add_prefix("s", axis=0)
    return Dataset(table, labels, classes)


def cross_validated(model, dataset, **options):
    table, codes, found = dataset.table, dataset.codes, []
    for number, (train, test) in enumerate(StratifiedKFold(5).split(table, codes)):
        parts = table.iloc[train], codes[train], table.iloc[test], codes[test]
        fold = explain_fold(model.fit(*parts[:2]), *parts, dataset.classes, options, 0)
        found.append(fold.assign(repeat=0, fold=number))
    return pd.concat(found)


def long(by_fold):
    """Importances for the class "ill" from an array (n_folds, n_features)."""
    frame = pd.DataFrame(by_fold).add_prefix("f").rename_axis(index="fold", columns="feature")
    return frame.stack().rename("importance").reset_index().assign(repeat=0, **{"class": "ill"})


@pytest.mark.parametrize("model", [LogisticRegression(), LassoClassifier(0.3, random_state=0)])
def test_planted_markers_are_stable_and_agreed_on(model):
    dataset = planted([2, -2, 2], n_features=100)
    importances = cross_validated(model, dataset)
    table = biomarker_table(importances, dataset, top_k=5)
    stable = table[table["stable"]].set_index("feature")["direction"].to_dict()
    assert stable == {"f0": "higher", "f1": "lower", "f2": "higher"}
    assert set(table["class"]) == {"ill"}
    assert table["rank"][:3].tolist() == [1, 2, 3]
    assert fold_agreement(importances, dataset, 5, 0)["above_chance"].tolist() == [True]


@pytest.mark.parametrize("on", ["test", "train"])
def test_shuffled_labels_give_nothing_although_features_recur(on):
    stable, agreements = [], []
    for seed in range(8):
        real = planted([2, -2, 2], seed=seed)
        labels = np.random.default_rng(seed).permutation(real.labels)
        dataset = Dataset(real.table, labels, real.classes)
        importances = cross_validated(LogisticRegression(), dataset, on=on)
        stable.append(biomarker_table(importances, dataset, 5)["stable"].any())
        agreements.append(fold_agreement(importances, dataset, 5, seed))
    agreement = pd.concat(agreements)
    assert sum(stable) <= 1  # each has a 5% chance
    assert agreement["above_chance"].sum() <= 1
    assert agreement["overlap"].mean() > 1.5 * 5 / 40  # independent lists would share 5 in 40
    if on == "test":
        assert agreement["chance_overlap"].mean() > agreement["overlap"].mean()


def test_three_shared_markers_do_not_drown_in_a_long_list():
    by_fold = np.random.default_rng(0).normal(size=(5, 100))
    by_fold[:, :3] += 10
    row = fold_agreement(long(by_fold), planted([2, 2, 2], 100), 20, 0).iloc[0]
    assert row["overlap"] < row["chance_overlap"]
    assert row["above_chance"]
    assert row["agreed_k"] in (3, 4)


def test_overlap_and_correlation_match_their_definitions():
    by_fold = np.random.default_rng(0).lognormal(size=(4, 40)) * np.arange(1, 41)
    pairs = list(combinations(by_fold, 2))
    shared = [len(np.intersect1d(a.argsort()[-10:], b.argsort()[-10:])) / 10 for a, b in pairs]
    row = fold_agreement(long(by_fold), planted(), top_k=20, seed=0).iloc[0]
    assert (row["n_folds"], row["top_k"]) == (4, 10)  # a quarter of the features
    assert row["overlap"] == pytest.approx(np.mean(shared))
    correlations = [stats.spearmanr(*pair).statistic for pair in pairs]
    assert row["rank_correlation"] == pytest.approx(np.mean(correlations))
    table = biomarker_table(long(by_fold), planted(), 20).set_index("feature")
    assert table.loc["f7", "importance_sd"] == pytest.approx(by_fold[:, 7].std(ddof=1))
    assert table["top_k_share"].sum() == pytest.approx(10)


@pytest.mark.parametrize("n_used", [0, 1])
def test_ties_at_zero_are_neither_a_top_list_nor_agreement(n_used):
    dataset, by_fold = planted([3, 3]), n_used * np.eye(5, 40, k=30)
    table = biomarker_table(long(by_fold), dataset, 10).set_index("feature")
    assert table.loc["f0", ["rank", "top_k_share", "stable"]].tolist() == [40, 0, False]
    row = fold_agreement(long(by_fold), dataset, 10, 0).iloc[0]
    assert row["overlap"] == 0
    assert row["rank_correlation"] <= 0
    assert not row["above_chance"]


def test_a_variance_filter_earns_no_agreement():
    by_fold = np.zeros((5, 400))
    by_fold[:, :40] = np.random.default_rng(0).normal(size=(5, 40))
    row = fold_agreement(long(by_fold), planted([3] * 40, 400), 10, 0).iloc[0]
    assert row["chance_overlap"] > 10 / 40
    assert not row["above_chance"]


@pytest.mark.parametrize("n_repeats", [1, 3])
def test_one_test_set_is_never_stable(n_repeats):
    dataset = planted([3, 3])
    once = long([np.arange(40, 0, -1)])
    importances = pd.concat([once.assign(repeat=repeat) for repeat in range(n_repeats)])
    table = biomarker_table(importances, dataset, 5)
    assert table["q_value"][0] < 0.001
    assert not table["stable"].any()
    agreement = fold_agreement(importances, dataset, 5, 0)
    assert agreement[["overlap", "chance_overlap", "p_value"]].isna().all(axis=None)
    assert agreement["above_chance"].tolist() == [False]


def test_each_of_several_classes_gets_its_rows():
    dataset = planted([4], classes=("a", "b", "c"))
    importances = cross_validated(LogisticRegression(), dataset)
    leaders = biomarker_table(importances, dataset, 1).query("rank == 1").set_index("class")
    assert leaders.loc["c", ["feature", "direction", "stable"]].tolist() == ["f0", "higher", True]
    assert list(leaders.index) == ["a", "b", "c"]
    assert fold_agreement(importances, dataset, 1, 0)["above_chance"][2]


@given(st.floats(0, 0.5), st.integers(0, 2))
def test_p_values_match_scipy_with_ties_and_missing_values(missing, decimals):
    full = planted([1, -1], n_features=6)
    table = full.table.round(decimals).mask(np.random.default_rng(1).random((60, 6)) < missing)
    ill = full.labels == "ill"
    expected = np.array(
        [stats.mannwhitneyu(table[c][ill].dropna(), table[c][~ill].dropna()).pvalue for c in table]
    )
    tests = rank_sum_tests(Dataset(table, full.labels, full.classes), "ill")
    np.testing.assert_allclose(tests["p_value"], expected, rtol=1e-4)
    adjusted = expected * 6 / stats.rankdata(expected, "max")
    q_values = [adjusted[expected >= p].min() for p in expected]
    np.testing.assert_allclose(tests["q_value"], q_values, rtol=1e-4)


def test_features_that_cannot_be_tested_have_no_direction():
    full = planted(n_features=1)
    table = full.table.where(pd.Series(full.labels == "ill", full.table.index), axis=0)
    table = table.assign(constant=1.0, empty=np.nan)
    tests = rank_sum_tests(Dataset(table, full.labels, full.classes), "ill")
    assert tests.to_numpy().tolist() == [["", 1, 1]] * 3


def test_repeated_samples_of_a_patient_add_no_evidence():
    once = planted([0.5])
    table = pd.concat([once.table.add_suffix(visit, axis=0) for visit in "abcd"])
    repeated = Dataset(table, np.tile(once.labels, 4), once.classes, np.tile(once.units, 4))
    pd.testing.assert_frame_equal(rank_sum_tests(repeated, "ill"), rank_sum_tests(once, "ill"))
