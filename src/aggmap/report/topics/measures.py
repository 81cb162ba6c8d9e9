"""Studies without levels or test scores, such as those of a map or an explainer itself.

Any such study is shown by its table. Those in `_ACCOUNTS` also have a finding in words.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Finding, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetRun, ExperimentRun
from aggmap.report.style import INK, WIDTH, panels, plain
from aggmap.report.wording import counted, heading, number
from aggmap.spec.provenance import level_text
from aggmap.studies.findings import ImagePanel

_MEASURE_NAMES = {
    "n_images": "Images",
    "n_features": "Features",
    "ssim": "SSIM",
    "correlation": "Pearson r",
    "distance_correlation": "Distance correlation",
    "channel_mutual_information": "Channels: mutual information",
    "channel_rand_index": "Channels: Rand index",
    "channel_purity": "Channels: purity",
    "neighbour_agreement": "Neighbours alike",
    "neighbour_agreement_by_chance": "By chance",
    "simply_seconds": "Simply, CPU seconds",
    "shapley_seconds": "Shapley, CPU seconds",
}
_IMAGE_CAPTIONS = {
    "restructuring": "the first test image of each class, and the same pixels as each map lays "
    "them out. A map cannot know which way is up, so each is turned to face like the original.",
    "explainers": "the first test image of each class as a map, and its explanations. Each "
    "picture has its own scale of grey.",
}
_LABEL_INCHES, _MOST_IMAGE_INCHES = 2.2, 0.62
_MOST_ROWS = 200


def study_section(name: str, experiment: ExperimentRun, gallery: Gallery) -> Iterator[Section]:
    study = experiment.results.provenance.studies[name]
    if runs := experiment.having(name):
        details = experiment.by_dataset(runs, partial(_details, name=name, gallery=gallery))
        yield Section(study.title, [Text(f"{study.question} {study.procedure}".strip()), *details])


def first_finding(run: DatasetRun) -> Finding | None:
    return next((_ACCOUNTS[name](run)[0] for name in _ACCOUNTS if name in run.tables), None)


def _details(run: DatasetRun, name: str, gallery: Gallery) -> list[Block]:
    blocks: list[Block] = []
    if name in _ACCOUNTS:
        finding, tables = _ACCOUNTS[name](run)
        blocks.append(Text(finding.text))
    else:
        tables = [_plain_table(run, name)]
    if file := run.record.panels.get(name):
        images = plot_panel(ImagePanel.load(run.experiment.results.folder / file))
        blocks.append(gallery.add(images, run, name, _IMAGE_CAPTIONS.get(name, "example images.")))
    if name != "restructuring":
        return [*blocks, *tables]
    caption = (
        "restoration by the images that the map sees, and over UMAP's epochs. The graph measures "
        "compare UMAP's edge weights in the data and in the plane."
    )
    curves = gallery.add(plot_restoration(run), run, "restoration", caption)
    return [*blocks, curves, Section("The measures", [*tables], folded=True)]


def _plain_table(run: DatasetRun, name: str) -> Table:
    table = run.tables[name].drop(columns=["experiment", "dataset", "protocol", "cut_down"])
    table = table.replace({"method": run.methods.titles})
    words, numbers = table.select_dtypes(exclude="number"), table.select_dtypes("number")
    cells = pd.concat([words.fillna("").astype(str), numbers.map("{:,.6g}".format)], axis="columns")
    part = f"the first {_MOST_ROWS} rows" if len(cells) > _MOST_ROWS else "its rows"
    rows = cells.where(table.notna(), "")[:_MOST_ROWS].to_numpy().tolist()
    header = list(map(measure_name, cells.columns))
    return Table(f"{run.title}: {part} of {name}.tsv.", header, rows, n_names=words.shape[1])


def measures(run: DatasetRun, table: str, *levels: str) -> pd.DataFrame:
    """A column a metric, and a row for each value of ``levels``, or else for each condition."""
    rows = run.tables[table].dropna(subset=list(levels)).set_index(list(levels) or "condition")
    grid = rows.pivot(columns="metric", values="value")
    return grid.reindex(index=rows.index.unique(), columns=rows["metric"].unique())


def measure_name(metric: str) -> str:
    return _MEASURE_NAMES.get(metric, heading(metric.replace("_", " ")))


def _restructuring(run: DatasetRun) -> tuple[Finding, list[Table]]:
    by_size = measures(run, "restructuring", "fraction")
    by_epochs = measures(run, "restructuring", "umap_epochs")
    ordered = by_size.sort_values("n_images")
    least, most = ordered.iloc[0], ordered.iloc[-1]
    verdict = (
        f"A map of {counted(int(most['n_images']), 'image')} gives back the pictures with an SSIM "
        f"of {number(most['ssim'])}, where 1 is perfect."
    )
    evidence = (
        "Distances between pixels on its grid correlate with the true ones at "
        f"{number(most['distance_correlation'])}."
    )
    if len(ordered) > 1:
        evidence += (
            f" With {counted(int(least['n_images']), 'image')}, the two measures are "
            f"{number(least['ssim'])} and {number(least['distance_correlation'])}."
        )
    tables = [
        _table(f"{run.title}: by the images that the map sees.", "Fraction", by_size),
        _table(f"{run.title}: by UMAP's epochs, at half its learning rate.", "Epochs", by_epochs),
    ]
    return run.finding(verdict, evidence), tables


def _annotation(run: DatasetRun) -> tuple[Finding, list[Table]]:
    table = measures(run, "annotation")
    verdict = " ".join(
        f"{row['neighbour_agreement']:.0%} of neighbouring features share their {name}, against "
        f"{row['neighbour_agreement_by_chance']:.0%} by chance."
        for name, row in table.iterrows()
    )
    evidence = " ".join(
        f"Channels and {name} have an adjusted mutual information of "
        f"{number(row['channel_mutual_information'])}, where 0 is chance and 1 a perfect match."
        for name, row in table.iterrows()
    )
    caption = (
        f"{run.title}: the map against what is known of the features. Mutual information and "
        "Rand index are adjusted for chance. Purity is the share of features that are of their "
        "channel's commonest kind."
    )
    return run.finding(verdict, evidence), [_table(caption, "Known", table)]


def _explainers(run: DatasetRun) -> tuple[Finding, list[Table]]:
    table = measures(run, "explainers")
    if "global" in table.index:
        row = table.loc["global"]
        verdict = f"Simply's and Shapley's importances correlate at {number(row['correlation'])}."
        evidence = (
            f"For {counted(int(row['n_features']), 'feature')}, they took "
            f"{row['simply_seconds']:,.1f} and {row['shapley_seconds']:,.1f} CPU seconds."
        )
        return run.finding(verdict, evidence), []

    table = measures(run, "explainers", "explainer", "noise_sd")

    def likeness(explainer: str) -> str:
        return number(table.loc[(explainer, 0), "correlation"])

    verdict = (
        f"Explanations correlate with the clean map at {likeness('simply')} for Simply and "
        f"{likeness('shapley')} for Shapley."
    )
    evidence = (
        "Without the threshold that the paper applies to Simply alone, it reaches "
        f"{likeness('simply_unthresholded')}. These are means over one image a class."
    )
    names = [heading(f"{name.replace('_', ', ')}, noise {sd:g}") for name, sd in table.index]
    caption = f"{run.title}: the likeness of explanations to the clean map."
    named = table.set_axis(names)
    return run.finding(verdict, evidence), [_table(caption, "Explainer", named)]


_ACCOUNTS = {"restructuring": _restructuring, "annotation": _annotation, "explainers": _explainers}


def _table(caption: str, first: str, grid: pd.DataFrame) -> Table:
    def cell(metric: str, value: float) -> str:
        return f"{value:,.0f}" if metric.startswith("n_") else number(value)

    rows = [
        [level_text(name), *(cell(*each) for each in row.items())] for name, row in grid.iterrows()
    ]
    return Table(caption, [first, *map(measure_name, grid.columns)], rows)


def plot_panel(panel: ImagePanel) -> Figure:
    """The panel's images, with a caption beside each row and above each column."""
    rows, columns = len(panel.rows), len(panel.columns)
    inches = min(_MOST_IMAGE_INCHES, (WIDTH - _LABEL_INCHES) / columns)
    figure = Figure((columns * inches, rows * inches))
    axes = figure.add_axes((0, 0, 1, 1), frameon=False)
    for row, images in enumerate(panel.rows.values()):
        for column, image in enumerate(images):
            extent = (column - 0.47, column + 0.47, row + 0.47, row - 0.47)
            axes.imshow(image, cmap="gray", interpolation="none", extent=extent)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    axes.set_xticks(range(columns), [plain(name, most=12) for name in panel.columns])
    axes.set_yticks(range(rows), [plain(name) for name in panel.rows])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    return figure


def plot_restoration(run: DatasetRun) -> Figure:
    """SSIM by the number of images; then SSIM, graph loss and graph correlation by epochs."""
    by_size = measures(run, "restructuring", "fraction").set_index("n_images")
    by_epochs = measures(run, "restructuring", "umap_epochs")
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
