"""The final models on external cohorts, beside the cross-validation of the discovery samples."""

from collections.abc import Iterator
from functools import partial

from aggmap.report.blocks import Block, Section, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.topics.cohorts import (
    Cohort,
    all_samples,
    beats_chance,
    cohort_table,
    plot_cohorts,
    split_cohorts,
)
from aggmap.report.wording import counted, number, series, with_interval

_DISCOVERY = "Discovery (own folds)"
_MOST_NAMED = 6


def validation_cohorts(run: DatasetResults, method: str) -> list[Cohort]:
    if "validation" not in run.tables:
        return []
    return split_cohorts(method, run.tables["validation"], run.tables["validation_classes"])


def validation_answer(run: DatasetResults) -> str:
    """For the method that the discovery's cross-validation chose."""
    if not run.tables.keys() >= {"validation", "summary"}:
        return ""
    method = run.best_of(run.tables["validation"]["method"])
    if method not in run.ranking:  # only panels are finished
        return ""
    cohorts, discovery = validation_cohorts(run, method), run.scores(run.metric).loc[method]
    scores = {cohort.name: cohort.scores.loc[run.metric] for cohort in cohorts}
    failed = [name for name, score in scores.items() if not beats_chance(score)]
    lower = [name for name, score in scores.items() if score["ci_high"] < discovery["ci_low"]]
    verdict = "It beats chance in every cohort"
    if failed:
        verdict = f"It is not shown to beat chance in {series(failed, _MOST_NAMED)}"
    if lower:
        verdict += f", {'and' if failed else 'but'} scores clearly lower in {series(lower, 3)}"
    if missing := [it.name for it in cohorts if it.mostly_missed and it.name not in failed]:
        verdict += f", yet misses most samples of a class in {series(missing, 3)}"
    found = [
        f"{with_interval(scores[it.name])} in {it.name} ({counted(it.sizes.sum(), 'sample')})"
        for it in cohorts
    ]
    text = (
        f"{verdict}. The {run.metric_title} of {run.methods.titles[method]} is "
        f"{series(found, _MOST_NAMED)}, against {number(discovery['mean'])} in the discovery "
        "samples."
    )
    if lost := run.record.n_lost_features:
        kept = counted(run.record.n_features, "feature")
        text += f" Models use the {kept} that all cohorts have; {lost:,} were lost."
    return text


def validation_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    if runs := experiment.having("validation", "summary"):
        opening = Text(
            "Each method was refitted on all discovery samples and applied unchanged. Nothing was "
            "chosen on these cohorts, and a method picked by its score here needs a further one."
        )
        details = experiment.by_dataset(runs, partial(_details, gallery=gallery))
        yield Section("Validation cohorts", [opening, *details])


def _details(run: DatasetResults, gallery: Gallery) -> list[Block]:
    rows = {
        method: [all_samples(run, method, _DISCOVERY), *cohorts]
        for method in run.ranking
        if (cohorts := validation_cohorts(run, method))
    }
    if not rows:
        return []
    leader = next(iter(rows))
    caption = f"{run.methods.titles[leader]} in each cohort, with 95% intervals."
    picture = gallery.add(plot_cohorts(run, leader, rows[leader]), run, "validation", caption)
    first, *others = (cohort_table(run, method, it, "cohort") for method, it in rows.items())
    blocks: list[Block] = [Text(validation_answer(run)), picture, first]
    return [*blocks, Section("The other methods", [*others], folded=True)] if others else blocks
