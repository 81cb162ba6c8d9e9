"""Figures of the studies: how scores change with noise, channels, layout and training labels."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from aggmap.report.results import Trial
from aggmap.report.score_figures import panel_metrics
from aggmap.report.style import CHANCE_LINE, Looks, draw_estimate, name_rows, panels, plain
from aggmap.report.wording import Study, heading

MOST_WITH_INTERVALS = 4

_MOST_IN_COLOUR = 14
_LEGEND_COLUMNS = 4
_OTHERS: dict[str, Any] = {"color": "#c5cad3", "linewidth": 0.7, "zorder": 1}


def plot_study(study: Study, trials: Sequence[Trial], looks: Looks) -> Figure:
    """A line for each method over the study's levels, and a panel for each dataset and metric."""
    if study.compares_maps:
        return _plot_maps(study, trials, looks)
    methods = study_methods(study, trials)
    coloured = [method for method in looks.titles if method in methods[:_MOST_IN_COLOUR]]
    handles = [Line2D([], [], **looks(method)) for method in coloured]
    labels = [plain(looks.titles[method], most=28) for method in coloured]
    if len(coloured) < len(methods):
        handles.append(Line2D([], [], **_OTHERS))
        labels.append(f"{len(methods) - len(coloured)} lower-scoring")

    shown = panel_metrics(trials)
    few = len(trials) <= 4
    legend_height = 0.1 + 0.2 * ceil(len(handles) / _LEGEND_COLUMNS)
    figure, grid = panels(len(shown), 2.8 if few else 2.1, 2 if few else 3, legend_height)
    for axes, (trial, metric) in zip(grid, shown, strict=True):
        rows = _rows(study, trial, metric).sort_values(study.column)
        levels = rows[study.column].unique()
        for method, line in rows.groupby("method"):
            look, x = looks(method) if method in coloured else _OTHERS, line[study.column]
            if len(methods) <= MOST_WITH_INTERVALS:
                # Side by side, so that the intervals do not hide each other.
                x = x + 0.015 * np.ptp(levels) * (coloured.index(method) - (len(methods) - 1) / 2)
                axes.vlines(x, line["ci_low"], line["ci_high"], color=look["color"], alpha=0.45)
            axes.plot(x, line["mean"], markersize=4, **look)
        if (chance := trial.chance(metric)) > axes.get_ylim()[0]:
            axes.axhline(chance, **CHANCE_LINE)
        if len(levels) <= (8 if few else 5):
            axes.set_xticks(levels, map(study.level, levels))
        axes.set(
            xlabel=heading(study.level_name),
            ylabel=heading(plain(trial.known_metrics[metric].title)),
        )
        axes.grid(axis="y")
        if metric == trial.metric:
            axes.set_title(plain(trial.title, most=36 if few else 26), weight="bold")
    figure.legend(handles, labels, loc="outside upper center", ncols=_LEGEND_COLUMNS)
    return figure


def study_methods(study: Study, trials: Sequence[Trial]) -> list[str]:
    """The methods in a study, by their mean score in it, best first."""
    rows = pd.concat(_rows(study, trial, trial.metric) for trial in trials)
    return list(rows.groupby("method")["mean"].mean().sort_values(ascending=False).index)


def _plot_maps(study: Study, trials: Sequence[Trial], looks: Looks) -> Figure:
    tables = [_rows(study, trial, trial.metric) for trial in trials]
    figure, grid = panels(2 * len(trials), 0.9 + 0.24 * max(map(len, tables)), 2)
    for trial, rows, scores, neighbours in zip(trials, tables, grid[::2], grid[1::2], strict=True):
        for place, (_, estimate) in enumerate(rows.iterrows()):
            draw_estimate(scores, place, estimate, looks(estimate["method"]))
        neighbours.barh(range(len(rows)), rows["neighbour_preservation"], 0.55, color="#98a2b3")
        for axes in (scores, neighbours):
            name_rows(axes, (plain(study.level(level)) for level in rows[study.column]))
        scores.set_title(plain(trial.title), weight="bold")
        scores.set_xlabel(heading(plain(trial.known_metrics[trial.metric].title)))
        neighbours.set_xlabel("Neighbour score")
        neighbours.tick_params(labelleft=False)
    return figure


def _rows(study: Study, trial: Trial, metric: str) -> pd.DataFrame:
    table = trial.tables[study.table]
    return table[table["metric"] == metric]
