import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggmap.archive import read_archive, write_archive
from aggmap.errors import InputError
from aggmap.tsv import read_tsv, write_tsv

TRICKY = [
    "007",
    "NA",
    "None",
    "",
    "1e5",
    "-1",
    "+",
    "=1+1",
    "'=1+1",
    "@x",
    "-x",
    "a\tb",
    'a"b',
    "é",
]


@given(st.lists(st.sampled_from(TRICKY) | st.text("=+-@'1a. ", max_size=5), min_size=1))
def test_names_survive_a_result_table(tmp_path_factory, names):
    path = tmp_path_factory.mktemp("tsv") / "table.tsv"
    write_tsv(pd.DataFrame({"sample": names, "=p": 1 / 3}), path)
    table = read_tsv(path)
    assert list(table["sample"]) == names
    assert set(table["=p"]) == {1 / 3}


def test_formulas_are_written_as_text(tmp_path):
    table = pd.DataFrame({"feature": ["=SUM(A1)", "-2+cmd", "-2", "[M+H]+"], "value": -1.5})
    write_tsv(table, tmp_path / "table.tsv")
    cells = [line.split("\t") for line in (tmp_path / "table.tsv").read_text().splitlines()[1:]]
    assert cells == [[name, "-1.5"] for name in ["'=SUM(A1)", "'-2+cmd", "-2", "[M+H]+"]]


def test_an_archive_of_another_kind_a_newer_version_or_half_its_length_is_refused(tmp_path):
    path = tmp_path / "saved"
    write_archive(path, "map", 2, {}, {"values": np.arange(999)})
    with pytest.raises(InputError, match="holds a saved map, not a saved model"):
        read_archive(path, "model", 2)
    with pytest.raises(InputError, match=r"format version 2.*Upgrade"):
        read_archive(path, "map", 1)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="truncated"):
        read_archive(path, "map", 2)


def test_a_failed_save_keeps_the_earlier_file(tmp_path):
    path = tmp_path / "saved"
    write_archive(path, "map", 1, {"first": True}, {})
    with pytest.raises(ValueError, match="pickle"):
        write_archive(path, "map", 1, {}, {"objects": np.array([object()])})
    assert read_archive(path, "map", 1) == ({"first": True}, {})
    assert list(tmp_path.iterdir()) == [path]
