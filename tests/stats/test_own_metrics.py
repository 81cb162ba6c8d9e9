import numpy as np
import pandas as pd
import pytest
from scipy import stats

from aggmap.errors import InputError
from aggmap.plan.plan import Plan
from aggmap.spec.metric import MetricSpec
from aggmap.stats.own_metrics import all_metrics, check_metric, own_metric
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores

F1 = {"function": "sklearn.metrics.f1_score", "takes": "classes"}


def scikit_learns(function, takes="classes", **keys):
    return MetricSpec(function=f"sklearn.metrics.{function}", takes=takes, **keys)


def predictions(n_classes=2, n_folds=3, skill=1.0):
    samples = np.arange(60)
    codes, classes = samples % n_classes, list("abc")[:n_classes]
    odds = np.exp(np.random.default_rng(0).normal(skill * np.eye(n_classes)[codes]))
    leading = {"repeat": 0, "fold": samples // 6 % n_folds, "sample": samples, "group": samples}
    leading["label"] = np.take(classes, codes)
    return Predictions.from_probabilities(leading, odds / odds.sum(1, keepdims=True), classes)


@pytest.mark.parametrize(
    ("built_in", "spec", "n_classes", "design"),
    [
        ("balanced_accuracy", scikit_learns("balanced_accuracy_score"), 3, "fixed"),
        (
            "brier",
            scikit_learns("brier_score_loss", "probabilities", lower_is_better=True),
            2,
            "cv",
        ),
    ],
)
def test_a_function_gets_the_interval_of_its_built_in_twin(built_in, spec, n_classes, design):
    tested = predictions(n_classes, n_folds=1 if design == "fixed" else 5)
    summary = Scores(tested, design, 0, all_metrics({"own": spec})).summary().set_index("metric")
    pd.testing.assert_series_equal(summary.loc["own"], summary.loc[built_in], check_names=False)


def test_an_error_rate_of_zero_gets_the_exact_binomial_interval():
    metrics = all_metrics({"errors": scikit_learns("zero_one_loss", lower_is_better=True)})
    row = Scores(predictions(n_folds=5, skill=100), "cv", 0, metrics).summary().iloc[-1]
    exact = stats.binomtest(0, 60).proportion_ci()
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(exact))


def test_chance_for_f1_is_to_call_every_sample_positive():
    assert own_metric("f1", MetricSpec(**F1)).chance([30, 10]) == pytest.approx(2 * 10 / (10 + 40))


def test_a_function_that_refuses_a_fold_without_every_class_has_no_score_there():
    spec = scikit_learns("log_loss", "probabilities", lower_is_better=True, bounds=[0, 40])
    assert np.isnan(own_metric("loss", spec).score([1, 1], [[0.2, 0.8], [0.4, 0.6]]))


@pytest.mark.parametrize(
    ("spec", "n_classes", "words"),
    [
        (scikit_learns("f1_scor"), 2, "Did you mean 'f1_score'"),
        (scikit_learns("f1_score"), 3, "fails when it is given the classes of 3 classes"),
        (scikit_learns("f1_score", "probabilities"), 2, "given the probabilities"),
        (scikit_learns("f1_score", params={"mean": "macro"}), 2, "'mean'"),
        (scikit_learns("confusion_matrix"), 2, "fails"),
        (scikit_learns("zero_one_loss"), 2, "does not fit its `lower_is_better`"),
        (scikit_learns("matthews_corrcoef"), 2, "gave -1, outside its `bounds`"),
    ],
)
def test_a_faulty_metric_is_refused_before_training(spec, n_classes, words):
    with pytest.raises(InputError, match=words):
        check_metric(own_metric("own", spec), n_classes)


def plan(root, **config):
    run = {"datasets": ["wdbc"], "methods": ["lgr"]}
    return Plan({"name": "n", "run": run, **config}, root / "workflow")


def test_a_metric_changes_what_is_trained_only_if_it_is_tuned_by(root):
    def cells(tune_by, **changes):
        return set(plan(root, cv={"tune_by": tune_by}, metrics={"f1": F1 | changes}).cells)

    assert cells("brier") == set(plan(root).cells)
    assert cells("f1") == cells("f1", title="F1") != cells("f1", params={"average": "macro"})


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"cv": {"tune_by": "rocauc"}}, "Did you mean 'roc_auc'"),
        ({"cv": {"tune_by": "sensitivity"}}, "cannot tune by 'sensitivity'"),
        ({"metrics": {"mcc": F1}}, "a built-in metric has that name"),
        ({"metrics": {"f1": F1 | {"bounds": [1, 0]}}}, "two finite numbers"),
        ({"metrics": {"f1": F1 | {"function": "absent.py:f"}}}, "no file 'absent.py'"),
        ({"metrics": {"f1": {"function": F1["function"]}}}, "takes"),
    ],
)
def test_a_faulty_config_is_refused(root, config, words):
    with pytest.raises(InputError, match=words):
        plan(root, **config)
