"""The report's findings and warnings as plain text, short enough for a terminal."""

from collections.abc import Iterable, Iterator

from aggmap.report.blocks import Block, Finding, Outline, Section, Text

FINDINGS = "findings.txt"
_MOST_FINDINGS, _MOST_WARNINGS = 12, 5


def to_brief(outline: Outline) -> str:
    findings = _at_most(_MOST_FINDINGS, list(_paragraphs(outline.sections[0].blocks)))
    warnings = _at_most(_MOST_WARNINGS, list(_paragraphs(outline.warnings)))
    return "\n\n".join([*findings, *warnings]) + "\n"


def _paragraphs(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section(title, contents):
                for number, paragraph in enumerate(_paragraphs(contents)):
                    yield paragraph if number else f"== {title} ==\n{paragraph}"
            case Finding(subject, size):
                yield f"{subject}{f' ({size})' * bool(size)}\n  {block.text}"
            case Text(text, lead_in, warning):
                yield f"{'Warning: ' * warning}{f'{lead_in}. ' * bool(lead_in)}{text}"


def _at_most(count: int, paragraphs: list[str]) -> list[str]:
    if len(paragraphs) <= count + 1:
        return paragraphs
    return [*paragraphs[:count], f"The report has {len(paragraphs) - count:,} more."]
