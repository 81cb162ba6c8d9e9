from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

from aggmap.stats.rank_sums import rank_sum_tests


def case_tests(dataset, **changes):
    return rank_sum_tests(replace(dataset, **changes))["case"]


@given(st.sampled_from([10, 16, 20, 60]), st.floats(0, 0.3), st.integers(0, 2))
def test_each_p_value_is_scipys_for_that_feature_alone(make_dataset, n_samples, missing, decimals):
    dataset = make_dataset(n_samples, n_features=6, shift=1)
    table = dataset.table.round({"f3": decimals, "f4": 0})  # ties in some features only
    table = table.mask(np.random.default_rng(1).random(table.shape) < missing).astype(float)
    ill = dataset.labels == "case"
    expected = np.array(
        [stats.mannwhitneyu(table[c][ill].dropna(), table[c][~ill].dropna()).pvalue for c in table]
    )
    tests = case_tests(dataset, table=table)
    np.testing.assert_allclose(tests["p_value"], expected, rtol=1e-9)
    adjusted = expected * 6 / stats.rankdata(expected, "max")
    np.testing.assert_allclose(tests["q_value"], [adjusted[expected >= p].min() for p in expected])


def test_features_that_cannot_be_tested_have_no_direction(make_dataset):
    dataset = make_dataset()
    one_sided = dataset.table["f3"].where(dataset.labels == "case")
    table = one_sided.to_frame().assign(constant=1.0, empty=np.nan)
    tests = case_tests(dataset, table=table)
    assert tests.loc[:, :"q_value"].to_numpy().tolist() == [["", 1, 1]] * 3
    assert tests["effect_size"].isna().all() and list(tests["auc"].fillna(-1)) == [-1, 0.5, -1]


def test_repeated_samples_of_a_patient_add_no_evidence(make_dataset):
    once = make_dataset(shift=0.5)
    table = pd.concat([once.table.add_suffix(visit, axis=0) for visit in "abcd"])
    labels, groups = np.tile(once.labels, 4), np.tile(once.group_ids, 4)
    repeated = case_tests(once, table=table, labels=labels, groups=groups)
    pd.testing.assert_frame_equal(repeated, case_tests(once))


def test_a_fixed_test_set_takes_no_part(make_dataset):
    dataset = make_dataset()
    found = case_tests(dataset, design="fixed", folds=np.repeat(["", "test"], [40, 20]))
    expected = case_tests(dataset, table=dataset.table[:40], labels=dataset.labels[:40])
    pd.testing.assert_frame_equal(found, expected)


def test_p_values_within_cohorts_match_permutations_within_cohorts(make_dataset):
    dataset, rng = make_dataset(120, n_features=5, shift=0.3), np.random.default_rng(0)
    cohorts = np.repeat(["a", "b", "c"], [20, 40, 60])
    is_case = rng.random(120) < np.repeat([0.2, 0.5, 0.8], [20, 40, 60])
    table = (dataset.table + 0.3 * is_case[:, None]).round(1).add(3 * (cohorts == "c"), axis=0)
    scores = table.groupby(cohorts).transform(lambda it: it.rank() / (len(it) + 1) - 0.5).to_numpy()
    shuffled = np.hstack(
        [rng.permuted(np.tile(is_case[cohorts == it], (20_000, 1)), axis=1) for it in "abc"]
    )
    expected = np.mean(abs(shuffled @ scores) >= abs(is_case @ scores), axis=0)
    labels = np.where(is_case, "case", "control")
    found = case_tests(dataset, table=table, labels=labels, design="cohorts", folds=cohorts)
    np.testing.assert_allclose(found["p_value"], expected, atol=0.02)
    assert found["direction"].tolist() == list(np.where(is_case @ scores > 0, "higher", "lower"))


@pytest.mark.parametrize("n_mixed", [0, 12])
def test_a_cohort_of_one_class_is_no_evidence(make_dataset, n_mixed):
    dataset = make_dataset()
    cohorts = np.where(np.arange(60) < n_mixed, "mixed", dataset.labels)
    found = case_tests(dataset, design="cohorts", folds=cohorts)["p_value"]
    mixed = dataset.table[:12].astype(float)
    expected = stats.mannwhitneyu(mixed[1::2], mixed[::2]).pvalue if n_mixed else 1
    np.testing.assert_allclose(found, expected)


def test_the_auc_is_scikit_learns_and_the_effect_size_follows_from_scipys_t(make_dataset):
    dataset = make_dataset(40, shift=1)
    table = dataset.table.round(1).mask(np.random.default_rng(0).random((40, 12)) < 0.1)
    for feature, row in case_tests(dataset, table=table).iterrows():
        known = table[feature].notna()
        values, ill = table[feature][known].astype(float), dataset.labels[known] == "case"
        t = stats.ttest_ind(values[ill], values[~ill])
        g = t.statistic * np.sqrt(1 / ill.sum() + 1 / (~ill).sum()) * (1 - 3 / (4 * t.df - 1))
        expected = [roc_auc_score(ill, values), values[ill].mean() - values[~ill].mean(), g]
        assert list(row[["auc", "difference", "effect_size"]]) == pytest.approx(expected, abs=1e-6)


def test_a_marker_of_the_site_is_no_marker_within_sites(make_dataset):
    dataset = make_dataset(200, shift=1)
    ill = dataset.labels == "case"
    site = ill ^ (np.arange(200) % 10 < 2)  # four in five cases come from one site
    table = dataset.table.assign(f3=dataset.table["f3"] + 5 * site)
    pooled = case_tests(dataset, table=table)
    within = case_tests(dataset, table=table, batches=site.astype(str))
    assert pooled["q_value"]["f3"] < 1e-6 and pooled["auc"]["f3"] > 0.75
    assert within["q_value"]["f3"] > 0.1 and within["auc"]["f3"] == pytest.approx(0.5, abs=0.1)
    assert (within["q_value"][:3] < 0.001).all()
    regression = np.linalg.lstsq(np.c_[ill, site, ~site].astype(float), table)[0]
    np.testing.assert_allclose(within["difference"], regression[0], atol=1e-5)


def test_a_patient_who_was_measured_in_two_batches_counts_once(make_dataset):
    once = make_dataset(shift=0.5)
    twice = {"table": pd.concat([once.table] * 2), "labels": np.tile(once.labels, 2)}
    twice |= {"groups": np.tile(once.group_ids, 2), "batches": np.repeat(["a", "b"], 60)}
    pd.testing.assert_frame_equal(case_tests(once, **twice), case_tests(once))
