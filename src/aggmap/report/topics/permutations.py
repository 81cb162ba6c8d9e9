"""The permutation test: the true labels' score among those of shuffled ones."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Section, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.wording import counted, number, p_clause
from aggmap.stats.intervals import ALPHA


def permutation_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    return experiment.study_section("permutation", partial(_details, gallery=gallery))


def permutation_answer(run: DatasetResults) -> str:
    if "permutation" not in run.tables:
        return ""
    test = run.tables["permutation"].iloc[0]
    n, p_value = int(test["n_permutations"]), test["p_value"]
    verdict = "No" if p_value <= ALPHA else "That is not ruled out"
    if 1 / (n + 1) > ALPHA:
        verdict = "There are too few permutations to tell"
    within = " within batches" if test["within_batches"] else ""
    return (
        f"{verdict}: {run.methods.titles[test['method']]} has a mean "
        f"{run.known_metrics[test['metric']].title} of {number(test['observed'])}, which "
        f"{round(p_value * (n + 1)) - 1:,} of {counted(n, 'run')} on labels shuffled{within} reach "
        f"({p_clause(p_value)}). Those average {number(test['null_mean'])}."
    )


def _details(run: DatasetResults, gallery: Gallery) -> list[Block]:
    caption = "the scores on shuffled labels, and that on the true ones."
    return [Text(permutation_answer(run)), gallery.add(plot_null(run), run, "permutation", caption)]


def plot_null(run: DatasetResults) -> Figure:
    test, scores = run.tables["permutation"].iloc[0], run.tables["permutation_scores"]
    null = scores["value"][(scores["metric"] == test["metric"]) & (scores["permutation"] > 0)]
    figure = Figure((5.6, 2.4), layout="constrained")
    axes = figure.subplots()
    axes.hist(null.dropna().round(9), bins="sqrt", color="#98a2b3", label="Shuffled labels")
    colour = run.methods.style(test["method"])["color"]
    axes.axvline(test["observed"], color=colour, linewidth=2, label="True labels")
    axes.locator_params(axis="y", integer=True)
    axes.set(xlabel=run.axis_label(test["metric"]), ylabel="Permutations")
    figure.legend(loc="outside upper center", ncols=2)
    return figure
