"""Tables as Markdown, for the manual."""

from collections.abc import Iterable, Sequence

from aggmap.report.blocks import Table

IN_BULLET = "  "  # indents the comment that ends a block, which would otherwise end the list too


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(row)} |\n" for row in [header, *rows])
    return head + "|---" * len(header) + "|\n" + "".join(body) + "\n"


def captioned(table: Table) -> str:
    """One of the report's tables, under its caption."""
    rows = ([cell.replace("\n", " ") for cell in row] for row in table.rows)
    return (f"{table.caption}\n\n" if table.caption else "") + markdown_table(table.header, rows)
