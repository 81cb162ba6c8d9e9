"""What the inputs add to each other: the features to the covariates, and all blocks to one."""

import pandas as pd

from aggmap.report.results import DatasetResults
from aggmap.report.wording import interval, number, p_clause, series
from aggmap.stats.intervals import ALPHA
from aggmap.stats.significance import both_ways
from aggmap.studies.blocks import ALL


def covariate_answer(run: DatasetResults) -> str:
    if "covariates" not in run.tables:
        return ""
    method, means, leads = _scores_and_leads(run, "covariates", "inputs", "both")
    listed = run.record.entry["covariates"]
    names = series(map(repr, listed if isinstance(listed, list) else [listed]), most=5)
    gain = leads.loc["covariates"]
    # This one contrast is the study's question, so it is adjusted only for the choice of method.
    n_methods, verdict = run.tables["covariates"]["method"].nunique(), "That is not shown"
    if gain["ci_low"] > 0:
        is_clear = gain["p_value"] * n_methods < ALPHA
        verdict = "Yes" if is_clear else f"{verdict} for the best of {n_methods} methods"
    return (
        f"{verdict}: the mean {run.metric_title} is {number(means['covariates'])} from {names} "
        f"alone, {number(means['features'])} from the features ({run.methods.titles[method]}) and "
        f"{number(means['both'])} from both. The features add {number(gain['difference'])} "
        f"(95% interval {interval(gain['ci_low'], gain['ci_high'])}; {p_clause(gain['p_value'])})."
    )


def block_answer(run: DatasetResults) -> str:
    if not run.tables.keys() >= {"blocks", "contrasts"}:
        return ""
    method, means, leads = _scores_and_leads(run, "blocks", "block", ALL)
    alone = means.drop(ALL, errors="ignore").sort_values(ascending=False, kind="stable")
    if leads.empty:
        return ""
    best, lead = alone.index[0], leads.loc[alone.index[0]]
    relation = "cannot be told apart from"
    if lead["p_holm"] < ALPHA:
        relation = "beat" if lead["difference"] > 0 else "do worse than"
    scores = series((f"{number(mean)} from {name}" for name, mean in alone.items()), most=8)
    return (
        f"The best single block is {best}, and all blocks together {relation} it (a lead of "
        f"{number(lead['difference'])}; Holm-adjusted {p_clause(lead['p_holm'])}). The mean "
        f"{run.metric_title} of {run.methods.titles[method]} is {scores}, against "
        f"{number(means[ALL])} from all."
    )


def _scores_and_leads(
    run: DatasetResults, study: str, column: str, level: str
) -> tuple[str, pd.Series, pd.DataFrame]:
    """The leading method, its mean score at each level, and the lead of ``level`` over each."""
    method = run.best_of(run.tables[study]["method"])
    scores, pairs = (
        rows[(rows["method"] == method) & (rows["metric"] == run.metric)]
        for rows in (run.tables[study], run.tables["contrasts"])
    )
    pairs = both_ways(pairs[pairs["study"] == study], "first", "second")
    leads = pairs[pairs["first"] == level].set_index("second")
    return method, scores.set_index(column)["mean"], leads
