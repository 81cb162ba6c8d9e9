"""Pictures of a deep SOM: its hierarchy of maps, and error against model size."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from aggmap.models.deep_som import DeepSOMClassifier
from aggmap.models.lasso import column_names
from aggmap.models.som_selector import Level

_MARK = "#D55E00"


def plot_hierarchy(
    model: DeepSOMClassifier, feature_names: Sequence[str] | None = None, top: int = 10
) -> Figure:
    """Draw every map, a row for each source and one for the pool, with the signature marked.

    A unit's shade counts the table's features that it stands for. The ``top`` strongest features
    of the signature are numbered on each map that they passed through.
    """
    names = column_names(model, feature_names)
    strength = np.abs(model.coef_).max(axis=0)
    marked = np.argsort(-strength, kind="stable")[: min(top, np.count_nonzero(strength))]
    levels = model.selector_.levels_
    counts = _features_per_unit(levels, len(names))
    norm = LogNorm(1, max(2, *(count.max() for count in counts)))

    n_rows = len(levels) // model.n_levels
    figure = Figure((3 * model.n_levels + 3.5, 3 * n_rows), layout="constrained")
    maps, key = figure.subfigures(1, 2, width_ratios=[3 * model.n_levels + 1, 2.5], squeeze=False)[
        0
    ]
    panels = maps.subplots(n_rows, model.n_levels, squeeze=False)
    for axes, level, count in zip(panels.flat, levels, counts, strict=True):
        image = _draw_level(axes, level, count, norm, marked)
    for axes, level in zip(panels[:, 0], levels[:: model.n_levels], strict=True):
        axes.set_ylabel(level.source, parse_math=False)
    maps.colorbar(image, ax=panels, label="Features in a unit", shrink=0.8 / n_rows, format="%g")
    lines = [f"{number}  {names[column]}" for number, column in enumerate(marked, 1)]
    key.text(0.05, 0.5, "\n".join(["Signature", *lines]), va="center", size=9, parse_math=False)
    return figure


def plot_error_by_size(curves: Mapping[str, pd.DataFrame]) -> Figure:
    """Draw the results of `aggmap.models.lasso.error_by_size`, a line for each title.

    Points are means over folds, and bars their SD.
    """
    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    for title, curve in curves.items():
        folds = curve.groupby("penalty")
        size, error = folds["n_features"].mean(), folds["error"]
        axes.errorbar(size, error.mean(), error.std(), marker="o", elinewidth=0.6, label=title)
    axes.set(xlabel="Features in the model", ylabel="Cross-validated error", ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    for text in axes.legend(frameon=False).get_texts():
        text.set_parse_math(False)
    return figure


def _features_per_unit(levels: list[Level], n_features: int) -> list[np.ndarray]:
    stands_for, counts = np.ones(n_features), []
    for level in levels:
        som, sizes = level.som, stands_for[level.inputs]
        counts.append(np.bincount(som.units, sizes, som.shape[0] * som.shape[1]).reshape(som.shape))
        stands_for[level.inputs] = np.bincount(som.representatives, sizes, len(sizes))
    return counts


def _draw_level(
    axes: Axes, level: Level, counts: np.ndarray, norm: LogNorm, marked: np.ndarray
) -> AxesImage:
    image = axes.imshow(np.ma.masked_equal(counts, 0), cmap="viridis_r", norm=norm, aspect="auto")
    axes.set(xticks=[], yticks=[])
    axes.set_title(
        f"Level {level.depth}: {len(level.inputs):,} → {len(level.outputs):,} features\n"
        f"quantisation error {level.som.quantisation_error:.2f}",
        size=9,
    )
    badge = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": _MARK}
    for number, column in enumerate(marked, 1):
        for unit in level.som.units[level.inputs == column]:
            row, place = divmod(unit, level.som.shape[1])
            axes.text(place, row, str(number), ha="center", va="center", size=7, bbox=badge)
    return image
