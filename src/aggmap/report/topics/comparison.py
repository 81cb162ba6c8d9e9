"""The comparison of methods: their scores, their paired tests and their cost."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from aggmap.report.blocks import Block, Section, Table
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import (
    CHANCE_LINE,
    INK,
    WIDTH,
    draw_estimate,
    legend_beside,
    name_rows,
    panels,
    plain,
)
from aggmap.report.topics.leads import lead_table, leads_of_best
from aggmap.report.topics.predictions import prediction_blocks
from aggmap.report.topics.ranks import rank_blocks
from aggmap.report.wording import NOTHING, estimate, heading, number, series

CHANCE_NOTE = "A dashed line marks chance, where it is in range."

_DOT_PLOT = (
    f"mean scores on test samples with 95% intervals, best first. {CHANCE_NOTE} Methods share "
    "their test samples, so judge a difference by its paired test and not by overlap."
)
_OVERVIEW = (
    "mean scores on test samples, with each dataset's best in bold. Intervals and paired tests "
    "are under each dataset below."
)
_MOST_DOT_PLOTS = 6


def comparison_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    if not (runs := experiment.having("summary")):
        return
    blocks = rank_blocks(experiment, gallery) if experiment.record.ranking else []
    many = len(runs) > _MOST_DOT_PLOTS
    plot, caption = (plot_overview, _OVERVIEW) if many else (plot_comparison, _DOT_PLOT)
    blocks.append(gallery.add(plot(runs), experiment, "comparison", heading(caption)))
    blocks += experiment.by_dataset(runs, partial(_details, gallery=gallery, with_dots=many))
    yield Section("Comparison of methods", blocks)


def _details(run: DatasetResults, gallery: Gallery, with_dots: bool) -> list[Block]:
    titles, blocks = run.methods.titles, list[Block]()
    if with_dots:
        blocks.append(gallery.add(plot_comparison([run]), run, "comparison", _DOT_PLOT))
    blocks.append(score_table(run))
    if len(leads := leads_of_best(run.tables.get("pairwise"), run.metric, run.ranking)):
        subject = f"{run.title}: the lead of {titles[run.ranking[0]]} in {run.metric_title}"
        blocks.append(Section("Paired tests", [lead_table(subject, leads, titles)], folded=True))
    blocks.append(Section("Further metrics", [score_table(run, main=False)], folded=True))
    if "weights" in run.tables:
        blocks.append(Section("Ensemble members", [member_table(run)], folded=True))
    blocks += prediction_blocks(run, gallery)
    if len(_seconds(run)) > 1:
        caption = "score, with its 95% interval, against computing time."
        blocks.append(gallery.add(plot_cost(run), run, "cost", caption))
    return blocks


def score_table(run: DatasetResults, main: bool = True) -> Table:
    """The leading metric and the usual ones, or else all the others and the cost."""
    known = run.known_metrics
    usual = list(dict.fromkeys([run.metric, *(name for name in known if known[name].prominent)]))
    metrics = usual if main else [metric for metric in known if metric not in usual]
    scores = [run.scores(metric) for metric in metrics]
    header = ["Method", *(heading(known[metric].title) for metric in metrics)]
    rows = [
        [run.methods.titles[method], *(estimate(each.loc[method]) for each in scores)]
        for method in run.ranking
    ]
    n_folds = run.tables["summary"]["n_folds"]
    basis = f"means of {n_folds.max()} test folds" if n_folds.max() > 1 else "test scores"
    caption = f"{run.title}: {basis}, with 95% intervals."
    if n_folds.min() < n_folds.max():
        caption += " Folds that lack a class are left out of the metrics that need it."
    if len(run.classes) == 2:
        caption += f" The positive class is {run.classes[1]}."
    else:
        caption += " Scores of one class against the rest are averaged over classes."
    if losses := series(known[name].title for name in metrics if known[name].lower_is_better):
        caption += f" Lower is better for {losses}."
    if not main:
        caption += " CPU time is for one fold, tuning included."
        header.append("CPU seconds")
        for row, seconds in zip(rows, _seconds(run).reindex(run.ranking), strict=True):
            form = ",.0f" if seconds >= 100 else ".3g"
            row.append(NOTHING if np.isnan(seconds) else format(seconds, form))
    return Table(caption, header, rows)


def member_table(run: DatasetResults) -> Table:
    members = run.tables["weights"][["method", "member"]].drop_duplicates()
    return Table(
        f"{run.title}: the methods whose probabilities an ensemble averages, with equal weights.",
        ["Ensemble", "Member"],
        members.map(run.methods.titles.get).to_numpy().tolist(),
        n_names=2,
    )


def panel_metrics(runs: Sequence[DatasetResults]) -> list[tuple[DatasetResults, str]]:
    """Two metrics for each of a few datasets, or the leading one for each of many."""
    most = 2 if len(runs) <= 4 else 1
    return [(run, metric) for run in runs for metric in run.record.metrics[:most]]


def plot_comparison(runs: Sequence[DatasetResults]) -> Figure:
    """Each method's mean and interval, best first."""
    shown = panel_metrics(runs)
    n_methods = max(len(run.ranking) for run in runs)
    figure, grid = panels(len(shown), 0.9 + max(0.17 * n_methods, min(0.25 * n_methods, 2.6)), 2)
    for axes, (run, metric) in zip(grid, shown, strict=True):
        scores = run.scores(metric).loc[run.ranking]
        for row, (method, score) in enumerate(scores.iterrows()):
            draw_estimate(axes, row, score, run.methods.style(method))
        name_rows(axes, map(run.methods.label, run.ranking))
        axes.set_xlabel(run.axis_label(metric))
        if metric == run.metric:
            axes.set_title(plain(run.title), weight="bold")
        else:
            axes.tick_params(labelleft=False)
        # A far-off line would squeeze the differences between methods out of sight.
        chance, (low, high) = run.chance(metric), axes.get_xlim()
        if chance > low - (high - low) / 2:
            axes.axvline(chance, **CHANCE_LINE)
    return figure


def plot_overview(runs: Sequence[DatasetResults]) -> Figure:
    """Many datasets at a glance: each mean score, shaded by how far it trails the best."""
    means = pd.DataFrame([run.scores(run.metric)["mean"] for run in runs])
    gaps = means.rsub(means.max(axis=1), axis=0).reset_index(drop=True)
    methods = gaps.mean().sort_values(kind="stable").index
    means, gaps = means[methods].to_numpy(), gaps[methods].to_numpy()
    metrics = list(dict.fromkeys(plain(run.metric_title) for run in runs))
    names = [plain(run.title, most=28) for run in runs]
    if len(metrics) > 1:
        names = [f"{plain(run.title, most=28)} ({plain(run.metric_title)})" for run in runs]

    size = min(WIDTH, 3.5 + 0.6 * len(methods)), 2.6 + 0.24 * len(runs)
    figure = Figure(size, layout="constrained")
    axes = figure.subplots()
    reach = max(np.nanmax(gaps), 0.01)
    image = axes.imshow(gaps, cmap="Blues_r", vmax=reach, aspect="auto", interpolation="none")
    crowded = len(methods) > 14
    for (row, column), mean in np.ndenumerate(means):
        text = f"{mean:.2f}".removeprefix("0") if crowded and np.isfinite(mean) else number(mean)
        colour = "white" if gaps[row, column] < 0.4 * reach else INK
        style = {"size": 6 if crowded else 8, "weight": 700 if gaps[row, column] < 1e-12 else 400}
        axes.text(column, row, text, style, ha="center", va="center", color=colour)
    axes.set_xticks(range(len(methods)), map(runs[0].methods.label, methods), rotation=90)
    axes.set_yticks(range(len(runs)), names)
    axes.tick_params(length=0, labelsize=8, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    label = f"{heading(' or '.join(metrics))} behind the dataset's best"
    figure.colorbar(image, label=label, location="bottom", shrink=0.5, aspect=30, pad=0.01)
    return figure


def plot_cost(run: DatasetResults) -> Figure:
    """The leading metric against CPU time."""
    cost = _seconds(run)
    methods = [method for method in run.ranking if method in cost]
    figure = Figure((WIDTH, max(3, 0.19 * len(methods) + 0.5)), layout="constrained")
    axes = figure.subplots()
    scores, points = run.scores(run.metric), []
    for method in methods:
        seconds, score = max(cost[method], 0.001), scores.loc[method]
        style = run.methods.style(method)
        axes.plot([seconds] * 2, [score["ci_low"], score["ci_high"]], c=style["color"], alpha=0.4)
        points += axes.plot(
            seconds, score["mean"], style["marker"], markersize=6, color=style["color"]
        )
    decades = np.log10(axes.dataLim.intervalx)
    axes.set(
        xscale="log", xlim=(10 ** np.floor(decades[0] - 0.05), 10 ** np.ceil(decades[1] + 0.05))
    )
    axes.xaxis.set(major_formatter="{x:,g}", minor_formatter=NullFormatter())
    axes.set_xlabel("CPU seconds for one fold, tuning included")
    axes.set_ylabel(run.axis_label(run.metric))
    axes.grid(axis="y")
    legend_beside(axes, points, [run.methods.label(method) for method in methods])
    return figure


def _seconds(run: DatasetResults) -> pd.Series:
    """Each method's mean CPU time for a fold, where it is known."""
    return run.tables["scores"].groupby("method")["fit_seconds"].mean().dropna()
