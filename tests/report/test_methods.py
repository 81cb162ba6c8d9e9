"""The Methods paragraph, against what the models of a real run did."""

import re

import numpy as np
import pytest

from aggmap.benchmark.fold_result import FoldResult
from aggmap.report.topics.methods import Manuscript
from aggmap.spec.fit_record import FitRecord


def compose(results):
    manuscript = Manuscript(results.provenance)
    return manuscript.paragraph(results.provenance.experiments[0]), manuscript.references


def sentence_on(method, paragraph):
    return " ".join(re.findall(rf"For (?:[\w ]+(?:,| and) )*{method}\b.*?\.(?= [A-Z])", paragraph))


def with_gaps(table):
    return table.assign(f0=table["f0"].mask(np.arange(len(table)) % 7 == 0))


def column(name, values):
    return lambda table: table.assign(**{name: np.resize(values, len(table))})


@pytest.mark.parametrize(
    ("entry", "cv", "said", "unsaid"),
    [
        ({}, {}, "stratified 5-fold cross-validation, with", "bootstrap"),
        (
            {"edit": column("who", [f"p{n}" for n in range(50)]), "group": "who"},
            {"repeats": 2},
            "in one fold, repeated 2 times",
            "bootstrap",
        ),
        (
            {"edit": column("site", list("abc")), "leave_out": "site"},
            {},
            "each of 3 cohorts",
            "cross-validation",
        ),
    ],
)
def test_the_design_is_the_one_that_was_run(project, entry, cv, said, unsaid):
    paragraph, _ = compose(project.dataset(**entry).skilled({"A": 1}).finish(cv=cv))
    assert said in paragraph
    assert not re.search(f"{unsaid}|Holm|Friedman|noise|importance|cut down", paragraph)


@pytest.fixture(scope="module")
def preprocessed(new_project):
    transform = ["cpm", {"name": "log10", "pseudocount": 0.5}]
    project = new_project().dataset(edit=with_gaps, transform=transform, max_features=12)
    project.skilled({"plain": 3}).on_map(params={"layout__n_channels": 3})
    project.skilled({"picky": 3}, preprocess=True, select=5, scale=True, grid={"skill": [1, 3]})
    project.skilled({"reduced": 3}, preprocess=True, reduction="pca40", select=300)
    project.skilled({"single": 3}, grid={"skill": [2]})
    project.config["methods"]["both"] = {"members": ["plain", "picky"]}
    return project, compose(project.finish(cv={"outer": 2}))[0]


def test_each_step_is_told_in_order_with_the_features_that_the_model_got(preprocessed):
    project, paragraph = preprocessed
    assert "16 features before any filter" in paragraph
    assert "counts per million, then transformed to their log10 (pseudocount 0.5)." in paragraph
    assert (
        "For picky, a filter kept the 12 features of highest variance, missing values were "
        "replaced by the feature's median, an ANOVA F-test selected 5 features and features were "
        "standardised; each model received 5 features."
    ) in paragraph
    folder = next(project.folder.glob("results/*/work/cells/d/picky/*/*/repeat0-fold0"))
    assert FoldResult(folder).model()[-1].centroids_.shape[1] == 5


def test_each_method_is_credited_with_its_own_steps_alone(preprocessed):
    plain, net, reduced = (
        sentence_on(name, preprocessed[1]) for name in ("plain", "net", "reduced")
    )
    assert "missing values were left to the model; each model received 12 features" in plain
    assert "replaced by the feature's minimum" in net
    assert "maps of 3 channels were laid out by a random order" in net
    assert "principal component analysis gave 12 features" in reduced
    assert "ANOVA" not in reduced  # asked to keep 300 of 12, it selected nothing


def test_tuning_is_claimed_only_for_a_grid_with_a_choice(preprocessed):
    paragraph = preprocessed[1]
    assert "For picky, hyperparameters were chosen by Brier score in 2 inner folds" in paragraph
    assert paragraph.count("hyperparameters were chosen") == 1
    assert "For plain, net, reduced and single, no grid" in paragraph
    assert "For both, the members' probabilities were averaged" in paragraph


def test_a_filter_whose_count_differs_by_fold_gives_the_range(project):
    def one_outlier(table):
        return table.assign(f0=np.r_[9, np.zeros(99)], f1=1.0)

    project.dataset(edit=one_outlier, min_variance=0.001).skilled({"A": 3}, preprocess=True)
    paragraph, _ = compose(project.finish())
    assert "kept the 14 to 15 features of highest variance (all above 0.001)" in paragraph
    assert "each model received 14 to 15 features" in paragraph
    assert "missing" not in paragraph


def test_datasets_that_were_treated_differently_are_each_described(project):
    project.dataset("d").dataset(
        "e", transform="log2p1", max_features=4, folds="part", edit=column("part", list("abc"))
    )
    paragraph, _ = compose(project.skilled({"A": 1}).finish())
    assert "cross-validation (for d) and on 3 predefined folds (for e)" in paragraph
    assert "not transformed (for d) and transformed to log2(x + 1) (for e)" in paragraph
    assert (
        "For A on d, each model received 16 features. For A on e, a filter kept the 4" in paragraph
    )


@pytest.mark.parametrize(
    ("fit", "said", "unsaid"),
    [
        (FitRecord("external", 16), "left to external code", "inner fold"),
        (FitRecord("refitted", 16, tuned_epochs=True, n_inner_folds=3), "epochs", "hyperparam"),
        (FitRecord("refitted", 16, tuned_epochs=True, n_inner_folds=3), "3 inner folds", "first"),
        (
            FitRecord("refitted", 16, tuned_epochs=True, n_inner_folds=5, n_tuning_folds=2),
            "in the first 2 of 5 inner folds",
            "hyperparam",
        ),
    ],
)
def test_methods_that_tune_in_their_own_way(results, fit, said, unsaid):
    results.provenance.experiments[0].datasets[0].fits["B"] = {"repeat0-fold0": fit}
    words = sentence_on("B", compose(results)[0])
    assert said in words
    assert unsaid not in words


def test_aggmapnet_plus_is_told_by_the_scaling_that_it_chose(project):
    plus = {"base": "aggmapnet_plus", "title": "plus", "layout": "given"}
    project.config["methods"]["plus"] = plus | {"params": {"paths": "linear", "scalings": ["root"]}}
    words = sentence_on("plus", compose(project.dataset(edit=with_gaps).finish(cv={"outer": 2}))[0])
    assert "the feature's median, features were scaled and clipped to [0, 1] and square" in words
    assert "the weights of the paths were chosen in 2 inner folds" in words
    assert "refitted" not in words


def test_a_study_without_a_comparison_has_its_fits_described(project):
    project.dataset(transform="log2p1").on_map()
    project.config["studies"] = {"channels": {"method": "net", "counts": [1, 3]}}
    paragraph, _ = compose(project.finish(methods=[], studies=["channels"], cv={"outer": 2}))
    assert paragraph.startswith("We evaluated net on d (100 samples")
    assert "log2(x + 1)" in paragraph
    assert "maps of 1 to 3 channels" in paragraph


def test_the_published_protocol_is_never_called_free_of_leaks(project):
    project.dataset(published={"prefit": "train"}).skilled({"A": 1})
    paragraph, _ = compose(project.finish(protocol="published", cut_down="2 epochs"))
    assert "may be fitted on test samples" in paragraph
    assert "cut down (2 epochs)" in paragraph
    assert "without the test samples" not in paragraph


def test_references_are_numbered_as_cited_and_only_for_methods_with_results(project):
    project.dataset(credit="Collectors (1990)").skilled({"A": 1, "B": 1}, cite="X")
    project.skilled({"C": 1}, cite="Y").finish(cv={"outer": 2})
    next(project.folder.glob("results/*/work/cells/d/C")).rename(project.folder / "lost")
    paragraph, references = compose(project.collect())
    assert references[:2] == ["X", "Collectors (1990)"]
    assert "Y" not in references
    assert "had not finished" in paragraph
    cited = dict.fromkeys(map(int, re.findall(r"\[(\d+)\]", paragraph)))
    assert list(cited) == list(range(1, len(references) + 1))
