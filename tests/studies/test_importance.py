import numpy as np
import pandas as pd
import pytest
from scipy.stats import kruskal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline

from aggmap import AggMap, AggMapNetClassifier, effect_explain, shapley_explain, simply_explain
from aggmap.benchmark.fitting import Fitter
from aggmap.benchmark.preprocessing import VarianceFilter
from aggmap.datasets.record import Dataset
from aggmap.errors import InputError
from aggmap.maps.rivals import RandomLayout
from aggmap.models.average import WeightedAverage
from aggmap.spec.detection import Detection
from aggmap.spec.method import Method
from aggmap.spec.parts import BlockFilters
from aggmap.stats.biomarkers import biomarker_table, fold_agreement
from aggmap.stats.rank_sums import rank_sum_tests
from aggmap.studies.measures.importance import explain_fold

CLASSES = ("well", "mild", "ill")


@pytest.fixture
def fold():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 6)), columns=list("fedcba"))
    codes = table.to_numpy()[:, :3].argmax(axis=1)
    return table[:45], codes[:45], table[45:], codes[45:]


def wide(importances):
    return importances.pivot(index="feature", columns="class", values="importance")


def test_the_default_explains_held_out_rows_against_the_training_mean(fold):
    train, train_codes, test, test_codes = fold
    model = LogisticRegression().fit(train, train_codes)
    found = explain_fold(model, *fold, CLASSES, {}, 0)
    assert list(found) == ["feature", "class", "importance"]
    assert found[["feature", "class"]].to_numpy().tolist()[:3] == [["f", name] for name in CLASSES]
    expected = effect_explain(model, test, reference=train)
    np.testing.assert_allclose(found["importance"], expected.stack())
    found = explain_fold(model, *fold, CLASSES, {"explainer": "simply"}, 0)
    expected = simply_explain(model, test, test_codes, reference=train, background="mean")
    np.testing.assert_allclose(found["importance"], expected.stack())


def test_options_choose_the_explainer_and_the_rows(fold):
    train, train_codes, _, _ = fold
    model = LogisticRegression().fit(train, train_codes)
    options = {"explainer": "shapley", "on": "train", "background": "min"}
    found = explain_fold(model, *fold, CLASSES, options, 0)
    expected = shapley_explain(model, train, background="min")
    np.testing.assert_allclose(found["importance"], expected.stack())


def test_a_test_fold_may_lack_a_class(fold):
    train, train_codes, test, test_codes = fold
    model, kept = LogisticRegression().fit(train, train_codes), test_codes < 2
    found = explain_fold(model, train, train_codes, test[kept], test_codes[kept], CLASSES, {}, 0)
    assert wide(found).shape == (6, 3)
    assert wide(found).idxmax()["well"] == "f"
    assert np.isfinite(found["importance"]).all()


@pytest.mark.parametrize("kind", ["pipeline", "network"])
def test_filtered_features_have_importance_zero(fold, kind):
    train, train_codes, _, _ = fold
    kept = list(train.var().nlargest(4).index)
    model = {
        "pipeline": make_pipeline(
            make_column_transformer(("passthrough", kept)), LogisticRegression()
        ),
        "network": AggMapNetClassifier(RandomLayout(max_features=4), epochs=1, random_state=0),
    }[kind].fit(train, train_codes)
    used = wide(explain_fold(model, *fold, CLASSES, {}, 0)).any(axis=1)
    assert used.to_dict() == {name: name in kept for name in train}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"explainer": "shap"}, "Did you mean 'shapley'"),
        ({"on": "training"}, "Did you mean 'train'"),
        ({"explainer": "simply", "backgrond": "min"}, "Did you mean 'background'"),
        ({"local": True}, "Unknown option"),
        ({"explainer": "simply", "log": True}, "needs `standardise`"),
    ],
)
def test_bad_options_are_refused(fold, options, message):
    with pytest.raises(InputError, match=message):
        explain_fold(None, *fold, CLASSES, options, 0)


def study(n_samples, n_features, shifts, variants=({},), **settings):
    """Three folds of AggMapNet, each with its own map. The first features are the markers."""
    codes = np.arange(n_samples) % 2
    values = np.random.default_rng(0).normal(size=(n_samples, n_features))
    values[:, : len(shifts)] += np.outer(codes, shifts)
    table = pd.DataFrame(values).add_prefix("f").add_prefix("s", axis=0)
    dataset = Dataset(table, np.array(["well", "ill"])[codes], ("well", "ill"))
    importances = []
    for number, (train, test) in enumerate(StratifiedKFold(3).split(table, codes)):
        parts = table.iloc[train], codes[train], table.iloc[test], codes[test]
        model = AggMapNetClassifier(random_state=number, **settings).fit(*parts[:2])
        parity = (model.layout_.positions_[["row", "column"]] % 2 @ [2, 1]).rename("parity")
        for variant, options in enumerate(variants):
            found = explain_fold(model, *parts, dataset.classes, options, 0).join(parity, "feature")
            importances.append(found.assign(repeat=0, fold=number, variant=variant))
    return pd.concat(importances, ignore_index=True), dataset


@pytest.mark.slow
def test_aggmapnet_recovers_raised_and_lowered_markers():
    importances, dataset = study(150, 36, [1.5, 1.5, -1.5, -1.5], epochs=30)
    table = biomarker_table(importances, rank_sum_tests(dataset), top_k=5)
    stable = table[table["stable"]].set_index("feature")["direction"].to_dict()
    assert stable == {"f0": "higher", "f1": "higher", "f2": "lower", "f3": "lower"}
    assert set(table["feature"][:4]) == set(stable)
    assert fold_agreement(importances, dataset, rank_sum_tests(dataset), 5, 0)["above_chance"].all()


@pytest.mark.slow
def test_aggmapnet_finds_nothing_where_labels_mean_nothing():
    importances, dataset = study(150, 36, [], epochs=30)
    assert not biomarker_table(importances, rank_sum_tests(dataset), top_k=5)["stable"].any()
    assert not fold_agreement(importances, dataset, rank_sum_tests(dataset), 5, 0)[
        "above_chance"
    ].any()


@pytest.mark.slow
def test_importance_does_not_depend_on_a_cells_parity():
    """In the paper's setting for COV-S, where 39 of its top 50 sit on odd rows and columns."""
    published = {"on": "train", "background": "global_min", "overwrite": "cell"}
    published["explainer"] = "simply"
    settings = {"layout": AggMap(scaling="standard"), "kernel_size": 5, "epochs": 30}
    importances, _ = study(45, 400, [1.5] * 8, [{}, published], **settings)
    p_values, shares = [], []
    for _, found in importances[importances["class"] == "ill"].groupby("variant"):
        p_values.append(kruskal(*found.groupby("parity")["importance"].agg(list)).pvalue)
        top = found[found.groupby("fold")["importance"].rank(ascending=False) <= 50]
        shares.append(top["parity"].value_counts(normalize=True).max())
    # The published variant is the control: it shows that this table can bring out the fault.
    assert p_values[0] > 0.01 > p_values[1]
    assert shares[0] < 0.4 < shares[1]


@pytest.mark.parametrize("averaged", [False, True])
def test_features_that_the_filter_drops_cost_nothing_and_score_zero(averaged):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2500))).add_prefix("f")
    table.iloc[:, :3] *= 10
    codes = (table["f0"] > 0).to_numpy(int)
    model = Pipeline([("filter", VarianceFilter(3)), ("estimator", LogisticRegression())])
    model.fit(table, codes)
    if averaged:
        network = AggMapNetClassifier(RandomLayout(max_features=2), epochs=1, random_state=0)
        model = WeightedAverage([network.fit(table, codes), model], [0.2, 0.8])
    found = explain_fold(model, table, codes, table, codes, "ab", {"explainer": "shapley"}, 0)
    scores = wide(found)["b"]
    assert (len(scores), scores.idxmax()) == (2500, "f0")
    assert set(scores.index[scores != 0]) == {"f0", "f1", "f2"}


@pytest.mark.parametrize(
    "steps",
    [
        {"detection": Detection(0.7, "median", None, 0), "max_features": 4},
        {"detection": Detection(None, "minimum", None, 0), "max_features": 4},
        {"max_features": 4, "panel": 2},
        {"blocks": (BlockFilters("a", Detection(None, "minimum", None, 0)),), "panel": 3},
    ],
)
def test_a_model_behind_several_filters_is_explained_as_on_the_whole_table(fold, steps):
    train, test = (it.add_prefix("a:").mask(it.to_numpy() < -1.5) for it in fold[::2])
    method = Method("sklearn.linear_model.LogisticRegression", scale=True, **steps)
    model = Fitter(method).fit({}, (train, fold[1]))
    found = explain_fold(model, train, fold[1], test, fold[3], CLASSES, {}, 0)
    expected = effect_explain(model, test, reference=train)
    np.testing.assert_allclose(found["importance"], expected.stack(), atol=1e-5)
