"""Box plots of the top markers, from their percentiles in each class and batch."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from aggmap.report.style import COLOURS, INK, feature_label, panels, plain

_MOST_BOXES = 24  # in a panel that compares classes batch by batch
_BOX = {"whislo": "p5", "q1": "p25", "med": "p50", "q3": "p75", "whishi": "p95"}


def plot_markers(levels: pd.DataFrame, classes: list[str]) -> Figure:
    """A panel a feature. Batches stand side by side if there are few, and are pooled otherwise."""
    batches = [name for name in levels["batch"].unique() if name]
    if len(batches) * len(classes) > _MOST_BOXES or len(classes) > len(COLOURS):
        batches = []
    by_feature = levels[levels["n"] > 0].groupby("feature", sort=False)
    many = len(classes) * max(len(batches), 1) > 12
    figure, grid = panels(len(by_feature), 2.3, 2 if many else 3, extra=0.3)
    for axes, (feature, rows) in zip(grid, by_feature, strict=True):
        for _, row in rows[rows["batch"].isin(batches or [""])].iterrows():
            code = classes.index(row["class"])
            place = batches.index(row["batch"]) * (len(classes) + 1) + code if batches else code
            _draw_box(axes, row, place, COLOURS[code % len(COLOURS)])
        names, step = (batches, len(classes) + 1) if batches else (classes, 1)
        middles = [step * place + max(step - 2, 0) / 2 for place in range(len(names))]
        axes.set_xticks(middles, [plain(name, most=16) for name in names], size=8)
        axes.set_title(feature_label(feature, most=30), size=8.5)
        axes.grid(axis="y")
    figure.supylabel("Value, after any transform", size="medium")
    if batches:
        key = [Patch(color=colour, alpha=0.6) for colour in COLOURS[: len(classes)]]
        names = [plain(name, most=20) for name in classes]
        figure.legend(key, names, loc="outside upper center", ncols=min(len(classes), 4))
    return figure


def _draw_box(axes: Axes, row: pd.Series, place: int, colour: str) -> None:
    axes.bxp(
        [{part: row[column] for part, column in _BOX.items()}],
        [place],
        widths=0.7,
        patch_artist=True,
        showfliers=False,
        showcaps=False,
        manage_ticks=False,
        boxprops={"facecolor": colour, "alpha": 0.6, "linewidth": 0},
        whiskerprops={"color": colour},
        medianprops={"color": INK},
    )
