import numpy as np
import pandas as pd
import pytest

from aggmap.report.results import Results
from aggmap.report.score_figures import (
    mean_roc_curve,
    plot_comparison,
    plot_confusion,
    plot_overview,
    plot_ranks,
)
from aggmap.report.study_figures import plot_study
from aggmap.report.style import Looks
from aggmap.report.wording import STUDIES


def load(run):
    results = Results.load(*run.write())
    return results.experiments[0], Looks(results.method_titles)


@pytest.mark.parametrize("classes", ["ab", "abcd"])
def test_the_area_under_the_drawn_curve_is_the_tables_roc_auc(run, classes):
    trial = load(run.dataset("d", {"A": 1}, tuple(classes)))[0].trials[0]
    area = mean_roc_curve(trial.tables["predictions"], trial.classes).mean()
    assert area == pytest.approx(trial.scores("roc_auc")["mean"].item(), abs=0.003)


def test_the_comparison_draws_each_mean_beside_its_name_in_its_own_look(run):
    run.dataset("d", {"A": 0, "B": 3}).dataset("e", {"A": 3, "B": 0})
    experiment, looks = load(run)
    panels = plot_comparison(experiment.trials, looks).axes[::2]
    for axes, trial, order in zip(panels, experiment.trials, ["BA", "AB"], strict=True):
        assert [label.get_text() for label in axes.get_yticklabels()] == list(order)
        dots = [line for line in axes.lines if line.get_marker() != "None"]
        for row, (dot, method) in enumerate(zip(dots, order, strict=True)):
            assert dot.get_xydata().tolist() == [[trial.scores("roc_auc")["mean"][method], row]]
            assert dot.get_color() == looks(method)["color"]


def test_the_overview_puts_each_score_in_its_cell_and_leaves_a_missing_one_out(run):
    experiment, looks = load(run.dataset("d", {"A": 0, "B": 99}).dataset("e", {"B": 99}))
    axes = plot_overview(experiment.trials, looks).axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["B", "A"]
    cells = {text.get_position(): text.get_text() for text in axes.texts}
    assert [cells[0, 0], cells[0, 1], cells[1, 1]] == ["1.000", "1.000", "\N{EN DASH}"]


def test_confusion_has_true_classes_in_rows_and_ignores_the_studies_predictions(run):
    main = run.dataset("d", {"A": 1}).tables["predictions"][0]
    run.add("predictions", main, perturbation="label_noise=0.5")
    experiment, looks = load(run)
    axes = plot_confusion(experiment.trials[0], looks).axes[0]
    expected = pd.crosstab(main["label"], main["predicted"]).loc[["well", "ill"], ["well", "ill"]]
    for text in axes.texts:
        column, row = text.get_position()
        assert int(text.get_text()) == expected.iloc[row, column]
    assert len(axes.texts) == 4


@pytest.mark.parametrize(("friedman_p", "joined"), [(0.01, [1, 1.5]), (0.5, [1, 3])])
def test_a_bar_joins_the_ranks_that_cannot_be_told_apart(friedman_p, joined):
    ranks = pd.DataFrame({"mean_rank": [1, 1.5, 3]}, list("ABC"))
    ranks = ranks.assign(critical_difference=1.0, friedman_p=friedman_p)
    axes = plot_ranks(ranks, Looks(dict(zip("ABC", "ABC", strict=True)))).axes[0]
    (bar,) = (line.get_xdata() for line in axes.lines if line.get_linewidth() > 2)
    assert [np.min(bar), np.max(bar)] == joined


def test_thirty_methods_differ_in_look_and_a_study_colours_only_the_best(run):
    skills = {f"m{n}": 0 if n < 16 else 9 for n in range(30)}
    run.dataset("d", {"m0": 0}, n=20)
    for method, skill in skills.items():
        run.provenance["methods"][method] = {}
        run.add("noise", run.tables["summary"][0], method=method, noise_sd=0.0, mean=skill / 9)
    experiment, looks = load(run)
    assert len({(looks(it)["color"], looks(it)["marker"]) for it in skills}) == 30
    legend = plot_study(STUDIES[0], experiment.trials, looks).legends[0]
    assert [text.get_text() for text in legend.texts] == [*list(skills)[16:], "16 lower-scoring"]
