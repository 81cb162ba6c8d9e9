"""The report's tables, as text ready to be set in HTML or Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aggmap.report.results import Facts, Results, Trial
from aggmap.report.wording import (
    NOTHING,
    Study,
    heading,
    interval,
    number,
    p_value,
    series,
)
from aggmap.stats.intervals import ALPHA

_MOST_NEW_SAMPLES = 200
_MOST_BIOMARKERS = 20
_COMPARED = {"cohorts": " within cohorts", "fixed": " without the test set"}
_MOST_RECALL_COLUMNS = 6


@dataclass(frozen=True)
class Table:
    """The first ``n_names`` columns hold words. In the others, a second line qualifies a number."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    n_names: int = 1


def score_table(trial: Trial, main: bool = True) -> Table:
    """The leading metric and the usual ones, or else all the others and the cost."""
    prominent = [name for name, metric in trial.known_metrics.items() if metric.prominent]
    usual = list(dict.fromkeys([trial.metric, *prominent]))
    metrics = usual if main else [metric for metric in trial.known_metrics if metric not in usual]
    scores = [trial.scores(metric) for metric in metrics]
    header = ["Method", *(heading(trial.known_metrics[metric].title) for metric in metrics)]
    rows = [
        [trial.method_titles[method], *(_estimate(each.loc[method]) for each in scores)]
        for method in trial.ranking
    ]
    n_folds = trial.tables["summary"]["n_folds"]
    basis = f"means of {n_folds.max()} test folds" if n_folds.max() > 1 else "test scores"
    caption = f"{trial.title}: {basis}, with 95% intervals."
    if n_folds.min() < n_folds.max():
        caption += " Folds that lack a class are left out of the metrics that need it."
    if len(trial.classes) == 2:
        caption += f" The positive class is {trial.classes[1]}."
    else:
        caption += " Scores of one class against the rest are averaged over classes."
    known = (trial.known_metrics[metric] for metric in metrics)
    if losses := series(it.title for it in known if it.lower_is_better):
        caption += f" Lower is better for {losses}."
    if not main:
        caption += " CPU time is for one fold, tuning included."
        header.append("CPU seconds")
        for row, seconds in zip(rows, trial.seconds.reindex(trial.ranking), strict=True):
            row.append(_optional(seconds, ",.0f" if seconds >= 100 else ".3g"))
    return Table(caption, header, rows)


def lead_table(trial: Trial, study: Study | None = None) -> Table:
    """The best method against each other one, or the same for a study's `Trial.contest`."""
    names, leader, leads = trial.method_titles, trial.ranking[0], trial.against_leader
    scope = trial.known_metrics[trial.metric].title
    if study:
        rows, leads = trial.contest(study)
        names, leader = rows["name"].to_dict(), rows.index[0]
        if not study.compares_levels:
            scope += f" {study.phrase(rows[study.column].iloc[0])}"
    return _lead_table(f"{trial.title}: the lead of {names[leader]} in {scope}", leads, names)


def _lead_table(subject: str, leads: pd.DataFrame, names: dict[str, str]) -> Table:
    return Table(
        f"{subject}, by paired tests. Holm's adjustment covers all pairs; the intervals are not "
        "adjusted.",
        ["Against", "Lead", "95% interval", "p", "Holm-adjusted p", "Distinguishable"],
        [
            [
                names[rival],
                number(lead["difference"]),
                interval(lead["ci_low"], lead["ci_high"]),
                p_value(lead["p_value"]),
                p_value(lead["p_holm"]),
                _yes(lead["p_holm"] < ALPHA),
            ]
            for rival, lead in leads.iterrows()
        ],
    )


def recall_table(trial: Trial) -> Table:
    """A row a class, from the hardest for the best method, and a column for each of the best."""
    table, methods = trial.tables["classes"], trial.ranking[:_MOST_RECALL_COLUMNS]
    recalls = table.pivot(index="class", columns="method", values="recall")[methods]
    sizes = table.groupby("class")["n_samples"].first()
    return Table(
        f"{trial.title}: the share of each class's test samples that is called right, from the "
        f"hardest class for {trial.method_titles[methods[0]]}.",
        ["Class", "Samples", *(trial.method_titles[method] for method in methods)],
        [
            [name, _optional(sizes[name], ",.0f"), *map(number, row)]
            for name, row in recalls.sort_values(methods[0], kind="stable").iterrows()
        ],
    )


def weight_table(trial: Trial) -> Table:
    shares = trial.tables["weights"].groupby(["method", "member"])["weight"]
    summary = shares.agg(["mean", "min", "max"]).sort_values(["method", "mean"], ascending=False)
    return Table(
        f"{trial.title}: each member's share of the ensemble, learned in each outer fold from "
        "inner predictions alone. Members that predict alike split a share.",
        ["Method", "Member", "Mean weight", "Least", "Most"],
        [
            [*(trial.method_titles[it] for it in names), *(f"{share:.0%}" for share in row)]
            for names, row in summary.iterrows()
        ],
        n_names=2,
    )


def rank_table(ranks: pd.DataFrame, titles: dict[str, str]) -> Table:
    first = ranks.iloc[0]
    return Table(
        f"Ranks by {first['metric_title']} over the {first['n_datasets']} datasets on "
        "which every method has a score. A tie for first place is a win for each.",
        ["Method", "Mean rank", "Wins"],
        [[titles[it.Index], f"{it.mean_rank:.2f}", str(it.wins)] for it in ranks.itertuples()],
    )


def mean_lead_table(leads: pd.DataFrame, titles: dict[str, str]) -> Table:
    first = leads.iloc[0]
    subject = f"Over these datasets: the mean lead of {titles[first['method']]}"
    return _lead_table(f"{subject} in {first['metric_title']}", leads, titles)


def study_tables(study: Study, trial: Trial) -> list[Table]:
    """The study's scores, and its paired tests if it has any."""
    _, leads = trial.contest(study)
    return [_level_table(study, trial), *([lead_table(trial, study)] if len(leads) else [])]


def _level_table(study: Study, trial: Trial) -> Table:
    table = trial.tables[study.table]
    if study.compares_levels:
        header = [
            study.level_name,
            *(trial.known_metrics[metric].title for metric in trial.metrics),
        ]
        rows = []
        for level, part in table.groupby(study.column, sort=not study.compares_maps):
            scores = part.set_index("metric").reindex(trial.metrics)
            rows.append([study.level(level), *scores.apply(_estimate, axis=1)])
            if study.compares_maps:
                rows[-1].append(number(part["neighbour_preservation"].iloc[0]))
        caption = f"{trial.title}: {trial.method_titles[table['method'].iloc[0]]}"
        if study.compares_maps:
            header.append("neighbour score")
        header = [heading(name) for name in header]
    else:
        table = table[table["metric"] == trial.metric]
        cells = table.assign(text=table.apply(_estimate, axis=1))
        grid = cells.pivot(index="method", columns=study.column, values="text").fillna(NOTHING)
        header = ["Method", *map(study.level, grid.columns)]
        order = [method for method in trial.method_titles if method in grid.index]
        rows = [[trial.method_titles[method], *grid.loc[method]] for method in order]
        caption = f"{trial.title}: {trial.known_metrics[trial.metric].title}"
    return Table(f"{caption} by {study.level_name}, with 95% intervals.", header, rows)


def biomarker_table(trial: Trial, method: str) -> Table:
    table = trial.tables["biomarkers"].pipe(lambda rows: rows[rows["method"] == method])
    top = max(3, _MOST_BIOMARKERS // table["class"].nunique())
    table = table[table["importance"] > 0].groupby("class").head(top)
    decimals = max(0, 3 - int(np.ceil(np.log10(table["importance"].max())))) if len(table) else 0
    return Table(
        f"{trial.title}: the features that matter most to {trial.method_titles[method]}. The "
        "direction is the feature's level in that class, and q its rank-sum p-value"
        f"{_COMPARED.get(trial.facts['design'], '')}, corrected for multiple testing. "
        "biomarkers.tsv has the full list.",
        ["Feature", "Class", "Direction", "Importance", "SD", "Folds in top", "Stable", "q"],
        [
            [
                *(
                    row["feature"],
                    row["class"],
                    row["direction"] if pd.notna(row["direction"]) else "",
                ),
                *(
                    _optional(row[name], f".{decimals}f")
                    for name in ("importance", "importance_sd")
                ),
                _optional(row["top_k_share"], ".0%"),
                _yes(row["stable"]),
                p_value(row["q_value"]),
            ]
            for _, row in table.iterrows()
        ],
        n_names=3,
    )


def agreement_table(trial: Trial) -> Table:
    table = trial.tables["agreement"]
    return Table(
        f"{trial.title}: how far two folds agree on their top features. Of all lists of up to "
        f"{table['top_k'].iloc[0]}, the one with the clearest agreement is shown, and p allows for "
        "that choice. q is the best of any feature that most folds list.",
        [
            *("Method", "Class", "Top", "Overlap", "By chance", "p", "q"),
            *("Above chance", "Rank correlation"),
        ],
        [
            [
                *(trial.method_titles[row["method"]], row["class"]),
                str(row["best_k"] or NOTHING),
                *(_optional(row[name], ".0%") for name in ("best_overlap", "best_chance_overlap")),
                *(p_value(row[name]) for name in ("overlap_p_value", "best_q_value")),
                _yes(row["above_chance"]) if pd.notna(row["p_value"]) else "cannot be judged",
                number(row["rank_correlation"]),
            ]
            for _, row in table.iterrows()
        ],
        n_names=2,
    )


def new_sample_table(trial: Trial) -> Table:
    table = trial.tables["new_samples"]
    samples, methods = table["sample"].unique(), table["method"].unique()
    shown = samples[:_MOST_NEW_SAMPLES]
    calls = {
        (row["sample"], row["method"]): f"{row['predicted']}\n({row['p_' + row['predicted']]:.2f})"
        for _, row in table[table["sample"].isin(shown)].iterrows()
    }
    caption = f"{trial.title}: each new sample's predicted class, with its probability."
    if len(shown) < len(samples):
        caption += f" These are the first {len(shown)} of {len(samples):,} in new_samples.tsv."
    return Table(
        caption,
        ["Sample", *(trial.method_titles[method] for method in methods)],
        [[sample, *(calls.get((sample, it), NOTHING) for it in methods)] for sample in shown],
    )


def data_table(trials: Sequence[Trial]) -> Table:
    rows = (
        (
            trial.title,
            ", ".join(f"{name} ({n:,})" for name, n in trial.facts["classes"].items()),
            *(f"{trial.facts[count]:,}" for count in ("n_samples", "n_groups", "n_features")),
            f"{100 * trial.facts['missing_share']:.2g}%",
        )
        for trial in trials
    )
    return Table(
        "The data as analysed. A group, such as one patient's samples, is one independent unit.",
        ["Dataset", "Classes", "Samples", "Groups", "Features", "Missing values"],
        [list(row) for row in dict.fromkeys(rows)],
        n_names=2,
    )


def missing_table(results: Results) -> Table | None:
    caption = "This work failed or has not finished, and is in no score, rank or test."
    if not results.provenance["missing"]:
        return None
    by_method = pd.DataFrame(results.provenance["missing"]).groupby(
        ["experiment", "dataset", "method"], sort=False, dropna=False, as_index=False
    )
    return entry_table(caption, by_method["what"].agg(", ".join).to_dict("records"), results)


def entry_table(caption: str, entries: list[Facts], results: Results) -> Table:
    """One of the provenance's lists, such as what is missing, with methods under their titles."""
    table = pd.DataFrame(entries).fillna("")
    table["method"] = [results.method_titles.get(method, method) for method in table["method"]]
    if len(results.experiments) == 1:
        table = table.drop(columns="experiment", errors="ignore")
    header = [heading(name) for name in table.columns]
    return Table(caption, header, table.astype(str).to_numpy().tolist(), n_names=len(header))


def _estimate(row: pd.Series) -> str:
    if np.isnan(row["mean"]):
        return NOTHING
    return f"{number(row['mean'])}\n({interval(row['ci_low'], row['ci_high'], tight=True)})"


def _optional(value: float, form: str) -> str:
    return NOTHING if pd.isna(value) else format(value, form)


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"
