"""An outline as one HTML page that needs no other file, and as Markdown beside its figures."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from textwrap import indent

from jinja2 import Environment, PackageLoader, StrictUndefined
from tabulate import tabulate

from aggmap.report import blocks
from aggmap.report.blocks import Block, Outline, Section, Table, Text

# What would start emphasis, code, a link, HTML, mathematics or a new cell.
# An underscore within a word starts nothing.
_MARKUP = re.compile(r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


def to_html(outline: Outline) -> str:
    environment = Environment(
        loader=PackageLoader("aggmap.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        outline=outline,
        kind_of=lambda block: type(block).__name__,
        next_figure=count(1).__next__,
        next_table=count(1).__next__,
    )


def to_markdown(outline: Outline) -> str:
    byline = Text(outline.byline, lead_in=outline.kind)
    whole = Section(outline.title, [byline, *outline.warnings, *outline.sections])
    return "\n\n".join(_paragraphs([whole], level=1)) + "\n"


def _paragraphs(parts: Iterable[Block], level: int) -> Iterator[str]:
    for block in parts:
        match block:
            case Section(title, contents):
                yield f"{'#' * level} {_escape(title)}"
                yield from _paragraphs(contents, level + 1)
            case Text(text, lead_in, warning):
                opening = f"**{_escape(block.opening)}** " if lead_in else ""
                words = opening + _escape(text)
                yield f"> {words}" if warning else words
            case blocks.Finding(subject, size):
                yield f"**{_escape(subject)}** ({_escape(size)}). {_escape(block.text)}"
                yield from _paragraphs(block.points, level)
            case Table(caption):
                yield f"*{_escape(caption)}*"
                yield _grid(block) if block.rows else "There are none."
            case blocks.Picture(caption, file):
                yield f"![](figures/{file})"
                yield f"*{_escape(caption)}*"
            case blocks.Code(text):
                yield indent(text, " " * 4)
            case blocks.NumberedList(items):
                yield "\n".join(f"{n}. {_escape(item)}" for n, item in enumerate(items, start=1))


def _grid(table: Table) -> str:
    header, *rows = ([_escape(cell) for cell in row] for row in [table.header, *table.rows])
    sides = ["left" if place < table.n_names else "right" for place in range(len(header))]
    return tabulate(rows, header, tablefmt="pipe", colalign=sides, disable_numparse=True)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
