"""What the page is made of, and the gallery that saves its figures."""

import re
from base64 import b64encode
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path

from matplotlib.figure import Figure

from aggmap.report.results import Experiment, Trial
from aggmap.report.tables import Table

_DPI = 150
_PIXELS_PER_INCH = 96
_LARGEST_SVG = 250_000
# Maps of thousands of features are large. Past this many bytes they are only in the folder.
_ROOM_FOR_MAPS = 8_000_000


@dataclass(frozen=True)
class Text:
    text: str
    lead_in: str = ""
    warning: bool = False


@dataclass(frozen=True)
class Picture:
    """``source`` is a data address. ``frame`` places the first panel, as CSS's ``inset``.

    ``hover`` is an SVG element, already escaped, that lies unseen over that panel.
    """

    caption: str
    file: str
    source: str
    width: int
    frame: str
    hover: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list["Block"]
    folded: bool = False


Block = Text | Table | Picture | Section


def by_dataset(experiment: Experiment, parts: list[tuple[Trial, list[Block]]]) -> list[Block]:
    """A subsection for each dataset if there are several, folded away if there are many."""
    if len(experiment.trials) == 1:
        return [block for _, blocks in parts for block in blocks]
    return [Section(trial.title, blocks, folded=len(parts) > 2) for trial, blocks in parts]


@dataclass
class Gallery:
    """Saves each figure in ``folder`` as SVG and PDF, and returns it as a block of the page.

    ``drawn_maps`` names the experiment that first showed a map, by its dataset and its positions.
    """

    folder: Path
    name_experiments: bool
    _stems: set[str] = field(default_factory=set)
    drawn_maps: dict[tuple[str, str], str] = field(default_factory=dict)
    _bytes_of_maps: int = 0

    def name(
        self, experiment: Experiment, kind: str, trial: Trial | None = None, *more: str
    ) -> str:
        """A safe, unused file stem that names only as much as the run has several of."""
        parts = [experiment.name] * self.name_experiments + [kind]
        if trial and len(experiment.trials) > 1:
            parts.append(trial.facts["id"])
        stem = "-".join(re.sub(r"[^A-Za-z0-9]+", "_", part)[:40] for part in [*parts, *more])
        candidates = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        stem = next(it for it in candidates if it.lower() not in self._stems)
        self._stems.add(stem.lower())
        return stem

    def add(self, figure: Figure, stem: str, caption: str) -> Picture:
        # Laid out once, so that all formats agree and each is quick to save.
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        box = figure.get_tightbbox().padded(0.05)
        save = partial(figure.savefig, dpi=_DPI, bbox_inches=box)
        svg = self.folder / f"{stem}.svg"
        save(svg, metadata={"Date": None})
        save(svg.with_suffix(".pdf"), metadata={"CreationDate": None})
        kind, content = "svg+xml", svg.read_bytes()
        if len(content) > _LARGEST_SVG:
            bitmap = BytesIO()
            save(bitmap, format="webp")
            kind, content = "webp", bitmap.getvalue()
        source = f"data:image/{kind};base64,{b64encode(content).decode()}"

        inches = figure.axes[0].get_position().get_points() * figure.get_size_inches()
        (left, bottom), (right, top) = (inches - box.p0) / box.size
        frame = f"{1 - top:.3%} {1 - right:.3%} {bottom:.3%} {left:.3%}"
        return Picture(caption, svg.name, source, round(box.width * _PIXELS_PER_INCH), frame)

    def add_map(self, figure: Figure, stem: str, caption: str, hover: str = "") -> Block:
        """As `add`, with ``hover``, for as long as the page has room for either."""
        picture = self.add(figure, stem, caption)
        room = _ROOM_FOR_MAPS - self._bytes_of_maps - len(picture.source)
        if room < 0:
            return Text(f"{caption} To keep this page small, it is only in figures/{picture.file}.")
        self._bytes_of_maps += len(picture.source)
        if not 0 < len(hover) < room / 2:
            return picture
        self._bytes_of_maps += len(hover)
        return replace(picture, hover=hover, caption=f"{caption} Point at a cell for its feature.")
