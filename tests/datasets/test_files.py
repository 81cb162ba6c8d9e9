"""Files as people save them give the same result as a clean one, or name what is wrong."""

import csv
import gzip
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from aggmap.datasets.prepare import read_new_samples
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec


def text(make, name="t.csv", encoding="utf-8"):
    def save(table, prefix):
        content = make(table).encode(encoding)
        Path(prefix + name).write_bytes(gzip.compress(content) if ".gz" in name else content)
        return prefix + name

    return save


def binary(write, name):
    def save(table, prefix):
        write(table, prefix + name)
        return prefix + name

    return save


def as_r(table, sep):
    options = {"index_label": False, "na_rep": "NA", "quoting": csv.QUOTE_NONNUMERIC}
    return table.to_csv(sep=sep, **options).replace('"NA"' + sep + '"NA"', '"NA"')


def with_notes(table, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Exported on Monday"]}).to_excel(book, index=False)
        table.to_excel(book, sheet_name="Data", startrow=3, startcol=2)
        book.sheets["Data"]["A1"] = "Supplementary table 1"


WAYS = {
    "plain": text(lambda t: t.to_csv()),
    "tabs, gzipped": text(lambda t: t.to_csv(sep="\t"), "t.tsv.gz"),
    "decimal commas": text(lambda t: t.to_csv(sep=";", decimal=",")),
    "decimal commas, tabs": text(lambda t: t.to_csv(sep="\t", decimal=",")),
    "decimal commas, quoted": text(lambda t: t.to_csv(decimal=",")),
    "semicolons, points": text(lambda t: t.to_csv(sep=";")),
    "thousands": text(lambda t: t.to_csv(float_format="{:,.2f}".format)),
    "byte-order mark": text(lambda t: t.to_csv(lineterminator="\r\n"), encoding="utf-8-sig"),
    "old Mac lines": text(lambda t: t.to_csv(lineterminator="\r")),
    "decomposed accents": text(lambda t: normalize("NFD", t.to_csv())),
    "R, tabs": text(lambda t: as_r(t, "\t")),
    "R, spaces": text(lambda t: as_r(t, " ")),
    "unnamed index": text(lambda t: t.rename_axis(None).to_csv()),
    "row numbers": text(lambda t: t.reset_index().to_csv()),
    "titles and blanks": text(lambda t: "Table 1\n\n" + t.to_csv().replace("\n", "\n,,\n")),
    "comment and footer": text(lambda t: f"# by a, b\n{t.to_csv()}\nSource: the lab\n"),
    "hash header": text(lambda t: "# From a biom file\n" + t.to_csv(index_label="#OTU ID")),
    "Excel's hint": text(lambda t: "sep=;\n" + t.to_csv(sep=";")),
    "padded": text(lambda t: t.to_csv(sep="\t").replace("\t", " \t\u00a0")),
    "trailing separator": text(lambda t: t.to_csv(lineterminator=",\n")),
    "#N/A": text(lambda t: t.to_csv(na_rep="#N/A")),
    "workbook": binary(pd.DataFrame.to_excel, "t.xlsx"),
    "workbook with notes": binary(with_notes, "t.xlsx"),
    "Parquet": binary(pd.DataFrame.to_parquet, "t.parquet"),
}


def assert_same(table, values):
    assert (list(table.index), list(table.columns)) == (list(values.index), list(values.columns))
    assert_array_equal(table.to_numpy(), values.to_numpy(np.float32), strict=True)


@pytest.mark.parametrize("way", WAYS)
def test_one_file(read, values, clinical, way):
    dataset = read(table=WAYS[way](values.join(clinical), ""), group="pair")
    assert_same(dataset.table, values)
    assert list(dataset.labels) == list(clinical.diagnosis)
    assert list(dataset.groups) == list(clinical.pair)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("transposed", [False, True])
def test_two_files_and_new_samples(read, values, clinical, way, transposed):
    table = WAYS[way](values.T.rename_axis("gene") if transposed else values, "x")
    dataset = read(table=table, labels=WAYS[way](clinical[["diagnosis"]][::-1], "y"))
    assert_same(dataset.table, values)
    assert list(dataset.labels) == list(clinical.diagnosis)
    wanted = list(values.columns[:0:-1])
    assert_same(read_new_samples(DatasetSpec.parse({"predict": table}), wanted), values[wanted])


def test_labels_in_a_row_of_a_transposed_table(read, values, clinical):
    dataset = read(table=clinical.join(values).T, group="pair")
    assert_same(dataset.table, values)
    assert list(dataset.labels) == list(clinical.diagnosis)


def test_ids_need_not_come_first(read, values, clinical):
    table = values.join(clinical.diagnosis).reset_index()
    moved = table[[*table.columns[1:], "sample_id"]].to_csv(index=False)
    assert_same(read(table=moved).table, values)
    assert_same(read_new_samples(DatasetSpec.parse({"predict": "table.csv"}), list(values)), values)


def test_a_table_without_ids_keeps_its_first_feature(read, values, clinical):
    dataset = read(table=values.join(clinical.diagnosis).to_csv(index=False))
    assert_same(dataset.table, values.set_axis([f"row {i}" for i in range(1, 9)]))


def test_whole_numbers_in_the_first_column_are_ids_until_told_otherwise(read):
    table = "g1,g2,diagnosis\n5,1,a\n3,2,b\n9,4,a\n"
    assert "`id: false`" in read(table=table).notes[0]
    assert read(table=table, id=False).table.g1.tolist() == [5, 3, 9]


def test_semicolons_in_names_do_not_become_the_separator(read):
    table = "taxon,s1,s2\nk__A;p__B,1,2\nk__A;p__C,3,4\n"
    dataset = read(table=table, labels="id,diagnosis\ns1,a\ns2,b\n")
    assert list(dataset.table) == ["k__A;p__B", "k__A;p__C"]


@pytest.mark.parametrize(("sep", "cell"), [(";", "1.234"), ("\t", "1,234")])
def test_an_ambiguous_mark_needs_the_key(read, sep, cell):
    table = f"id|x|diagnosis\ns1|{cell}|a\ns2|7|b\n".replace("|", sep)
    with pytest.raises(InputError, match=rf"table\.csv: '{cell}' \(row 2.*`decimal"):
        read(table=table)
    assert read(table=table, decimal=cell[1]).table.x.iloc[0] == np.float32(1.234)
    assert read(table=table, decimal=",."[cell[1] == ","]).table.x.iloc[0] == 1234


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (("1.234", "0.500"), [1.234, 0.5]),
        (("1.234", "2,5"), [1234, 2.5]),
        (("1,234", "7"), [1.234, 7]),
        (("1 234,5", "\u22121,5E-3"), [1234.5, -0.0015]),
    ],
)
def test_other_values_settle_the_mark(read, cells, numbers):
    dataset = read(table=f"id;x;diagnosis\ns1;{cells[0]};a\ns2;{cells[1]};b\n")
    assert_array_equal(dataset.table.x, np.float32(numbers))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    numbers=st.lists(st.floats(-(2.0**100), 2.0**100, width=32), min_size=4, max_size=4),
    dialect=st.sampled_from([(",", "."), ("\t", "."), (";", ",")]),
)
def test_any_number_is_read_back_exactly(read, numbers, dialect):
    table = pd.DataFrame({"x": numbers, "diagnosis": list("abab")}, list("pqrs"))
    dataset = read(table=table.to_csv(sep=dialect[0], decimal=dialect[1]))
    assert dataset.table.x.tolist() == numbers


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("s2,<LOD,4,b", r"'<LOD' \(row 3, sample 's2', feature 'x'\) is not a number.*`drop`"),
        ('s2,"2,5",4.5,b', "one decimal mark"),
        ("s2,-Inf,4,b", "'-Inf'.*infinite"),
        ("s2,1e300,4,b", "infinite or beyond"),
        ("s2,3", "row 3.*has 2 cells and the header has 4"),
        ("s2,3,5,4,b", "row 3.*has 5 cells"),
        ('"s2,3,4,b\ns4,5,6,a', "line 3 is not closed"),
        ("s1,3,4,b", "sample names occur more than once: 's1'"),
        (",3,4,b", "row 3 has no name"),
    ],
)
def test_a_faulty_row_is_named(read, rows, message):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        read(table=f"id,x,y,diagnosis\ns1,1.5,2,a\n{rows}\ns3,7,8,b\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "is empty"),
        ("t.csv", b",,\n,,\n", "is empty"),
        ("t.csv", b"id,x,diagnosis\n", "no rows"),
        ("t.csv", b"id,\x81\x9d,diagnosis\n", "not text in UTF-8"),
        ("t.biom", b"{}", "is no BIOM file"),
        ("t.h5ad", b"id,x\n", "not what its name says"),
        ("t.csv.gz", gzip.compress(b"id,x\n" * 99, mtime=0)[:-9], "cut short"),
        ("t.xlsx", b"id,x\n", "not what its name says"),
        ("t.parquet", b"id,x\n", "not what its name says"),
        ("t.xls", b"\xd0\xcf\x11\xe0", "cut short"),
    ],
    ids=range(10),
)
def test_an_unreadable_file_is_named(read, name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(table=name)


def test_a_missing_file_is_named(read):
    with pytest.raises(InputError, match=r"absent\.csv does not exist"):
        read(table="absent.csv")


def test_several_sheets_need_a_choice(read, values, clinical):
    with pd.ExcelWriter("t.xlsx") as book:
        clinical.to_excel(book, sheet_name="Clinical")
        values.to_excel(book, sheet_name="2024")
    with pytest.raises(InputError, match=r"'Clinical', '2024'.*`sheet`"):
        read(table="t.xlsx")
    dataset = read(table="t.xlsx", sheet=2024, labels={"path": "t.xlsx", "sheet": "Clinical"})
    assert_same(dataset.table, values)


def test_a_shifted_header_does_not_shift_the_samples(read):
    table = "s1,s2,s3,\ng1,1,2,3\ng2,4,5,6\n"
    with pytest.raises(InputError, match="too far left"):
        read(table=table, labels="id,diagnosis\ns2,a\ns3,b\n")
    with pytest.raises(InputError, match="too far left"):
        read_new_samples(DatasetSpec.parse({"predict": "table.csv"}), ["g1", "g2"])


def test_a_short_header_over_an_empty_last_column_is_not_guessed(read):
    files = {"table": "a,b\ns1,1,\ns2,2,\n", "labels": "id,diagnosis\ns1,p\ns2,q\n"}
    with pytest.raises(InputError, match="set `id: a`"):
        read(**files)
    assert read(**files, id="a").table.to_dict("list") == {"b": [1, 2]}


def test_new_samples_ignore_all_else_and_list_what_is_missing(read, values, clinical):
    table = values.join(clinical)
    table.loc["Total"] = [*values.sum(), "", ""]
    table.to_csv("new.csv")
    entry = {"predict": "new.csv", "transform": "log2p1", "drop": ["absent"]}
    assert_same(read_new_samples(DatasetSpec.parse(entry), list(values)), values)
    with pytest.raises(InputError, match=r"new\.csv lacks 1 of the 5 features: 'IL6'"):
        read_new_samples(DatasetSpec.parse(entry), [*values, "IL6"])


def test_one_new_sample_without_an_id(read):
    Path("new.csv").write_text("b,a\n4,3\n")
    assert read_new_samples(
        DatasetSpec.parse({"predict": "new.csv"}), ["a", "b"]
    ).to_numpy().tolist() == [[3, 4]]


def test_a_decimal_comma_is_not_forced_on_a_comma_separated_file(read):
    Path("a.csv").write_text("id;x;diagnosis\ns1;8,130;a\n")
    Path("b.csv").write_text("id,x,diagnosis\ns2,7.870,b\n")
    assert_array_equal(
        read(table=["a.csv", "b.csv"], decimal=",").table.x, np.float32([8.13, 7.87])
    )
    assert read_new_samples(
        DatasetSpec.parse({"predict": "b.csv", "decimal": ","}), ["x"]
    ).x.item() == np.float32(7.87)


@pytest.mark.parametrize(("sep", "cell", "decimal"), [("\t", "8.130", ","), (";", "8,130", ".")])
def test_the_key_for_one_file_does_not_multiply_another_by_1000(read, sep, cell, decimal):
    Path("a.csv").write_text(f"id;x;diagnosis\ns1;7{decimal}5;a\n")
    Path("b.csv").write_text(f"id|x|diagnosis\ns2|{cell}|b\n".replace("|", sep))
    for attempt in (
        lambda: read(table=["a.csv", "b.csv"], decimal=decimal),
        lambda: read_new_samples(
            DatasetSpec.parse({"predict": "b.csv", "decimal": decimal}), ["x"]
        ),
    ):
        with pytest.raises(InputError, match=r"b\.csv.*may be meant for another file"):
            attempt()
    Path("b.csv").write_text(f"id|x|diagnosis\ns2|{cell}|b\ns3|412|b\n".replace("|", sep))
    assert read(table=["a.csv", "b.csv"], decimal=decimal).table.x.tolist() == [7.5, 8130, 412]
