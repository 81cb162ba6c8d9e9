import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from aggmap.errors import InputError
from aggmap.stats.metrics import METRICS, Resamples


def reference(codes, probabilities):
    """Scikit-learn's answers, averaged over the classes that occur."""
    labels = list(range(probabilities.shape[1]))
    judged = [1] if len(labels) == 2 else np.unique(codes)
    calls = probabilities.argmax(axis=1)

    def macro(function):
        return np.mean([function(codes == k, probabilities[:, k], calls == k) for k in judged])

    with warnings.catch_warnings(action="ignore"):
        return {
            "roc_auc": macro(lambda y, p, _: sk.roc_auc_score(y, p)),
            "pr_auc": macro(lambda y, p, _: sk.average_precision_score(y, p)),
            "accuracy": sk.accuracy_score(codes, calls),
            "balanced_accuracy": sk.balanced_accuracy_score(codes, calls),
            "sensitivity": macro(lambda y, _, called: sk.recall_score(y, called)),
            "specificity": macro(lambda y, _, called: sk.recall_score(~y, ~called)),
            "kappa": sk.cohen_kappa_score(codes, calls),
            "mcc": sk.matthews_corrcoef(codes, calls),
            "log_loss": sk.log_loss(codes, probabilities, labels=labels),
            "brier": sk.brier_score_loss(codes, probabilities, labels=labels),
        }


@st.composite
def predictions(draw):
    """Votes of a few trees, so with ties and zeros. Some classes may be absent; two never are."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n_classes, n_samples = draw(st.integers(2, 6)), draw(st.integers(0, 30))
    n_votes = draw(st.sampled_from([1, 4, 1000]))
    codes = np.r_[0, 1, rng.integers(n_classes, size=n_samples)]
    return codes, rng.multinomial(n_votes, np.ones(n_classes) / n_classes, len(codes)) / n_votes


@given(predictions())
def test_scores_equal_scikit_learns_and_stay_in_range(case):
    codes, probabilities = case
    scores = {metric: METRICS[metric].score(codes, probabilities) for metric in METRICS}
    assert scores == pytest.approx(reference(codes, probabilities))
    for metric, value in scores.items():
        low, high = METRICS[metric].range(probabilities.shape[1])
        assert low - 1e-12 <= value <= high + 1e-12


@given(predictions())
def test_weights_count_as_repeated_samples(case):
    codes, probabilities = case
    counts = np.random.default_rng(0).poisson(1, (len(codes), 3))
    counts[0] += 1
    weighted = Resamples(codes, probabilities, counts.astype(float))
    for column, count in enumerate(counts.T):
        for metric in METRICS:
            expected = METRICS[metric].score(
                codes.repeat(count), probabilities.repeat(count, axis=0)
            )
            assert METRICS[metric](weighted)[column] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(("code", "also_defined"), [(0, "specificity"), (1, "sensitivity")])
def test_a_fold_of_one_class_has_only_the_scores_that_mean_something(code, also_defined):
    probabilities = [[0.8, 0.2], [0.3, 0.7]]
    defined = {m for m in METRICS if not np.isnan(METRICS[m].score([code, code], probabilities))}
    assert defined == {"accuracy", "log_loss", "brier", also_defined}


def test_chance_is_the_best_constant_answer():
    levels = {metric: METRICS[metric].chance([30, 10]) for metric in METRICS}
    entropy = -(0.75 * np.log(0.75) + 0.25 * np.log(0.25))
    expected = [0.5, 0.25, 0.75, 0.5, 1, 1, 0, 0, entropy, 0.75 * 0.25]
    assert list(levels.values()) == pytest.approx(expected, nan_ok=True)
    assert METRICS["balanced_accuracy"].chance([5, 1, 0, 9]) == pytest.approx(1 / 3)


def test_a_failed_fit_gets_no_score():
    with pytest.raises(InputError, match="missing or infinite"):
        METRICS["accuracy"].score([0, 1], [[np.nan, np.nan], [0, 1]])
