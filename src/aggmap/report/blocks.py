"""What a report is made of. All text is plain; HTML and Markdown each escape it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Text:
    text: str
    lead_in: str = ""
    warning: bool = False

    @property
    def opening(self) -> str:
        """The lead-in as a sentence."""
        return self.lead_in if self.lead_in.endswith("?") else f"{self.lead_in}."


@dataclass(frozen=True)
class Finding:
    """An answer in one sentence. ``size`` says how much data it rests on.

    ``points`` follow it, each on a line of its own: failures, and the answers to other questions.
    """

    subject: str
    size: str
    verdict: str
    evidence: str = ""
    points: tuple[Text, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.verdict} {self.evidence}".strip()


@dataclass(frozen=True)
class Table:
    """The first ``n_names`` columns hold words. In the others, a second line qualifies a number."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    n_names: int = 1

    @classmethod
    def of(cls, caption: str, columns: Mapping[str, Iterable[str]], n_names: int = 1) -> Self:
        rows = zip(*columns.values(), strict=True)
        return cls(caption, list(columns), list(map(list, rows)), n_names)


@dataclass(frozen=True)
class Picture:
    """A figure, saved as ``file``. The HTML page embeds it as the data address ``source``.

    ``hover`` is an SVG element, already escaped, that lies unseen over the figure's first panel.
    ``frame`` is that panel's place, as CSS's ``inset``.
    """

    caption: str
    file: str
    source: str
    width: int
    frame: str
    hover: str = ""


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class NumberedList:
    items: list[str]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list["Block"]
    folded: bool = False


Block = Text | Finding | Table | Picture | Code | NumberedList | Section


@dataclass(frozen=True)
class Outline:
    """A whole report. The ``warnings`` come before its sections."""

    title: str
    kind: str
    byline: str
    warnings: list[Block]
    sections: list[Section]
