"""The map of all samples: its tree, its embedding, its grid, and samples as images."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from aggmap.report import map_figures
from aggmap.report.blocks import Block, Section, Text
from aggmap.report.gallery import Gallery
from aggmap.report.grid_svg import grid_svg
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.tsv import read_tsv

if TYPE_CHECKING:
    from aggmap.maps.layout import Layout


def map_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    opening = (
        "A feature map turns a sample into an image, with a cell for each feature and related "
        "features in one channel. The maps shown here were fitted on all samples, as pictures."
    )
    if experiment.record.protocol == "strict" and experiment.having("summary"):
        opening += " No score rests on them: each fold has its own map."
    if runs := [run for run in experiment.datasets if run.record.map]:
        pictures = experiment.by_dataset(runs, partial(_pictures, gallery=gallery))
        yield Section("Feature maps", [Text(opening), *pictures])


def load_layout(run: DatasetResults) -> Layout:
    from aggmap.maps.layout import Layout  # slow to import, and many runs have no map

    return Layout.load(run.experiment.results.folder / str(run.record.map))


def _pictures(run: DatasetResults, gallery: Gallery) -> list[Block]:
    layout, experiment = load_layout(run), run.experiment.record.name
    first = gallery.drawn_maps.setdefault((run.record.id, layout.positions_.to_csv()), experiment)
    if first != experiment:
        return [Text(f"The map of {run.title} is the one drawn under {first}.")]

    rows, columns, _ = layout.image_shape_
    on_grid = f"the features on their grid of {rows} by {columns} cells, coloured by channel."
    as_images = "class means and single samples as images."
    examples = read_tsv(run.experiment.results.folder / str(run.record.examples))
    images = map_figures.plot_feature_maps(layout, examples.set_index("feature").T)
    tree, plane = map_figures.plot_dendrogram(layout), map_figures.plot_embedding(layout)
    return [
        gallery.add_map(tree, run, "dendrogram", "the feature tree and its channels."),
        gallery.add_map(plane, run, "embedding", "the features in the plane."),
        gallery.add_map(
            map_figures.plot_grid(layout), run, "grid", on_grid, hover=grid_svg(layout)
        ),
        gallery.add_map(images, run, "feature_maps", as_images),
    ]
