"""The stored results, and the verdicts and pages that are written from them."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from aggmap.benchmark.splits import make_splits
from aggmap.cli import refresh
from aggmap.errors import InputError
from aggmap.paper.conclusions import Outcome, conclusion_table, read_conclusions
from aggmap.plan.plan import Plan
from aggmap.report.manual import outdated_files
from aggmap.results.keys import describe_cells
from aggmap.results.reference import Reference
from aggmap.tsv import write_tsv

PAGE = "Before\n<!-- reference: scores 'TAC alone' tac accuracy -->\nstale\n<!-- end -->\nAfter\n"


def test_the_docs_and_the_verdicts_follow_from_the_stored_results(root):
    assert not list(outdated_files(root)), "Run `aggmap reference` and commit the changes."


@pytest.fixture
def clone(root, tmp_path):
    for folder in ("workflow", "config"):
        shutil.copytree(root / folder, tmp_path / folder)
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text(PAGE)
    return tmp_path


def finished(clone, name, accuracy, experiments=("tac",), cut_down="", **changes):
    """The folder of a run in which TAC leads the SVM by ``accuracy`` less a half."""
    folder = clone / "results" / name
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    cell = {
        "dataset": "d",
        "method": "tac",
        "setting": "",
        "perturbation": "",
        "protocol": "strict",
    }
    rows = pd.DataFrame(cell | {"experiment": it, "cut_down": cut_down} for it in experiments)
    rows = rows.assign(metric="accuracy")
    lead = accuracy - 0.5
    outcome = Outcome(lead, lead - 0.01, lead + 0.01, 1, 3, "d", cut_down, "tac")
    outcomes = {"tac_matches": outcome} if "tac" in experiments else {}
    tables = {
        "scores.tsv": rows.assign(repeat=0, fold=0, value=accuracy, fit_seconds=60),
        "summary.tsv": rows.assign(mean=accuracy, ci_low=0, ci_high=1),
        "conclusions.tsv": conclusion_table(read_conclusions(clone / "workflow"), outcomes),
    }
    for file, table in tables.items():
        write_tsv(table, folder / "tables" / file)
    about = {"protocol": "strict", "cut_down": cut_down, "datasets": []}
    about |= {"one_map": False, "ranking": None}
    provenance = {"name": name, "missing": [], "tables": list(tables), "revision": "abc"}
    provenance |= {key: {} for key in ("config", "methods", "metrics", "studies", "versions")}
    provenance |= {"seed": 0, "final_models": [], "unavailable": [], "software": []}
    provenance |= {"processor": "a CPU", "created": "today"} | changes
    provenance["experiments"] = [
        about | {"name": it, "copy_of": it.rpartition(".")[0]} for it in experiments
    ]
    (folder / "provenance.json").write_text(json.dumps(provenance))
    return folder


def verdict(clone):
    return Reference.of(clone).read("conclusions").set_index("id").loc["tac_matches", "verdict"]


def test_a_run_replaces_its_own_experiments_and_a_full_one_outranks_a_cut_down_one(clone):
    refresh(clone, [])
    assert verdict(clone) == "not run"
    refresh(clone, [finished(clone, "full", 0.7, ["tac", "tac.seed1", "other"])])
    assert verdict(clone) == "holds"
    refresh(clone, [finished(clone, "full", 0.3), finished(clone, "small", 0.9, cut_down="short")])
    scores = Reference.of(clone).read("scores")[["run", "experiment", "accuracy"]]
    assert scores.to_numpy().tolist() == [
        *(["full", "other", 0.7], ["full", "tac", 0.3], ["small", "tac", 0.9])
    ]
    assert verdict(clone) == "does not hold"
    table = "### TAC alone\n\n| Accuracy | `tac` |\n|---|---|\n| d | 0.300 |\n\n"
    assert (clone / "README.md").read_text() == PAGE.replace("stale\n", table)


def test_the_scores_behind_a_verdict_are_not_those_of_a_namesake_in_another_run(clone):
    suite = finished(clone, "suite", 0.9, tables=["scores.tsv", "summary.tsv"])
    refresh(clone, [finished(clone, "small", 0.3, cut_down="short"), suite])
    assert "| d | 0.300 |" in (clone / "README.md").read_text()


def test_crossed_runs_stand_beside_the_papers_scores_on_the_same_folds(clone):
    refresh(clone, [finished(clone, "paper", 0.9, ["cov_d"])])
    arm = {"map": "original", "network": "original", "seed": 32, "repeat": 0, "roc_auc": 1}
    crossed = pd.DataFrame(arm | {"fold": [2, 3], "accuracy": [0.8, 0.9]})
    Reference.of(clone).write("crossed", crossed)
    (clone / "README.md").write_text("<!-- reference: crossed -->\n<!-- end -->")
    refresh(clone, [])
    rows = (clone / "README.md").read_text().splitlines()[3:5]
    # The paper has 82 and 88 of 90 right in those folds, and 86 of 91 in the first.
    assert "| 2 | 1 | 0.850 | 0.944 |" in rows[0] and "| Ours | 1 | 1 | 0.900 | 0.945 |" in rows[1]


def test_a_figure_or_a_verdict_that_was_edited_is_found(clone):
    refresh(clone, [finished(clone, "full", 0.3)])
    edits = {clone / "README.md": "0.300", Reference.of(clone).file("conclusions"): "does not "}
    for file, text in edits.items():
        file.write_text(file.read_text("utf-8").replace(text, ""), "utf-8")
    assert outdated_files(clone).keys() == edits.keys()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"revision": "abc-dirty"}, "no commit holds"),
        ({"revision": None}, "no commit holds"),
        (
            {"missing": [{"experiment": "tac", "dataset": "d", "method": "", "what": "data"}]},
            "Finish the run",
        ),
    ],
)
def test_a_run_that_cannot_be_repeated_is_refused_before_any_is_stored(clone, changes, message):
    with pytest.raises(InputError, match=message):
        refresh(clone, [finished(clone, "good", 0.7), finished(clone, "bad", 0.7, **changes)])
    assert not Reference.of(clone).folder.exists()


def test_keys_follow_data_splits_and_settings_but_not_names(root, make_dataset):
    def keys(dataset, method, **cv):
        experiment = {"datasets": ["wdbc"], "methods": ["mine"], "cv": cv}
        (run,) = Plan({"name": "n", "run": experiment, "methods": method}, root / "workflow").runs
        (cell,) = describe_cells(run, dataset, make_splits(dataset, run.task))
        return pd.Series(cell.model_dump())[["data_key", "splits_key", "settings_key"]]

    dataset, forest = make_dataset(), {"mine": {"base": "rf"}}
    first = keys(dataset, forest)
    others = [
        keys(dataset, {"mine": {"base": "rf", "title": "Trees"}}),
        keys(replace(dataset, table=dataset.table + 1), forest),
        keys(dataset, forest, outer=3),
        keys(dataset, {"mine": {"base": "rf", "params": {"n_estimators": 3}}}),
    ]
    changed = [list(first.index[first != other]) for other in others]
    assert changed == [[], ["data_key"], ["splits_key"], ["settings_key"]]
