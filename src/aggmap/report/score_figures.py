"""Figures of the main comparison."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter

from aggmap.report.results import Trial
from aggmap.report.style import (
    CHANCE_LINE,
    GREY,
    INK,
    WIDTH,
    Looks,
    draw_estimate,
    name_rows,
    panels,
    plain,
)
from aggmap.report.wording import heading, number
from aggmap.stats.intervals import ALPHA
from aggmap.stats.metrics import judged_classes
from aggmap.stats.predictions import Predictions

MOST_CURVES = 7

_FALSE_POSITIVE_RATES = np.linspace(0, 1, 501)
_MOST_CLASSES_WITH_COUNTS = 12


def panel_metrics(trials: Sequence[Trial]) -> list[tuple[Trial, str]]:
    """Two metrics for each of a few datasets, or the leading one for each of many."""
    return [(it, metric) for it in trials for metric in it.metrics[: 2 if len(trials) <= 4 else 1]]


def plot_comparison(trials: Sequence[Trial], looks: Looks) -> Figure:
    """Each method's mean and interval, best first."""
    shown = panel_metrics(trials)
    n_methods = max(len(trial.ranking) for trial in trials)
    figure, grid = panels(len(shown), 0.9 + max(0.17 * n_methods, min(0.25 * n_methods, 2.6)), 2)
    for axes, (trial, metric) in zip(grid, shown, strict=True):
        scores = trial.scores(metric).loc[trial.ranking]
        for row, (method, estimate) in enumerate(scores.iterrows()):
            draw_estimate(axes, row, estimate, looks(method))
        name_rows(axes, map(looks.label, trial.ranking))
        axes.set_xlabel(heading(plain(trial.known_metrics[metric].title)))
        if metric == trial.metric:
            axes.set_title(plain(trial.title), weight="bold")
        else:
            axes.tick_params(labelleft=False)
        # A far-off line would squeeze the differences between methods out of sight.
        chance, (low, high) = trial.chance(metric), axes.get_xlim()
        if chance > low - (high - low) / 2:
            axes.axvline(chance, **CHANCE_LINE)
    return figure


def plot_overview(trials: Sequence[Trial], looks: Looks) -> Figure:
    """Many datasets at a glance: each mean score, shaded by how far it trails the best."""
    means = pd.DataFrame([trial.scores(trial.metric)["mean"] for trial in trials])
    gaps = means.rsub(means.max(axis=1), axis=0).reset_index(drop=True)
    methods = gaps.mean().sort_values(kind="stable").index
    means, gaps = means[methods].to_numpy(), gaps[methods].to_numpy()
    metrics = list(
        dict.fromkeys(plain(trial.known_metrics[trial.metric].title) for trial in trials)
    )
    names = [plain(trial.title, most=28) for trial in trials]
    if len(metrics) > 1:
        names = [
            f"{a} ({plain(b.known_metrics[b.metric].title)})"
            for a, b in zip(names, trials, strict=True)
        ]

    size = min(WIDTH, 3.5 + 0.6 * len(methods)), 2.6 + 0.24 * len(trials)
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
    axes.set_xticks(range(len(methods)), map(looks.label, methods), rotation=90)
    axes.set_yticks(range(len(trials)), names)
    axes.tick_params(length=0, labelsize=8, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    label = f"{heading(' or '.join(metrics))} behind the dataset's best"
    figure.colorbar(image, label=label, location="bottom", shrink=0.5, aspect=30, pad=0.01)
    return figure


def plot_roc(trial: Trial, looks: Looks) -> Figure:
    """The best methods' curves, averaged over folds and classes as their areas are."""
    figure = Figure((6.6, 3.5), layout="compressed")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], **CHANCE_LINE)
    areas = trial.scores("roc_auc")["mean"]
    lines, labels = [], []
    for place, (method, rows) in enumerate(_best_predictions(trial, MOST_CURVES)):
        lines += axes.plot(
            np.r_[0, _FALSE_POSITIVE_RATES],
            np.r_[0, mean_roc_curve(rows, trial.classes)],
            markevery=(0.04 + 0.03 * place, 0.3),
            zorder=10 - place,
            **looks(method),
        )
        labels.append(f"{looks.label(method)}, {number(areas[method])}")
    axes.set(xlabel="1 \N{MINUS SIGN} specificity", ylabel="Sensitivity", aspect="equal")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    _legend_beside(axes, lines, labels, title="Method, ROC-AUC")
    return figure


def mean_roc_curve(predictions: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
    """The mean sensitivity at evenly spaced false positive rates."""
    by_fold = []
    for _, fold in predictions.groupby(["repeat", "fold"]):
        curves, probabilities = [], Predictions(fold, classes).probabilities
        for code in judged_classes(len(classes)):
            positive = (fold["label"] == classes[code]).to_numpy()
            if 0 < positive.sum() < len(positive):
                false, true = _roc_curve(positive, probabilities[:, code])
                curves.append(np.interp(_FALSE_POSITIVE_RATES, false, true))
        if curves:
            by_fold.append(np.mean(curves, axis=0))
    return np.mean(by_fold, axis=0)


def _roc_curve(positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates. Importing scikit-learn would double a small report's time."""
    _, levels = np.unique(-scores, return_inverse=True)
    false, true = (np.r_[0, np.bincount(levels, kind).cumsum()] for kind in (~positive, positive))
    return false / false[-1], true / true[-1]


def plot_confusion(trial: Trial, looks: Looks) -> Figure:
    """The best methods' confusion matrices: the more classes, the fewer methods."""
    n_classes = len(trial.classes)
    most = 4 if n_classes <= 4 else 2 if n_classes <= _MOST_CLASSES_WITH_COUNTS else 1
    shown = _best_predictions(trial, most)
    names = [plain(name, most=20) for name in trial.classes]
    upright = max(map(len, names)) * n_classes * most > 80
    side = (WIDTH - 2) / most
    figure = Figure((2 + side * len(shown), side + 0.9 + 0.7 * upright), layout="compressed")
    grid = figure.subplots(1, len(shown), squeeze=False)[0]
    for axes, (method, rows) in zip(grid, shown, strict=True):
        counts = pd.crosstab(rows["label"].to_numpy(), rows["predicted"].to_numpy())
        counts = counts.reindex(index=trial.classes, columns=trial.classes, fill_value=0).to_numpy()
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
        if n_classes <= _MOST_CLASSES_WITH_COUNTS:
            for (true, called), count in np.ndenumerate(counts):
                colour = "white" if shares[true, called] > 0.6 else INK
                size = 9 if n_classes <= 4 else 7
                axes.text(called, true, count, ha="center", va="center", color=colour, size=size)
        axes.set_xticks(range(n_classes), names, rotation=90 * upright)
        axes.set_yticks(range(n_classes), names)
        axes.tick_params(length=0, labelsize=8, labelleft=axes is grid[0])
        axes.spines[:].set_visible(False)
        axes.set(xlabel="Predicted", title=plain(looks.titles[method], most=96 // most))
    grid[0].set_ylabel("True")
    figure.colorbar(image, ax=grid, format=PercentFormatter(1), aspect=12 * side)
    return figure


def plot_cost(trial: Trial, looks: Looks) -> Figure:
    """The leading metric against CPU time."""
    methods = [method for method in trial.ranking if method in trial.seconds]
    figure = Figure((WIDTH, max(3, 0.19 * len(methods) + 0.5)), layout="constrained")
    axes = figure.subplots()
    scores, points = trial.scores(trial.metric), []
    for method in methods:
        seconds, score = max(trial.seconds[method], 0.001), scores.loc[method]
        look = looks(method)
        axes.plot([seconds] * 2, [score["ci_low"], score["ci_high"]], c=look["color"], alpha=0.4)
        points += axes.plot(
            seconds, score["mean"], look["marker"], markersize=6, color=look["color"]
        )
    decades = np.log10(axes.dataLim.intervalx)
    axes.set(
        xscale="log", xlim=(10 ** np.floor(decades[0] - 0.05), 10 ** np.ceil(decades[1] + 0.05))
    )
    axes.xaxis.set(major_formatter="{x:,g}", minor_formatter=NullFormatter())
    axes.set_xlabel("CPU seconds for one fold, tuning included")
    axes.set_ylabel(heading(plain(trial.known_metrics[trial.metric].title)))
    axes.grid(axis="y")
    _legend_beside(axes, points, [looks.label(method) for method in methods])
    return figure


def plot_ranks(ranks: pd.DataFrame, looks: Looks) -> Figure:
    """Demšar's diagram: a bar joins methods whose mean ranks cannot be told apart."""
    # Slow to import, and needed only with several datasets.
    from scikit_posthocs import critical_difference_diagram

    critical, friedman_p = ranks.iloc[0][["critical_difference", "friedman_p"]]
    means = ranks["mean_rank"]
    gaps = np.abs(np.subtract.outer(means.to_numpy(), means.to_numpy()))
    alike = ~((gaps > critical) & (friedman_p < ALPHA))  # both are NaN if nothing was tested
    figure = Figure((WIDTH, 1.2 + 0.17 * len(ranks)), layout="constrained")
    axes = figure.subplots()
    drawn = critical_difference_diagram(
        means,
        pd.DataFrame(alike.astype(float), means.index, means.index),
        ax=axes,
        color_palette={method: looks(method)["color"] for method in means.index},
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        text_h_margin=0.015 * len(ranks),
        marker_props={"visible": False},
        elbow_props={"linewidth": 0.9},
        crossbar_props={"color": INK, "linewidth": 2.5},
    )
    axes.spines["top"].set_visible(True)
    for text in drawn["labels"]:
        method = text.get_text()
        text.set(text=f"{looks.label(method)}, {means[method]:.2f}", color=INK)
        axes.plot(means[method], 0, clip_on=False, zorder=5, **looks(method))
    axes.set_title(f"Mean rank (critical difference {critical:.2f})", loc="center", color=GREY)
    return figure


def _best_predictions(trial: Trial, most: int) -> list[tuple[str, pd.DataFrame]]:
    by_method = dict(list(trial.tables["predictions"].groupby("method")))
    return [(method, by_method[method]) for method in trial.ranking if method in by_method][:most]


def _legend_beside(axes: Axes, handles: list, labels: list[str], title: str | None = None) -> None:
    axes.legend(
        handles, labels, title=title, alignment="left", loc="upper left", bbox_to_anchor=(1.03, 1)
    )
