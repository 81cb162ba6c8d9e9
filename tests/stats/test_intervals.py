import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from aggmap.stats.intervals import (
    Estimate,
    effective_size,
    paired_test,
    resampling_weights,
    score_interval,
)
from aggmap.stats.metrics import METRICS


@pytest.mark.parametrize(("right", "patients"), [(10, 10), (8, 10), (0, 10), (150, 200)])
def test_agreeing_folds_get_the_exact_binomial_interval(right, patients):
    estimate = Estimate(METRICS["accuracy"], 2, right / patients, 0.0, 4, patients)
    exact = stats.binomtest(right, patients).proportion_ci()
    assert score_interval(estimate) == pytest.approx(exact)


@pytest.mark.parametrize("per_class", [1, 2, 3, 4, 5, 20])
def test_a_perfect_ranking_beats_chance_just_where_the_exact_rank_test_says_so(per_class):
    patients = effective_size(METRICS["roc_auc"], np.array([per_class] * 2), 2 * per_class)
    low, _ = score_interval(Estimate(METRICS["roc_auc"], 2, 1.0, 0.0, 4, patients))
    test = stats.mannwhitneyu(np.arange(per_class), np.arange(per_class) + 99, method="exact")
    assert (low > 0.5) == (test.pvalue < 0.05)


def test_a_rare_class_limits_the_metrics_that_depend_on_it():
    patients = {m: effective_size(METRICS[m], np.array([95, 5]), 100) for m in METRICS}
    assert patients["accuracy"] == 100
    assert patients["sensitivity"] == pytest.approx(5)
    assert patients["specificity"] == pytest.approx(95)
    assert patients["balanced_accuracy"] == pytest.approx(19)


@st.composite
def estimates(draw):
    metric, n_classes = draw(st.sampled_from(list(METRICS.values()))), draw(st.integers(2, 33))
    low, high = metric.range(n_classes)
    mean = draw(st.sampled_from([low, high]) | st.floats(low, high))
    error = draw(st.just(0.0) | st.floats(0, 1))
    return Estimate(
        metric, n_classes, mean, error, draw(st.integers(1, 99)), draw(st.floats(1, 1e4))
    )


@given(estimates())
def test_an_interval_holds_its_mean_has_a_width_and_stays_in_range(estimate):
    low, high = score_interval(estimate)
    least, most = estimate.metric.range(estimate.n_classes)
    assert least <= low <= estimate.mean + 1e-12 and estimate.mean - 1e-12 <= high <= most
    assert low < high


@given(estimates())
def test_a_differences_interval_and_p_value_agree(difference):
    low, high, p_value = paired_test(difference)
    assert (p_value < 0.05) == (not low <= 0 <= high)


def test_a_few_patients_difference_is_not_significant_however_steady():
    def p_value(patients_ahead):
        return paired_test(Estimate(METRICS["accuracy"], 2, patients_ahead / 40, 0.0, 4, 40))[2]

    assert p_value(0) == 1
    assert p_value(4) > 0.05 > p_value(6)


def test_each_resample_draws_as_many_groups_as_there_are():
    weights = resampling_weights(3, seed=0)
    assert (weights.sum(axis=0) == 3).all()
    assert weights.mean(axis=1) == pytest.approx(1, abs=0.1)
