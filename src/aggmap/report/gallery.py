"""The folder of figures."""

import re
from base64 import b64encode
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path

from matplotlib.figure import Figure

from aggmap.report.blocks import Block, Picture, Text
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.style import separate_ticks

_DPI = 150
_PIXELS_PER_INCH = 96
_LARGEST_SVG = 250_000
# Maps of thousands of features are large. Past this many bytes they are only in the folder.
_ROOM_FOR_MAPS = 8_000_000


@dataclass
class Gallery:
    """Saves each figure in ``folder`` as SVG and PDF, and returns it as a block of the report.

    ``drawn_maps`` names the experiment that first showed a map, by its dataset and its positions.
    """

    folder: Path
    drawn_maps: dict[tuple[str, str], str] = field(default_factory=dict)
    _stems: set[str] = field(default_factory=set)
    _bytes_of_maps: int = 0

    def add(
        self,
        figure: Figure,
        about: ExperimentResults | DatasetResults,
        kind: str,
        caption: str,
        *more: str,
    ) -> Picture:
        """The file is named after ``about``, ``kind`` and ``more``. A dataset heads its caption."""
        if isinstance(about, DatasetResults):
            caption = f"{about.title}: {caption}"
        # Laid out once, so that all formats agree and each is quick to save.
        separate_ticks(figure)
        figure.set_layout_engine("none")
        box = figure.get_tightbbox().padded(0.05)
        save = partial(figure.savefig, dpi=_DPI, bbox_inches=box)
        svg = self._unused_file([*about.figure_name(kind), *more])
        save(svg, metadata={"Date": None})
        save(svg.with_suffix(".pdf"), metadata={"CreationDate": None})
        image_type, content = "svg+xml", svg.read_bytes()
        if len(content) > _LARGEST_SVG:
            bitmap = BytesIO()
            save(bitmap, format="webp")
            image_type, content = "webp", bitmap.getvalue()
        source = f"data:image/{image_type};base64,{b64encode(content).decode()}"

        inches = figure.axes[0].get_position().get_points() * figure.get_size_inches()
        (left, bottom), (right, top) = (inches - box.p0) / box.size
        frame = f"{1 - top:.3%} {1 - right:.3%} {bottom:.3%} {left:.3%}"
        return Picture(caption, svg.name, source, round(box.width * _PIXELS_PER_INCH), frame)

    def add_map(
        self,
        figure: Figure,
        run: DatasetResults,
        kind: str,
        caption: str,
        *more: str,
        hover: str = "",
    ) -> Block:
        """As `add`, with ``hover``, for as long as the page has room for either."""
        picture = self.add(figure, run, kind, caption, *more)
        room = _ROOM_FOR_MAPS - self._bytes_of_maps - len(picture.source)
        if room < 0:
            where = f"To keep this page small, it is only in figures/{picture.file}."
            return Text(f"{picture.caption} {where}")
        self._bytes_of_maps += len(picture.source)
        if len(hover) >= room / 2:
            return picture
        self._bytes_of_maps += len(hover)
        return replace(picture, hover=hover)

    def _unused_file(self, parts: list[str]) -> Path:
        first = "-".join(re.sub(r"[^A-Za-z0-9]+", "_", part)[:40] for part in parts if part)
        candidates = (first if n == 1 else f"{first}-{n}" for n in count(1))
        stem = next(stem for stem in candidates if stem.lower() not in self._stems)
        self._stems.add(stem.lower())
        return self.folder / f"{stem}.svg"
