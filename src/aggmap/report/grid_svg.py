"""The grid as inline SVG that names the cell under the pointer, and the colours of all maps."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_hex
from numpy.typing import ArrayLike

from aggmap.errors import InputError, listing

if TYPE_CHECKING:
    from aggmap.maps.layout import Layout

# Paul Tol's "muted" scheme, which stays distinct with colour blindness; the dark colours first.
CHANNEL_COLOURS = (
    *("#332288", "#CC6677", "#117733", "#DDCC77", "#88CCEE"),
    *("#882255", "#44AA99", "#999933", "#AA4499"),
)
EMPTY = "#E6E6E6"


def grid_svg(layout: Layout, importance: pd.Series | None = None) -> str:
    """An ``<svg>`` element of the grid. Hovering over a cell shows its feature, with no script.

    Cells are coloured by channel, or by ``importance``, a Series by feature.
    """
    cells = layout.positions_
    notes = [layout.channel_names_[channel] for channel in cells["channel"]]
    if importance is None:
        fills = list(channel_colours(cells["channel"]))
    else:
        values = importance_of(layout, importance)
        fills = [to_hex(colour) for colour in importance_colours(values)[0]]
        notes = [
            note if np.isnan(value) else f"{note}, importance {value:.3g}"
            for note, value in zip(notes, values, strict=True)
        ]
    rows, columns, _ = layout.image_shape_
    side = 0.94 if max(rows, columns) <= 40 else 1  # gaps between small cells would shimmer
    squares = "".join(
        f'<rect x="{cell.column}" y="{cell.row}" width="{side}" height="{side}" fill="{fill}">'
        f"<title>{escape(f'{cell.Index} ({note})')}</title></rect>"
        for cell, fill, note in zip(cells.itertuples(), fills, notes, strict=True)
    )
    return (
        f'<svg viewBox="0 0 {columns} {rows}" shape-rendering="crispEdges" role="img" '
        f'aria-label="Map of {len(cells):,} features">'
        f'<path d="M0 0H{columns}V{rows}H0Z" fill="{EMPTY}"/>{squares}</svg>'
    )


def channel_colours(channels: ArrayLike) -> np.ndarray:
    """The colour of each channel number. They repeat after nine."""
    return np.take(CHANNEL_COLOURS, np.asarray(channels), mode="wrap")


def importance_of(layout: Layout, importance: pd.Series) -> pd.Series:
    """``importance`` in the order of the layout's features, NaN for those that it lacks."""
    values = importance.rename(index=str)
    if not values.index.is_unique or not values.index.isin(layout.features_).any():
        raise InputError(
            "importance must hold one value a feature, for one class, indexed by names such as "
            f"{listing(layout.features_[:3])}."
        )
    return values.reindex(layout.features_).astype(float)


def importance_colours(values: pd.Series) -> tuple[np.ndarray, ScalarMappable]:
    """The RGBA colour of each value, red above 0 and blue below, and the scale for a colour bar."""
    reach = np.nan_to_num(values.abs().max()) or 1
    signed = (values < 0).any()
    palette = colormaps["RdBu_r" if signed else "Reds"].with_extremes(bad=EMPTY)
    scale = ScalarMappable(Normalize(-reach if signed else 0, reach), palette)
    return scale.to_rgba(values.to_numpy()), scale
