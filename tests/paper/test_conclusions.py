from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from aggmap.paper.conclusions import (
    SIGNATURE_SIZE,
    Conclusion,
    Outcome,
    find_outcomes,
    judge,
    read_conclusions,
)
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.config import resolve_config
from aggmap.plan.experiments import plan_runs
from aggmap.plan.yaml_blocks import read_yaml
from aggmap.stats.metrics import METRICS

BETTER = Conclusion("c", "", "", "", "e", "", 2, "accuracy", "new", "old")
SEPARATE = {"e": {"a": "a", "b": "b"}}


@pytest.mark.parametrize(
    ("says", "low", "high", "verdict"),
    [
        ("better", 0.001, 0.005, "holds"),
        ("better", 0, 0.05, "undecided"),
        ("better", -0.05, 0.01, "undecided"),
        ("better", -0.05, 0.009, "does not hold"),
        ("better", np.nan, np.nan, "undecided"),
        ("no_worse", -0.009, -0.001, "holds"),
        ("no_worse", -0.011, 0.05, "undecided"),
        ("no_worse", -0.011, -0.001, "does not hold"),
    ],
)
def test_the_rule(says, low, high, verdict):
    outcome = Outcome(ci_low=low, ci_high=high, n_tasks=1)
    assert judge(replace(BETTER, says=says), outcome) == verdict
    assert judge(BETTER, Outcome()) == "not run"


def pairwise(*rows):
    pairs = pd.DataFrame(rows, columns=["dataset", "method", "other", "difference"])
    about = {"experiment": "e", "cut_down": "", "metric": "accuracy"}
    return pairs.assign(**about, standard_error=0.02, degrees_of_freedom=4)


def test_tasks_on_the_same_patients_do_not_narrow_the_interval():
    tables = {"pairwise": [pairwise(("a", "new", "old", 0.1), ("b", "old", "new", 0.02))]}
    separate = find_outcomes([BETTER], tables, SEPARATE)["c"]
    shared = find_outcomes([BETTER], tables, {"e": {"a": "a", "b": "a"}})["c"]
    assert (separate.wins, separate.n_tasks, separate.cut_down) == (1, 2, "")
    assert (separate.ci_low, separate.ci_high) == pytest.approx(
        stats.t.interval(0.95, 8, 0.04, 0.02 / 2**0.5)
    )
    assert (shared.ci_low, shared.ci_high) == pytest.approx(stats.t.interval(0.95, 4, 0.04, 0.02))
    assert (judge(BETTER, separate), judge(BETTER, shared)) == ("holds", "undecided")


def test_fewer_tasks_are_cut_down_and_other_experiments_do_not_count():
    rows = pairwise(("a", "new", "old", 0.1), ("b", "new", "third", 0.5))
    assert find_outcomes([BETTER], {"pairwise": [rows]}, SEPARATE)["c"].cut_down == "1 of 2 tasks"
    assert not find_outcomes([BETTER], {"pairwise": [rows.assign(experiment="x")]}, SEPARATE)


def test_a_study_is_read_at_its_own_condition():
    rows = pairwise(("a", "new", "old", 0.1), ("a", "new", "old", 0.3))
    rows = rows.assign(first="new", second="old", study="noise", condition=["sd=0", "sd=1"])
    noisy = replace(BETTER, study="noise", condition="sd=1")
    assert find_outcomes([noisy], {"contrasts": [rows]}, SEPARATE)["c"].difference == 0.3


def test_signature_sizes_are_paired_by_fold():
    sizes = {"method": ["new"] * 3 + ["old"] * 3, SIGNATURE_SIZE: [20, 32, 44, 10, 20, 30]}
    about = {"experiment": "e", "dataset": "a", "cut_down": "", "setting": "", "perturbation": ""}
    scores = pd.DataFrame(sizes).assign(**about, repeat=0, fold=[0, 1, 2] * 2)
    longer = replace(BETTER, metric=SIGNATURE_SIZE)
    outcome = find_outcomes([longer], {"scores": [scores]}, SEPARATE)["c"]
    error = 2 * (1 / 3 + 1 / 2) ** 0.5  # Nadeau and Bengio's, for the differences 10, 12 and 14
    assert (outcome.ci_low, outcome.ci_high) == pytest.approx(stats.t.interval(0.95, 2, 12, error))


def test_each_conclusion_is_measured_in_full_by_its_config(root):
    @cache
    def runs_of(file):
        config = resolve_config(read_yaml(root / "config" / file))
        assert config.conclusions
        return list(plan_runs(config, Catalogue(root / "workflow", config.as_written())))

    conclusions = read_conclusions(root / "workflow")
    assert len({each.paper for each in conclusions}) == 4
    for each in conclusions:
        runs = [it for it in runs_of(each.config) if it.experiment.name == each.experiment]
        assert len(runs) == each.n_tasks, each.id
        run = runs[0]
        assert not run.experiment.cut_down and each.metric in (*METRICS, SIGNATURE_SIZE)
        if each.study == "noise":
            conditions = [f"noise_sd={sd:g}" for sd in run.studies["noise"].sd]
            sides = {(at, cell.name) for cell in run.measured_by("noise") for at in conditions}
        else:
            levels = [level for level in run.levels if level.study_name == each.study]
            sides = {(str(level) if level.study else "", level.cell.name) for level in levels}
            if levels[0].varies_method:
                sides = {("", str(level.value)) for level in levels}
        assert {(each.condition, each.first), (each.condition, each.second)} <= sides, each.id
