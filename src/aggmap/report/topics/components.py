"""The samples on their first two principal components, by class and by batch."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Section, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import MethodStyles, panels, plain

_MOST_DATASETS_DRAWN = 4
_MOST_IN_LEGEND = 12
_MOST_AS_VECTORS = 400


def component_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    """Among many datasets, only those with batches or cohorts are drawn."""
    runs = experiment.having("components")
    if len(runs) > _MOST_DATASETS_DRAWN:
        runs = [run for run in runs if "cohorts" in run.tables]

    def picture(run: DatasetResults) -> list[Block]:
        rows = run.tables["components"]
        drawn = f"{len(rows):,} random samples" if len(rows) < run.record.n_samples else "samples"
        caption = f"{drawn} on the first two principal components of the standardised features."
        return [gallery.add(plot_components(run), run, "components", caption)]

    if runs:
        opening = Text(
            "Principal components use no labels, and show the largest differences between samples. "
            "Classes that overlap here can still be told apart. Batches that lie apart differ in "
            "many features."
        )
        yield Section("The samples at a glance", [opening, *experiment.by_dataset(runs, picture)])


def plot_components(run: DatasetResults) -> Figure:
    rows = run.tables["components"]
    views = [("By class", "label", run.classes)]
    if (rows["cohort"] != "").any():
        views.append(("By batch or cohort", "cohort", sorted(set(rows["cohort"]))))
    figure, grid = panels(len(views), 3.9, 2)
    for axes, (title, column, names) in zip(grid, views, strict=True):
        _scatter(axes, rows, column, names)
        axes.set_title(title, weight="bold")
    return figure


def _scatter(axes: Axes, rows: pd.DataFrame, column: str, names: list[str]) -> None:
    styles, points = MethodStyles(dict(zip(names, names, strict=True))), []
    look: dict[str, Any] = {"linestyle": "none", "markersize": 4, "mew": 0, "alpha": 0.75}
    look["rasterized"] = len(rows) > _MOST_AS_VECTORS
    for name in names:
        own = rows[rows[column] == name]
        points += axes.plot(own["pc1"], own["pc2"], **(styles.style(name) | look))
    first, second = rows[["pc1_share", "pc2_share"]].iloc[0]
    axes.set_xlabel(f"Component 1 ({first:.0%} of the variance)")
    axes.set_ylabel(f"Component 2 ({second:.0%})")
    axes.set_box_aspect(0.8)
    if len(names) <= _MOST_IN_LEGEND:
        labels = [plain(name, most=22) for name in names]
        axes.legend(points, labels, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.17))
