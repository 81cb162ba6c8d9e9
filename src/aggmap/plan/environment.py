"""The packages that jobs run with: those installed, or conda's under ``--sdm conda``."""

import re
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path

import yaml

from aggmap.errors import InputError
from aggmap.plan.yaml_blocks import read_yaml
from aggmap.spec.digest import settings_digest


def installed_versions() -> dict[str, str]:
    """Each package's version. Of two with one name, the first on the path is imported."""
    versions: dict[str, str] = {}
    for name, version in filter(None, map(name_and_version, distributions())):
        versions.setdefault(name, version)
    return dict(sorted(versions.items()))


def name_and_version(distribution: Distribution) -> tuple[str, str] | None:
    # Parsing all metadata, with the packages' long descriptions, takes ten times as long.
    text = distribution.read_text("METADATA") or distribution.read_text("PKG-INFO") or ""
    name, version = (re.search(f"^{key}: (.+)", text, re.M) for key in ("Name", "Version"))
    return (name[1].lower(), version[1]) if name and version else None


def conda_environment(file: Path, folder: Path) -> Path:
    """Write ``file`` into ``folder`` with the lock's lines and the library's full address.

    Snakemake builds from a copy, where relative paths lead nowhere, and rebuilds only when the
    file's own text changes.
    """
    project = file.parents[1]
    if not (project / "pyproject.toml").exists():
        raise InputError(
            "`--sdm conda` installs the library from its source: run it from a clone. "
            "An installed `aggmap` has all that its jobs need, so leave the option out."
        )
    environment = read_yaml(file)
    # Jobs unpickle what Snakemake hands them, which only the same Python is sure to read.
    environment["dependencies"][0] = f"conda-forge::python=3.{sys.version_info.minor}"
    lines = file.with_name("requirements.lock").read_text().splitlines()
    locked = [line for line in lines if not line.startswith("#")]
    environment["dependencies"][-1]["pip"] = [*locked, f"--editable {project.as_uri()}"]
    target = folder / f"{settings_digest(environment)}.yaml"
    if not target.exists():
        folder.mkdir(parents=True, exist_ok=True)
        target.write_text(yaml.safe_dump(environment))
    return target
