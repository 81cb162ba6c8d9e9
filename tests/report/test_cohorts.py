"""Covariates and sites on planted truth, from the config to the report's first lines."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale

from aggmap.benchmark.evaluate import save_fold, train
from aggmap.benchmark.fold_result import FoldResult
from aggmap.benchmark.splits import load_split_data
from aggmap.benchmark.stacking import predict_from_covariates
from aggmap.errors import InputError
from aggmap.report.outline import experiment_findings, write_report
from aggmap.report.wording import p_clause

N = 240
CODES = np.arange(N) % 2


def noise(seed, width=None):
    return np.random.default_rng(seed).normal(size=(N, width) if width else N)


def finish(project, values, facts, codes=CODES, studies=(), **entry):
    """Run an untuned logistic regression on ``values``, with the columns ``facts`` beside them."""
    table = pd.DataFrame(values).add_prefix("s", axis=0).add_prefix("g")
    table = table.assign(label=np.array(["well", "ill"])[codes], **facts)
    project.dataset(edit=lambda _: table, **entry)
    project.config["methods"]["lgr"] = {"params": {"C": 0.01}}
    return project.finish(studies=list(studies))


def finding(results):
    return experiment_findings(results.experiments[0])[0]


def answer(results, question):
    return next(point.text for point in finding(results).points if question in point.lead_in)


def aucs(results, table, by):
    return results.tables[table].query("metric == 'roc_auc'").set_index(by)["mean"]


def with_covariates(project, values, age):
    facts = {"age": np.where(np.arange(N) == 7, np.nan, 60 + 8 * age), "sex": [*"ffmm?"] * (N // 5)}
    return finish(project, values, facts, studies=["covariates"], covariates=["age", "sex"])


def test_features_that_only_track_age_add_nothing_to_it(project):
    age = noise(0) + 1.5 * CODES
    results = with_covariates(project, noise(1, 30) + age[:, None], age)
    scores = aucs(results, "covariates", "inputs")
    assert scores["features"] == aucs(results, "summary", "method")["lgr"] > 0.8
    assert scores["covariates"] == pytest.approx(roc_auc_score(CODES, age), abs=0.02)
    assert answer(results, "covariates").startswith("That is not shown")


def test_age_does_not_drown_among_features_and_the_test_labels_are_not_used(project, monkeypatch):
    # A fit on these 600 columns is perfect on its training samples, which would crowd out age.
    results = with_covariates(project, noise(1, 600), noise(0) + 1.5 * CODES)
    scores = aucs(results, "covariates", "inputs")
    assert scores["features"] < 0.65 < 0.8 < scores["covariates"] < scores["both"] + 0.02

    monkeypatch.chdir(project.folder)
    (cell,), paths = project.plan.cells.values(), project.plan.paths
    dataset, splits = load_split_data(paths.data(cell.task), paths.splits(cell.task))
    fold, folder = splits.outer[0], project.folder / "refitted"
    before = predict_from_covariates(dataset, fold, FoldResult.find(fold, paths.folds(cell)))
    dataset.labels[fold.test] = "ill"
    dataset.covariates.iloc[fold.test[1:], 0] = 1000
    save_fold(train(cell, dataset, fold), dataset, fold, folder)
    after = predict_from_covariates(dataset, fold, FoldResult(folder))
    assert after["p_ill"][0] == pytest.approx(before["p_ill"][0])


def test_features_with_a_signal_of_their_own_add_to_age_for_every_method(project):
    age = noise(0) + CODES
    project.skilled({"B": 0}).config["cv"]["outer"] = 8
    project.skilled({"A": 3}).config["methods"]["ensemble"] = {"members": ["A", "lgr"]}
    results = with_covariates(project, noise(1, 6) + CODES[:, None], age)
    scores = aucs(results, "covariates", ["method", "inputs"]).unstack()
    gains = scores["both"] - scores["covariates"]
    assert gains["lgr"] > 0.15 and gains["ensemble"] > 0.05 and abs(gains["B"]) < 0.03
    assert answer(results, "covariates").startswith("Yes")
    write_report(results.folder)
    assert "covariates and features" in (results.folder / "tables.md").read_text()


def test_a_study_says_which_key_it_lacks(project):
    for study in ("covariates", "batch"):
        with pytest.raises(InputError, match=f"needs a dataset with `{study}`"):
            project.dataset().skilled({"A": 1}).finish(studies=[study])


def test_a_score_that_comes_from_the_site_alone_is_exposed(project):
    is_b = np.where(CODES, noise(0) > -1, noise(0) > 1)
    sites = np.where(is_b, "007", "NA2")
    results = finish(project, noise(1, 10) + 2 * is_b[:, None], {"site": sites}, batch="site")
    assert aucs(results, "summary", "method")["lgr"] > 0.75
    assert finding(results).verdict.count("not shown to beat chance within batches") == 1
    assert answer(results, "site or batch").startswith("The batch may explain")

    batch = results.tables["batch"].set_index("metric").loc["accuracy"]
    assert batch["mean"] > 0.98
    assert batch["accuracy_from_class"] == pytest.approx((is_b == CODES).mean())
    tested = results.tables["predictions"].set_index("sample").loc[[f"s{i}" for i in range(N)]]
    for site, auc in aucs(results, "cohorts", "cohort").items():
        assert auc == pytest.approx(
            roc_auc_score(CODES[sites == site], tested["p_ill"][sites == site])
        )


def test_a_real_signal_holds_within_many_small_batches_and_raises_no_alarm(project):
    plates = [f"plate {number // 20}" for number in range(N - 1)] + ["alone"]
    results = finish(project, noise(1, 4) + 0.7 * CODES[:, None], {"run": plates}, batch="run")
    assert finding(results).verdict.endswith("beats chance.")
    assert answer(results, "site or batch").startswith("The batch alone does not")
    assert "alone has no well samples" in answer(results, "site or batch")
    batch = results.tables["batch"].set_index("metric").loc["accuracy"]
    assert batch["n_batches"] == 12 and batch["mean"] < 0.2


def test_a_left_out_site_whose_cases_are_missed_is_named_in_the_verdict(project):
    sites = np.repeat(["Berlin", "Kiel", "Lund", "Oslo", "Rome"], N // 5)
    codes = np.where(sites == "Kiel", 0, CODES)
    values = noise(1, 10) + 2 * codes[:, None] - 2.5 * (sites == "Lund")[:, None]
    project.config["methods"] = {"lgr": {}, "B": {"base": "lgr"}}
    results = finish(project, values, {"site": sites}, codes, leave_out="site", batch="site")
    assert aucs(results, "cohorts", ["method", "cohort"])["lgr", "Lund"] > 0.95
    assert finding(results).verdict.endswith("But Logistic regression fails in Lund.")
    assert answer(results, "Other methods") == "B fails in Lund."
    tested = results.tables["predictions"].query("method == 'lgr'").set_index("sample")
    found = tested.loc[[f"s{i}" for i in range(96, 144)]].query("label == predicted == 'ill'")
    assert f"({len(found)} of 24 ill samples)" in answer(results, "Failure in Lund")
    assert "Kiel has no ill samples" in answer(results, "site or batch")

    components = results.tables["components"]
    expected = PCA(2).fit(scale(values))
    assert list(components["cohort"]) == list(sites)
    assert components["pc1_share"][0] == pytest.approx(expected.explained_variance_ratio_[0])
    assert (
        abs(np.corrcoef(components["pc2"], expected.transform(scale(values))[:, 1])[0, 1]) > 0.999
    )
    write_report(results.folder)
    assert "0 of 0" in (results.folder / "tables.md").read_text()


def test_a_low_sensitivity_beside_a_high_auc_is_in_the_verdict(project):
    codes = (np.arange(N) % 8 == 0).astype(int)
    results = finish(project, noise(1, 4) + 1.2 * codes[:, None], {}, codes)
    assert aucs(results, "summary", "method")["lgr"] > 0.9
    assert finding(results).verdict.endswith("But it misses most ill samples.")
    assert "the sensitivity is 0.00 (0 of 30 ill samples)" in answer(results, "are missed")


def test_the_classes_shares_are_of_groups_and_of_untested_batches_too(project):
    patients = np.arange(N) // 8
    codes, sites = patients % 2, np.where(patients >= 24, "C", np.where(patients % 6 < 3, "A", "B"))
    facts = {"site": sites, "patient": [f"p{number}" for number in patients]}
    keys = {"batch": "site", "group": "patient", "test": {"column": "site", "value": "C"}}
    text = answer(finish(project, noise(1, 4), facts, codes, **keys), "site or batch")
    expected = chi2_contingency([[8, 4, 3], [4, 8, 3]]).pvalue
    assert f"not shown to differ between batches (chi-squared {p_clause(expected)})" in text
    assert text.startswith("The overall score is not shown to beat chance.")


def test_answers_allow_for_the_choice_of_the_best_method(project):
    facts = {"site": np.arange(N) // 60, "age": noise(0)}
    keys = {"studies": ["covariates"], "batch": "site", "covariates": "age"}
    results = finish(project.skilled({"B": 0}), noise(1, 4) + CODES[:, None], facts, **keys)
    # Enough for one method, and too little for the better of two.
    results.tables["within_batches"]["p_chance"] = 0.02
    results.tables["contrasts"]["p_value"] = 0.04
    assert answer(results, "site or batch").startswith("The batch may explain")
    assert "not shown to beat chance within batches" in finding(results).verdict
    assert answer(results, "covariates").startswith("That is not shown for the best of 2 methods")
