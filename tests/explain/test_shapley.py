from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from aggmap import shapley_explain
from aggmap.errors import InputError


def normal_table(n_samples, n_features):
    values = np.random.default_rng(0).normal(size=(n_samples, n_features))
    return pd.DataFrame(values).add_prefix("f")


def test_values_equal_the_definition_over_all_orders():
    table = normal_table(30, 4)
    labels = table.iloc[:, :3].idxmax(axis=1)
    model = LogisticRegression().fit(table, labels)
    exact = pd.DataFrame(0.0, table.columns, model.classes_)
    for order in permutations(table):
        steps = [table.min()]
        for name in order:
            steps.append(steps[-1].mask(table.columns == name, table.iloc[0]))
        exact.loc[list(order)] += np.diff(model.predict_proba(pd.DataFrame(steps)), axis=0) / 24

    options = {"reference": table, "background": "min"}
    np.testing.assert_allclose(shapley_explain(model, table[:1], **options), exact.abs(), atol=1e-8)
    local = shapley_explain(model, table[:1], ["f1"], local=True, **options)
    assert local[0].min() < 0 < local[0].max()
    np.testing.assert_allclose(local[0], exact["f1"], atol=1e-8)
    predicted = shapley_explain(model, table[:1], local=True, **options)
    np.testing.assert_allclose(predicted[0], exact[model.predict(table[:1])[0]], atol=1e-8)


@pytest.mark.parametrize("background", ["mean", "all", "random", "kmeans"])
def test_a_linear_model_gets_slope_times_distance_for_all_its_features(background):
    table, slopes = normal_table(20, 15), np.arange(1, 31).reshape(15, 2)
    model = LinearRegression().fit(table, table @ slopes)
    options = {"background": background, "n_background": 20, "n_evaluations": 200}
    local = shapley_explain(model, table[:2], reference=table, local=True, **options)
    distance = (table.iloc[1] - table.mean()).to_numpy()
    np.testing.assert_allclose(local[1], slopes * distance[:, None], atol=1e-6)


def test_aggmapnet_values_add_up_and_are_seeded(network):
    model, table, _ = network(28)

    def explain(seed):
        options = {"n_evaluations": 100, "local": True, "random_state": seed}
        return shapley_explain(model, table[:1], ["b"], reference=table, **options)[0]

    state = np.random.get_state()[1].copy()  # noqa: NPY002
    sample, mean = model.predict_proba(pd.DataFrame([table.iloc[0], table.mean()]))[:, 1]
    assert explain(0).sum() == pytest.approx(sample - mean, abs=1e-5)
    assert explain(0).equals(explain(0))
    assert not explain(0).equals(explain(1))
    np.testing.assert_array_equal(np.random.get_state()[1], state)  # noqa: NPY002


@pytest.mark.parametrize(
    ("n_features", "options", "message"),
    [
        (2001, {}, "at most 2,000 features"),
        (2000, {"background": "all"}, "3 GB with 30 background rows"),
        (20, {"n_evaluations": 10}, "at least twice"),
        (20, {"background": "k-means"}, "Did you mean 'kmeans'"),
    ],
)
def test_what_cannot_work_is_refused_at_once(n_features, options, message):
    table = normal_table(30, n_features)
    with pytest.raises(InputError, match=message):
        shapley_explain(LinearRegression().fit(table, table["f0"]), table, **options)
