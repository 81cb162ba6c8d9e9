"""Workbooks: .xlsx, .xlsm, .xlsb, .xls and .ods."""

import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from aggmap.datasets.formats.xlsx_xml import check_unpacked_size, inspect_sheet
from aggmap.datasets.parsing.grid import UNSAVED_FORMULA, Grid
from aggmap.datasets.parsing.limits import check_shape
from aggmap.datasets.parsing.names import clean_text, require_name
from aggmap.errors import InputError, listing


def is_workbook(path: Path) -> bool:
    if path.suffix.lower() != ".xls":
        return path.suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".ods")
    with path.open("rb") as file:  # many programs give this name to text
        return file.read(4) in (b"\xd0\xcf\x11\xe0", b"PK\x03\x04")


def read_workbook(path: Path, name: object) -> Grid:
    """The sheet called ``name``, or else the only one that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook

    with path.open("rb") as file:
        check_unpacked_size(path)
        try:
            book = CalamineWorkbook.from_filelike(file)
            title = _choose_sheet(path, book, name)
            source = f"{path} (sheet {title!r})"
            unsaved = inspect_sheet(path, title)
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        except CalamineError as error:
            raise zipfile.BadZipFile(error) from error
    check_shape(source, sheet.total_height, sheet.total_width)
    return Grid.from_rows(source, _rows(sheet, unsaved))


def _rows(sheet: Any, unsaved: dict[tuple[int, int], str]) -> Iterator[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (row, column), place in unsaved.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = UNSAVED_FORMULA + place
    for row in rows:
        yield [
            str(cell).removesuffix(".0") if type(cell) is float else _cell_text(cell)
            for cell in row
        ]


def _choose_sheet(path: Path, book: Any, name: object) -> str:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if len(sheets) == 1:
        return sheets[0].name
    if name is not None:
        by_title = {clean_text(sheet.name): sheet.name for sheet in sheets}
        return by_title[require_name(name, by_title, "sheet", f"{path} has no sheet")]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    tables = [title for title in visible if _has_table(path, book, title)]
    if len(tables) > 1:
        raise InputError(
            f"{path} has tables on the sheets {listing(tables)}. Choose one with `sheet`."
        )
    return (tables or book.sheet_names)[0]


def _has_table(path: Path, book: Any, title: str) -> bool:
    inspect_sheet(path, title)
    rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python(nrows=50)
    return sum(len(row) - row.count("") > 1 for row in rows) > 1


def _cell_text(cell: Any) -> str:
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!, has its text there
