import shutil

import pytest
from sklearn.metrics import f1_score

from aggmap.tsv import read_tsv


@pytest.mark.slow
def test_own_metrics_reach_tuning_tables_and_report_and_retrain_nothing(project):
    shutil.copytree(project.root / "examples/own_metric", project.folder, dirs_exist_ok=True)
    config = (project.folder / "config.yaml").read_text()
    config = config.replace("cv: {", "cv: {outer: 4, inner: 2, ")
    project.write("config.yaml", config)
    project.results = project.results.with_name("own_metric")
    project.run()

    tested = read_tsv(project.results / "tables/predictions.tsv.gz").query("method == 'lgr'")
    f1 = [
        f1_score(fold["label"], fold["predicted"], pos_label="malignant")
        for _, fold in tested.groupby("fold")
    ]
    summary = read_tsv(project.results / "tables/summary.tsv").set_index(["method", "metric"])
    assert summary.loc[("lgr", "f1"), "mean"] == pytest.approx(sum(f1) / 4)
    assert summary.loc[("lgr", "cost"), ["ci_low", "mean", "ci_high"]].diff().min() > 0
    page = (project.results / "report.html").read_text()
    assert "mean F1 score of" in page and "Lower is better for cost per patient" in page
    assert any("inner f1 " in log.read_text() for log in project.results.rglob("*.log"))

    reporting = {"check_inputs", "collect_results", "write_report"}
    project.write("cost.py", (project.folder / "cost.py").read_text() + "# Edited.\n")
    assert set(project.pending()) - {"all"} == reporting
    added = "  precision: {function: sklearn.metrics.precision_score, takes: classes}\n"
    project.write("config.yaml", config + added)
    assert set(project.pending()) - {"all"} == reporting
