from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit
from sklearn.metrics import log_loss

from aggmap.errors import InputError
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores
from aggmap.stats.significance import (
    compare_methods,
    critical_difference,
    holm,
    pool_differences,
    rank_methods,
)

CLASSES = ["well", "ill"]


def predictions(separation, seed, n_folds=5, n_samples=200):
    samples = np.arange(n_samples)
    p_ill = expit(np.random.default_rng(seed).normal(separation * (samples % 2 - 0.5)))
    return pd.DataFrame(
        {
            "repeat": 0,
            "fold": samples // 2 % n_folds,
            "sample": samples.astype(str),
            "group": samples.astype(str),
            "label": np.array(CLASSES)[samples % 2],
            "p_well": 1 - p_ill,
            "p_ill": p_ill,
        }
    )


def compare(frames, design):
    scores = {name: Scores(Predictions(it, CLASSES), design, 0) for name, it in frames.items()}
    return compare_methods(scores)


def closed_bonferroni(p_values):
    """Holm's adjustment by brute force: the worst Bonferroni test of any set with this member."""
    tests = range(len(p_values))
    sets = [members for size in tests for members in combinations(tests, size + 1)]
    return [
        min(1, max(len(s) * min(p_values[i] for i in s) for s in sets if test in s))
        for test in tests
    ]


def summary(means, metric="roc_auc"):
    table = pd.DataFrame(means).rename_axis(index="dataset", columns="method")
    return table.stack().reset_index(name="mean").assign(metric=metric)


def test_folds_get_the_corrected_paired_t_test_and_holms_adjustment():
    frames = {name: predictions(1 + seed / 2, seed) for seed, name in enumerate("abc")}
    pairs = compare(frames, "cv").query("metric == 'log_loss'")
    losses = {
        name: [log_loss(rows["label"] == "ill", rows["p_ill"]) for _, rows in frame.groupby("fold")]
        for name, frame in frames.items()
    }
    assert (pairs["method"] + pairs["other"]).tolist() == ["ab", "ac", "bc"]
    for pair in pairs.itertuples():
        plain = stats.ttest_rel(losses[pair.method], losses[pair.other]).statistic
        corrected = plain * np.sqrt((1 / 5) / (1 / 5 + 1 / 4))
        assert pair.p_value == pytest.approx(2 * stats.t.sf(abs(corrected), 4))
        assert pair.difference == pytest.approx(
            np.mean(losses[pair.method]) - np.mean(losses[pair.other])
        )
    assert list(pairs["p_holm"]) == pytest.approx(closed_bonferroni(pairs["p_value"].tolist()))


def test_a_fixed_test_set_is_paired_by_patient_whatever_the_row_order():
    first = predictions(1, seed=0, n_folds=1)
    p_ill = expit(np.random.default_rng(1).normal(first["p_ill"] * 4 - 2, 0.5))
    second = first.assign(p_ill=p_ill, p_well=1 - p_ill)
    frames = {"first": first, "second": second[::-1]}
    pair = compare(frames, "fixed").set_index("metric").loc["log_loss"]
    ill = first["label"] == "ill"
    losses = [-np.log(frame["p_ill"].where(ill, frame["p_well"])) for frame in (first, second)]
    low, high = stats.ttest_rel(*losses).confidence_interval()
    assert pair["ci_high"] - pair["ci_low"] == pytest.approx(high - low, rel=0.1)


@pytest.mark.parametrize(("design", "n_folds"), [("cv", 5), ("fixed", 1)])
def test_equally_good_methods_are_seldom_told_apart(design, n_folds):
    frames = {str(seed): predictions(1.5, seed, n_folds, n_samples=60) for seed in range(25)}
    pairs = compare(frames, design)
    assert (pairs["p_value"] < 0.05).mean() < 0.07


def test_two_perfect_methods_are_not_shown_to_be_equal():
    perfect = predictions(1000, seed=0, n_samples=20)
    pairs = compare({"a": perfect, "b": perfect}, "cv")
    assert (pairs["p_holm"] == 1).all()
    assert (pairs["ci_high"] > 0.02).all()


def test_one_method_has_no_pairs():
    pairs = compare({"a": predictions(1, 0)}, "cv")
    assert pairs.empty
    assert "p_holm" in pairs


def test_methods_tested_on_different_splits_are_refused():
    frames = {"a": predictions(1, 0, n_folds=5), "b": predictions(1, 0, n_folds=4)}
    with pytest.raises(InputError, match="same samples in the same folds"):
        compare(frames, "cv")


@given(st.lists(st.floats(0, 1), min_size=1, max_size=7))
def test_holm_equals_closed_testing_and_ignores_undefined_tests(p_values):
    adjusted = holm(pd.Series([np.nan, *p_values]))
    expected = closed_bonferroni(p_values)
    assert list(adjusted) == pytest.approx([np.nan, *expected], nan_ok=True)


@pytest.mark.parametrize(("metric", "best"), [("roc_auc", 3), ("log_loss", 0)])
def test_ranks_agree_with_friedmans_and_nemenyis_tests(metric, best):
    means = np.random.default_rng(0).normal(np.arange(4), 1, (12, 4))
    ranks = rank_methods(summary(means, metric))
    assert ranks["method"][0] == best
    ranks = ranks.set_index("method").sort_index()
    assert ranks["wins"].sum() == 12
    assert ranks["friedman_p"][0] == pytest.approx(stats.friedmanchisquare(*means.T).pvalue)
    gaps = np.abs(np.subtract.outer(*[ranks["mean_rank"].to_numpy()] * 2))
    nemenyi = scikit_posthocs.posthoc_nemenyi_friedman(means)
    np.testing.assert_array_equal(gaps > ranks["critical_difference"][0], nemenyi < 0.05)


def test_the_critical_difference_is_demsars():
    assert critical_difference(n_methods=4, n_datasets=14) == pytest.approx(1.25, abs=0.005)


def test_two_methods_get_the_sign_test_over_datasets_that_both_have():
    ranks = rank_methods(summary({"a": [0.9] * 6 + [0.3, 0.9], "b": [0.8] * 6 + [0.1 + 0.2, None]}))
    assert ranks["n_datasets"].tolist() == [7, 7]
    assert ranks["wins"].tolist() == [7, 1]
    assert ranks["friedman_p"][0] == pytest.approx(2 / 2**6)


def test_methods_tied_everywhere_share_the_middle_rank():
    ranks = rank_methods(summary(np.ones((3, 3))))
    assert ranks[["mean_rank", "friedman_p"]].drop_duplicates().to_numpy().tolist() == [[2, 1]]


@pytest.mark.parametrize("shape", [(1, 3), (3, 1)])
def test_one_dataset_or_method_has_no_ranks(shape):
    assert rank_methods(summary(np.ones(shape))).empty


def test_the_mean_difference_over_two_datasets_is_welchs_test():
    rng = np.random.default_rng(0)
    samples = rng.normal(0.03, 0.02, 5), rng.normal(0.01, 0.05, 9)
    pairwise = pd.DataFrame(
        [(it.mean(), stats.sem(it), len(it) - 1) for it in samples] + [(0.5, np.nan, 0)],
        columns=["difference", "standard_error", "degrees_of_freedom"],
    ).assign(metric="roc_auc", method="a", other="b")
    (pooled,) = pool_differences(pairwise).itertuples()
    welch = stats.ttest_ind(samples[0] / 2, -samples[1] / 2, equal_var=False)
    assert (pooled.ci_low, pooled.ci_high) == pytest.approx(welch.confidence_interval())
    assert (pooled.p_value, pooled.n_datasets) == (pytest.approx(welch.pvalue), 2)
    assert pool_differences(pairwise[1:]).empty


def test_differences_that_agree_in_every_fold_still_pool_to_an_interval_with_width():
    frames = dict.fromkeys("ab", predictions(1, seed=0))
    pairwise = pd.concat([compare(frames, "cv")] * 2)
    pooled = pool_differences(pairwise).set_index("metric").loc["accuracy"]
    assert pooled["ci_high"] == pytest.approx(stats.t.ppf(0.975, 8) / 200 / np.sqrt(2))
