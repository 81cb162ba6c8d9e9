import sys
from pathlib import Path
from types import SimpleNamespace

import yaml

from aggmap.plan import environment

ROOT = Path(__file__).parents[2]


def test_conda_gets_snakemakes_own_python_and_the_lock(tmp_path, monkeypatch):
    other = SimpleNamespace(version_info=SimpleNamespace(minor=sys.version_info.minor + 1))
    monkeypatch.setattr(environment, "sys", other)
    written = environment.conda_environment(ROOT / "envs/environment.yaml", tmp_path)
    *from_conda, from_pip = yaml.safe_load(written.read_text())["dependencies"]
    assert from_conda == [f"conda-forge::python=3.{other.version_info.minor}", "conda-forge::pip"]
    assert any(line.startswith("tensorflow==") for line in from_pip["pip"])
