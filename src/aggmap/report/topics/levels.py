"""Any study with levels, from its `StudyRecord` and its table of scores at each level."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import CHANCE_LINE, draw_estimate, name_rows, panels, plain
from aggmap.report.topics.comparison import CHANCE_NOTE, panel_metrics
from aggmap.report.topics.leads import lead_table, leads_of_best
from aggmap.report.wording import NOTHING, estimate, heading, number, series
from aggmap.spec.provenance import StudyRecord, level_text
from aggmap.stats.intervals import ALPHA

# From a study's name and a dataset to the study's finding there.
Answer = Callable[[str, DatasetResults], str]

_NEIGHBOURS = "neighbour_preservation"
_MOST_WITH_INTERVALS = 4
_MOST_IN_COLOUR = 14
_LEGEND_COLUMNS = 4
_OTHERS: dict[str, Any] = {"color": "#c5cad3", "linewidth": 0.7, "zorder": 1}


@dataclass(frozen=True)
class LevelStudy:
    name: str
    record: StudyRecord

    def rows(self, run: DatasetResults, metric: str) -> pd.DataFrame:
        """One metric's scores, with a column ``level``. Levels that are numbers are in order."""
        table = run.tables[self.name]
        rows = table[table["metric"] == metric].assign(level=pd.col(self.record.column))
        return rows if self.has_named_levels(run) else rows.sort_values("level", kind="stable")

    def has_named_levels(self, run: DatasetResults) -> bool:
        return not pd.api.types.is_numeric_dtype(run.tables[self.name][self.record.column])

    def title_of(self, level: float | str) -> str:
        return self.record.level_titles.get(level_text(level), level_text(level))

    def phrase(self, level: float | str) -> str:
        value = self.title_of(level) if isinstance(level, str) else level
        return self.record.level_phrase.format(value)

    def contest(self, run: DatasetResults) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The levels, or else the methods at the last level, and the leads of the best of them.

        Both tables are in order from the best. The first has a column ``name``.
        """
        rows, pairs = self.rows(run, run.metric).dropna(subset="mean"), run.tables.get("contrasts")
        if pairs is not None:
            pairs = pairs[pairs["study"] == self.name]
        if self.record.compares_levels:
            method = run.best_of(run.tables[self.name]["method"])
            pairs = None if pairs is None else pairs[pairs["method"] == method]
            rows = rows[rows["method"] == method]
            rows = rows.assign(
                key=rows["level"].map(level_text), name=rows["level"].map(self.phrase)
            )
        else:
            rows = rows[rows["level"].isin(rows["level"].tail(1))]
            rows = rows.assign(key=rows["method"], name=rows["method"].map(run.methods.titles))
            if pairs is not None:
                pairs = pairs[pairs["condition"].isin(rows["level"].map(self.record.condition))]
        rows = rows.set_index("key").sort_values("mean", ascending=False, kind="stable")
        return rows, leads_of_best(pairs, run.metric, list(rows.index), "first", "second")


def study_section(
    name: str, experiment: ExperimentResults, gallery: Gallery, answer: Answer
) -> Iterator[Section]:
    if not (runs := experiment.having(name)):
        return
    record = experiment.results.provenance.studies[name]
    study = LevelStudy(name, record)
    figure, caption = (plot_dots if study.has_named_levels(runs[0]) else plot_lines)(study, runs)
    picture = gallery.add(figure, experiment, name, f"Mean scores by {record.level_name}{caption}")
    opening = Text(f"{record.question} {record.procedure}".strip())
    details = experiment.by_dataset(runs, partial(_details, study, answer))
    yield Section(record.title, [opening, picture, *details])


def study_finding(study: LevelStudy, run: DatasetResults) -> str:
    """A study's extremes, and what the paired tests make of the best."""
    rows, leads = study.contest(run)
    opening = f"the mean {run.metric_title}"
    if rows.empty:
        return f"{heading(opening)} is undefined here."
    best, worst = rows.iloc[0], rows.iloc[-1]
    if not study.record.compares_levels:
        opening = f"{study.phrase(best['level'])}, {opening}"
    if np.isclose(best["mean"], worst["mean"]):
        return f"{heading(opening)} is {number(best['mean'])} for {series(rows['name'], most=3)}."
    text = (
        f"{heading(opening)} ranges from {number(worst['mean'])} for {worst['name']} to "
        f"{number(best['mean'])} for {best['name']}."
    )
    if beaten := series(rows["name"][leads.index[leads["p_holm"] < ALPHA]], most=4):
        return f"{text} The highest score is distinguishably better than that for {beaten}."
    return f"{text} The highest score cannot be told apart from any other." if len(leads) else text


def _details(study: LevelStudy, answer: Answer, run: DatasetResults) -> list[Block]:
    rows, leads = study.contest(run)
    scope = run.metric_title
    of_one_method = study.record.compares_levels and run.tables[study.name]["method"].nunique() == 1
    tables: list[Block] = [(_by_level if of_one_method else _by_method)(study, run)]
    if len(leads):
        if not study.record.compares_levels:
            scope += f" {study.phrase(rows['level'].iloc[0])}"
        elif not of_one_method:
            scope += f" for {run.methods.titles[rows['method'].iloc[0]]}"
        subject = f"{run.title}: the lead of {rows['name'].iloc[0]} in {scope}"
        tables.append(lead_table(subject, leads, rows["name"].to_dict()))
    return [Text(answer(study.name, run)), Section("Scores and tests", tables, folded=True)]


def _by_level(study: LevelStudy, run: DatasetResults) -> Table:
    rows, level_name = study.rows(run, run.metric), study.record.level_name
    columns = {heading(level_name): rows["level"].map(study.title_of)}
    for metric in run.record.metrics:
        title = heading(run.known_metrics[metric].title)
        columns[title] = study.rows(run, metric).apply(estimate, axis=1)
    if _NEIGHBOURS in rows:
        columns["Neighbour score"] = rows[_NEIGHBOURS].map(number)
    method = run.methods.titles[rows["method"].iloc[0]]
    return Table.of(f"{run.title}: {method} by {level_name}, with 95% intervals.", columns)


def _by_method(study: LevelStudy, run: DatasetResults) -> Table:
    rows, titles = study.rows(run, run.metric), run.methods.titles
    cells = rows.assign(text=rows.apply(estimate, axis=1))
    grid = cells.pivot(index="method", columns="level", values="text")[rows["level"].unique()]
    return Table(
        f"{run.title}: {run.metric_title} by {study.record.level_name}, with 95% intervals.",
        ["Method", *map(study.title_of, grid.columns)],
        [[titles[name], *grid.loc[name].fillna(NOTHING)] for name in titles if name in grid.index],
    )


def plot_lines(study: LevelStudy, runs: Sequence[DatasetResults]) -> tuple[Figure, str]:
    """A line for each method, a panel for each dataset and metric, and the end of the caption."""
    styles, scores = runs[0].methods, pd.concat(study.rows(run, run.metric) for run in runs)
    methods = list(scores.groupby("method")["mean"].mean().sort_values(ascending=False).index)
    with_intervals = len(methods) <= _MOST_WITH_INTERVALS
    coloured = [method for method in styles.titles if method in methods[:_MOST_IN_COLOUR]]
    handles = [Line2D([], [], **styles.style(method)) for method in coloured]
    labels = [styles.label(method, most=28) for method in coloured]
    if len(coloured) < len(methods):
        handles.append(Line2D([], [], **_OTHERS))
        labels.append(f"{len(methods) - len(coloured)} lower-scoring")

    shown, few = panel_metrics(runs), len(runs) <= 4
    legend_height = 0.1 + 0.2 * ceil(len(handles) / _LEGEND_COLUMNS)
    figure, grid = panels(len(shown), 2.8 if few else 2.1, 2 if few else 3, legend_height)
    for axes, (run, metric) in zip(grid, shown, strict=True):
        rows = study.rows(run, metric)
        levels = rows["level"].unique()
        for method, line in rows.groupby("method"):
            style, x = styles.style(method) if method in coloured else _OTHERS, line["level"]
            if with_intervals:  # side by side, so that they do not hide each other
                x = x + 0.015 * np.ptp(levels) * (coloured.index(method) - (len(methods) - 1) / 2)
                axes.vlines(x, line["ci_low"], line["ci_high"], color=style["color"], alpha=0.45)
            axes.plot(x, line["mean"], markersize=4, **style)
        if (chance := rows["chance"].iloc[0]) > axes.get_ylim()[0]:
            axes.axhline(chance, **CHANCE_LINE)
        if len(levels) <= (8 if few else 5):
            axes.set_xticks(levels, [plain(study.title_of(level)) for level in levels])
        axes.set_xlabel(plain(heading(study.record.level_name)))
        axes.set_ylabel(run.axis_label(metric))
        axes.grid(axis="y")
        if metric == run.metric:
            axes.set_title(plain(run.title, most=36 if few else 26), weight="bold")
    figure.legend(handles, labels, loc="outside upper center", ncols=_LEGEND_COLUMNS)
    intervals = ", with 95% intervals" if with_intervals else "; intervals are in the table"
    return figure, f"{intervals}. {CHANCE_NOTE}"


def plot_dots(study: LevelStudy, runs: Sequence[DatasetResults]) -> tuple[Figure, str]:
    """As `plot_lines`, for levels that are names. Maps have a second panel for their quality."""
    tables = [study.rows(run, run.metric) for run in runs]
    n_panels = 2 if _NEIGHBOURS in tables[0] else 1
    figure, grid = panels(n_panels * len(runs), 0.9 + 0.24 * max(map(len, tables)), 2)
    for place, (run, rows) in enumerate(zip(runs, tables, strict=True)):
        axes = grid[n_panels * place]
        names = [plain(study.title_of(level)) for level in rows["level"]]
        for row, (_, score) in enumerate(rows.iterrows()):
            draw_estimate(axes, row, score, run.methods.style(score["method"]))
            if rows["method"].nunique() > 1:
                names[row] += f", {run.methods.label(score['method'])}"
        name_rows(axes, names)
        axes.set_title(plain(run.title), weight="bold")
        axes.set_xlabel(run.axis_label(run.metric))
        if _NEIGHBOURS in rows:
            bars = grid[n_panels * place + 1]
            bars.barh(range(len(rows)), rows[_NEIGHBOURS], 0.55, color="#98a2b3")
            name_rows(bars, [""] * len(rows))
            bars.set_xlabel("Neighbour score")
    caption = ", with 95% intervals."
    if _NEIGHBOURS in tables[0]:
        caption += (
            " The neighbour score needs no labels: it is the share of a feature's neighbours on "
            "the grid that are also its nearest in the data."
        )
    return figure, caption
