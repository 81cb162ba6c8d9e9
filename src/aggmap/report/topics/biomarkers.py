"""The features that matter to each model, and whether its folds agree on them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.grid_svg import grid_svg
from aggmap.report.map_figures import plot_saliency, plot_top_features
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.topics.maps import load_layout
from aggmap.report.topics.marker_plots import plot_markers
from aggmap.report.topics.verdict import against_chance
from aggmap.report.wording import (
    NOTHING,
    formatted,
    heading,
    number,
    p_clause,
    p_value,
    series,
    yes_or_no,
)
from aggmap.stats.biomarkers import STABLE_SHARE
from aggmap.stats.intervals import ALPHA

_MOST_CLASSES_DRAWN = 3
_MOST_BIOMARKERS = 20
_COMPARED = {"cohorts": " within cohorts", "fixed": " without the test set"}


def biomarker_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    opening = Text(
        "A feature's importance is what it contributes to a model's predictions, averaged "
        "over folds. It shows what the model uses, which need not be a cause, and correlated "
        "features can stand in for each other. A model uses noise too, so an importance above "
        "0 is no evidence by itself. A feature is called stable if it is in the top "
        f"list of {STABLE_SHARE:.0%} of the folds and differs between classes (q < {ALPHA})."
    )
    if runs := experiment.having("biomarkers"):
        details = experiment.by_dataset(runs, partial(_details, gallery=gallery))
        yield Section("Features that matter", [opening, *details])


def _details(run: DatasetResults, gallery: Gallery) -> list[Block]:
    """One method in full, by preference one that learns from the map; the others folded away."""
    table, entries = run.tables["biomarkers"], run.experiment.results.provenance.methods
    first, *others = sorted(table["method"].unique(), key=lambda name: not entries[name].layout)
    layout = load_layout(run) if run.record.map else None
    blocks = _judged_table(run, first)
    by_class = list(table[table["method"] == first].groupby("class", sort=False))
    for name, rows in by_class[:_MOST_CLASSES_DRAWN]:
        suffix = name if len(by_class) > 1 else ""
        subject = f"{run.methods.titles[first]}, class {name}"
        caption = f"the most important features for {subject}."
        figure = plot_top_features(run.with_feature_names(rows))
        blocks.append(gallery.add(figure, run, "top_features", caption, suffix))
        if layout is not None:
            importance = rows.set_index("feature")["importance"]
            figure, hover = plot_saliency(layout, importance), grid_svg(layout, importance)
            caption = f"importance on the feature map, for {subject}."
            blocks.append(gallery.add_map(figure, run, "saliency", caption, suffix, hover=hover))
    levels = run.tables.get("marker_levels")
    if levels is not None and len(levels := levels[levels["method"] == first]):
        caption = (
            f"the top features of {run.methods.titles[first]} in each class. Boxes show the median "
            "and the quartiles, and whiskers the 5th and 95th percentiles."
        )
        figure = plot_markers(run.with_feature_names(levels), run.classes)
        blocks.append(gallery.add(figure, run, "markers", caption))
    blocks.append(Section("Agreement between folds", [agreement_table(run)], folded=True))
    for method in others:
        title = f"Top features of {run.methods.titles[method]}"
        blocks.append(Section(title, _judged_table(run, method), folded=True))
    return blocks


def _judged_table(run: DatasetResults, method: str) -> list[Block]:
    trusted, judgement = agreement_finding(run, method)
    return [Text(judgement, warning=not trusted), biomarker_table(run, method)]


def agreement_finding(run: DatasetResults, method: str) -> tuple[bool, str]:
    """Whether a method's top features can be trusted, and why."""
    title = run.methods.titles[method]
    rows = run.tables["agreement"]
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
    if method in run.ranking and not against_chance(run, method, n_candidates=1)[0]:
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


def biomarker_table(run: DatasetResults, method: str) -> Table:
    table = run.tables["biomarkers"].pipe(lambda rows: rows[rows["method"] == method])
    top = max(3, _MOST_BIOMARKERS // table["class"].nunique())
    table = table[table["importance"] > 0].groupby("class").head(top)
    decimals = max(0, 3 - int(np.ceil(np.log10(table["importance"].max())))) if len(table) else 0
    compared = _COMPARED.get(run.record.design, "")
    if run.record.entry.get("batch"):
        compared = f" within batches{compared.replace(' within', ' and')}"
    of_class = f"in {run.classes[-1]}" if len(run.classes) == 2 else "in the class in brackets"
    caption = (
        f"{run.title}: the features that matter most to {run.methods.titles[method]}. q is a "
        f"feature's rank-sum p-value{compared}, corrected for multiple testing. By the same "
        f"comparison, the AUC is the chance that it is higher {of_class}, and g the difference in "
        "SDs; both flatter a feature that was picked for them. biomarkers.tsv has the full list."
    )
    names = table["feature"].map(run.feature_name)
    columns = {
        # q comes at once, so that it stays in view where the table must scroll.
        "Feature": names if len(run.classes) == 2 else names + " (" + table["class"] + ")",
        "q": map(p_value, table["q_value"]),
        "Stable": map(yes_or_no, table["stable"]),
        "Direction": table["direction"].astype(object).fillna(""),
        "AUC": formatted(table["auc"], ".2f"),
        "g": formatted(table["effect_size"], "+z.2f"),
        "Importance": formatted(table["importance"], f".{decimals}f"),
        "SD": formatted(table["importance_sd"], f".{decimals}f"),
        "Folds in top": formatted(table["top_k_share"], ".0%"),
    }
    return Table.of(caption, columns)


def agreement_table(run: DatasetResults) -> Table:
    table = run.tables["agreement"]
    caption = (
        f"{run.title}: how far two folds agree on their top features. Of all lists of up to "
        f"{table['top_k'].iloc[0]}, the one with the clearest agreement is shown, and p allows for "
        "that choice. q is the best of any feature that most folds list."
    )
    above_chance = table["above_chance"].map(yes_or_no)
    columns = {
        "Method": table["method"].map(run.methods.titles),
        "Class": table["class"],
        "Top": (str(count or NOTHING) for count in table["best_k"]),
        "Overlap": formatted(table["best_overlap"], ".0%"),
        "By chance": formatted(table["best_chance_overlap"], ".0%"),
        "p": map(p_value, table["overlap_p_value"]),
        "q": map(p_value, table["best_q_value"]),
        "Above chance": above_chance.where(table["p_value"].notna(), "cannot be judged"),
        "Rank correlation": map(number, table["rank_correlation"]),
    }
    return Table.of(caption, columns, n_names=2)
