"""The page's sections on features: those that matter, and the maps."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from aggmap.benchmark.biomarkers import LEVEL, STABLE_SHARE
from aggmap.report import map_figures, tables
from aggmap.report.blocks import Block, Gallery, Section, Text, by_dataset
from aggmap.report.findings import agreement_finding
from aggmap.report.grid_svg import grid_svg
from aggmap.report.results import Experiment, Facts, Trial
from aggmap.tsv import read_tsv

if TYPE_CHECKING:
    from aggmap.maps.layout import Layout

_MOST_CLASSES_DRAWN = 3


def feature_sections(
    experiment: Experiment, methods: dict[str, Facts], folder: Path, gallery: Gallery
) -> list[Section]:
    """``methods`` holds the methods' entries, and ``folder`` the results."""
    explained, mapped = [], []
    for trial in experiment.trials:
        layout = _load_layout(folder / trial.facts["map"]) if trial.facts["map"] else None
        if "biomarkers" in trial.tables:
            explained.append((trial, _biomarkers(experiment, trial, methods, layout, gallery)))
        if layout is not None:
            mapped.append((trial, _maps(experiment, trial, layout, folder, gallery)))

    sections = []
    if explained:
        opening = Text(
            "A feature's importance is what it contributes to a model's predictions, averaged "
            "over folds. It shows what the model uses, which need not be a cause, and correlated "
            "features can stand in for each other. A model uses noise too, so an importance above "
            "0 is no evidence by itself. A feature is called stable if it is in the top "
            f"list of {STABLE_SHARE:.0%} of the folds and differs between classes (q < {LEVEL})."
        )
        blocks = [opening, *by_dataset(experiment, explained)]
        sections.append(Section("Features that matter", blocks))
    if mapped:
        opening = Text(
            "A feature map turns a sample into an image, with a cell for each feature and related "
            "features in one channel. The maps shown here were fitted on all samples, as pictures."
        )
        if experiment.facts["protocol"] == "strict" and experiment.having("summary"):
            opening = Text(f"{opening.text} No score rests on them: each fold has its own map.")
        sections.append(Section("Feature maps", [opening, *by_dataset(experiment, mapped)]))
    return sections


def _load_layout(file: Path) -> Layout:
    from aggmap.maps.layout import Layout  # slow to import, and many runs have no map

    return Layout.load(file)


def _biomarkers(
    experiment: Experiment,
    trial: Trial,
    entries: dict[str, Facts],
    layout: Layout | None,
    gallery: Gallery,
) -> list[Block]:
    """One method in full, by preference one that learns from the map; the others folded away."""
    table = trial.tables["biomarkers"]
    first, *others = sorted(table["method"].unique(), key=lambda it: not entries[it].get("layout"))
    blocks = _judged_table(trial, first)
    by_class = list(table[table["method"] == first].groupby("class", sort=False))
    for name, rows in by_class[:_MOST_CLASSES_DRAWN]:
        of_class = [name] * (len(by_class) > 1)
        subject = f"{trial.method_titles[first]}, class {name}"
        stem = gallery.name(experiment, "top_features", trial, *of_class)
        caption = f"{trial.title}: the most important features for {subject}."
        blocks.append(gallery.add(map_figures.plot_top_features(rows), stem, caption))
        if layout is not None:
            importance = rows.set_index("feature")["importance"]
            stem = gallery.name(experiment, "saliency", trial, *of_class)
            caption = f"{trial.title}: importance on the feature map, for {subject}."
            figure = map_figures.plot_saliency(layout, importance)
            blocks.append(gallery.add_map(figure, stem, caption, grid_svg(layout, importance)))
    if "agreement" in trial.tables:
        agreement = tables.agreement_table(trial)
        blocks.append(Section("Agreement between folds", [agreement], folded=True))
    for method in others:
        title = f"Top features of {trial.method_titles[method]}"
        blocks.append(Section(title, _judged_table(trial, method), folded=True))
    return blocks


def _judged_table(trial: Trial, method: str) -> list[Block]:
    trusted, judgement = agreement_finding(trial, method)
    return [Text(judgement, warning=not trusted), tables.biomarker_table(trial, method)]


def _maps(
    experiment: Experiment, trial: Trial, layout: Layout, folder: Path, gallery: Gallery
) -> list[Block]:
    def add(kind: str, figure: Figure, caption: str, hover: str = "") -> Block:
        stem = gallery.name(experiment, kind, trial)
        return gallery.add_map(figure, stem, f"{trial.title}: {caption}", hover)

    same_map = trial.facts["id"], layout.positions_.to_csv()
    if (first := gallery.drawn_maps.setdefault(same_map, experiment.name)) != experiment.name:
        return [Text(f"The map of {trial.title} is the one drawn under {first}.")]

    rows, columns, _ = layout.image_shape_
    blocks = [
        add(
            "dendrogram", map_figures.plot_dendrogram(layout), "the feature tree and its channels."
        ),
        add("embedding", map_figures.plot_embedding(layout), "the features in the plane."),
        add(
            "grid",
            map_figures.plot_grid(layout),
            f"the features on their grid of {rows} by {columns} cells, coloured by channel.",
            hover=grid_svg(layout),
        ),
    ]
    if trial.facts["examples"]:
        examples = read_tsv(folder / trial.facts["examples"]).set_index("feature").T
        figure = map_figures.plot_feature_maps(layout, examples)
        blocks.append(add("feature_maps", figure, "class means and single samples as images."))
    return blocks
