"""Where the leading method fails although its mean score is good. These go beside the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
from scipy.special import bdtr

from aggmap.report.results import DatasetResults
from aggmap.report.topics.cohorts import (
    FEWEST_TO_JUDGE,
    LEAST_RECALL,
    Cohort,
    all_samples,
    beats_chance,
    cohorts_by_kind,
    score_within_batches,
)
from aggmap.report.topics.validation import validation_cohorts
from aggmap.report.wording import number, series, with_interval
from aggmap.stats.intervals import ALPHA

_MOST_NAMED = 4


@dataclass(frozen=True)
class Failure:
    """``clause`` goes on from "But the method ...", and ``evidence`` stands under ``heading``."""

    clause: str
    heading: str
    evidence: str


def find_failures(run: DatasetResults, method: str) -> Iterator[Failure]:
    """For a method that beats chance on all samples together."""
    overall = all_samples(run, method)
    if "within_batches" in run.tables and not beats_chance(
        score_within_batches(run, method), len(run.ranking)
    ):
        yield Failure(
            "is not shown to beat chance within batches",
            "The batch may explain the score",
            "A model can score well by recognising the batch, where batches differ in their "
            "classes. Only the score within batches rules that out.",
        )
    for cohorts in cohorts_by_kind(run, method).values():
        yield from _failing_cohorts(run, overall, cohorts, are_within=True)
    yield from _failing_cohorts(run, overall, validation_cohorts(run, method), are_within=False)
    if missed := overall.mostly_missed:
        score = number(overall.scores.loc[run.metric, "mean"])
        yield Failure(
            f"misses most {series(missed, _MOST_NAMED)} samples",
            "Most samples of a class are missed",
            f"Beside a mean {run.metric_title} of {score}, {_calls(run, overall, missed)}. Each "
            "sample is called for its likeliest class, which disfavours a rare one.",
        )


def _failing_cohorts(
    run: DatasetResults, overall: Cohort, cohorts: Sequence[Cohort], are_within: bool
) -> Iterator[Failure]:
    """``are_within`` says whether the cohorts' samples are among the ``overall`` ones."""
    n_tests = sum((cohort.sizes >= FEWEST_TO_JUDGE).sum() for cohort in cohorts)
    found = {}
    for cohort in cohorts:
        faults, score = [], cohort.scores.loc[run.metric]
        elsewhere = overall.classes["recall"]
        if are_within:
            elsewhere = (overall.n_right - cohort.n_right) / (overall.sizes - cohort.sizes)
        if missed := _missed_beyond_luck(cohort, elsewhere, n_tests):
            faults.append(_calls(run, cohort, missed))
        is_behind = score["ci_high"] < overall.scores.loc[run.metric, "mean"]
        if is_behind and score["ci_low"] <= score["chance"] < 1:
            faults.append(f"the {run.metric_title} is {with_interval(score)}")
        if faults:
            found[cohort.name] = f"In {cohort.name}, {series(faults)}."
    if found:
        names, sentences = series(found, _MOST_NAMED), list(found.values())[: _MOST_NAMED + 1]
        yield Failure(f"fails in {names}", f"Failure in {names}", " ".join(sentences))


def _missed_beyond_luck(cohort: Cohort, elsewhere: pd.Series, n_tests: int) -> list[str]:
    """Among many small batches, some miss most of a class by chance. So a binomial test must put
    the recall below a half, or below that ``elsewhere``.
    """
    expected = elsewhere.fillna(0).clip(LEAST_RECALL, 1)
    return [
        name
        for name in cohort.mostly_missed
        if bdtr(cohort.n_right[name], cohort.sizes[name], expected[name]) * n_tests < ALPHA
    ]


def _calls(run: DatasetResults, cohort: Cohort, classes: Sequence[str]) -> str:
    """Such as "the sensitivity is 1 of 29 AD samples (0.03)"."""
    rates = {}
    if len(run.classes) == 2:
        rates = dict(zip(run.classes, ("specificity", "sensitivity"), strict=True))
    return series(
        f"the {rates.get(name, 'recall')} is {cohort.classes.loc[name, 'recall']:.2f} "
        f"({cohort.n_right[name]:,} of {cohort.sizes[name]:,} {name} samples)"
        for name in classes[:_MOST_NAMED]
    )
