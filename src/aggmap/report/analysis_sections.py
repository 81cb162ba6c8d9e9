"""The page's sections on the analyses, with their plates of images and their curves."""

from pathlib import Path

from matplotlib.figure import Figure

from aggmap.benchmark.analyses.findings import Plate
from aggmap.report.analyses import ANALYSES, measure_name, measures
from aggmap.report.blocks import Block, Gallery, Section, Text, by_dataset
from aggmap.report.results import Experiment, Trial
from aggmap.report.style import INK, WIDTH, panels, plain

_PLATE_CAPTIONS = {
    "restructuring": "the first test image of each class, and the same pixels as each map lays "
    "them out. A map cannot know which way is up, so each is turned to face like the original.",
    "explainers": "the first test image of each class as a map, and its explanations. Each "
    "picture has its own scale of grey.",
}
_LABEL_INCHES, _MOST_IMAGE_INCHES = 2.2, 0.62


def analysis_sections(experiment: Experiment, folder: Path, gallery: Gallery) -> list[Section]:
    """``folder`` holds the results."""
    sections = []
    for analysis in ANALYSES:
        parts = []
        for trial in (it for it in experiment.trials if analysis.table in it.tables):
            verdict, evidence, tables = analysis.account(trial)
            blocks: list[Block] = [Text(f"{verdict} {evidence}")]
            if file := trial.facts["plates"].get(analysis.table):
                stem = gallery.name(experiment, analysis.table, trial)
                caption = f"{trial.title}: {_PLATE_CAPTIONS[analysis.table]}"
                blocks.append(gallery.add(plot_plate(Plate.load(folder / file)), stem, caption))
            if analysis.table == "restructuring":
                stem = gallery.name(experiment, "restoration", trial)
                caption = (
                    f"{trial.title}: restoration by the images that the map sees, and over UMAP's "
                    "epochs. The graph measures compare UMAP's edge weights in the data and in "
                    "the plane."
                )
                blocks.append(gallery.add(plot_restoration(trial), stem, caption))
                blocks.append(Section("The measures", [*tables], folded=True))
            else:
                blocks += tables
            parts.append((trial, blocks))
        if parts:
            opening = Text(analysis.procedure)
            sections.append(Section(analysis.title, [opening, *by_dataset(experiment, parts)]))
    return sections


def plot_plate(plate: Plate) -> Figure:
    """The plate's images, with a caption beside each row and above each column."""
    rows, columns = len(plate.rows), len(plate.columns)
    inches = min(_MOST_IMAGE_INCHES, (WIDTH - _LABEL_INCHES) / columns)
    figure = Figure((columns * inches, rows * inches))
    axes = figure.add_axes((0, 0, 1, 1), frameon=False)
    for row, images in enumerate(plate.rows.values()):
        for column, image in enumerate(images):
            extent = (column - 0.47, column + 0.47, row + 0.47, row - 0.47)
            axes.imshow(image, cmap="gray", interpolation="none", extent=extent)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    axes.set_xticks(range(columns), [plain(name, most=12) for name in plate.columns])
    axes.set_yticks(range(rows), [plain(name) for name in plate.rows])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    return figure


def plot_restoration(trial: Trial) -> Figure:
    """SSIM by the number of images; then SSIM, graph loss and graph correlation by epochs."""
    by_size = measures(trial, "restructuring", "fraction=").set_index("n_images")
    by_epochs = measures(trial, "restructuring", "umap_epochs=").rename(index=float)
    curves = [("Images", by_size["ssim"])]
    curves += [("UMAP epochs", by_epochs[it]) for it in ("ssim", "graph_loss", "graph_correlation")]
    figure, grid = panels(len(curves), 2.1, 4)
    for axes, (label, curve) in zip(grid, curves, strict=True):
        axes.semilogx(curve.sort_index(), color=INK, marker="o", markersize=3.5)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        axes.set(xlabel=label, title=measure_name(str(curve.name)))
        axes.grid(axis="y")
    return figure
