from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from aggmap.datasets.record import Dataset
from aggmap.models.lasso import LassoClassifier
from aggmap.stats import biomarkers
from aggmap.stats.rank_sums import rank_sum_tests
from aggmap.studies.measures.importance import explain_fold


def biomarker_table(importances, dataset, top_k):
    return biomarkers.biomarker_table(importances, rank_sum_tests(dataset), top_k)


def fold_agreement(importances, dataset, top_k, seed, held_out_loss=False):
    tests = rank_sum_tests(dataset)
    return biomarkers.fold_agreement(importances, dataset, tests, top_k, seed, held_out_loss)


def planted(shifts=(), n_features=40, classes=("well", "ill"), seed=0):
    """Sixty samples. In the last class the first features are shifted."""
    labels = np.resize(classes, 60)
    values = np.random.default_rng(seed).normal(size=(60, n_features))
    values[:, : len(shifts)] += np.outer(labels == classes[-1], shifts)
    table = pd.DataFrame(values, dtype=np.float32).add_prefix("f").add_prefix("s", axis=0)
    return Dataset(table, labels, classes)


def cross_validated(model, dataset, **options):
    table, codes, found = dataset.table, dataset.codes, []
    for number, (train, test) in enumerate(StratifiedKFold(5).split(table, codes)):
        parts = table.iloc[train], codes[train], table.iloc[test], codes[test]
        fold = explain_fold(model.fit(*parts[:2]), *parts, dataset.classes, options, 0)
        found.append(fold.assign(repeat=0, fold=number))
    return pd.concat(found)


def long(by_fold):
    """Importances for the class "ill" from an array (n_folds, n_features)."""
    frame = pd.DataFrame(by_fold).add_prefix("f").rename_axis(index="fold", columns="feature")
    return frame.stack().rename("importance").reset_index().assign(repeat=0, **{"class": "ill"})


@pytest.mark.parametrize("model", [LogisticRegression(), LassoClassifier(0.3, random_state=0)])
def test_planted_markers_are_stable_and_agreed_on(model):
    dataset = planted([2, -2, 2], n_features=100)
    importances = cross_validated(model, dataset)
    table = biomarker_table(importances, dataset, top_k=5)
    stable = table[table["stable"]].set_index("feature")["direction"].to_dict()
    assert stable == {"f0": "higher", "f1": "lower", "f2": "higher"}
    assert set(table["class"]) == {"ill"}
    assert table["rank"][:3].tolist() == [1, 2, 3]
    assert fold_agreement(importances, dataset, 5, 0)["above_chance"].tolist() == [True]


@pytest.mark.parametrize("explainer", ["effect", "simply"])
def test_shuffled_labels_give_nothing_although_features_recur(explainer):
    stable, agreements = [], []
    for seed in range(8):
        real = planted([2, -2, 2], seed=seed)
        labels = np.random.default_rng(seed).permutation(real.labels)
        dataset = Dataset(real.table, labels, real.classes)
        importances = cross_validated(LogisticRegression(), dataset, explainer=explainer)
        stable.append(biomarker_table(importances, dataset, 5)["stable"].any())
        agreements.append(fold_agreement(importances, dataset, 5, seed, explainer == "simply"))
    agreement = pd.concat(agreements)
    assert sum(stable) <= 1  # each has a 5% chance
    assert agreement["above_chance"].sum() <= 1
    assert agreement["overlap"].mean() > 1.5 * 5 / 40  # independent lists would share 5 in 40
    # Chance is reckoned for the measure at hand: the overlap alone must not mislead either.
    assert (agreement["overlap_p_value"] < 0.05).sum() <= 1
    assert agreement["chance_overlap"].mean() > agreement["overlap"].mean()


def test_three_shared_markers_do_not_drown_in_a_long_list():
    by_fold = np.random.default_rng(0).normal(size=(5, 100))
    by_fold[:, :3] += 10
    row = fold_agreement(long(by_fold), planted([2, 2, 2], 100), 20, 0).iloc[0]
    assert row["overlap"] < row["chance_overlap"]
    assert row["above_chance"]
    assert (row["best_k"], row["best_overlap"]) == (3, 1)
    assert row["best_chance_overlap"] < 0.7
    assert row["p_value"] == max(row["overlap_p_value"], row["best_q_value"])


def test_overlap_and_correlation_match_their_definitions():
    by_fold = np.random.default_rng(0).lognormal(size=(4, 40)) * np.arange(1, 41)
    pairs = list(combinations(by_fold, 2))
    shared = [len(np.intersect1d(a.argsort()[-10:], b.argsort()[-10:])) / 10 for a, b in pairs]
    row = fold_agreement(long(by_fold), planted(), top_k=20, seed=0).iloc[0]
    assert (row["n_folds"], row["top_k"]) == (4, 10)  # a quarter of the features
    assert row["overlap"] == pytest.approx(np.mean(shared))
    correlations = [stats.spearmanr(*pair).statistic for pair in pairs]
    assert row["rank_correlation"] == pytest.approx(np.mean(correlations))
    table = biomarker_table(long(by_fold), planted(), 20).set_index("feature")
    assert table.loc["f7", "importance_sd"] == pytest.approx(by_fold[:, 7].std(ddof=1))
    assert table["top_k_share"].sum() == pytest.approx(10)


@pytest.mark.parametrize("n_used", [0, 1])
def test_ties_at_zero_are_neither_a_top_list_nor_agreement(n_used):
    dataset, by_fold = planted([3, 3]), n_used * np.eye(5, 40, k=30)
    table = biomarker_table(long(by_fold), dataset, 10).set_index("feature")
    assert table.loc["f0", ["rank", "top_k_share", "stable"]].tolist() == [40, 0, False]
    row = fold_agreement(long(by_fold), dataset, 10, 0).iloc[0]
    assert row["overlap"] == 0
    assert row["rank_correlation"] <= 0
    assert not row["above_chance"]


def test_a_variance_filter_earns_no_agreement():
    by_fold = np.zeros((5, 400))
    by_fold[:, :40] = np.random.default_rng(0).normal(size=(5, 40))
    row = fold_agreement(long(by_fold), planted([3] * 40, 400), 10, 0).iloc[0]
    assert row["chance_overlap"] > 10 / 40
    assert not row["above_chance"]


@pytest.mark.parametrize("n_repeats", [1, 3])
def test_one_test_set_is_never_stable(n_repeats):
    dataset = planted([3, 3])
    once = long([np.arange(40, 0, -1)])
    importances = pd.concat([once.assign(repeat=repeat) for repeat in range(n_repeats)])
    table = biomarker_table(importances, dataset, 5)
    assert table["q_value"][0] < 0.001
    assert not table["stable"].any()
    agreement = fold_agreement(importances, dataset, 5, 0)
    assert agreement[["overlap", "chance_overlap", "p_value"]].isna().all(axis=None)
    assert agreement["above_chance"].tolist() == [False]


def test_each_of_several_classes_gets_its_rows():
    dataset = planted([4], classes=("a", "b", "c"))
    importances = cross_validated(LogisticRegression(), dataset)
    leaders = biomarker_table(importances, dataset, 1).query("rank == 1").set_index("class")
    assert leaders.loc["c", ["feature", "direction", "stable"]].tolist() == ["f0", "higher", True]
    assert list(leaders.index) == ["a", "b", "c"]
    assert fold_agreement(importances, dataset, 1, 0)["above_chance"][2]


@pytest.mark.slow
def test_the_strongest_markers_of_the_alzheimer_proteome_lead_the_table(mirror):
    sheet = pd.read_excel(mirror / "suite/omiclearn/omiclearn/data/Alzheimer.xlsx", "Data")
    labels = sheet["_primary biochemical AD classification"].dropna()
    table = sheet.loc[labels.index, ~sheet.columns.str.startswith("_")]
    table = np.log10(table.where(table > 0)).dropna(axis=1, thresh=len(table) // 2)
    dataset = Dataset(table, labels.to_numpy(str), tuple(labels.unique()))
    model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(C=0.01))
    found = biomarker_table(cross_validated(model, dataset), dataset, 20).set_index("feature")
    weights = pd.Series(model.fit(table, dataset.codes)[-1].coef_[0], table.columns)
    assert found["rank"][weights.abs().nlargest(7).index].max() <= 20


def test_what_differs_only_between_sites_is_never_stable():
    rng, sites = np.random.default_rng(0), np.repeat(list("abcd"), 40)
    is_ill = rng.random(160) < np.repeat([0.1, 0.2, 0.8, 0.9], 40)
    values = rng.normal(size=(160, 40))
    values[:, :3] += 2 * np.isin(sites, ["c", "d"])[:, None]
    values[:, 3] += 1.5 * is_ill
    table, labels = pd.DataFrame(values).add_prefix("f"), np.where(is_ill, "ill", "well")
    importances = long(np.tile(np.arange(40, 0, -1), (4, 1)))

    def stable(**design):
        found = biomarker_table(importances, Dataset(table, labels, ("well", "ill"), **design), 4)
        return found["feature"][found["stable"]].tolist()

    assert stable() == ["f0", "f1", "f2", "f3"]  # the control: pooled, the sites pass for markers
    assert stable(design="cohorts", folds=sites) == ["f3"]
