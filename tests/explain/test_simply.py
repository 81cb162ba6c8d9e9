import numpy as np
import pandas as pd
import pytest
from scipy.signal import convolve2d
from scipy.stats import zscore
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from aggmap import simply_explain
from aggmap.errors import InputError
from aggmap.explain import adapters


def losses(model, labels, outputs):
    if not hasattr(model, "classes_"):
        return np.array([mean_squared_error(labels, outputs)])
    columns = zip(model.classes_, outputs.T, strict=True)
    return np.array([log_loss(labels == c, p, labels=[False, True]) for c, p in columns])


def brute_force(model, table, labels, background):
    predict = getattr(model, "predict_proba", model.predict)
    before = losses(model, labels, predict(table))
    blanked = (table.assign(**{name: background[name]}) for name in table)
    return pd.DataFrame(
        [losses(model, labels, predict(t)) - before for t in blanked], table.columns
    )


@pytest.fixture
def samples():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 5)), columns=list("vwxyz"))
    return table, table[["v", "w", "x"]].idxmax(axis=1).to_numpy(str)


@pytest.mark.parametrize("n_classes", [3, 0])
@pytest.mark.parametrize("background", ["mean", "min"])
def test_aggmapnet_equals_brute_force(network, n_classes, background):
    model, table, labels = network(28) if n_classes else network(28, n_classes=0)
    expected = brute_force(model, table[:4], labels[:4], table.agg(background))
    shuffled = table[:4].iloc[:, ::-1].assign(note="ignored")
    scores = simply_explain(model, shuffled, labels[:4], reference=table, background=background)
    assert expected.abs().max().max() > 0.01
    np.testing.assert_allclose(scores.loc[table.columns], expected, atol=1e-4)


def test_the_published_variant_follows_the_papers_steps(network):
    model, table, labels = network(28)  # 6 x 5 cells, two of them empty
    images = model.layout_.transform(table)
    before, raw = losses(model, labels, model.predict_images(images)), np.empty((6, 5))
    for row, column in np.ndindex(6, 5):
        blanked = images.copy()
        blanked[:, row, column] = images.min()
        raw[row, column] = (losses(model, labels, model.predict_images(blanked)) - before)[0]
    bell = np.exp(-(np.arange(-2, 3) ** 2) / 2)
    logs = np.log(np.maximum(raw, raw[raw > 0].min()))
    smoothed = convolve2d(zscore(logs, axis=None), np.outer(bell, bell) / bell.sum() ** 2, "same")

    cells = tuple(model.layout_.positions_[["row", "column"]].to_numpy().T)
    published = {"overwrite": "cell", "background": "global_min"}
    scores = simply_explain(model, table, labels, **published)
    np.testing.assert_allclose(scores["a"], raw[cells], atol=1e-4)
    steps = {"log": True, "standardise": True, "smooth": True}
    scores = simply_explain(model, table, labels, **published, **steps)
    np.testing.assert_allclose(scores["a"], smoothed[cells], atol=1e-3)


@pytest.mark.parametrize("background", ["mean", "median", "min", "global_min", "zero"])
@pytest.mark.parametrize("imputer", [SimpleImputer, KNNImputer])  # only the first can be traced
def test_any_classifier_equals_brute_force(samples, background, imputer, monkeypatch):
    monkeypatch.setattr(adapters, "_BATCH_ROWS", 7)  # batches then end in mid-sample
    table, labels = samples
    table.iloc[::4, 1] = np.nan
    model = make_pipeline(imputer(), LogisticRegression()).fit(table, labels)
    fixed = {"global_min": table.min().min(), "zero": 0.0}
    row = dict.fromkeys(table, fixed[background]) if background in fixed else table.agg(background)
    scores = simply_explain(model, table.iloc[:, ::-1], labels, background=background)
    assert list(scores.columns) == ["v", "w", "x"]
    np.testing.assert_allclose(scores, brute_force(model, table, labels, row), atol=1e-9)


def test_a_local_score_is_one_samples_mean_over_classes(network):
    model, table, labels = network(28)
    local = simply_explain(model, table, labels, local=True)
    alone = brute_force(model, table[2:3], labels[2:3], table.mean()).mean(axis=1)
    np.testing.assert_allclose(local.loc[table.columns, 2], alone, atol=1e-4)


def test_a_linear_regression_loses_each_features_variance(samples):
    values = samples[0].to_numpy()
    slopes = np.array([[3, 0], [-2, 0], [0, 1], [0, 0], [0, 0]])
    model = LinearRegression().fit(values, values @ slopes)
    scores = simply_explain(model, values, values @ slopes)
    assert list(scores.index) == ["x0", "x1", "x2", "x3", "x4"]
    np.testing.assert_allclose(scores, slopes**2 * values.var(axis=0)[:, None], atol=1e-9)


def test_one_pass_serves_all_classes_and_none_is_spent_at_the_background(samples):
    table, labels = samples
    table = table.clip(lower=0)
    model, rows = BernoulliNB().fit(table, labels), []  # it has no shortcut
    predict = model.predict_proba
    model.predict_proba = lambda batch: rows.append(len(batch)) or predict(batch)
    simply_explain(model, table, labels, background="min")
    assert rows == [len(table), np.count_nonzero(table)]


def test_samples_wholly_at_the_background_score_zero(network):
    model, table, labels = network(28)
    steps = {"log": True, "standardise": True}
    scores = simply_explain(model, table[:1], labels[:1], reference=table[:1], **steps)
    assert not scores.any(axis=None)


def test_unused_and_unmeasured_features_score_exactly_zero(samples):
    table, labels = samples
    forest = RandomForestClassifier(5, random_state=0).fit(table.assign(y=1, z=np.nan), labels)
    scores = simply_explain(forest, table, labels, reference=table.assign(z=np.nan))
    assert scores.any(axis=1).tolist() == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t, y: {"background": "minimum"}, "Did you mean 'min'"),
        (lambda t, y: {"overwrite": "cells"}, "Did you mean 'cell'"),
        (lambda t, y: {"smooth": True}, "AggMapNet only"),
        (lambda t, y: {"labels": y[1:]}, "29 labels for 30 samples"),
        (lambda t, y: {"labels": np.zeros(30, int)}, "knows the classes 'v', 'w', 'x', not '0'"),
        (lambda t, y: {"reference": t.drop(columns="z")}, "lacks 1 of the 5"),
        (lambda t, y: {"table": t[:1], "labels": y[:1]}, "its own background"),
        (lambda t, y: {"model": LinearSVC().fit(t, y)}, "CalibratedClassifierCV"),
    ],
)
def test_bad_input_is_refused(samples, change, message):
    table, labels = samples
    arguments = {"model": LogisticRegression().fit(table, labels), "table": table, "labels": labels}
    with pytest.raises(InputError, match=message):
        simply_explain(**arguments | change(table, labels))
