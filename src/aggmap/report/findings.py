"""The results in words. No sentence claims more than its interval or test shows."""

from dataclasses import dataclass
from math import comb

import numpy as np
import pandas as pd
from scipy.special import ndtri

from aggmap.report.analyses import ANALYSES
from aggmap.report.results import Experiment, Results, Trial
from aggmap.report.wording import (
    Study,
    counted,
    heading,
    interval,
    number,
    p_clause,
    p_value,
    series,
)
from aggmap.stats.intervals import ALPHA


@dataclass(frozen=True)
class Finding:
    subject: str
    size: str
    verdict: str
    evidence: str = ""


def caveats(results: Results, only: Experiment | None = None) -> list[tuple[str, str]]:
    """A label and a warning for each reason why the numbers should not be taken at face value."""
    found: dict[tuple[str, str], list[str]] = {}
    for experiment in [only] if only else results.experiments:
        for trial in experiment.trials:
            for warning in trial.facts.get("warnings", ()):
                found.setdefault((f"Check {trial.title}", warning), []).append(experiment.name)
        if reason := experiment.facts["cut_down"]:
            warning = f"{heading(reason).rstrip('.')}. Methods may score below their best."
            found.setdefault(("Cut-down budgets", warning), []).append(experiment.name)
        if experiment.facts["protocol"] == "published":
            warning = (
                "Splits and settings follow the original paper, to reproduce its numbers. Maps "
                "and scaling may have seen the test samples, so scores can be optimistic."
            )
            found.setdefault(("Published protocol", warning), []).append(experiment.name)
    several = len(results.experiments) > 1 and not only
    return [
        (f"{label} in {series(names)}" if several else label, warning)
        for (label, warning), names in found.items()
    ]


def experiment_findings(experiment: Experiment, results: Results) -> list[Finding]:
    findings = [dataset_finding(trial) for trial in experiment.trials]
    if experiment.ranks is not None:
        findings.insert(0, rank_finding(experiment.ranks, results.method_titles))
    return findings


def dataset_finding(trial: Trial) -> Finding:
    """Who leads, by how much, and whether that differs from the runner-up and from chance."""
    facts = trial.facts
    size = f"{counted(facts['n_samples'], 'sample')}, {counted(facts['n_features'], 'feature')}"
    if "summary" not in trial.tables:
        for analysis in ANALYSES:
            if analysis.table in trial.tables:
                return Finding(trial.title, size, *analysis.account(trial)[:2])
        if trial.unfinished:
            return Finding(trial.title, size, "No results yet.")
        return Finding(trial.title, size, "Mapped for pictures only; no method was scored.")

    leader, *others = (trial.method_titles[method] for method in trial.ranking)
    best = trial.scores(trial.metric).loc[trial.ranking[0]]
    informative, against_chance = _against_chance(trial, trial.ranking[0], len(trial.ranking))
    verdict, against_others = _against_others(trial)
    if not informative:
        verdict = f"{leader} {'scores highest, but ' * bool(others)}is not shown to beat chance."
    elif not others:
        verdict = f"{leader}, the only method scored, beats chance."
    metric = trial.known_metrics[trial.metric]
    sentences = [
        f"{leader} reaches a mean {metric.title} of {number(best['mean'])} "
        f"(95% interval {interval(best['ci_low'], best['ci_high'])}){against_chance}.",
        *against_others,
    ]
    if trial.unfinished:
        sentences.append("Some work on this dataset is missing, so this may change.")
    return Finding(trial.title, size, verdict, " ".join(sentences))


def rank_finding(ranks: pd.DataFrame, titles: dict[str, str]) -> Finding:
    best = ranks.iloc[0]
    gaps = ranks["mean_rank"] - best["mean_rank"]
    first = [titles[method] for method in ranks.index[gaps == 0]]
    behind = [titles[method] for method in ranks.index[gaps > best["critical_difference"]]]
    friedman = f"{'Friedman' if len(ranks) > 2 else 'sign'} test, {p_clause(best['friedman_p'])}"
    leads = f"{series(first, most=3)} {'ranks' if len(first) == 1 else 'rank'} first"
    evidence = (
        f"By {best['metric_title']}, the mean rank of {first[0]} is "
        f"{best['mean_rank']:.2f} of {len(ranks)}, and it wins on "
        f"{best['wins']} of {best['n_datasets']} datasets. "
    )
    if best["n_independent"] < best["n_datasets"]:
        evidence += (
            f"Some hold the same samples or patients, so they count as {best['n_independent']}. "
        )
    if best["n_independent"] == 1:
        verdict = f"{leads}, but the datasets share samples, so the ranks cannot be tested."
    elif best["friedman_p"] >= ALPHA:
        verdict = f"{leads}, but the ranks are not shown to differ."
        evidence += f"Such ranks could arise among equally good methods ({friedman})."
    else:
        close = len(ranks) - len(behind) - len(first)
        verdict = f"{leads}, ahead of every other method."
        if close:
            verdict = f"{leads}, but cannot be told apart from {titles[ranks.index[len(first)]]}."
        evidence += (
            f"The methods differ ({friedman}). Its lead exceeds the critical difference of "
            f"{best['critical_difference']:.2f} over {series(behind, most=5) or 'no other method'}."
        )
    size = counted(best["n_datasets"], "dataset")
    return Finding("Over all datasets", size, verdict, evidence.rstrip())


def study_finding(study: Study, trial: Trial) -> str:
    """A study's extremes, and what the paired tests make of the best."""
    rows, leads = trial.contest(study)
    opening = f"the mean {trial.known_metrics[trial.metric].title}"
    if rows.empty:
        return f"{heading(opening)} is undefined here."
    best, worst = rows.iloc[0], rows.iloc[-1]
    if not study.compares_levels:
        opening = f"{study.phrase(best[study.column])}, {opening}"
    if np.isclose(best["mean"], worst["mean"]):
        return f"{heading(opening)} is {number(best['mean'])} for {series(rows['name'], most=3)}."
    text = (
        f"{heading(opening)} ranges from {number(worst['mean'])} for {worst['name']} to "
        f"{number(best['mean'])} for {best['name']}."
    )
    if beaten := series(rows["name"][leads.index[leads["p_holm"] < ALPHA]], most=4):
        return f"{text} The highest score is distinguishably better than that for {beaten}."
    return text + " The highest score cannot be told apart from any other." * bool(len(leads))


def agreement_finding(trial: Trial, method: str) -> tuple[bool, str]:
    """Whether a method's top features can be trusted, and why."""
    title = trial.method_titles[method]
    rows = trial.tables.get("agreement", pd.DataFrame(columns=["method", "p_value"]))
    rows = rows[(rows["method"] == method) & rows["p_value"].notna()]
    if rows.empty:
        return False, (
            f"Whether the top features of {title} would recur cannot be judged from one fold "
            "of test samples. Treat them as leads to be tested on other samples."
        )
    at_chance = rows[~rows["above_chance"].astype(bool)]
    if len(at_chance):
        where = f" for {series(at_chance['class'], most=5)}" if len(at_chance) < len(rows) else ""
        return False, (
            f"Agreement between the folds of {title} is at chance{where}, so a high rank is no "
            "evidence of a biomarker; only a feature's own q-value is. "
            f"{_agreement_figures(at_chance, len(rows) > 1)} To count, both p and q must be "
            f"below {ALPHA}."
        )
    text = (
        f"The folds of {title} agree more than by chance. {_agreement_figures(rows, len(rows) > 1)}"
    )
    if method in trial.ranking and not _against_chance(trial, method, n_candidates=1)[0]:
        return False, f"{text} But the model is not shown to beat chance, so this may mean little."
    return True, text


def _agreement_figures(rows: pd.DataFrame, name_class: bool) -> str:
    """What the verdict rests on. Of several classes, the one with the weakest evidence."""
    row = rows.loc[rows["p_value"].idxmax()]
    features = "feature" if row["best_k"] == 1 else f"{row['best_k']} features"
    text = (
        f"where they agree best, two folds share {row['best_overlap']:.0%} of their top "
        f"{features}, against {row['best_chance_overlap']:.0%} by chance "
        f"({p_clause(row['overlap_p_value'])}), and the best q-value of a recurring feature is "
        f"{p_value(row['best_q_value'])}."
    )
    return f"The evidence is weakest for {row['class']}: {text}" if name_class else heading(text)


def _against_chance(trial: Trial, method: str, n_candidates: int) -> tuple[bool, str]:
    row, chance = trial.scores(trial.metric).loc[method], trial.chance(trial.metric)
    level = f"chance ({number(chance)})"
    if np.isnan(row["ci_low"]):
        return False, f", which cannot be told from {level} without an interval"
    if row["ci_low"] <= chance:
        return False, f", which is not distinguishably above {level}"
    # The best of many lucky methods would clear a plain interval too often: Bonferroni's margin.
    widening = ndtri(ALPHA / 2 / n_candidates) / ndtri(ALPHA / 2)
    if row["mean"] - widening * (row["mean"] - row["ci_low"]) <= chance:
        return False, f", above {level} by too little for the best of {n_candidates} methods"
    return True, f", clearly above {level}"


def _against_others(trial: Trial) -> tuple[str, list[str]]:
    titles, leads = trial.method_titles, trial.against_leader
    leader = titles[trial.ranking[0]]
    if len(trial.ranking) == 1 or len(leads) < len(trial.ranking) - 1:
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
            f"With all {comb(len(trial.ranking), 2)} pairs of methods allowed for, {leader} is "
            f"{shown if names else 'not shown to be better than any other'}."
        )
    return verdict, sentences
