"""The examples of a user's own study and layout, run as a user would."""

import shutil

import pytest

from aggmap import AggMap
from aggmap.tsv import read_tsv

pytestmark = pytest.mark.slow
REPORTING = {"all": 1, "check_inputs": 1, "collect_results": 1, "write_report": 1}


def copy_example(project, name):
    shutil.copytree(project.root / "examples" / name, project.folder, dirs_exist_ok=True)
    project.results = project.results.with_name(name)
    return (project.folder / "config.yaml").read_text()


def test_an_own_study_is_scored_and_reported_and_an_edit_retrains_nothing(project):
    config = copy_example(project, "own_study") + "cv: {outer: 2, inner: 2}\n"
    project.write("config.yaml", config)
    project.run()
    tables = project.tables()
    by_share = tables["missing.tsv"].query("metric == 'roc_auc' and method == 'lgr'")
    by_share = by_share.set_index("missing_share")["mean"]
    clean = tables["summary.tsv"].set_index(["method", "metric"]).loc[("lgr", "roc_auc"), "mean"]
    assert clean == by_share[0] > by_share[0.5] > by_share[0.9]
    assert "missing_share=0.9" in set(tables["contrasts.tsv"]["condition"])
    page = (project.results / "report.html").read_text()
    assert "ith 90% of the values missing" in page and "removed at random" in page

    project.write("missing.py", (project.folder / "missing.py").read_text() + "# Edited.\n")
    assert project.pending() == {"measure_study": 2, **REPORTING}
    project.write("config.yaml", config.replace("[missing]", "[]"))
    project.run("collect_results")
    assert "missing.tsv" not in project.tables()


def test_an_own_layout_is_compared_and_saved_and_an_edit_reruns_it_alone(project):
    copy_example(project, "own_layout")
    project.run()
    quality = read_tsv(project.results / "tables/layouts.tsv").groupby("layout").first()
    own, random = quality.loc[["tree_rows", "random"], "neighbour_preservation"]
    assert own > random
    assert "Dendrogram order" in (project.results / "report.html").read_text()
    assert AggMap.load(project.results / "maps/wdbc.map").image_shape_ == (6, 5, 5)

    project.write("tree_rows.py", (project.folder / "tree_rows.py").read_text() + "# Edited.\n")
    assert project.pending() == {"fit_maps": 1, "evaluate_network": 1, **REPORTING}
