from pathlib import Path

import pytest
from snakemake.common.configfile import load_configfile

from aggmap.config_files import in_utf8


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_snakemake_can_read_a_config_as_windows_saves_it(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    Path("study.yaml").write_bytes("label: Größe\r\n".encode(encoding))
    assert load_configfile(in_utf8("study.yaml")) == {"label": "Größe"}
    assert in_utf8("--configfile=study.yaml") == f"--configfile={in_utf8('study.yaml')}"
    assert (in_utf8("study.yaml") == "study.yaml") == (encoding == "utf-8")
    assert in_utf8("absent.yaml") == "absent.yaml"
