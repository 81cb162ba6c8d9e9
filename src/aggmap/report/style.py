"""How the report's figures look."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.text import Text

from aggmap.report.wording import short_name

WIDTH = 8.4
INK, GREY, FAINT = "#1d2430", "#667080", "#e4e7ec"

# Okabe and Ito's colours, without the yellow. The lists' lengths share no factor, so that 77
# methods differ in colour or marker.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333")
_GAP_PIXELS = 2
_MARKERS = "osD^vPX<>ph"
_DASHES = ("-", "--", ":", "-.")

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.wspace": 0.06,
    "figure.constrained_layout.hspace": 0.04,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), GREY),
    # Text stays text, which keeps the page small and the figures editable.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "aggmap",
}
CHANCE_LINE: dict[str, Any] = {"color": GREY, "linestyle": (0, (3, 3)), "linewidth": 0.8}


@dataclass(frozen=True)
class MethodStyles:
    """Each method's title, colour and marker, which it keeps in every figure."""

    titles: dict[str, str]

    def style(self, method: str) -> dict[str, Any]:
        place = list(self.titles).index(method)
        return {
            "color": COLOURS[place % len(COLOURS)],
            "marker": _MARKERS[place % len(_MARKERS)],
            "linestyle": _DASHES[place // len(COLOURS) % len(_DASHES)],
        }

    def label(self, method: str, most: int = 36) -> str:
        return plain(self.titles[method], most)


def plain(name: str, most: int = 36) -> str:
    """A user's name as a label: printable, not too long, and never read as mathematics."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    if len(text) > most:
        text = f"{text[: most - 11]}\N{HORIZONTAL ELLIPSIS}{text[-10:]}"
    return text.replace("$", r"\$")


def feature_label(name: object, most: int = 36) -> str:
    return plain(short_name(str(name), most), most)


def separate_ticks(figure: Figure) -> None:
    """Lay the figure out so that no tick labels overprint: turn names, and thin out numbers."""
    figure.draw_without_rendering()
    by_axes = [_shown_labels(axes.xaxis) for axes in figure.axes]
    names = {
        label.get_text()
        for labels in by_axes
        if _overprinted(labels) and not all(map(_is_number, labels))
        for label in labels
    }
    for labels in by_axes:  # panels that have the same names turn them alike
        if labels and all(label.get_text() in names for label in labels):
            for label in labels:
                label.set_rotation(90)
    if names:
        figure.draw_without_rendering()
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if all(map(_is_number, labels := _shown_labels(axis))):
            for label in _overprinted(labels):
                label.set_visible(False)


def _shown_labels(axis: Axis) -> list[Text]:
    low, high = sorted(axis.get_view_interval())
    labels = axis.get_majorticklabels()
    along = 0 if isinstance(axis, XAxis) else 1
    return [it for it in labels if it.get_text() and low <= it.get_position()[along] <= high]


def _overprinted(labels: list[Text]) -> list[Text]:
    """Those to hide so that the others stand clear. The last one stays."""
    hidden, last = [], None
    for label in reversed(labels):
        box = label.get_window_extent().padded(_GAP_PIXELS, 0)
        if last is not None and box.fully_overlaps(last):
            hidden.append(label)
        else:
            last = box
    return hidden


def _is_number(label: Text) -> bool:
    return bool(re.fullmatch(r"[-\N{MINUS SIGN}]?[\d.,]+(e[-+]\d+)?%?", label.get_text()))


def panels(count: int, height: float, most_columns: int, extra: float = 0) -> tuple[Figure, list]:
    """A figure as wide as the page with ``count`` panels, and ``extra`` inches for a legend."""
    columns = min(count, most_columns)
    rows = ceil(count / columns)
    figure = Figure((WIDTH, rows * height + extra), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def name_rows(axes: Axes, labels: Iterable[str]) -> None:
    """Label the rows of a dot plot, from the top down."""
    names = list(labels)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")


def draw_estimate(axes: Axes, row: int, estimate: pd.Series, style: dict[str, Any]) -> None:
    """A row of a dot plot: the mean on its interval."""
    axes.plot([estimate["ci_low"], estimate["ci_high"]], [row, row], color=style["color"])
    axes.plot(estimate["mean"], row, **style)


def legend_beside(axes: Axes, handles: list, labels: list[str], title: str | None = None) -> None:
    axes.legend(
        handles, labels, title=title, alignment="left", loc="upper left", bbox_to_anchor=(1.03, 1)
    )
