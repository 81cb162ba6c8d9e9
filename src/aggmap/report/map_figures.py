"""Pictures of a fitted layout. Each function returns a Figure that pyplot does not know of."""

from __future__ import annotations

import math
import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import scipy
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Patch

from aggmap.report.grid_svg import (
    CHANNEL_COLOURS,
    EMPTY,
    channel_colours,
    importance_colours,
    importance_of,
)
from aggmap.report.style import GREY, feature_label, plain
from aggmap.report.wording import short_name

if TYPE_CHECKING:
    from aggmap.maps.layout import Layout

_MOST_NAMED = 100  # With more features than this, their names would be too small to read.
_MOST_VECTOR = 2_000  # More marks than this are drawn as pixels, to keep files small.
_DIRECTIONS = {"higher": "#CC6677", "lower": "#4477AA"}
_BOX = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.85, "linewidth": 0}
_TAG: dict = {"size": 6, "ha": "center", "va": "center", "bbox": _BOX}


def plot_dendrogram(layout: Layout) -> Figure:
    """The tree of the varying features, coloured by channel."""
    geometry = layout.geometry_
    tree, leaves = geometry.tree, layout.positions_[geometry.varies]
    n = len(leaves)
    order = scipy.cluster.hierarchy.leaves_list(tree) if n > 1 else np.arange(n)
    x = np.r_[np.argsort(order), np.zeros(len(tree))]
    height = np.r_[np.zeros(n), tree[:, 2]]
    channel = np.r_[leaves["channel"], np.zeros(len(tree), int)]
    links = []
    for node, (a, b) in enumerate(tree[:, :2].astype(int), start=n):
        x[node] = (x[a] + x[b]) / 2
        channel[node] = channel[a] if channel[a] == channel[b] else -1
        links.append(np.column_stack([x[[a, a, b, b]], height[[a, node, node, b]]]))
    colours = np.where(channel < 0, GREY, channel_colours(channel))

    figure, axes = _figure(max(7, 0.1 * n if n <= _MOST_NAMED else 0), 4.5)
    widths = np.clip(30 * np.sqrt(tree[:, 3]) / max(n, 1) ** 0.8, 0.3, 1.2)
    many = n > _MOST_VECTOR
    axes.add_collection(LineCollection(links, colors=colours[n:], lw=widths, rasterized=many))
    top = height.max(initial=0) or 1
    if n:
        band = to_rgba_array(colours[order])[None]
        extent = (-0.5, n - 0.5, -0.04 * top, 0)
        axes.imshow(band, extent=extent, aspect="auto", interpolation="nearest")
    named = leaves.index[order] if n <= _MOST_NAMED else []
    axes.set_xticks(range(len(named)), map(feature_label, named), rotation=90, size=6)
    metric = layout.metric if isinstance(layout.metric, str) else "supplied"
    axes.set(xlim=(-0.5, max(n, 1) - 0.5), ylim=(-0.04 * top, 1.02 * top))
    axes.set(xlabel=f"{n:,} varying features", ylabel=f"{metric.capitalize()} distance")
    _name_channels(axes, layout, leaves.assign(x=x[:n], y=-0.02 * top))
    return figure


def plot_embedding(layout: Layout) -> Figure:
    """The varying features in the plane before they get cells, the same way up as the grid."""
    points = layout.positions_[layout.geometry_.varies]
    figure, axes = _figure(6.5, 5)
    axes.scatter(
        points["x"],
        points["y"],
        s=np.clip(6000 / len(layout.features_), 2, 45),
        c=channel_colours(points["channel"]),
        linewidths=0,
        rasterized=len(points) > _MOST_VECTOR,
    )
    axes.set(xticks=[], yticks=[], xlabel="Embedding x", ylabel="Embedding y")
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()
    _name_channels(axes, layout, points, lift=7)
    return figure


def plot_grid(layout: Layout) -> Figure:
    """Each feature's cell in the colour of its channel, with its name if there is room."""
    cells = layout.positions_
    figure, axes = _figure(7.5, 6)
    colours = to_rgba_array(channel_colours(cells["channel"]))
    _paint(axes, layout, colours)
    if _name_cells(axes, layout, colours):
        cells = cells.assign(column=cells["column"] - 0.33, row=cells["row"] - 0.33)
    _name_channels(axes, layout, cells.assign(x=cells["column"], y=cells["row"]))
    return figure


def plot_feature_maps(layout: Layout, table: pd.DataFrame) -> Figure:
    """The image of each row of ``table`` (unscaled samples or class means), titled by its index.

    Hue shows the channel and depth the scaled value, on one scale for all panels.
    """
    scaled = layout.scale(table)
    low, high = np.percentile(scaled, [1, 99])
    depth = Normalize(low, high if high > low else low + 1, clip=True)
    ink = 1 - to_rgba_array(channel_colours(layout.positions_["channel"]))
    n_columns = min(len(scaled), max(4, math.ceil(math.sqrt(len(scaled)))))
    n_rows = math.ceil(len(scaled) / n_columns)
    figure = Figure((2.2 * n_columns + 1, 2.4 * n_rows + 0.5), layout="constrained")
    for panel, (title, values) in enumerate(zip(pd.DataFrame(table).index, scaled, strict=True)):
        axes = figure.add_subplot(n_rows, n_columns, panel + 1)
        _paint(axes, layout, 1 - np.asarray(depth(values))[:, None] * ink)
        axes.set_title(_wrapped(title, 28), size=9)
    bar = ScalarMappable(depth, "Greys")
    figure.colorbar(bar, ax=figure.axes, label="Scaled value", shrink=0.8 / n_rows)
    _channel_legend(figure, layout, loc="outside lower center", ncols=2 * n_columns)
    return figure


def plot_saliency(layout: Layout, importance: pd.Series) -> Figure:
    """The ``importance`` of each feature, a Series by name, in its cell.

    Small maps name every cell; larger ones name their five most important features.
    """
    values = importance_of(layout, importance)
    colours, scale = importance_colours(values)
    figure, axes = _figure(7, 6)
    _paint(axes, layout, colours)
    figure.colorbar(scale, ax=axes, label="Importance", shrink=0.7)
    if not _name_cells(axes, layout, colours):
        top = layout.positions_.loc[values[values > 0].nlargest(5).index]
        line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.6, "relpos": (1, 0.5)}
        for slot, cell in enumerate(top.sort_values("row").itertuples()):
            axes.annotate(
                feature_label(cell.Index),
                (cell.column, cell.row),
                (-0.03, 0.9 - 0.2 * slot),
                textcoords="axes fraction",
                arrowprops=line,
                ha="right",
                size=8,
            )
    return figure


def plot_top_features(biomarkers: pd.DataFrame, top: int = 20) -> Figure:
    """The most important features of one class, from its rows of the biomarker table.

    Colour shows the direction of the effect, and whiskers the standard deviation over folds.
    The bars of features that are not stable across folds are hollow.
    """
    rows = biomarkers.nlargest(top, "importance")
    figure, axes = _figure(6.5, 1.4 + 0.22 * len(rows))
    colours = [_DIRECTIONS.get(direction, GREY) for direction in rows["direction"]]
    axes.barh(
        range(len(rows)),
        rows["importance"],
        xerr=rows["importance_sd"].fillna(0),
        color=np.where(rows["stable"], colours, "white"),
        edgecolor=colours,
        error_kw={"ecolor": GREY, "linewidth": 0.8},
    )
    names = [feature_label(name) for name in rows["feature"]]
    axes.set_yticks(range(len(rows)), names, size=8)
    axes.set(xlabel="Importance (mean and SD over folds)", ylim=(len(rows) - 0.3, -0.7))
    key = [Patch(color=c, label=f"{word} in this class") for word, c in _DIRECTIONS.items()]
    key.append(Patch(facecolor="white", edgecolor=GREY, label="not stable across folds"))
    figure.legend(handles=key, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    return figure


def _figure(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), dpi=150, layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _wrapped(name: object, width: int) -> str:
    lines = textwrap.wrap(str(name), width, max_lines=3, placeholder="…")
    return "\n".join(map(plain, lines))


def _paint(axes: Axes, layout: Layout, colours: np.ndarray) -> None:
    """Show the grid with one RGBA colour for each feature."""
    image = np.tile(to_rgba_array(EMPTY), (*layout.image_shape_[:2], 1))
    image[layout.positions_["row"], layout.positions_["column"]] = colours
    axes.imshow(image, interpolation="none")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="#BBBBBB")


def _name_cells(axes: Axes, layout: Layout, colours: np.ndarray) -> bool:
    """Write each feature's name in its cell, if the cells are large enough. Say if they were."""
    side = max(layout.image_shape_[:2])
    if side**2 > _MOST_NAMED:
        return False
    width = min(14, 90 // side)
    dark = colours[:, :3] @ [0.3, 0.59, 0.11] < 0.5
    for cell, on_dark in zip(layout.positions_.itertuples(), dark, strict=True):
        axes.text(
            cell.column,
            cell.row,
            _wrapped(short_name(cell.Index, 3 * width - 4), width),
            color="white" if on_dark else "black",
            size=6.5,
            ha="center",
            va="center",
        )
    axes.hlines(np.arange(side) - 0.5, *axes.get_xlim(), color="white", linewidth=0.8)
    axes.vlines(np.arange(layout.image_shape_[1]) - 0.5, *axes.get_ylim(), "white", linewidth=0.8)
    return True


def _name_channels(axes: Axes, layout: Layout, points: pd.DataFrame, lift: int = 0) -> None:
    """A legend; or, once the colours repeat, each channel's name on one of its ``points``."""
    if _channel_legend(axes.figure, layout, loc="outside right upper"):
        return
    for channel, members in points.groupby("channel")[["x", "y"]]:
        x, y = members.to_numpy()[(members - members.median()).abs().sum(axis=1).argmin()]
        name = channel if layout.feature_groups is None else layout.channel_names_[channel]
        axes.annotate(plain(str(name)), (x, y), (0, lift), textcoords="offset points", **_TAG)
    axes.set_title(f"{layout.image_shape_[2]} channels; their colours repeat", size=9)


def _channel_legend(figure: FigureBase, layout: Layout, **placing: Any) -> bool:
    """Add a legend if each channel has a colour of its own. Say if it has."""
    if len(layout.channel_names_) > len(CHANNEL_COLOURS):
        return False
    names = [plain(name) for name in layout.channel_names_]
    patches = [Patch(color=colour) for colour in CHANNEL_COLOURS[: len(names)]]
    figure.legend(patches, names, frameon=False, fontsize=8, **placing)
    return True
