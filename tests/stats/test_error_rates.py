"""Guards for what benchmarks/error_rates.py measures, with models that are really trained."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score

from aggmap.spec.metric import MetricSpec
from aggmap.stats.intervals import clearly_above_chance
from aggmap.stats.metrics import METRICS
from aggmap.stats.own_metrics import own_metric
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores

CLASSES = ["well", "ill"]
CODES = np.arange(60) % 2
AUC = {"roc_auc": METRICS["roc_auc"]}


def predictions(p_ill, codes, folds, samples=None, repeats=0):
    samples = np.arange(len(codes)) if samples is None else samples
    leading = {"repeat": repeats, "fold": folds, "sample": samples, "group": samples}
    leading["label"] = np.take(CLASSES, codes)
    return Predictions.from_probabilities(leading, np.c_[1 - p_ill, p_ill], CLASSES)


def cross_validate(features, splits):
    """Nearest centroids. ``splits`` has, for each repeat, every sample's fold; -1 only trains."""
    parts = []
    for repeat, folds in enumerate(splits):
        for fold in set(folds) - {-1}:
            train, (test,) = folds != fold, np.nonzero(folds == fold)
            well, ill = (features[train & (code == CODES)].mean(0) for code in (0, 1))
            p_ill = expit((features[test] - (well + ill) / 2) @ (ill - well))
            parts.append((p_ill, CODES[test], folds[test], test, np.full(len(test), repeat)))
    return predictions(*map(np.concatenate, zip(*parts, strict=True)))


def draw_folds(rng, n_folds):
    return (rng.permuted(np.tile(np.arange(30), (2, 1)), axis=1) % n_folds).T.ravel()


@pytest.mark.parametrize(
    ("design", "n_folds", "n_repeats"), [("cohorts", 2, 1), ("cv", 2, 1), ("cv", 5, 4)]
)
def test_on_noise_the_standard_error_matches_the_scores_real_spread(design, n_folds, n_repeats):
    """Folds train each other, so a plain standard error is too small."""
    rng, estimates = np.random.default_rng(0), []
    for _ in range(200):
        splits = [draw_folds(rng, n_folds) for _ in range(n_repeats)]
        tested = cross_validate(rng.normal(size=(60, 10)), splits)
        estimates.append(Scores(tested, design, 0, AUC).estimate("roc_auc"))
    stated = np.mean([it.standard_error**2 for it in estimates])
    assert 0.75 < stated / np.var([it.mean for it in estimates]) < 2


def test_a_lead_on_a_fixed_test_set_allows_for_the_luck_of_training():
    rng, splits, leads = np.random.default_rng(0), [np.where(np.arange(60) < 16, -1, 0)], []
    for _ in range(150):
        tables = rng.normal(0.4 * CODES[:, None], size=(2, 60, 10))
        first, second = (Scores(cross_validate(it, splits), "fixed", 0, AUC, 60) for it in tables)
        leads.append(first.estimate("roc_auc", minus=second))
    assert np.mean([abs(it.mean) > it.margin for it in leads]) < 0.05


def test_cohorts_that_differ_widen_the_interval_however_large_they_are():
    codes, cohorts = np.arange(2000) % 2, np.arange(2000) // 500
    noise = np.tile(np.random.default_rng(0).normal(size=500), 4)

    def width(skills):
        tested = predictions(expit(np.take(skills, cohorts) * codes + noise), codes, cohorts)
        row = Scores(tested, "cohorts", 0, AUC).summary().iloc[0]
        return row["ci_high"] - row["ci_low"]

    assert width([0.2, 0.7, 1.3, 2]) > 4 * width([1, 1, 1, 1])


def verdict(tested, design, metric, n_methods=1):
    row = Scores(tested, design, 0).summary().set_index("metric").loc[metric]
    return clearly_above_chance(*row[["ci_low", "chance", "p_chance"]], n_methods)


def test_to_give_each_cohort_its_commonest_class_is_not_above_chance():
    cohorts = np.arange(200) // 100
    codes = np.where(np.arange(200) % 10, cohorts, 1 - cohorts)
    assert not verdict(predictions(0.1 + 0.8 * cohorts, codes, cohorts), "cohorts", "accuracy")


@pytest.mark.parametrize(("n_methods", "is_clear"), [(1, True), (10, True), (1000, False)])
def test_twenty_samples_ranked_perfectly_beat_chance_unless_very_many_tried(n_methods, is_clear):
    tested = predictions(0.1 + 0.8 * CODES[:20], CODES[:20], np.arange(20) // 4)
    assert verdict(tested, "cv", "roc_auc", n_methods) == is_clear


def test_chance_for_pr_auc_is_what_a_random_order_gets_in_a_small_fold():
    codes = np.array([0, 0, 0, 0, 1, 1])
    orders = [(first, second) for first in range(6) for second in range(first)]
    expected = np.mean([average_precision_score(np.isin(range(6), it), range(6)) for it in orders])
    own = own_metric(
        "own", MetricSpec(function="sklearn.metrics.average_precision_score", takes="probabilities")
    )
    tested = predictions(np.full(30, 0.5), np.tile(codes, 5), np.arange(30) // 6)
    scores = Scores(tested, "cv", 0, {**METRICS, "own": own})
    assert expected > 0.5
    assert scores.chance("pr_auc") == pytest.approx(expected)
    assert scores.chance("own") == pytest.approx(expected, abs=0.04)
