"""Any study without levels: its conclusion if it draws one, its images and its table."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import INK, WIDTH, panels, plain
from aggmap.report.wording import formatted, heading, number
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.findings import ImagePanel, measure_grid

_LABEL_INCHES, _MOST_IMAGE_INCHES = 2.2, 0.62
_MOST_ROWS, _MOST_ROWS_UNFOLDED = 200, 10


def study_section(name: str, experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    study = experiment.results.provenance.studies[name]
    return experiment.study_section(name, partial(_details, name, study, gallery))


def _details(name: str, study: StudyRecord, gallery: Gallery, run: DatasetResults) -> list[Block]:
    blocks: list[Block] = []
    if conclusion := run.record.conclusions.get(name):
        blocks.append(Text(f"{conclusion.verdict} {conclusion.evidence}"))
    if file := run.record.panels.get(name):
        images = plot_panel(ImagePanel.load(run.experiment.results.folder / file))
        blocks.append(gallery.add(images, run, name, study.panel_caption))
    if name == "restructuring":
        caption = (
            "restoration by the images that the map sees, and over UMAP's epochs. The graph "
            "measures compare UMAP's edge weights in the data and in the plane."
        )
        blocks.append(gallery.add(plot_restoration(run.tables[name]), run, "restoration", caption))
    rows = run.tables[name].drop(columns=["experiment", "dataset", "protocol", "cut_down"])
    parts = list(_wide_tables(rows.assign(method=rows["method"].replace(run.methods.titles))))
    tables: list[Block] = [_table(f"{run.title}: from {name}.tsv", part, study) for part in parts]
    if sum(map(len, parts)) > _MOST_ROWS_UNFOLDED:
        return [*blocks, Section("The measures", tables, folded=True)]
    return blocks + tables


def _wide_tables(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """`measure_rows` get a column a measure, and a table for each set of levels that they have."""
    if not {"condition", "metric", "value"} <= set(rows):
        yield rows
        return
    levels = rows.columns.drop(["method", "condition", "metric", "value"])
    methods = ["method"] if rows["method"].nunique() > 1 else []
    has_level = [str(row) for row in rows[levels].notna().to_numpy()]
    for _, part in rows.assign(has_level=has_level).groupby("has_level", sort=False):
        own = list(part[levels].dropna(axis="columns")) or ["condition"]
        yield measure_grid(part, *methods, *own).reset_index()


def _table(subject: str, rows: pd.DataFrame, study: StudyRecord) -> Table:
    if len(rows) > _MOST_ROWS:
        rows, subject = rows[:_MOST_ROWS], f"{subject}, the first {_MOST_ROWS} rows"
    words, numbers = rows.select_dtypes(exclude="number"), rows.select_dtypes("number")
    columns = {name: list(values.fillna("").astype(str)) for name, values in words.items()}
    for name, values in numbers.items():
        is_count = (values.dropna() % 1 == 0).all()
        columns[name] = formatted(values, ",.0f") if is_count else list(map(number, values))
    titled = {_title(name, study): cells for name, cells in columns.items()}
    return Table.of(f"{subject}. {study.table_note}".strip(), titled, n_names=words.shape[1])


def _title(name: str, study: StudyRecord) -> str:
    return study.titles.get(name, heading(name.replace("_", " ")))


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


def plot_restoration(rows: pd.DataFrame) -> Figure:
    by_size = measure_grid(rows, "fraction").set_index("n_images")
    by_epochs = measure_grid(rows, "umap_epochs")
    curves = [
        ("Images", "SSIM", by_size["ssim"]),
        ("UMAP epochs", "SSIM", by_epochs["ssim"]),
        ("UMAP epochs", "Graph loss", by_epochs["graph_loss"]),
        ("UMAP epochs", "Graph correlation", by_epochs["graph_correlation"]),
    ]
    figure, grid = panels(len(curves), 2.1, 4)
    for axes, (label, title, curve) in zip(grid, curves, strict=True):
        axes.semilogx(curve.sort_index(), color=INK, marker="o", markersize=3.5)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        axes.set(xlabel=label, title=title)
        axes.grid(axis="y")
    return figure
