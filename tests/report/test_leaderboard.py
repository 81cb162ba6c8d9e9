"""From a stored run to the place of a newcomer, in the tables, the report and the manual."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from aggmap.cli import refresh
from aggmap.errors import InputError
from aggmap.plan.plan import Plan
from aggmap.report.blocks import Finding, Section
from aggmap.report.manual_leaderboard import LeaderboardBlocks
from aggmap.report.outline import experiment_findings, write_report
from aggmap.results.keys import data_key
from aggmap.results.leaderboard import lead, leaderboard, on_common_datasets
from aggmap.results.reference import Reference

KINDS = {"a": "metabolomics", "b": "metabolomics", "c": "microbiome"}
PAGE = """<!-- reference: leaderboard suite -->
<!-- end -->
<!-- reference: contrast suite lgr coin -->
<!-- end -->
<!-- reference: contrast suite aggmapnet lgr -->
<!-- end -->
"""


def task_scores(means, families=None):
    rows = pd.DataFrame(means).stack().dropna().rename_axis(["dataset", "method"])
    rows = rows.reset_index(name="roc_auc").assign(source="run", cpu_seconds=2.0)
    return rows.assign(family=rows["dataset"].replace(families or {}))


@pytest.mark.parametrize("seed", range(3))
def test_a_lead_has_the_interval_of_a_paired_t_test_and_a_copy_of_each_task_adds_nothing(seed):
    first, second = np.random.default_rng(seed).random((2, 7))
    expected = stats.ttest_rel(first, second).confidence_interval()
    twice = {"x": np.tile(first, 2), "y": np.tile(second, 2)}
    for scores in (
        task_scores({"x": first, "y": second}),
        task_scores(twice, {number + 7: number for number in range(7)}),
    ):
        found = lead(scores, "x", "y")
        assert (found.ci_low, found.ci_high) == pytest.approx(expected)


def test_the_leaderboard_measures_every_method_against_logistic_regression():
    means = {"knn": [0.6, 0.85], "lgr": [0.7, 0.8], "rf": [0.9, 0.9], "late": [1, np.nan]}
    board = leaderboard(on_common_datasets(task_scores(means))).set_index("method")
    assert list(board.index) == ["rf", "lgr", "knn"]
    assert list(board["difference"].drop("lgr")) == pytest.approx([0.15, -0.025])
    assert list(board["mean_rank"]) == [1, 2.5, 2.5]
    assert list(board.loc["rf", ["mean", "n_datasets", "cpu_seconds"]]) == [0.9, 2, 4]


def test_a_data_key_outlasts_names_rounding_and_releases(make_dataset):
    table = pd.DataFrame([[0, 1.5], [np.nan, -20.25]], dtype=np.float32)
    dataset = replace(make_dataset(2), table=table)
    elsewhere = np.float32([[-0.0, np.nextafter(np.float32(1.5), 0)], [-np.nan, -20.25]])
    renamed = pd.DataFrame(elsewhere, ["s", "t"], ["x", "y"])
    # A change of this key orphans all stored scores.
    assert data_key(dataset) == data_key(replace(dataset, table=renamed)) == "2e5597600c"
    others = [
        {"table": table * 1.0001},
        {"table": table.fillna(0)},
        {"labels": dataset.labels[::-1]},
    ]
    assert all(data_key(replace(dataset, **other)) != data_key(dataset) for other in others)


@pytest.fixture(scope="module")
def clone(new_project, root, tmp_path_factory):
    """A project whose stored suite is three small tasks, with each method in its own experiment."""
    project = new_project().skilled({"lgr": 2, "best": 9, "coin": 0})
    for name, omics in KINDS.items():
        project.dataset(name, n=40, omics=omics)
    experiments = [
        {"name": method, "datasets": list(KINDS), "methods": [method]}
        for method in project.config["methods"]
    ]
    experiments[-1]["cut_down"] = "two features"
    project.config |= {"name": "suite", "experiments": experiments}
    results = project.finish()
    file = results.folder / "provenance.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"revision": "committed"}))

    folder = tmp_path_factory.mktemp("clone")
    for name in ("workflow", "config"):
        shutil.copytree(root / name, folder / name)
    groups = folder / "workflow/resources/dataset_groups.yaml"
    groups.write_text(json.dumps(yaml.safe_load(groups.read_bytes()) | {"suite": list(KINDS)}))
    (folder / "docs").mkdir()
    (folder / "README.md").write_text(PAGE)
    refresh(folder, [results.folder])
    return folder


def join(project, clone, edit=None):
    """Run two methods, one of them under a stored name, on the same tasks under other names."""
    project.workflow = clone / "workflow"
    for name, omics in KINDS.items():
        project.dataset(name, n=40, omics=omics, edit=edit if name == "c" else None)
    project.config["datasets"] = {f"my_{id}": it for id, it in project.config["datasets"].items()}
    return project.skilled({"mine": 2, "best": 0.5}).finish(reference=True)


def test_one_stored_leaderboard_spans_the_experiments(clone):
    board = Reference.of(clone).read("leaderboard")
    assert list(board["method"]) == ["best", "lgr", "coin"]
    page = (clone / "README.md").read_text("utf-8")
    assert "| `coin` | Two features |" in page
    assert "| metabolomics |" in page and "| up to 500 features |" in page and "Not run." in page
    assert "| microbiome |" not in page  # it has one task


@pytest.mark.parametrize(
    ("gain", "verdict"), [(0.1, "beats"), (0, "cannot be told from"), (-0.1, "loses to")]
)
def test_the_headline_on_the_map_follows_its_interval(gain, verdict):
    mapped = 0.7 + gain + np.array([-0.02, -0.01, 0.01, 0.02])
    scores = task_scores({"aggmapnet": mapped, "aggmapnet_random": 0.7, "lgr": 0.8})
    blocks = LeaderboardBlocks(lambda group: scores.assign(cut_down="short"))
    assert f"layout {verdict} a random one, in a cut-down run" in blocks.leaderboard_headline()


def test_a_newcomer_is_ranked_among_the_stored_methods(project, clone):
    results = join(project, clone)
    board = results.tables["leaderboard"].set_index("method")
    sources = {"mine": "run", "best": "run", "lgr": "reference", "coin": "reference"}
    assert board["source"].to_dict() == sources
    assert board.loc["mine", "difference"] == 0  # it is the stored `lgr` under another name
    assert board.loc["mine", "mean_rank"] == board.loc["lgr", "mean_rank"]
    assert board.loc["best", "difference"] < 0 and set(board["n_datasets"]) == {3}
    write_report(results.folder)
    page = (results.folder / "report.html").read_text("utf-8")
    assert "lgr (stored)" in page and "two features" in page and "microbiome (1)" in page
    assert len(list(results.folder.glob("figures/leaderboard_*.svg"))) == 2


@pytest.mark.parametrize(("most", "folded"), [(2, True), (3, False)])
def test_findings_on_many_datasets_do_not_bury_the_leaderboard(
    project, clone, monkeypatch, most, folded
):
    monkeypatch.setattr("aggmap.report.outline._MOST_DATASETS_UNFOLDED", most)
    findings = experiment_findings(join(project, clone).experiments[0])
    shown = [it.subject for it in findings if isinstance(it, Finding)]
    hidden = [len(it.blocks) for it in findings if isinstance(it, Section) and it.folded]
    assert (shown[-1] == "Leaderboard", hidden) == (folded, [3] * folded)


def test_other_values_or_other_folds_get_no_stored_score(new_project, clone):
    edited = join(new_project(), clone, lambda table: table.assign(f0=table["f0"] + 0.01))
    assert set(edited.tables["leaderboard_scores"]["dataset"]) == {"my_a", "my_b"}
    project = new_project()
    project.config["seed"] += 1
    assert set(join(project, clone).tables["leaderboard"]["source"]) == {"run"}


def test_the_published_protocol_cannot_join(root):
    run = {"datasets": ["cov_d"], "methods": ["lgr"], "reference": True, "protocol": "published"}
    with pytest.raises(InputError, match="`reference` needs"):
        Plan({"name": "x", "run": run}, root / "workflow")


@pytest.mark.slow
@pytest.mark.parametrize("dataset", ["wdbc", "mb_mtbls92_chemo", "mi_nafld_16s", "tx_alon_colon"])
def test_stored_scores_are_found_and_come_out_again(dataset, project, request):
    if dataset != "wdbc":
        (project.folder / "downloads").symlink_to(request.getfixturevalue("mirror"))
    # Rounding can change which ramp or penalty wins. Ridge has no such choices.
    tolerances = {"rank_ridge": 1e-3, "lgr": 0.01, "blend": 0.01}
    project.config = {"name": "again", "datasets": {}}
    project.config["methods"] = {f"{name}_again": {"base": name} for name in tolerances}
    results = project.finish(datasets=[dataset], reference=True)
    scores = results.tables["leaderboard_scores"].set_index("method")
    for name, tolerance in tolerances.items():
        stored, again = (scores.loc[it, ["roc_auc", "brier"]] for it in (name, f"{name}_again"))
        assert scores.loc[name, "source"] == "reference"
        assert list(again) == pytest.approx(list(stored), abs=tolerance)


def test_a_dataset_with_other_filters_gets_no_stored_score(project, clone):
    project.workflow = clone / "workflow"
    project.dataset("a", n=40, max_features=8).dataset("b", n=40).dataset(
        "c", n=40, impute="minimum"
    )
    results = project.skilled({"mine": 2}).finish(reference=True)
    assert set(results.tables["leaderboard_scores"]["dataset"]) == {"b"}
