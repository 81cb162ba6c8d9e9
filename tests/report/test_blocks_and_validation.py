"""Omics layers and validation cohorts on planted truth, from the config to the report."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.fold_result import FoldResult
from aggmap.benchmark.splits import load_split_data
from aggmap.report.outline import experiment_findings, write_report


def planted(seed, n, shift, width=6, ids="s"):
    codes = np.arange(n) % 2
    values = np.random.default_rng(seed).normal(size=(n, width)) + shift * codes[:, None]
    table = pd.DataFrame(values).add_prefix(ids, axis=0).add_prefix("g")
    return table.assign(label=np.array(["well", "ill"])[codes])


def save(project, name, table):
    table.to_csv(project.folder / f"{name}.csv", index_label="sample")
    return {"table": f"{name}.csv"}


def finding(results):
    found = experiment_findings(results.experiments[0])[0]
    return found.verdict, {point.lead_in: point.text for point in found.points}


def test_cohorts_are_scored_by_a_model_of_all_discovery_samples(project):
    main = planted(0, 120, 1.2)
    cohorts = {
        "007": planted(1, 60, 1.2, ids="a").drop(columns="g5"),
        "null": planted(2, 80, 0, ids="b").iloc[:, ::-1],
    }
    validation = {name: save(project, name, table) for name, table in cohorts.items()}
    project.dataset(edit=lambda _: main, validation=validation).on_map()
    project.config["methods"] |= {"lgr": {"params": {"C": 1}}, "ensemble": {}}
    results = project.finish()

    shared = ["g0", "g1", "g2", "g3", "g4"]
    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(main[shared], main["label"] == "ill")
    scores = (
        results.tables["validation"].query("metric == 'roc_auc'").set_index(["method", "cohort"])
    )
    for name, table in cohorts.items():
        expected = roc_auc_score(table["label"] == "ill", model.decision_function(table[shared]))
        assert scores.loc[("lgr", name), "mean"] == pytest.approx(expected, abs=2e-3)
        assert scores.loc[("ensemble", name), "n_samples"] == len(table)
    assert len(results.tables["validation_predictions"]) == 3 * 140

    verdict, answers = finding(results)
    assert verdict.endswith("fails in null.")
    answer = answers["Does it hold elsewhere?"]
    assert answer.startswith("It is not shown to beat chance in null")
    assert "in 007 (60 samples)" in answer and "the 5 features that all cohorts have; 1" in answer
    write_report(results.folder)
    assert "Discovery (own folds)" in (results.folder / "tables.md").read_text()


def test_the_block_with_the_signal_is_found_and_each_keeps_its_own_filter(project, monkeypatch):
    # By variance over the joined table, the loud block's noise would crowd out the signal.
    quiet, loud = planted(0, 120, 1.2), planted(1, 120, 0, width=12).drop(columns="label")
    loud = (10 ** (3 * loud)).mask(loud < -1.5, 0)
    quiet.iloc[0, 0] = np.nan
    blocks = {
        "quiet": save(project, "quiet", quiet),
        "loud": save(project, "loud", loud)
        | {"missing": [0], "transform": "log10", "impute": "half_minimum", "max_features": 5},
    }
    project.dataset(table=None, blocks=blocks, max_features=4).on_map()
    project.config["methods"] |= {"lgr": {"params": {"C": 1}}}
    results = project.finish(studies=["blocks", "explain"], final=["lgr"], cv={"outer": 4})

    scores = results.tables["blocks"].query("metric == 'roc_auc' and method == 'lgr'")
    means = scores.set_index("block")["mean"]
    assert means["loud"] < 0.65 and min(means["quiet"], means["all"]) > 0.88
    answer = finding(results)[1]["Which omics layer matters?"]
    assert answer.startswith("The best single block is quiet, and all blocks together cannot be")
    assert results.tables["biomarkers"].query("method == 'lgr'")["feature"].iloc[0][:6] == "quiet:"
    write_report(results.folder)
    assert "log10 in the block loud" in (results.folder / "tables.md").read_text()

    monkeypatch.chdir(project.folder)
    paths, run = project.plan.paths, project.plan.runs[0]
    dataset, splits = load_split_data(paths.data(run.task), paths.splits(run.task))
    fold, widths = splits.outer[0], {"quiet": 4, "loud": 5}
    variances = dataset.table.iloc[fold.train].filter(like="quiet:").var()
    for level in (level for level in run.levels if level.study and level.method == "net"):
        layout = FoldResult.find(fold, paths.folds(level.cell)).model().layout_
        expected = {name: n for name, n in widths.items() if level.value in (name, "all")}
        found = pd.Series(layout.features_).str.split(":").str[0].value_counts().to_dict()
        assert found == expected and set(layout.channel_names_) == set(expected)
        assert "quiet" not in expected or set(variances.nlargest(4).index) <= set(layout.features_)

    final = FinalModel.load(results.folder / "models/d/lgr.model", allow_pickle=True)
    raw = quiet.add_prefix("quiet:").join(loud.add_prefix("loud:"))
    expected = final.model.predict_proba(dataset.table[final.features])
    np.testing.assert_allclose(final.predict_proba(raw, extrapolate=True), expected, atol=1e-5)


@pytest.mark.parametrize("compared", [["lgr"], []])
def test_final_panels_are_scored_on_the_cohorts(project, compared):
    main, lund = planted(0, 120, 0), planted(1, 60, 0.5, ids="a")
    main["g2"] += 3 * (main["label"] == "ill")
    project.dataset(edit=lambda _: main, validation={"lund": save(project, "lund", lund)})
    project.config |= {
        "methods": {"lgr": {"params": {"C": 1}}},
        "studies": {"panel": {"sizes": [1]}},
    }
    results = project.finish(methods=compared, studies=["panel"])
    scores = results.tables["validation"].query("metric == 'roc_auc'").set_index("method")["mean"]
    expected = roc_auc_score(lund["label"] == "ill", lund["g2"])
    assert list(scores.index) == [*compared, "lgr.panel1"]
    assert scores["lgr.panel1"] == pytest.approx(expected)
    assert f"that size reaches {expected:.3f}" in finding(results)[1]["How few features suffice?"]
    write_report(results.folder)
    assert "final panels in the validation cohorts" in (results.folder / "tables.md").read_text()
