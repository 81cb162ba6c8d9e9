import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr, ndtri
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, precision_score, roc_curve

from aggmap.stats.clinic import (
    calibration,
    clinic_table,
    net_benefit,
    roc_band,
    sensitivities,
    threshold_for,
)
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores


def predictions(true, stated, n_folds=5, group_size=1):
    rows = np.arange(len(true))
    known = {"repeat": 0, "fold": rows * n_folds // len(rows), "sample": rows}
    known |= {"group": rows // group_size, "label": np.where(true, "ill", "well")}
    return Predictions.from_probabilities(known, np.c_[1 - stated, stated], ["well", "ill"])


def binormal(n, seed, shift=0.0, **design):
    """A quarter are ill, and score 1.5 SD higher."""
    true = np.arange(n) % 4 == 0
    return predictions(
        true, expit(np.random.default_rng(seed).normal(1.5 * true + shift)), **design
    )


def clinic(tested, inner):
    return clinic_table(Scores(tested, "cv", 0), inner).set_index("measure")


def test_calibration_is_that_of_other_solvers_with_the_errors_of_a_jackknife_by_patient():
    rng = np.random.default_rng(0)
    log_odds = np.repeat(rng.normal(size=150), 2) + rng.normal(0, 0.2, 300)
    true = np.repeat(rng.random(150), 2) < expit(log_odds)
    tested = predictions(true, expit(2 * log_odds + 1), group_size=2)
    stated = logit(tested.probabilities[:, 1])

    def slope(rows):
        return (
            LogisticRegression(C=np.inf, tol=1e-8).fit(stated[rows, None], true[rows]).coef_.item()
        )

    def intercept(rows):
        return brentq(lambda shift: np.sum(expit(stated[rows] + shift) - true[rows]), -9, 9)

    for fit in (slope, intercept):
        found, _, high = calibration(tested)[f"calibration_{fit.__name__}"]
        assert found == pytest.approx(fit(np.arange(300)), abs=1e-4)
        left_out = [fit(tested.groups != patient) for patient in range(150)]
        assert high - found == pytest.approx(1.976 * np.std(left_out) * np.sqrt(149), rel=0.06)
    _, low, high = calibration(tested)["calibration_slope"]
    assert low < 0.5 < high < 1


@pytest.mark.parametrize("stated", [[0, 0.2, 0.9, 1], [0.5] * 4])
def test_separated_or_constant_probabilities_have_no_slope(stated):
    found = calibration(predictions(np.arange(4) > 1, np.array(stated), n_folds=1))
    assert np.isnan(found["calibration_slope"][0]) and np.isfinite(
        found["calibration_intercept"][0]
    )


@pytest.mark.parametrize("n", [9, 25, 80])
def test_new_controls_stay_below_the_threshold_nine_times_in_ten(n):
    uniform = np.random.default_rng(n).random((2000, n))  # so a threshold is its own specificity
    assert 0.895 < np.mean([threshold_for(it) for it in uniform]) < 0.905 + 1 / n


def test_rates_at_the_threshold_are_those_of_the_planted_distributions():
    tested, inner = binormal(20_000, 0), binormal(20_000, 1)
    found = clinic(tested, inner)["mean"]
    assert found["specificity"] == pytest.approx(0.9, abs=0.01)
    assert found["sensitivity"] == pytest.approx(ndtr(1.5 - ndtri(0.9)), abs=0.025)
    called = tested.probabilities[:, 1] > found["threshold"]
    assert found["ppv"] == pytest.approx(precision_score(tested.codes, called), abs=0.015)
    assert found["npv"] == pytest.approx(precision_score(1 - tested.codes, ~called), abs=0.005)


def test_the_threshold_owes_nothing_to_the_test_samples():
    inner = binormal(400, 1)
    plain, shifted = (clinic(binormal(400, 0, shift), inner)["mean"] for shift in (0, 1.5))
    assert plain["threshold"] == shifted["threshold"] and shifted["specificity"] < 0.6
    assert "threshold" not in clinic(inner, None).index


def test_net_benefit_follows_from_the_confusion_matrix():
    tested = binormal(100, 0)
    true, stated = tested.codes == 1, tested.probabilities[:, 1]
    _, false_alarms, _, hits = confusion_matrix(true, stated >= 0.6).ravel()
    expected = [0.25, (hits - 1.5 * false_alarms) / 100]
    np.testing.assert_allclose(net_benefit(true, stated, np.array([0, 0.6])), expected)


def test_weighted_curves_with_ties_are_those_of_scikit_learn():
    rng, rates = np.random.default_rng(0), np.linspace(0.003, 0.993, 34)
    true, weights = np.arange(60) % 3 == 0, rng.integers(0, 3, (60, 4))
    stated = rng.normal(true).round(1)
    for own, found in zip(weights.T, sensitivities(true, stated, rates, weights).T, strict=True):
        expected = np.interp(rates, *roc_curve(true, stated, sample_weight=own)[:2])
        np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(("design", "n_folds", "n_runs"), [("cv", 5, 40), ("fixed", 1, 15)])
def test_the_band_holds_the_true_curve(design, n_folds, n_runs):
    rates = np.array([0.1, 0.3, 0.6])
    runs = (Scores(binormal(400, seed, n_folds=n_folds), design, 0) for seed in range(n_runs))
    low, high = np.stack([roc_band(scores, rates) for scores in runs], axis=1)
    truth = ndtr(1.5 + ndtri(rates))
    assert np.mean((low <= truth) & (truth <= high)) > 0.9 and np.mean(high - low) < 0.3
