"""Two faults of an .xlsx sheet that only its XML shows.

calamine reads a formula without a saved value as an empty cell. And it holds a sheet as one
rectangle, so a stray cell in the far corner would end the process for want of memory.
"""

import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from posixpath import join
from xml.etree import ElementTree

import numpy as np

from aggmap.datasets.parsing.grid import MOST_PADDED_CELLS, refuse_stray_cells
from aggmap.datasets.parsing.limits import MOST_WORKBOOK_BYTES, check_limit

_BOOK = "xl/workbook.xml"
_FORMULA = re.compile(rb"[<:]f[ >/]")
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')


def check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_limit(path, size, MOST_WORKBOOK_BYTES, "bytes once unpacked")


def inspect_sheet(path: Path, title: str) -> dict[tuple[int, int], str]:
    """Refuse stray cells. Return the formulas without a value, as "C2" by row and column from 0."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        if _BOOK not in archive.namelist():
            return {}
        member = _sheet_member(archive, title)
        if _is_plain(archive.read(member)):
            return {}
        widths: dict[int, int] = {}
        formulas = {}
        for row, column, cell in _written_cells(archive, member):
            widths[row] = column + 1
            if cell.find("{*}f") is not None:
                value = cell.findtext("{*}v")
                # Only text can be empty, as the result of IF(..., "").
                saved = value if cell.get("t") == "str" else value or None
                formulas[row, column] = cell.get("r", f"row {row + 1}"), saved
        never_calculated = re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(_BOOK))
    by_row = np.bincount(np.array(list(widths), int), list(widths.values()), minlength=1)
    refuse_stray_cells(f"{path} (sheet {title!r})", by_row.astype(int))
    # XlsxWriter, which pandas uses, saves 0 for every formula.
    placeholders = never_calculated and all(saved in (None, "0") for _, saved in formulas.values())
    return {at: place for at, (place, saved) in formulas.items() if saved is None or placeholders}


def _is_plain(xml: bytes) -> bool:
    """Whether it has no formula, and a size that its cells bear out or that could do no harm."""
    if not (last := _LAST_CELL.search(xml, 0, 10_000)) or _FORMULA.search(xml):
        return False
    area = _column_number(last[1].decode()) * int(last[2])
    return area <= max(MOST_PADDED_CELLS, 2 * xml.count(b"</c>"))


def _sheet_member(archive: zipfile.ZipFile, title: str) -> str:
    sheets = ElementTree.fromstring(archive.read(_BOOK)).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    link = next(value for name, value in sheet.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(it.attrib["Target"] for it in links if it.get("Id") == link)
    return join("/xl", target).lstrip("/")


def _written_cells(
    archive: zipfile.ZipFile, member: str
) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """Of each row, the formulas and the last cell that is more than a format."""
    number = 0
    with archive.open(member) as xml:
        for _, row in ElementTree.iterparse(xml):
            if not row.tag.endswith("}row"):
                continue
            number = int(row.get("r", number + 1))
            formula = row.tag.removesuffix("row") + "f"
            written = [(position, cell) for position, cell in enumerate(row, 1) if len(cell)]
            for position, cell in [it for it in written if it[1][0].tag == formula] + written[-1:]:
                column = _column_number(cell.get("r", "").rstrip("0123456789")) or position
                yield number - 1, column - 1, cell
            row.clear()


def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)
