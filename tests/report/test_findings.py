import numpy as np
import pandas as pd
import pytest

from aggmap.report.findings import agreement_finding, experiment_findings, study_finding
from aggmap.report.results import Results
from aggmap.report.wording import STUDIES, number

FEATURES = list("abcdefgh")


def load(run):
    results = Results.load(*run.write())
    return results.experiments[0], results


def findings(run):
    return experiment_findings(*load(run))


def overwrite(run, table, **values):
    run.tables[table] = [rows.assign(**values) for rows in run.tables[table]]


@pytest.mark.parametrize(
    ("skills", "verdict"),
    [
        ({"B": 0, "A": 3}, "A leads, and is distinguishably better than B."),
        (
            {"B": 0, "A": 3, "C": 0},
            "A leads, and is distinguishably better than every other method.",
        ),
        ({"A": 99, "B": 99}, "A and B tie for the lead."),
        ({"A": 99, "B": 3}, "A scores highest, but cannot be told apart from B."),
        ({"A": 0, "B": -2}, "A scores highest, but is not shown to beat chance."),
        ({"A": 3}, "A, the only method scored, beats chance."),
        ({"A": 0}, "A is not shown to beat chance."),
        ({}, "Mapped for pictures only; no method was scored."),
    ],
)
def test_the_verdict_follows_the_evidence(run, skills, verdict):
    assert findings(run.dataset("d", skills, n=200))[0].verdict == verdict


def test_the_lead_is_told_from_the_leaders_side(run):
    evidence = findings(run.dataset("d", {"B": 0, "A": 3}))[0].evidence
    pair = run.tables["pairwise"][0].set_index("metric").loc["roc_auc"]
    lead, low, high = -pair[["difference", "ci_high", "ci_low"]]
    assert f"lead over B is {lead:.3f} (95% interval {low:.3f} to {high:.3f}" in evidence


def test_a_lead_that_holm_takes_away_is_not_claimed(run):
    overwrite(run.dataset("d", {"A": 3, "B": 1, "C": 0}), "pairwise", p_value=0.03, p_holm=0.09)
    finding = findings(run)[0]
    assert "cannot be told apart" in finding.verdict
    assert "could be luck" in finding.evidence


@pytest.mark.parametrize(("n_methods", "beats_chance"), [(1, True), (8, False)])
def test_the_best_of_many_must_clear_chance_by_more(run, n_methods, beats_chance):
    run.dataset("d", dict.fromkeys("ABCDEFGH"[:n_methods], 0))
    overwrite(run, "summary", mean=0.6, ci_low=0.51, ci_high=0.69)
    assert ("not shown to beat chance" not in findings(run)[0].verdict) == beats_chance


def test_accuracy_is_held_against_always_naming_the_largest_class(run):
    run.dataset("d", {"A": 1}, tune_by="accuracy")
    overwrite(run, "predictions", label=np.where(np.arange(100) < 90, "well", "ill"))
    overwrite(run, "summary", mean=0.9, ci_low=0.82, ci_high=0.95)
    assert "not distinguishably above chance (0.900)" in findings(run)[0].evidence


@pytest.mark.parametrize(
    ("n_datasets", "verdict"),
    [(2, "A ranks first, but the ranks are not shown to differ."), (6, "ahead of every other")],
)
def test_winning_everywhere_counts_only_over_enough_datasets(run, n_datasets, verdict):
    for name in range(n_datasets):
        run.dataset(str(name), {"B": 0, "A": 3}, n=40)
    assert verdict in findings(run)[0].verdict


@pytest.mark.parametrize(
    ("skill", "design", "above_chance", "words"),
    [
        (3, {}, True, "agree more than by chance"),
        (3, {}, False, "is at chance"),
        (0, {}, True, "the model is not shown to beat chance"),
        (3, {"design": "fixed", "outer": 1}, False, "cannot be judged from one fold"),
    ],
)
def test_agreement_between_folds_is_said_plainly(run, skill, design, above_chance, words):
    run.dataset("d", {"A": skill}, **design).explained("A", FEATURES, above_chance)
    trusted, text = agreement_finding(load(run)[0].trials[0], "A")
    assert words in text
    assert trusted == words.startswith("agree")
    # The full lists overlap less than by chance here, and the verdict does not rest on them.
    figures = "60% of their top 3 features, against 20% by chance (p\N{NO-BREAK SPACE}="
    assert (figures in text and "0.002" in text) == (not design)


def test_a_study_is_described_at_its_hardest_level(run):
    run.dataset("d", {"A": 9, "B": 0}, studies=["noise"])
    rows = pd.concat(run.tables["noise"]).query("noise_sd == 0.4 and metric == 'roc_auc'")
    best, worst = rows["mean"]
    assert study_finding(STUDIES[0], load(run)[0].trials[0]) == (
        f"At a noise SD of 0.4, the mean ROC-AUC ranges from {worst:.3f} for B to {best:.3f} for "
        "A. The highest score is distinguishably better than that for B."
    )


def test_a_study_borrows_no_significance_from_another_level(run):
    run.dataset("d", {"A": 9, "B": 0}, studies=["noise"])
    run.tables["contrasts"][-1]["p_holm"] = 0.5
    assert "cannot be told apart" in study_finding(STUDIES[0], load(run)[0].trials[0])


@pytest.mark.parametrize(
    ("table", "beaten"),
    [("channels", "5-channel maps"), ("prefit", "a map of the training samples")],
)
def test_a_studys_settings_are_tested_against_its_best(run, table, beaten):
    run.dataset("d", {"A": 2}, n=600, studies=[table])
    study = next(study for study in STUDIES if study.table == table)
    assert study_finding(study, load(run)[0].trials[0]).endswith(f"{beaten}.")


def test_methods_with_one_title_are_told_apart(run):
    run.dataset("d", {"a": 3, "b": 0})
    run.provenance["methods"] = {name: {"title": "Forest"} for name in "ab"}
    assert findings(run)[0].verdict.startswith("Forest (a) leads")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1, "1.000"),
        (0.9996, "0.9996"),
        (0.00002, "0.00002"),
        (-1e-17, "0.000"),
        (0.032497, "0.032"),
    ],
)
def test_rounding_never_makes_a_score_look_perfect(value, text):
    assert number(value) == text
