"""Methods over several datasets: their mean ranks, and the mean lead of the first."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Finding, Table
from aggmap.report.gallery import Gallery
from aggmap.report.results import ExperimentResults
from aggmap.report.style import GREY, INK, WIDTH, MethodStyles
from aggmap.report.topics.leads import lead_table, leads_of_best
from aggmap.report.wording import counted, p_clause, series
from aggmap.stats.intervals import ALPHA

RANKS_CAPTION = (
    "Critical-difference diagram. Rank 1 is best, and a bar joins methods that Friedman's and "
    "Nemenyi's tests cannot tell apart at the 5% level."
)


def mean_ranks(experiment: ExperimentResults) -> pd.DataFrame:
    """The ranks by the experiment's leading metric, indexed by method, best first."""
    assert experiment.record.ranking
    ranks = experiment.tables["ranks"]
    ranks = ranks[ranks["metric"] == experiment.record.ranking.metric]
    return ranks.sort_values("mean_rank", kind="stable").set_index("method")


def rank_blocks(experiment: ExperimentResults, gallery: Gallery) -> list[Block]:
    ranks, methods = mean_ranks(experiment), experiment.results.methods
    best, titles = ranks.iloc[0], methods.titles
    metric = experiment.results.metrics[best["metric"]].title
    table = Table(
        f"Ranks by {metric} over the {best['n_datasets']} datasets on which every method has a "
        "score. A tie for first place is a win for each.",
        ["Method", "Mean rank", "Wins"],
        [[titles[row.Index], f"{row.mean_rank:.2f}", str(row.wins)] for row in ranks.itertuples()],
    )
    blocks: list[Block] = [
        gallery.add(plot_ranks(ranks, methods), experiment, "ranks", RANKS_CAPTION),
        table,
    ]
    leads = leads_of_best(experiment.tables.get("pooled"), best["metric"], list(ranks.index))
    if len(leads):
        subject = f"Over these datasets: the mean lead of {titles[ranks.index[0]]} in {metric}"
        blocks.append(lead_table(subject, leads, titles))
    return blocks


def rank_finding(ranks: pd.DataFrame, titles: dict[str, str], metric: str) -> Finding:
    best = ranks.iloc[0]
    gaps = ranks["mean_rank"] - best["mean_rank"]
    first = [titles[method] for method in ranks.index[gaps == 0]]
    behind = [titles[method] for method in ranks.index[gaps > best["critical_difference"]]]
    friedman = f"{'Friedman' if len(ranks) > 2 else 'sign'} test, {p_clause(best['friedman_p'])}"
    leads = f"{series(first, most=3)} {'ranks' if len(first) == 1 else 'rank'} first"
    evidence = (
        f"By {metric}, the mean rank of {first[0]} is "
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


def plot_ranks(ranks: pd.DataFrame, methods: MethodStyles) -> Figure:
    """Demšar's diagram: a bar joins methods whose mean ranks cannot be told apart."""
    # Slow to import, and needed only with several datasets.
    from scikit_posthocs import critical_difference_diagram

    critical, friedman_p = ranks.iloc[0][["critical_difference", "friedman_p"]]
    means = ranks["mean_rank"]
    gaps = np.abs(np.subtract.outer(means.to_numpy(), means.to_numpy()))
    alike = ~((gaps > critical) & (friedman_p < ALPHA))  # both are NaN if nothing was tested
    figure = Figure((WIDTH, 1.2 + 0.17 * len(ranks)), layout="constrained")
    axes = figure.subplots()
    drawn = critical_difference_diagram(
        means,
        pd.DataFrame(alike.astype(float), means.index, means.index),
        ax=axes,
        color_palette={method: methods.style(method)["color"] for method in means.index},
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        text_h_margin=0.015 * len(ranks),
        marker_props={"visible": False},
        elbow_props={"linewidth": 0.9},
        crossbar_props={"color": INK, "linewidth": 2.5},
    )
    axes.spines["top"].set_visible(True)
    for text in drawn["labels"]:
        method = text.get_text()
        text.set(text=f"{methods.label(method)}, {means[method]:.2f}", color=INK)
        axes.plot(means[method], 0, clip_on=False, zorder=5, **methods.style(method))
    axes.set_title(f"Mean rank (critical difference {critical:.2f})", loc="center", color=GREY)
    return figure
