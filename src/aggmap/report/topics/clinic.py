"""What a clinic would see of a test for one of two classes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import CHANCE_LINE, INK, legend_beside, plain
from aggmap.report.topics.predictions import best_predictions
from aggmap.report.wording import NOTHING, estimate, number, with_interval
from aggmap.stats.clinic import SPECIFICITY, net_benefit, predictive_values
from aggmap.stats.predictions import Predictions

_TITLES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
}
_ESTIMATE = ["mean", "ci_low", "ci_high"]
_PREVALENCES = (0.01, 0.05, 0.2, 0.5)
_THRESHOLDS = np.linspace(0.01, 0.9, 90)
_MOST_CURVES = 4


def clinic_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    opening = Text(
        f"In each fold, a threshold for {SPECIFICITY:.0%} specificity was set on the inner folds' "
        "predictions and then applied to the test samples. Predictive values, calibration and net "
        "benefit hold for this study's share of cases, which a clinic's seldom matches."
    )
    if runs := experiment.having("clinic"):
        details = experiment.by_dataset(runs, partial(_details, gallery=gallery))
        yield Section("In a clinic", [opening, *details])


def clinic_answer(run: DatasetResults) -> str:
    if (
        "clinic" not in run.tables
        or "threshold" not in (rows := _measures(run, run.ranking[0])).index
    ):
        return ""
    return (
        f"At a threshold set for {SPECIFICITY:.0%} specificity without the test samples, "
        f"{run.methods.titles[run.ranking[0]]} has a sensitivity of "
        f"{with_interval(rows.loc['sensitivity'])} and a specificity of "
        f"{with_interval(rows.loc['specificity'])}."
    )


def _details(run: DatasetResults, gallery: Gallery) -> list[Block]:
    caption = (
        "decision curves. Net benefit counts true positives per sample, less false ones weighted "
        "by the threshold's odds. A method helps where it lies above treating all and none."
    )
    blocks: list[Block] = [_measure_table(run)]
    if "threshold" in _measures(run, run.ranking[0]).index:
        blocks.append(Section("At other prevalences", [_prevalence_table(run)], folded=True))
    return [*blocks, gallery.add(plot_decision_curves(run), run, "decision_curve", caption)]


def _measures(run: DatasetResults, method: str) -> pd.DataFrame:
    table = run.tables["clinic"]
    return table[table["method"] == method].set_index("measure")


def _measure_table(run: DatasetResults) -> Table:
    rows = []
    for method in run.ranking:
        own = _measures(run, method)
        cells = [estimate(own.loc[name]) if name in own.index else NOTHING for name in _TITLES]
        rows.append(
            [run.methods.titles[method], *cells, number(own["mean"].get("threshold", np.nan))]
        )
    return Table(
        f"{run.title}: calls of {run.classes[1]} above the threshold, with 95% intervals. PPV and "
        "NPV are the shares of positive and of negative calls that are right. Well calibrated "
        "probabilities have a slope of 1 and an intercept of 0; below a slope of 1 they are too "
        "extreme. The threshold is the median over folds. A method that did not run every inner "
        "fold has none.",
        ["Method", *_TITLES.values(), "Threshold"],
        rows,
    )


def _prevalence_table(run: DatasetResults) -> Table:
    own = _measures(run, run.ranking[0])
    sensitivity, specificity = (
        own.loc[name, _ESTIMATE].astype(float) for name in ("sensitivity", "specificity")
    )
    rows = []
    for prevalence in _PREVALENCES:
        values = predictive_values(sensitivity, specificity, prevalence).values()
        rows.append([f"{prevalence:.0%}", *(estimate(pd.Series(it, _ESTIMATE)) for it in values)])
    caption = (
        f"{run.title}: the predictive values of {run.methods.titles[run.ranking[0]]}, if its "
        "sensitivity and specificity held at another prevalence."
    )
    return Table(caption, ["Prevalence", "PPV", "NPV"], rows)


def plot_decision_curves(run: DatasetResults) -> Figure:
    figure = Figure((7, 3), layout="constrained")
    axes = figure.subplots()
    lines, labels = [], []
    for method, rows in best_predictions(run, _MOST_CURVES):
        tested = Predictions(rows, run.classes)
        true = tested.codes == 1
        benefit = net_benefit(true, tested.probabilities[:, 1], _THRESHOLDS)
        lines += axes.plot(_THRESHOLDS, benefit, markevery=(9, 20), **run.methods.style(method))
        labels.append(run.methods.label(method, most=28))
    of_all = net_benefit(true, np.ones(len(true)), _THRESHOLDS)
    lines += axes.plot(_THRESHOLDS, of_all, **CHANCE_LINE)
    lines.append(axes.axhline(0, color=INK, linewidth=0.8))
    axes.set(xlim=(0, _THRESHOLDS[-1]), ylim=(-0.2 * true.mean(), 1.08 * true.mean()))
    axes.set(xlabel=f"Treat from this probability of {plain(run.classes[1])}", ylabel="Net benefit")
    axes.grid(axis="y")
    legend_beside(axes, lines, [*labels, "Treat all", "Treat none"])
    return figure
