"""Scores within each site, batch or left-out cohort, and whether the batch explains the score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import scipy
from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import CHANCE_LINE, draw_estimate, name_rows, panels, plain
from aggmap.report.wording import counted, estimate, heading, p_clause, series, with_interval
from aggmap.stats.intervals import ALPHA, clearly_above_chance

KINDS = {"left_out": "left-out cohort", "batch": "batch"}
LEAST_RECALL = 0.5
FEWEST_TO_JUDGE = 5  # samples of a class
_MOST_DRAWN = 24
_MOST_CLASS_COLUMNS = 4


@dataclass(frozen=True)
class Cohort:
    """One method on some test samples: ``scores`` by metric, ``classes`` with sizes and recalls."""

    name: str
    scores: pd.DataFrame
    classes: pd.DataFrame

    @classmethod
    def of(cls, name: str, method: str, scores: pd.DataFrame, classes: pd.DataFrame) -> "Cohort":
        scores, classes = (rows[rows["method"] == method] for rows in (scores, classes))
        return cls(name, scores.set_index("metric"), classes.set_index("class"))

    @property
    def sizes(self) -> pd.Series:
        return self.classes["n_samples"].fillna(0).astype(int)

    @property
    def n_right(self) -> pd.Series:
        """By class. With repeats, their rounded mean."""
        return (self.classes["recall"].fillna(0) * self.sizes).round().astype(int)

    @property
    def mostly_missed(self) -> list[str]:
        is_missed = (self.sizes >= FEWEST_TO_JUDGE) & (self.classes["recall"] < LEAST_RECALL)
        return list(self.classes.index[is_missed])


def all_samples(run: DatasetResults, method: str, name: str = "All") -> Cohort:
    return Cohort.of(name, method, run.tables["summary"], run.tables["classes"])


def split_cohorts(method: str, scores: pd.DataFrame, classes: pd.DataFrame) -> list[Cohort]:
    return [
        Cohort.of(name, method, rows, classes[classes["cohort"] == name])
        for name, rows in scores[scores["method"] == method].groupby("cohort", sort=False)
    ]


def cohorts_by_kind(run: DatasetResults, method: str) -> dict[str, list[Cohort]]:
    if "cohorts" not in run.tables:
        return {}
    classes = run.tables["cohort_classes"]
    return {
        kind: split_cohorts(method, scores, classes[classes["kind"] == kind])
        for kind, scores in run.tables["cohorts"].groupby("kind", sort=False)
    }


def beats_chance(score: pd.Series, n_candidates: int = 1) -> bool:
    return clearly_above_chance(score["ci_low"], score["chance"], score["p_chance"], n_candidates)


def score_within_batches(run: DatasetResults, method: str) -> pd.Series:
    rows = run.tables["within_batches"].set_index(["method", "metric"])
    return rows.loc[method, run.metric]


def batch_answer(run: DatasetResults) -> str:
    """The leading method's score within batches, and how the batches differ."""
    if "within_batches" not in run.tables:
        return _batch_prediction(run)
    method, n_methods = run.ranking[0], len(run.ranking)
    title, within = run.methods.titles[method], score_within_batches(run, method)
    score = f"{title} has a mean {run.metric_title} of {with_interval(within)}"
    if np.isnan(within["mean"]):
        verdict = "No batch holds two classes, so the class cannot be told from the batch."
    elif not beats_chance(run.scores(run.metric).loc[method], n_methods):
        verdict = f"The overall score is not shown to beat chance. Within batches, {score}."
    elif beats_chance(within, n_methods):
        verdict = f"The batch alone does not explain the score: within batches, {score}."
    else:
        verdict = f"The batch may explain the score: within batches, {score}."
    sentences = [verdict, _class_balance(run), _batch_prediction(run)]
    if run.record.design == "cv":
        sentences.append("These folds mix the batches, so they cannot speak for a new one.")
    return " ".join(filter(None, sentences))


def _class_balance(run: DatasetResults) -> str:
    if (counts := pd.DataFrame(run.record.batch_groups)).empty:
        return ""
    p_value = scipy.stats.chi2_contingency(counts).pvalue
    differ = "differ" if p_value < ALPHA else "are not shown to differ"
    text = f"The classes' shares {differ} between batches (chi-squared {p_clause(p_value)})"
    gaps = [
        f"{series(sizes.index[sizes == 0], most=3)} "
        f"{'has' if (sizes == 0).sum() == 1 else 'have'} no {name} samples"
        for name, sizes in counts.iterrows()
        if not sizes.all()
    ]
    return f"{text}; {series(gaps[:2])}." if gaps else f"{text}."


def _batch_prediction(run: DatasetResults) -> str:
    if "batch" not in run.tables:
        return ""
    row = run.tables["batch"].set_index("metric").loc["accuracy"]
    return (
        f"Among {counted(row['n_batches'], 'batch', 'batches')}, the features name a sample's own "
        f"with an accuracy of {with_interval(row)}, where its class alone would give "
        f"{row['accuracy_from_class']:.3f}."
    )


def cohort_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    if runs := experiment.having("cohorts"):
        opening = Text(
            "A mean score can hide a site at which the model fails, or rest on classes that come "
            "from different sites. Here the same test predictions are scored site by site."
        )
        details = experiment.by_dataset(runs, partial(_details, gallery=gallery))
        yield Section("Sites and batches", [opening, *details])


def _details(run: DatasetResults, gallery: Gallery) -> list[Block]:
    def tables(method: str) -> Iterator[Table]:
        for kind, cohorts in cohorts_by_kind(run, method).items():
            yield cohort_table(run, method, [*cohorts, all_samples(run, method)], KINDS[kind])

    leader, *others = run.ranking
    blocks: list[Block] = [Text(answer)] if (answer := batch_answer(run)) else []
    for kind, cohorts in cohorts_by_kind(run, leader).items():
        if len(cohorts) <= _MOST_DRAWN:
            figure = plot_cohorts(run, leader, [*cohorts, all_samples(run, leader)])
            caption = f"{run.methods.titles[leader]} in each {KINDS[kind]}, with 95% intervals."
            blocks.append(gallery.add(figure, run, "cohorts", caption))
    blocks += tables(leader)
    if others:
        further: list[Block] = [table for method in others for table in tables(method)]
        blocks.append(Section("The other methods", further, folded=True))
    return blocks


def cohort_table(run: DatasetResults, method: str, cohorts: Sequence[Cohort], noun: str) -> Table:
    columns = {
        heading(noun): [cohort.name for cohort in cohorts],
        "Samples": [f"{cohort.sizes.sum():,}" for cohort in cohorts],
    }
    for metric in run.record.metrics:
        title = heading(run.known_metrics[metric].title)
        columns[title] = [estimate(cohort.scores.loc[metric]) for cohort in cohorts]
    caption = f"{run.title}: {run.methods.titles[method]} by {noun}, with 95% intervals."
    if len(run.classes) <= _MOST_CLASS_COLUMNS:
        for name in run.classes:
            columns[f"{name}: called right"] = [
                f"{cohort.n_right[name]:,} of {cohort.sizes[name]:,}" for cohort in cohorts
            ]
    return Table.of(caption, columns)


def plot_cohorts(run: DatasetResults, method: str, cohorts: Sequence[Cohort]) -> Figure:
    """A row for each cohort. Of two classes, the calls show what the ranking hides."""
    by_class = ["sensitivity", "specificity"] if len(run.classes) == 2 else run.record.metrics
    metrics = list(dict.fromkeys([run.metric, *by_class]))
    figure, grid = panels(len(metrics), 0.8 + 0.26 * len(cohorts), 3)
    labels = [f"{plain(cohort.name, most=24)} ({cohort.sizes.sum():,})" for cohort in cohorts]
    for axes, metric in zip(grid, metrics, strict=True):
        for row, cohort in enumerate(cohorts):
            draw_estimate(axes, row, cohort.scores.loc[metric], run.methods.style(method))
        name_rows(axes, labels if axes is grid[0] else [""] * len(labels))
        axes.set_xlabel(run.axis_label(metric))
        if metric == "roc_auc":
            axes.axvline(0.5, **CHANCE_LINE)
        if run.known_metrics[metric].bounds == (0, 1):
            axes.set_xlim(-0.03, 1.03)
    return figure
