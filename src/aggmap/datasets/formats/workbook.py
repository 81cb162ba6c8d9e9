"""Excel workbooks: .xlsx and .xlsm."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from aggmap.datasets.parsing.grid import UNSAVED_FORMULA, Grid
from aggmap.datasets.parsing.limits import MOST_CELLS, MOST_WORKBOOK_BYTES, check_limit
from aggmap.datasets.parsing.names import clean_text, require_name
from aggmap.errors import InputError, listing

_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def read_workbook(path: Path, name: object) -> Grid:
    """The sheet called ``name``, or else the only one that holds a table."""
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_limit(path, size, MOST_WORKBOOK_BYTES, "bytes once unpacked")
        never_calculated = _asks_to_be_calculated(archive)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # on lost styling
        try:
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        except KeyError as error:
            raise zipfile.BadZipFile(error) from error
        with closing(book):
            sheet = _choose_sheet(path, book.worksheets, name)
            source = f"{path} (sheet {sheet.title!r})"
            unsaved = _unsaved_formulas(sheet, never_calculated)
            return Grid.from_rows(source, _rows(source, sheet, unsaved))


def _rows(source: str, sheet: Any, unsaved: dict[int, list[int]]) -> Iterator[list[str]]:
    from openpyxl.utils import get_column_letter

    n_cells = 0
    for number, values in enumerate(sheet.values, start=1):
        n_cells += len(values)
        check_limit(source, n_cells, MOST_CELLS, "cells")
        row = [_cell_text(value) for value in values[: _used_width(values)]]
        for column in unsaved.get(number, ()):
            row += [""] * (column - len(row))
            row[column - 1] = f"{UNSAVED_FORMULA}{get_column_letter(column)}{number}"
        yield row


def _used_width(values: tuple[object, ...]) -> int:
    """Up to the last value: cells that are merely coloured can reach to the sheet's edge."""
    n_filled = len(values) - values.count(None)
    if None not in values[:n_filled]:
        return n_filled
    return next(end for end in range(len(values), 0, -1) if values[end - 1] is not None)


def _asks_to_be_calculated(archive: zipfile.ZipFile) -> bool:
    name = "xl/workbook.xml"
    settings = archive.read(name) if name in archive.namelist() else b""
    return bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))


def _unsaved_formulas(sheet: Any, never_calculated: bool) -> dict[int, list[int]]:
    """The columns of such formulas, by row. openpyxl gives either a formula or its value."""
    formulas = list(_formulas(sheet))
    # XlsxWriter, which pandas uses, saves 0 for every formula.
    placeholders = never_calculated and all(value in (None, "0") for *_, value in formulas)
    unsaved = defaultdict(list)
    for row, column, value in formulas:
        if value is None or placeholders:
            unsaved[row].append(column)
    return unsaved


def _formulas(sheet: Any) -> Iterator[tuple[int, int, str | None]]:
    """The row, column and saved value of each formula."""
    from openpyxl.utils import coordinate_to_tuple

    number = 0
    with sheet._get_source() as xml:
        for _, row in iterparse(xml):
            if row.tag != f"{_XML}row":
                continue
            number = int(row.get("r", number + 1))
            for position, cell in enumerate(row, start=1):
                if cell.find(f"{_XML}f") is not None:
                    column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else position
                    value = cell.findtext(f"{_XML}v")
                    # Only text can be empty, as the result of IF(..., "").
                    yield number, column, value if cell.get("t") == "str" else value or None
            row.clear()


def _choose_sheet(path: Path, sheets: list[Any], name: object) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record too small a size
    if name is not None and len(sheets) > 1:
        by_title = {clean_text(sheet.title): sheet for sheet in sheets}
        return by_title[require_name(name, by_title, "sheet", f"{path} has no sheet")]
    tables = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _has_table(sheet)]
    if len(tables) > 1:
        raise InputError(
            f"{path} has tables on the sheets {listing(sheet.title for sheet in tables)}. "
            "Choose one with `sheet`."
        )
    return (tables or sheets)[0]


def _has_table(sheet: Any) -> bool:
    wide = (sum(cell is not None for cell in row) > 1 for row in islice(sheet.values, 50))
    return sum(wide) > 1


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)
