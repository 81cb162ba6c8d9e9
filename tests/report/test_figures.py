import numpy as np
import pandas as pd
import pytest

from aggmap.report.style import MethodStyles
from aggmap.report.topics.comparison import plot_comparison, plot_overview
from aggmap.report.topics.levels import LevelStudy, plot_lines
from aggmap.report.topics.predictions import mean_roc_curve, plot_confusion, recall_table
from aggmap.report.topics.ranks import plot_ranks
from aggmap.spec.provenance import MethodRecord


@pytest.mark.parametrize("classes", ["ab", "abcd"])
def test_the_area_under_the_drawn_curve_is_the_tables_roc_auc(project, classes):
    (run,) = (
        project.dataset(classes=list(classes)).skilled({"A": 1}).finish().experiments[0].datasets
    )
    area = mean_roc_curve(run.tables["predictions"], run.classes).mean()
    assert area == pytest.approx(run.scores("roc_auc")["mean"].item(), abs=0.003)


def test_the_comparison_draws_each_mean_beside_its_name_in_its_own_style(results):
    (run,) = results.experiments[0].datasets
    axes, order = plot_comparison([run]).axes[0], ["A", "net", "B"]
    assert [label.get_text() for label in axes.get_yticklabels()] == order
    dots = [line for line in axes.lines if line.get_marker() != "None"]
    for row, (dot, method) in enumerate(zip(dots, order, strict=True)):
        assert dot.get_xydata().tolist() == [[run.scores("roc_auc")["mean"][method], row]]
        assert dot.get_color() == run.methods.style(method)["color"]


def test_the_overview_puts_each_score_in_its_cell_and_leaves_a_missing_one_out(project):
    project.dataset("d").dataset("e").skilled({"A": 0, "B": 99}).finish(cv={"outer": 2})
    next(project.folder.glob("results/*/work/cells/e/A")).rename(project.folder / "lost")
    axes = plot_overview(project.collect().experiments[0].datasets).axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["B", "A"]
    cells = {text.get_position(): text.get_text() for text in axes.texts}
    assert [cells[0, 0], cells[0, 1], cells[1, 1]] == ["1.000", "1.000", "\N{EN DASH}"]


def test_confusion_and_recall_count_the_comparisons_predictions_alone(project):
    project.dataset(n=90, classes=list("abc")).skilled({"poor": 0, "good": 2})
    project.config["studies"] = {"label_noise": {"shares": [0.5]}}
    results = project.finish(studies=["label_noise"], cv={"outer": 2})
    (run,) = results.experiments[0].datasets
    saved = pd.read_csv(results.folder / "tables/predictions.tsv.gz", sep="\t")
    saved = saved[saved["perturbation"].isna() & (saved["method"] == "good")]
    expected = pd.crosstab(saved["label"], saved["predicted"]).to_numpy()
    drawn = {
        text.get_position()[::-1]: int(text.get_text())
        for text in plot_confusion(run).axes[0].texts
    }
    assert drawn == dict(np.ndenumerate(expected))

    table, recalls = recall_table(run), expected.diagonal() / 30
    assert table.header[2:] == ["good", "poor"]
    assert table.rows[0][:3] == ["abc"[recalls.argmin()], "30", f"{recalls.min():.3f}"]


@pytest.mark.parametrize(("friedman_p", "joined"), [(0.01, [1, 1.5]), (0.5, [1, 3])])
def test_a_bar_joins_the_ranks_that_cannot_be_told_apart(friedman_p, joined):
    ranks = pd.DataFrame({"mean_rank": [1, 1.5, 3]}, list("ABC"))
    ranks = ranks.assign(critical_difference=1.0, friedman_p=friedman_p)
    axes = plot_ranks(ranks, MethodStyles(dict(zip("ABC", "ABC", strict=True)))).axes[0]
    (bar,) = (line.get_xdata() for line in axes.lines if line.get_linewidth() > 2)
    assert [np.min(bar), np.max(bar)] == joined


def test_thirty_methods_differ_in_style_and_a_study_colours_only_the_best(results):
    means = {f"m{n}": 0 if n < 16 else 1 for n in range(30)}
    results.provenance.methods.update(dict.fromkeys(means, MethodRecord()))
    rows = results.tables["noise"].query("method == 'A'")
    results.tables["noise"] = pd.concat(rows.assign(method=it, mean=means[it]) for it in means)
    styles = [results.methods.style(method) for method in means]
    assert len({(style["color"], style["marker"]) for style in styles}) == 30
    study = LevelStudy("noise", results.provenance.studies["noise"])
    (legend,) = plot_lines(study, results.experiments[0].datasets)[0].legends
    assert [text.get_text() for text in legend.texts] == [*list(means)[16:], "16 lower-scoring"]
