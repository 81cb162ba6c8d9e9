import numpy as np
import pytest

from aggmap.report.outline import experiment_findings
from aggmap.report.topics.biomarkers import agreement_finding
from aggmap.report.topics.levels import LevelStudy, study_finding
from aggmap.report.wording import class_sizes, number


def first_finding(results):
    return experiment_findings(results.experiments[0])[0]


def overwrite(results, table, **values):
    results.tables[table] = results.tables[table].assign(**values)


def told(results, study):
    study = LevelStudy(study, results.provenance.studies[study])
    return study_finding(study, results.experiments[0].datasets[0])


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
    ],
)
def test_the_verdict_follows_the_evidence(project, skills, verdict):
    assert first_finding(project.dataset(n=200).skilled(skills).finish()).verdict == verdict


def test_the_lead_is_told_from_the_leaders_side_and_one_title_is_told_apart(project):
    results = project.dataset().skilled({"b": 0, "a": 3}, title="Forest").finish()
    pair = results.tables["pairwise"].set_index("metric").loc["roc_auc"]
    lead, low, high = -pair[["difference", "ci_high", "ci_low"]]
    finding = first_finding(results)
    assert finding.verdict.startswith("Forest (a) leads")
    assert f"over Forest (b) is {lead:.3f} (95% interval {low:.3f} to {high:.3f}" in finding.text


def test_a_lead_that_holm_takes_away_is_not_claimed(results):
    overwrite(results, "pairwise", difference=0.1, p_value=0.03, p_holm=0.09)
    finding = first_finding(results)
    assert "cannot be told apart" in finding.verdict
    assert "could be luck" in finding.evidence


@pytest.mark.parametrize(("methods", "beats_chance"), [(["A"], True), (["A", "B", "net"], False)])
def test_the_best_of_many_must_clear_chance_by_more(results, methods, beats_chance):
    results.tables["summary"] = results.tables["summary"].query("method in @methods")
    overwrite(results, "summary", mean=0.6, ci_low=0.51, ci_high=0.69, p_chance=0.02)
    assert ("not shown to beat chance" not in first_finding(results).verdict) == beats_chance


def test_accuracy_is_held_against_always_naming_the_largest_class(project):
    project.dataset(edit=lambda table: table.assign(label=np.repeat(["well", "ill"], [90, 10])))
    results = project.skilled({"A": 1}).finish(cv={"tune_by": "accuracy"})
    assert "not distinguishably above chance (0.900)" in first_finding(results).evidence


@pytest.mark.parametrize(
    ("n_datasets", "verdict"),
    [(2, "A ranks first, but the ranks are not shown to differ."), (6, "ahead of every other")],
)
def test_winning_everywhere_counts_only_over_enough_datasets(project, n_datasets, verdict):
    for name in "defghi"[:n_datasets]:
        project.dataset(name, n=40)
    results = project.skilled({"B": 0, "A": 3}).finish(cv={"outer": 2})
    assert verdict in first_finding(results).verdict


@pytest.mark.parametrize(
    ("method", "above_chance", "p_value", "words"),
    [
        ("A", True, 0.01, "agree more than by chance"),
        ("A", False, 0.01, "is at chance"),
        ("B", True, 0.01, "the model is not shown to beat chance"),
        ("A", False, np.nan, "cannot be judged from one fold"),
    ],
)
def test_agreement_between_folds_is_said_plainly(results, method, above_chance, p_value, words):
    # The full lists overlap less than by chance here, and the verdict does not rest on them.
    overwrite(results, "agreement", overlap=0.3, chance_overlap=0.36, p_value=p_value)
    overwrite(results, "agreement", best_k=3, best_overlap=0.6, best_chance_overlap=0.2)
    overwrite(results, "agreement", overlap_p_value=0.01, best_q_value=0.002)
    overwrite(results, "agreement", above_chance=above_chance)
    trusted, text = agreement_finding(results.experiments[0].datasets[0], method)
    assert words in text
    assert trusted == words.startswith("agree")
    figures = "60% of their top 3 features, against 20% by chance (p\N{NO-BREAK SPACE}="
    assert (figures in text and "0.002" in text) == (p_value > 0)


def test_a_study_is_described_at_its_hardest_level(results):
    rows = results.tables["noise"].query("noise_sd == 0.1 and metric == 'roc_auc'")
    best, worst, _ = rows["mean"]
    assert told(results, "noise") == (
        f"At a noise SD of 0.1, the mean ROC-AUC ranges from {worst:.3f} for B to {best:.3f} for "
        "A. The highest score is distinguishably better than that for B."
    )


def test_a_study_borrows_no_significance_from_another_level(results):
    contrasts = results.tables["contrasts"]
    contrasts.loc[contrasts["condition"] == "noise_sd=0.1", "p_holm"] = 0.5
    assert "cannot be told apart" in told(results, "noise")


def test_a_studys_levels_are_tested_against_its_best(results):
    assert told(results, "channels").endswith("better than that for 1-channel maps.")


def test_levels_that_are_whole_numbers_among_fractions_keep_their_tests(results):
    """A table reads the level 1 back as 1.0 if another is 0.5, while contrasts hold it as text."""
    tables = results.tables
    tables["channels"] = tables["channels"].replace({"n_channels": {5: 0.5}})
    tables["contrasts"] = tables["contrasts"].replace("5", "0.5")
    assert told(results, "channels").endswith("better than that for 1-channel maps.")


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


def test_the_first_lines_name_the_outcome_the_design_and_each_studys_answer(results):
    answers = {point.lead_in: point.text for point in first_finding(results).points}
    assert answers["What was studied?"] == (
        "The outcome is 'label', with 100 well and 100 ill samples; the positive class is ill. "
        "Scores were estimated by stratified 5-fold cross-validation."
    )
    assert answers["Do more channels help?"] == told(results, "channels")


def test_the_samples_of_many_classes_add_up():
    assert class_sizes(dict.fromkeys("abcde", 400), most=2) == "400 a, 400 b and 1,200 other"
    assert class_sizes(dict.fromkeys("abc", 400), most=2) == "400 a, 400 b and 400 c"


def test_the_first_lines_name_the_stable_markers_alone(results):
    table = results.tables["biomarkers"]
    overwrite(results, "biomarkers", stable=(table["feature"] == "f3") & (table["method"] == "A"))
    texts = [point.text for point in first_finding(results).points]
    assert any(text.startswith("A has 1 stable marker: f3.") for text in texts)
