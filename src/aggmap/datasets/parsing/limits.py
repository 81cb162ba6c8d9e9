"""How large a table may be. The limits lie above real studies; docs/tables.md states them."""

from collections.abc import Iterator
from contextlib import contextmanager

from aggmap.errors import InputError

MOST_ROWS = MOST_COLUMNS = 2_000_000
MOST_CELLS = 1_000_000_000
MOST_LINE_CHARACTERS = 50_000_000
MOST_WORKBOOK_BYTES = 2_000_000_000  # unpacked


def check_limit(source: object, count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            f"{source} has more than {most:,} {what}, which is the limit. If it is the right "
            "file, keep fewer features or samples in it."
        )


def check_shape(source: object, n_rows: int, n_columns: int) -> None:
    check_limit(source, n_rows, MOST_ROWS, "rows")
    check_limit(source, n_columns, MOST_COLUMNS, "columns")
    check_limit(source, n_rows * n_columns, MOST_CELLS, "cells")


@contextmanager
def explain_memory_error(source: object) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise MemoryError(
            f"There is not enough memory to read {source}. A table needs 30 to 80 bytes a cell. "
            "Give the job more memory, or keep fewer features or samples in the file."
        ) from error
