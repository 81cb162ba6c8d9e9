"""The comparison of methods in words. No sentence claims more than its interval or test shows."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb

import numpy as np

from aggmap.report.blocks import Finding, Text
from aggmap.report.results import DatasetResults
from aggmap.report.topics.failures import Failure, find_failures
from aggmap.report.topics.leads import leads_of_best
from aggmap.report.wording import interval, number, p_clause, series, with_interval
from aggmap.stats.intervals import ALPHA, clearly_above_chance

_MOST_RUNNERS_UP = 3


def comparison_finding(run: DatasetResults) -> Finding:
    """Who leads, by how much, and whether that differs from the runner-up and from chance.

    Where the leader fails in spite of its mean score, the verdict says so.
    """
    leader, *others = (run.methods.titles[method] for method in run.ranking)
    best = run.scores(run.metric).loc[run.ranking[0]]
    informative, on_chance = against_chance(run, run.ranking[0], len(run.ranking))
    verdict, against_others = _against_others(run)
    if not informative:
        verdict = f"{leader} {'scores highest, but ' if others else ''}is not shown to beat chance."
    elif not others:
        verdict = f"{leader}, the only method scored, beats chance."
    sentences = [
        f"{leader} reaches a mean {run.metric_title} of {with_interval(best)}{on_chance}.",
        *against_others,
    ]
    if run.is_unfinished:
        sentences.append("Some work on this dataset is missing, so this may change.")
    failures = list(find_failures(run, run.ranking[0])) if informative else []
    if failures:
        verdict += f" But {leader if others else 'it'} {_clauses(failures)}."
    points = [Text(it.evidence, it.heading, warning=True) for it in failures]
    if failures and (further := list(_failures_of_others(run))):
        points.append(Text(" ".join(further), "Other methods", warning=True))
    return replace(run.finding(verdict, " ".join(sentences)), points=tuple(points))


def _failures_of_others(run: DatasetResults) -> Iterator[str]:
    """Whoever reads that the leader fails will turn to the next best."""
    for method in run.ranking[1 : 1 + _MOST_RUNNERS_UP]:
        if against_chance(run, method, 1)[0] and (failures := list(find_failures(run, method))):
            yield f"{run.methods.titles[method]} {_clauses(failures)}."


def _clauses(failures: list[Failure]) -> str:
    return ", and ".join(failure.clause for failure in failures)


def against_chance(run: DatasetResults, method: str, n_candidates: int) -> tuple[bool, str]:
    row, chance = run.scores(run.metric).loc[method], run.chance(run.metric)
    level = f"chance ({number(chance)})"
    if np.isnan(row["ci_low"]):
        return False, f", which cannot be told from {level} without an interval"
    if row["ci_low"] <= chance:
        return False, f", which is not distinguishably above {level}"
    if not clearly_above_chance(row["ci_low"], chance, row["p_chance"], n_candidates):
        luck = f"for the best of {n_candidates} methods" if n_candidates > 1 else "to rule out luck"
        return False, f", above {level} by too little {luck}"
    return True, f", clearly above {level}"


def _against_others(run: DatasetResults) -> tuple[str, list[str]]:
    titles = run.methods.titles
    leads = leads_of_best(run.tables.get("pairwise"), run.metric, run.ranking)
    leader = titles[run.ranking[0]]
    if len(run.ranking) == 1 or len(leads) < len(run.ranking) - 1:
        return f"{leader} scores highest; its lead has not been tested.", []
    runner_up, lead = titles[leads.index[0]], leads.iloc[0]
    beaten = leads["p_holm"] < ALPHA
    tied = [titles[method] for method in leads.index[leads["difference"].round(12) == 0]]
    span = f"95% interval {interval(lead['ci_low'], lead['ci_high'])}"
    if tied:
        verdict = f"{series([leader, *tied], most=3)} tie for the lead."
        gap = f"{runner_up} scores the same (difference: {span})"
    else:
        adjusted = "Holm-adjusted " * (len(leads) > 1)
        gap = (
            f"Its lead over {runner_up} is {number(lead['difference'])} "
            f"({span}; {adjusted}{p_clause(lead['p_holm'])})"
        )
        if lead["p_value"] < ALPHA <= lead["p_holm"]:
            gap += ", which could be luck among so many pairs of methods"
        verdict = f"{leader} scores highest, but cannot be told apart from {runner_up}."
        if beaten.iloc[0]:
            rivals = "every other method" if beaten.all() and len(leads) > 1 else runner_up
            verdict = f"{leader} leads, and is distinguishably better than {rivals}."
    sentences = [f"{gap}."]
    if len(leads) > 1 and not beaten.all():
        names = series((titles[method] for method in leads.index[beaten]), most=5)
        shown = f"shown to be better than {beaten.sum()} of the {len(leads)} others: {names}"
        sentences.append(
            f"With all {comb(len(run.ranking), 2)} pairs of methods allowed for, {leader} is "
            f"{shown if names else 'not shown to be better than any other'}."
        )
    return verdict, sentences
