"""Scores against a size: the learning curve, and what it has in common with the study of panels."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import CHANCE_LINE, panels
from aggmap.report.topics.comparison import CHANCE_NOTE
from aggmap.report.wording import NOTHING, estimate, heading, number, with_interval
from aggmap.spec.provenance import level_text
from aggmap.stats.significance import both_ways

# A difference in score that is too small to decide anything.
NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class Curve:
    """A study of one method whose table has a column ``size``, which ``title`` names."""

    study: str
    size: str
    title: str
    logarithmic: bool = False

    def scores(self, run: DatasetResults, metric: str) -> pd.DataFrame:
        """By size, from the smallest. ``level`` is each one's name in the paired tests."""
        column = run.experiment.results.provenance.studies[self.study].column
        rows = run.tables[self.study].query("metric == @metric")
        rows = rows.assign(level=rows[column].map(level_text), size=rows[self.size].astype(int))
        return rows.drop_duplicates("size", keep="last").set_index("size").sort_index()

    def shortfalls(self, run: DatasetResults) -> pd.DataFrame:
        """By size, how far its score lies below that of the largest: ``mean`` and its interval."""
        levels = self.scores(run, run.metric)["level"]
        if len(levels) < 2:
            return pd.DataFrame(columns=["mean", "ci_low", "ci_high"])
        pairs = run.tables["contrasts"].query("study == @self.study and metric == @run.metric")
        pairs = both_ways(pairs, "first", "second")
        leads = pairs[pairs["first"] == levels.iloc[-1]].set_index("second").loc[levels[:-1]]
        return leads.set_axis(levels.index[:-1]).rename(columns={"difference": "mean"})

    def method_title(self, run: DatasetResults) -> str:
        return run.methods.titles[run.tables[self.study]["method"].iloc[0]]

    def blocks(self, run: DatasetResults, gallery: Gallery) -> list[Block]:
        figure, grid = panels(len(run.record.metrics), 2.7, 2)
        for axes, metric in zip(grid, run.record.metrics, strict=True):
            self._draw(axes, run, metric)
        caption = (
            f"mean test scores of {self.method_title(run)} by the number of {self.title}, with "
            f"95% intervals. {CHANCE_NOTE}"
        )
        table = Section("Scores and tests", [self._table(run)], folded=True)
        return [gallery.add(figure, run, self.study, caption), table]

    def _draw(self, axes: Axes, run: DatasetResults, metric: str) -> None:
        rows = self.scores(run, metric)
        style = run.methods.style(rows["method"].iloc[0])
        ends = rows["ci_low"], rows["ci_high"]
        axes.fill_between(rows.index, *ends, color=style["color"], alpha=0.15, linewidth=0)
        axes.plot(rows["mean"], **style)
        if (chance := rows["chance"].iloc[0]) > axes.get_ylim()[0]:
            axes.axhline(chance, **CHANCE_LINE)
        axes.set_xscale("log" if self.logarithmic else "linear")
        axes.set_xticks(rows.index, [f"{size:,}" for size in rows.index])
        axes.minorticks_off()
        axes.set(xlabel=heading(self.title), ylabel=run.axis_label(metric))
        axes.grid(axis="y")

    def _table(self, run: DatasetResults) -> Table:
        sizes, behind = self.scores(run, run.metric).index, self.shortfalls(run)
        columns = {heading(self.title): [f"{size:,}" for size in sizes]}
        for metric in run.record.metrics:
            rows = self.scores(run, metric)
            columns[heading(run.known_metrics[metric].title)] = list(rows.apply(estimate, axis=1))
        columns[f"{heading(run.metric_title)} behind the last row"] = [
            estimate(behind.loc[size]) if size in behind.index else NOTHING for size in sizes
        ]
        caption = (
            f"{run.title}: {self.method_title(run)}, with 95% intervals. Differences are paired."
        )
        return Table.of(caption, columns)


_LEARNING = Curve("learning_curve", "n_train", "training samples")


def learning_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    def details(run: DatasetResults) -> list[Block]:
        return [Text(learning_answer(run)), *_LEARNING.blocks(run, gallery)]

    return experiment.study_section(_LEARNING.study, details)


def learning_answer(run: DatasetResults) -> str:
    """By the gain from the last doubling of the samples, which a next one would seldom exceed."""
    if _LEARNING.study not in run.tables:
        return ""
    means, gains = _LEARNING.scores(run, run.metric)["mean"], _LEARNING.shortfalls(run)
    if gains.empty:
        return "One training size cannot show that."
    full = means.index[-1]
    half = min(gains.index, key=lambda size: abs(2 * size - full))
    gain = gains.loc[half]
    verdict = "These data cannot tell"
    if gain["ci_high"] < NEGLIGIBLE and half < 0.6 * full:  # a small step gains little anyway
        verdict = "Hardly, as the score has levelled off"
    elif gain["ci_low"] > 0:
        verdict = "Probably, as the score still rises"
    return (
        f"{verdict}: from {half:,} to {full:,} training samples, the mean {run.metric_title} of "
        f"{_LEARNING.method_title(run)} goes from {number(means[half])} to {number(means[full])}, "
        f"a gain of {with_interval(gain)}."
    )
