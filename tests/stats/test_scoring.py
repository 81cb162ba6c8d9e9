import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from aggmap.errors import InputError
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores

CLASSES = ["well", "ill"]


def predictions(n_samples, n_folds=1, separation=1.0, seed=0):
    """Normal scores ``separation`` apart: the true ROC-AUC is ndtr(separation / sqrt(2))."""
    samples = np.arange(n_samples)
    ill = samples % 2
    p_ill = expit(np.random.default_rng(seed).normal(separation * (ill - 0.5)))
    return pd.DataFrame(
        {
            "repeat": 0,
            "fold": samples // 2 % n_folds,
            "sample": samples.astype(str),
            "group": samples.astype(str),
            "label": np.array(CLASSES)[ill],
            "p_ill": p_ill,
            "p_well": 1 - p_ill,
        }
    )


def summary(frame, design):
    return Scores(Predictions(frame, CLASSES), design, seed=0).summary().set_index("metric")


def test_each_fold_is_scored_alone_with_the_last_class_positive():
    frame = predictions(60, n_folds=3).sample(frac=1, random_state=0).assign(p_other=np.nan)
    scores = Scores(Predictions(frame, CLASSES), "cv", 0).fold_table()
    scores = scores.set_index(["metric", "fold"])["value"]
    for fold, rows in frame.groupby("fold"):
        ill = rows["label"] == "ill"
        assert scores["roc_auc", fold] == pytest.approx(roc_auc_score(ill, rows["p_ill"]))
        assert scores["sensitivity", fold] == pytest.approx((rows["p_ill"][ill] > 0.5).mean())


def test_repeats_add_degrees_of_freedom_to_nadeau_and_bengios_interval_but_no_samples():
    frame = pd.concat(predictions(200, 5, seed=seed).assign(repeat=seed) for seed in range(3))
    losses = [
        log_loss(rows["label"] == "ill", rows["p_ill"])
        for _, rows in frame.groupby(["repeat", "fold"])
    ]
    mean, sd = np.mean(losses), np.std(losses, ddof=1)
    interval = stats.t.interval(0.95, 12, mean, sd * np.sqrt(1 / 5 + 1 / 4))
    row = summary(frame, "cv").loc["log_loss"]
    assert list(row[:5]) == pytest.approx([mean, sd, *interval, 15])


@pytest.mark.parametrize(("design", "n_folds"), [("fixed", 1), ("cohorts", 3), ("folds", 5)])
def test_repeats_of_an_unchanging_split_do_not_narrow_the_interval(design, n_folds):
    once = predictions(60, n_folds)
    thrice = pd.concat(once.assign(repeat=repeat) for repeat in range(3))
    limits = ["ci_low", "ci_high"]
    pd.testing.assert_frame_equal(summary(thrice, design)[limits], summary(once, design)[limits])


def test_copies_of_a_patients_sample_do_not_narrow_the_interval():
    once = predictions(40)
    copied = pd.concat(once.assign(sample=once["sample"] + copy) for copy in "abcde")
    pd.testing.assert_frame_equal(summary(copied, "fixed"), summary(once, "fixed"))


def test_the_bootstrap_error_matches_scipys():
    frame = predictions(120)
    expected = stats.bootstrap(
        [frame.query("label == @name")["p_ill"] for name in CLASSES],
        lambda well, ill, axis: stats.mannwhitneyu(ill, well, axis=axis).statistic / 60**2,
        n_resamples=2000,
        method="percentile",
        rng=0,
    ).standard_error
    estimate = Scores(Predictions(frame, CLASSES), "fixed", seed=0).estimate("roc_auc")
    assert estimate.standard_error == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(("design", "n_folds"), [("fixed", 1), ("cv", 5), ("cohorts", 5)])
def test_ten_patients_all_right_are_no_certainty(design, n_folds):
    rows = summary(predictions(10, n_folds, separation=1000), design)
    assert rows.loc["accuracy", "mean"] == 1
    assert rows.loc["accuracy", "ci_low"] == pytest.approx(0.025 ** (1 / 10))
    assert (rows["ci_high"] - rows["ci_low"] > 0.05).all()


def test_a_cohort_of_one_class_is_left_out_of_the_metrics_that_need_two():
    frame = predictions(90, 3).query("fold > 0 or label == 'ill'")
    rows = summary(frame, "cohorts")
    assert rows.loc[["roc_auc", "specificity", "accuracy"], "n_folds"].tolist() == [2, 2, 3]
    others = summary(frame.query("fold > 0"), "cohorts")
    assert rows.loc["roc_auc", "mean"] == others.loc["roc_auc", "mean"]
    assert rows.loc["roc_auc", "ci_low"] < rows.loc["roc_auc", "mean"]


@pytest.mark.parametrize("design", ["cv", "cohorts"])
def test_a_metric_undefined_in_every_fold_has_no_score(design):
    frame = predictions(20).assign(fold=np.arange(20) % 2)
    row = summary(frame, design).loc["roc_auc"]
    assert row["n_folds"] == 0
    assert row.drop("n_folds").isna().all()


def test_an_unknown_label_is_refused():
    with pytest.raises(InputError, match="'ill'"):
        Scores(Predictions(predictions(10), ["well", "sick"]), "cv", 0)


@pytest.mark.parametrize(
    ("design", "n_samples", "n_folds", "separation"),
    [("fixed", 10, 1, 2.5), ("fixed", 100, 1, 1.0), ("cv", 40, 5, 2.5)],
)
def test_intervals_cover_the_true_score(design, n_samples, n_folds, separation):
    truth = pd.Series(
        stats.norm.cdf([separation / np.sqrt(2), separation / 2]), ["roc_auc", "accuracy"]
    )
    covered = []
    for seed in range(100):
        rows = summary(predictions(n_samples, n_folds, separation, seed), design).loc[truth.index]
        covered.append(truth.between(rows["ci_low"], rows["ci_high"]))
    assert np.mean(covered, axis=0).min() >= 0.93
