"""Formulas in workbooks, as spreadsheet programs and scripts save them."""

import re
import zipfile

import openpyxl
import pytest

from aggmap.errors import InputError


def workbook(formulas, saved=None, calculated=True):
    """``saved`` is the XML that follows each formula: openpyxl itself saves no value."""
    book = openpyxl.Workbook()
    for row in (["id", "x", "y", "diagnosis"], ["s1", 1.5, 3, "a"], ["s2", 2.5, 4, "b"]):
        book.active.append(row)
    for cell in formulas:
        book.active[cell] = "=1+1"
    book.calculation.fullCalcOnLoad = not calculated
    book.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("t.xlsx", "w") as changed:
        for name in plain.namelist():
            xml = plain.read(name).decode()
            changed.writestr(name, re.sub(r"><f>1\+1</f><v ?/>", saved, xml) if saved else xml)
    return "t.xlsx"


@pytest.mark.parametrize("cell", ["A2", "B1", "C3", "D2"])
def test_a_formula_without_a_value_is_refused_wherever_it_is_used(read, cell):
    with pytest.raises(InputError, match=f"formulas in '{cell}' have no saved value"):
        read(table=workbook([cell]))


def test_it_does_no_harm_in_a_dropped_column(read):
    assert read(table=workbook(["C2", "C3"]), drop="y").table.x.tolist() == [1.5, 2.5]


def test_saved_values_are_read(read):
    assert read(table=workbook(["C2"], "><f>1-1</f><v>0</v>")).table.y.tolist() == [0, 4]
    empty_text = workbook(["C2"], ' t="str"><f>""</f><v></v>')
    assert read(table=empty_text).table.y.isna().tolist() == [True, False]


def test_the_zeros_that_stand_for_uncalculated_formulas_are_refused(read):
    with pytest.raises(InputError, match="'C2', 'C3' have no saved value"):
        read(table=workbook(["C2", "C3"], "><f>1+1</f><v>0</v>", calculated=False))


def test_broken_xml_is_blamed_on_the_file(read):
    with pytest.raises(InputError, match=r"t\.xlsx is cut short, damaged"):
        read(table=workbook(["C2"], "><f>"))
