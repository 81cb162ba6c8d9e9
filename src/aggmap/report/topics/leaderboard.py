"""A run's methods among the stored ones. The manual's leaderboard is made of the same tables."""

from collections.abc import Iterator, Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from aggmap.report.blocks import Block, Finding, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import ExperimentResults
from aggmap.report.style import FAINT, GREY, WIDTH, MethodStyles, legend_beside
from aggmap.report.topics.ranks import RANKS_CAPTION, plot_ranks
from aggmap.report.wording import NOTHING, counted, formatted, interval, number, series
from aggmap.results.leaderboard import BASELINE, METRIC, Lead, lead, leaderboard
from aggmap.stats.significance import rank_methods

Titles = Mapping[str, str]

_INTERVALS = "95% intervals are over datasets, and are not adjusted for the number of methods."


def leaderboard_findings(experiment: ExperimentResults) -> Iterator[Finding]:
    """Where the best of the run's own methods stands."""
    if (scores := experiment.tables.get("leaderboard_scores")) is None:
        return
    board, titles = leaderboard(scores), _styles(experiment, scores).titles
    size = counted(scores["dataset"].nunique(), "dataset")
    if (board["source"] == "run").all():
        why = "Stored scores are used only for other methods, on the same data, folds and filters."
        yield Finding("Leaderboard", size, "No stored scores match this run.", why)
        return
    place = int((board["source"] == "run").argmax())
    method, mean = board.loc[place, ["method", "mean"]]
    leads = {titles[it]: lead(scores, method, it) for it in board["method"] if it != method}
    behind = [title for title, it in leads.items() if it.ci_high < 0]
    ahead = [title for title, it in leads.items() if it.ci_low > 0]
    unclear = [title for title in leads if title not in behind + ahead]
    sides = {"is behind": behind, "is ahead of": ahead, "cannot be told apart from": unclear}
    clauses = [f"{words} {series(names, most=4)}" for words, names in sides.items() if names]
    verdict = f"{titles[method]} is number {place + 1} of {len(board)}, with a mean ROC-AUC of"
    evidence = f"By unadjusted 95% intervals over datasets, it {'; it '.join(clauses)}."
    yield Finding("Leaderboard", size, f"{verdict} {number(mean)}.", evidence)


def leaderboard_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    if (scores := experiment.tables.get("leaderboard_scores")) is None:
        return
    styles, board = _styles(experiment, scores), leaderboard(scores)
    blocks: list[Block] = [*_notes(experiment, scores), board_table(scores, styles.titles)]
    summary = scores.assign(metric=METRIC, mean=scores[METRIC])
    ranks = rank_methods(summary, dict(zip(scores["dataset"], scores["family"], strict=True)))
    if len(ranks):
        figure = plot_ranks(ranks.set_index("method"), styles)
        blocks.append(gallery.add(figure, experiment, "leaderboard_ranks", RANKS_CAPTION))
    if len(timed := board[board["cpu_seconds"] > 0]) > 1:
        caption = (
            "Score against cost. The line joins the methods that no cheaper one beats. Stored "
            "times are from another machine, and the fitting of maps is not counted."
        )
        blocks.append(
            gallery.add(plot_cost(timed, styles), experiment, "leaderboard_cost", caption)
        )
    if len(board) > 1:
        own = board["method"][board["source"] == "run"]
        blocks += [lead_table(scores, method, styles.titles) for method in own]
    if scores["omics"].nunique() > 1:
        blocks.append(omics_table(scores, styles.titles))
    yield Section("Leaderboard", blocks)


def board_table(scores: pd.DataFrame, titles: Titles) -> Table:
    board = leaderboard(scores)
    briers = scores.groupby("method")["brier"].mean()
    columns = {
        "Method": [titles[method] for method in board["method"]],
        "ROC-AUC": map(number, board["mean"]),
        f"Minus {titles.get(BASELINE)}": [
            NOTHING if method == BASELINE else lead_cell(lead(scores, method, BASELINE))
            for method in (board["method"] if BASELINE in briers else ())
        ],
        "Mean rank": formatted(board["mean_rank"], ".2f"),
        "Brier score": map(number, briers[board["method"]]),
        "CPU seconds": formatted(board["cpu_seconds"], ",.0f"),
    }
    caption = (
        f"Means over {counted(scores['dataset'].nunique(), 'dataset')}, and the CPU time of all "
        f"fits together. {_INTERVALS}"
    )
    return Table.of(caption, {name: cells for name, cells in columns.items() if cells})


def lead_table(scores: pd.DataFrame, method: str, titles: Titles) -> Table:
    rows = []
    for other in leaderboard(scores)["method"]:
        if other != method:
            ahead, brier = lead(scores, method, other), lead(scores, method, other, "brier")
            rows.append([titles[other], lead_cell(ahead), higher_on(ahead), lead_cell(brier)])
    caption = f"{titles[method]} minus each other method. A lower Brier score is better. "
    return Table(caption + _INTERVALS, ["Minus", "ROC-AUC", "Higher on", "Brier score"], rows)


def omics_table(scores: pd.DataFrame, titles: Titles) -> Table:
    methods = leaderboard(scores)["method"]
    columns = {"Method": [titles[method] for method in methods]}
    kinds = scores.groupby(scores["omics"].replace("", "not stated"))
    for kind, own in sorted(kinds, key=lambda pair: -len(pair[1])):
        means = own.groupby("method")[METRIC].mean()[methods]
        columns[f"{kind} ({own['dataset'].nunique()})"] = list(map(number, means))
    return Table.of("Mean ROC-AUC by kind of omics, with the number of datasets.", columns)


def lead_cell(ahead: Lead) -> str:
    return f"{number(ahead.mean)}\n({interval(ahead.ci_low, ahead.ci_high)})"


def higher_on(ahead: Lead) -> str:
    return f"{ahead.n_higher} of {ahead.n_datasets}"


def plot_cost(board: pd.DataFrame, styles: MethodStyles) -> Figure:
    figure = Figure((WIDTH, max(3.2, 0.2 * len(board) + 0.6)), layout="constrained")
    axes = figure.subplots()
    by_cost = board.sort_values("cpu_seconds")
    unbeaten = by_cost[by_cost["mean"] == by_cost["mean"].cummax()]
    axes.step(unbeaten["cpu_seconds"], unbeaten["mean"], where="post", color=GREY, linewidth=0.8)
    points = []
    for row in board.itertuples():
        style = styles.style(row.method)
        style.update(linestyle="", markersize=7)
        style["fillstyle"] = "full" if row.source == "run" else "none"
        points += axes.plot(row.cpu_seconds, row.mean, **style)
    axes.set(xscale="log", xlabel="CPU seconds, all datasets together", ylabel="Mean ROC-AUC")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.tick_params(axis="x", which="minor", labelbottom=False)
    axes.grid(color=FAINT)
    legend_beside(axes, points, [styles.label(method) for method in board["method"]])
    return figure


def _styles(experiment: ExperimentResults, scores: pd.DataFrame) -> MethodStyles:
    """The run's methods keep their looks. The others say in their titles that they are stored."""
    stored = scores[scores["source"] == "reference"]
    titles = {row.method: f"{row.title or row.method} (stored)" for row in stored.itertuples()}
    return MethodStyles(experiment.results.methods.titles | titles)


def _notes(experiment: ExperimentResults, scores: pd.DataFrame) -> Iterator[Text]:
    stored, ranked = scores[scores["source"] == "reference"], set(scores["dataset"])
    if len(stored):
        yield Text(
            "Methods that are marked as stored were not trained in this run. Their scores ship "
            "with aggmap-bench, and come from the same data, folds and filters."
        )
    if left_out := [run.title for run in experiment.datasets if run.record.id not in ranked]:
        yield Text(f"Left out, as not every method has a score there: {series(left_out, most=8)}.")
    for note, own in stored[stored["cut_down"] != ""].groupby("cut_down"):
        yield Text(f"{series(own['title'].unique())}: {note}.", "Cut down")
