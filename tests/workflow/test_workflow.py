"""The workflow from end to end, as a user runs it."""

import hashlib
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from aggmap import FinalModel
from aggmap.errors import InputError
from aggmap.tsv import read_tsv

DOWNSTREAM = {"check_inputs": 1, "collect_results": 1, "write_report": 1, "all": 1}


def config(methods, run="", dataset="", more=""):
    return f"""
name: study
run: {{datasets: [sepsis], methods: [{methods}], {run}}}
cv: {{outer: 3, inner: 2}}
datasets:
  sepsis: {{table: table.csv, labels: labels.csv, label: diagnosis, transform: log2p1,
           classes: [viral, bacterial], {dataset}}}
{more}
"""


def table(project, name):
    return read_tsv(project.results / "tables" / name)


def test_from_two_files_to_a_report_biomarkers_and_predictions(with_table):
    project = with_table
    project.write("config.yaml", config("lgr", "studies: [noise, explain]", "predict: new.csv"))
    project.run()

    predictions = table(project, "predictions.tsv.gz")
    assert sorted(predictions["sample"]) == [f"{number:03}" for number in range(48)]
    by_fold = [
        roc_auc_score(fold["label"] == "bacterial", fold["p_bacterial"])
        for _, fold in predictions.groupby("fold")
    ]
    summary = table(project, "summary.tsv").set_index("metric")["mean"]
    assert summary["roc_auc"] == pytest.approx(np.mean(by_fold))
    assert summary["roc_auc"] > 0.9
    clean = table(project, "noise.tsv").query("noise_sd == 0").set_index("metric")["mean"]
    pd.testing.assert_series_equal(clean, summary)
    assert set(table(project, "biomarkers.tsv")["feature"][:3]) == {
        "PC(16:0/18:1)",
        "[M+H]+",
        "1,5-AG",
    }
    assert "sepsis" in (project.results / "report.html").read_text()
    (facts,) = json.loads((project.results / "provenance.json").read_text())["experiments"][0][
        "datasets"
    ]
    assert set(facts["checksums"]) == {"table.csv", "labels.csv", "new.csv"}
    new_file = (project.folder / "new.csv").read_bytes()
    assert facts["checksums"]["new.csv"] == hashlib.sha256(new_file).hexdigest()
    assert facts["hardware"] == [
        {"method": "lgr", "backend": "sklearn", "device": "cpu", "n_folds": 3}
    ]

    new = table(project, "new_samples.tsv")
    assert list(new["sample"]) == [f"new00{number}" for number in range(6)]
    assert new["p_bacterial"][1::2].min() > new["p_bacterial"][::2].max()
    with pytest.raises(InputError, match="allow_pickle"):
        FinalModel.load(project.results / "models/sepsis/lgr.model")
    final = FinalModel.load(project.results / "models/sepsis/lgr.model", allow_pickle=True)
    one = pd.read_csv(project.folder / "new.csv", index_col=0)[2:3]
    assert final.predict_proba(one)["bacterial"].item() == pytest.approx(
        new["p_bacterial"][2], abs=1e-6
    )

    assert not project.pending()
    project.write(
        "config.yaml", config("lgr, knn", "studies: [noise], final: [lgr]", "predict: new.csv")
    )
    assert project.pending() == {"evaluate_folds": 1, "add_test_noise": 1, **DOWNSTREAM}


def test_a_mistyped_key_stops_the_run_at_once(with_table):
    with_table.write("config.yaml", config("lgr", dataset="gruop: patient"))
    assert "unknown key 'gruop'. Did you mean 'group'?" in with_table.run(fails=True)
    assert not with_table.results.exists()


def test_the_default_experiment_is_found_from_any_directory(project):
    assert project.pending()["prepare_dataset"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("limit", [(), ("--max-jobs-per-timespan", "50/1s")])
def test_snakemake_sleeps_between_jobs_unless_the_user_limits_their_rate(with_table, limit):
    # A timer wakes Snakemake once a second, which shows only while a job waits for a longer one.
    slow = "import time\nfrom sklearn.naive_bayes import GaussianNB\ntime.sleep(3)\n"
    with_table.write("slow.py", slow)
    text = config("slow", more="methods: {slow: {estimator: 'slow.py:GaussianNB'}}")
    with_table.write("config.yaml", text.replace("[sepsis]", "[sepsis, wdbc]"))
    output = with_table.run("collect_results", "--verbose", *limit, cores=1)
    wakes, jobs = output.count("Ready jobs:"), output.count("Finished jobid:")
    assert jobs > 2
    assert (wakes > jobs) == bool(limit)


@pytest.mark.slow
def test_a_fault_stops_all_training_and_costs_none_that_was_done(with_table):
    project = with_table
    project.write("config.yaml", config("lgr"))
    project.run()
    typo = "methods: {knn: {params: {n_neighbours: 3}}}"
    project.write("config.yaml", config("lgr, svm, knn", more=typo))
    assert "no parameter 'n_neighbours'. Did you mean 'n_neighbors'?" in project.run(fails=True)
    assert not list(project.results.glob("work/cells/sepsis/svm/*/*"))
    project.write("config.yaml", config("lgr, svm"))
    assert project.pending() == {"evaluate_folds": 1, **DOWNSTREAM}


@pytest.mark.slow
def test_one_failing_method_leaves_a_partial_report(with_table):
    project = with_table
    broken = "methods: {broken: {base: lgr, params: {l1_ratio: 1}}}"  # which lbfgs cannot fit
    project.write("config.yaml", config("broken, lgr", "studies: [noise]", more=broken))
    assert "ValueError: Solver lbfgs" in project.run("--keep-going", fails=True)
    (log,) = project.results.glob("logs/cells/sepsis/broken/*/*.log")
    assert "Traceback" in log.read_text()
    assert not (project.results / "report.html").exists()

    project.run("report_partial")
    partial = project.results / "partial"
    assert set(read_tsv(partial / "tables/summary.tsv")["method"]) == {"lgr"}
    missing = json.loads((partial / "provenance.json").read_text())["missing"]
    assert [(it["method"], it["what"]) for it in missing] == [
        ("broken", "comparison"),
        ("broken", "noise"),
    ]
    assert "broken" in (partial / "report.html").read_text()


@pytest.fixture(scope="module")
def with_ensemble(new_project, write_table):
    project = write_table(new_project())
    networks = """methods:
  aggmapnet: {params: {epochs: 15, kernel_size: 3, learning_rate: 0.003}}
  aggmapnet_plus: {params: {epochs: 15}}"""
    studies = "studies: [noise, explain], options: {explain: {methods: [ensemble]}}"
    methods = "aggmapnet, aggmapnet_plus, lgr, ensemble"
    project.write("config.yaml", config(methods, studies, "predict: new.csv", networks))
    project.run()
    return project


@pytest.mark.slow
@pytest.mark.parametrize("method", ["aggmapnet", "aggmapnet_plus"])
def test_a_final_network_loads_in_a_fresh_process(with_ensemble, method):
    project = with_ensemble
    code = """
import sys, aggmap, pandas
new = pandas.read_csv(sys.argv[2], index_col=0)
print(*aggmap.FinalModel.load(sys.argv[1]).predict_proba(new)["bacterial"])
"""
    files = project.results / f"models/sepsis/{method}.model", project.folder / "new.csv"
    printed = subprocess.check_output([sys.executable, "-c", code, *files]).split()
    expected = table(project, "new_samples.tsv").query("method == @method")["p_bacterial"]
    np.testing.assert_allclose(list(map(float, printed)), expected, atol=1e-6)


@pytest.mark.slow
def test_an_ensemble_is_the_plain_mean_and_serves_like_any_method(with_ensemble):
    project = with_ensemble
    weights = table(project, "weights.tsv").pivot(index="fold", columns="member", values="weight")
    np.testing.assert_allclose(weights, 1 / 3)
    tested = table(project, "predictions.tsv.gz").pivot(
        index=["fold", "sample"], columns="method", values="p_bacterial"
    )
    mixed = tested[weights.columns].mul(weights, level="fold").sum(axis=1)
    np.testing.assert_allclose(tested["ensemble"], mixed, atol=1e-6)
    new = table(project, "new_samples.tsv").pivot(
        index="sample", columns="method", values="p_bacterial"
    )
    np.testing.assert_allclose(new["ensemble"], new[weights.columns] @ weights.mean(), atol=1e-6)

    clean = table(project, "noise.tsv").query("noise_sd == 0")["mean"]
    np.testing.assert_allclose(clean, table(project, "summary.tsv")["mean"])
    top = set(table(project, "biomarkers.tsv")["feature"][:3])
    assert top == {"PC(16:0/18:1)", "[M+H]+", "1,5-AG"}
    assert not list(project.results.glob("work/cells/sepsis/ensemble/**/*.pickle"))
    fits = table(project, "scores.tsv").query("method == 'aggmapnet'")
    assert set(fits["backend"] + " " + fits["device"]) <= {"tensorflow cpu", "tensorflow gpu"}
    assert "Ensemble members" in (project.results / "report.html").read_text()


@pytest.mark.slow
def test_results_follow_the_config_and_the_table_without_snakemakes_records(with_table):
    project = with_table
    for penalty in (1, 2, 1):
        shutil.rmtree(project.folder / ".snakemake", ignore_errors=True)
        project.write(
            "config.yaml", config("lgr", more=f"methods: {{lgr: {{grid: {{C: [{penalty}]}}}}}}")
        )
        project.run()
        assert set(table(project, "scores.tsv")["chosen"]) == {f'{{"C": {penalty}}}'}
    shutil.rmtree(project.folder / ".snakemake")
    assert not project.pending()

    (record,) = project.results.glob("work/data/*/*.sources")
    recorded = record.read_text()
    record.write_text(json.dumps(json.loads(recorded) | {"": "another release"}))
    assert project.pending()["evaluate_folds"] == 1
    record.write_text(recorded)

    rows = (project.folder / "table.csv").read_text().splitlines()
    project.write("table.csv", "\n".join([rows[0], *rows[:0:-1]]))
    os.utime(project.folder / "table.csv", (0, 0))
    assert project.pending()["evaluate_folds"] == 1


@pytest.mark.slow
def test_braces_in_paths_are_text_and_no_stale_model_stays(with_table):
    project = with_table
    for name in ("table", "new"):
        (project.folder / f"{name}.csv").rename(project.folder / f"{name} {{v2}}.csv")
    for method in ("lgr", "knn"):
        text = config(method, dataset="predict: 'new {v2}.csv'")
        project.write("config.yaml", text.replace("table.csv", "'table {v2}.csv'"))
        project.run("collect_results")
        assert [file.stem for file in project.results.glob("models/sepsis/*")] == [method]
        shutil.rmtree(project.results / "work" / "final")
    assert (project.results / "earlier/models/sepsis/lgr.model").exists()
    project.write("table {v2}.csv", "replaced")
    assert project.pending()["prepare_dataset"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "method", "file", "rerun"),
    [
        ("own_class", "extra_trees", None, None),
        ("own_file", "rank_lda", "rank_lda.py", {"evaluate_folds": 1, "add_test_noise": 1}),
        ("own_rule", "centroids", "centroids.awk", {"fit_centroids": 3, "import_folds": 1}),
    ],
)
def test_the_three_ways_to_add_a_method(project, example, method, file, rerun):
    shutil.copytree(project.root / "examples" / example, project.folder, dirs_exist_ok=True)
    with (project.folder / "config.yaml").open("a") as text:
        text.write("cv: {outer: 3, inner: 2}\n")
    project.results = project.results.with_name(example)
    project.run()
    scores = table(project, "summary.tsv").set_index(["method", "metric"])["mean"]
    assert scores[method, "roc_auc"] > 0.97
    assert method in set(table(project, "pairwise.tsv")[["method", "other"]].stack())
    assert not project.pending()
    if file:
        project.write(file, (project.folder / file).read_text() + "# Edited.\n")
        assert {rule: n for rule, n in project.pending().items() if rule not in DOWNSTREAM} == rerun
