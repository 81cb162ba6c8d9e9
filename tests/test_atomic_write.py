import pytest

from aggmap.files import atomic_write


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    target = tmp_path / "scores [1].tsv"
    target.write_text("old")
    (tmp_path / "scores [1].tsv.123.partial").write_text("left by a kill")
    with pytest.raises(ZeroDivisionError), atomic_write(target) as partial:
        partial.write_text("half")
        raise ZeroDivisionError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with atomic_write(target) as partial:
        partial.write_text("new")
        assert target.read_text() == "old"
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]
