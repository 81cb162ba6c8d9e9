import re

import pytest

from aggmap.report.manuscript import Manuscript
from aggmap.report.results import Results


def compose(run):
    results = Results.load(*run.write())
    manuscript = Manuscript(results.provenance)
    return manuscript.paragraph(results.experiments[0]), manuscript.references


@pytest.mark.parametrize(
    ("facts", "said", "unsaid"),
    [
        ({}, "stratified 5-fold cross-validation, with", "bootstrap"),
        ({"n_groups": 50, "repeats": 2}, "in one fold, repeated 2 times", "bootstrap"),
        ({"design": "fixed", "outer": 1}, "bootstrap resamples", "overlapping"),
        ({"design": "cohorts", "outer": 3}, "each of 3 cohorts", "cross-validation"),
    ],
)
def test_the_design_is_the_one_that_was_run(run, facts, said, unsaid):
    paragraph, _ = compose(run.dataset("d", {"A": 1}, **facts))
    assert said in paragraph
    assert not re.search(f"{unsaid}|Holm|Friedman|noise|importance|cut down", paragraph)


def test_the_published_protocol_is_never_called_free_of_leaks(run):
    paragraph, _ = compose(run.experiment("e", "published", "2 epochs").dataset("d", {"A": 1}))
    assert "may be fitted on test samples" in paragraph
    assert "cut down (2 epochs)" in paragraph
    assert "without the test samples" not in paragraph


def test_a_users_rule_is_not_vouched_for(run):
    run.dataset("d", {"A": 1}).provenance["methods"]["A"] = {"rule": "mine"}
    paragraph, _ = compose(run)
    assert "A ran as external code" in paragraph
    assert not re.search("Hyperparameters|without the test samples", paragraph)


def test_datasets_with_different_designs_are_each_described(run):
    run.dataset("d", {"A": 1}).dataset("e", {"A": 1}, design="fixed", outer=1)
    assert "cross-validation (for d) and on a fixed test set (for e)" in compose(run)[0]


def test_references_are_numbered_as_cited_and_only_for_methods_with_results(run):
    run.dataset("d", {"A": 1, "B": 1}, credit="Collectors (1990)")
    run.provenance["experiments"][0]["methods"].append("C")
    run.provenance["methods"] = {"A": {"cite": "X"}, "B": {"cite": "X"}, "C": {"cite": "Y"}}
    paragraph, references = compose(run)
    assert references[:2] == ["X", "Collectors (1990)"]
    assert "Y" not in references
    cited = dict.fromkeys(map(int, re.findall(r"\[(\d+)\]", paragraph)))
    assert list(cited) == list(range(1, len(references) + 1))
