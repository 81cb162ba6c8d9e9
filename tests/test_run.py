"""``./run``, on a stand-in project whose few packages come from a local folder."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# Builds the stand-in library without a download: as a copy, or as a pointer to its source.
BACKEND = """
import os, shutil

def build_wheel(folder, config_settings=None, metadata_directory=None):
    return os.path.basename(shutil.copy("copy/aggmap_bench-1-py3-none-any.whl", folder))

def build_editable(folder, config_settings=None, metadata_directory=None):
    import zipfile

    wheel = shutil.copy("pointer/aggmap_bench-1-py3-none-any.whl", folder)
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("aggmap.pth", os.path.abspath("src"))
    return os.path.basename(wheel)
"""


def write_wheel(folder, name, version, *metadata, module=None):
    folder.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    path = folder / f"{name}-{version}-py3-none-any.whl"
    head = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{info}/METADATA", "\n".join([*head, *metadata, ""]))
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
        if module:
            wheel.writestr(f"{module}/__init__.py", "")
    return path


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "étude 1"
    (clone / "envs").mkdir(parents=True)
    for name in ("run", "envs/set_up.py"):
        shutil.copy(ROOT / name, clone / name)
    (clone / "envs/requirements.lock").write_text("framework==1\n")
    return clone


def run(clone, *command, **environment):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": (clone.parent / "wheels").as_uri()}
    environment = kept | offline | environment
    return subprocess.run(
        [clone / "run", *command], cwd=clone, env=environment, capture_output=True, text=True
    )


@pytest.fixture
def commands(tmp_path):
    """A folder for PATH, with what ``./run`` needs and no Python."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("cat", "cksum", "dirname", "rm", "true"):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def write_python(path, check):
    """``check`` is its answer to --check. Asked to set up, it only gives its name."""
    path.write_text(f'#!/bin/sh\nif [ "$3" = --check ]; then {check}; fi\necho {path.name}; exit 9')
    path.chmod(0o755)


def test_a_supported_python_is_found_beside_an_unsupported_one(clone, commands):
    write_python(commands / "python3", "exit 1")
    write_python(commands / "python3.12", "exit 0")
    write_python(commands / "python3.14", "exit 0")
    assert run(clone, "true", PATH=str(commands)).stderr == "python3.12\n"
    assert run(clone, "true", PATH=str(commands), PYTHON="python3.14").stderr == "python3.14\n"


@pytest.mark.parametrize(
    ("check", "environment", "said"),
    [
        ("exit 1", {}, "PATH gives none: get one by"),
        ("exit 0", {"PYTHON": "absent"}, "PYTHON=absent gives none"),
        ("echo No compiler.; exit 1", {}, "No compiler."),
    ],
)
def test_without_one_it_stops_in_one_line(clone, commands, check, environment, said):
    write_python(commands / "python3", check)
    result = run(clone, "true", PATH=str(commands), **environment)
    (line,) = result.stderr.splitlines()
    assert said in line and result.returncode == 1
    assert not (clone / ".venv").exists()


@pytest.fixture(scope="module")
def set_up():
    return runpy.run_path(str(ROOT / "envs/set_up.py"))


@pytest.mark.parametrize(
    ("system", "machine", "release", "expected"),
    [
        ("Linux", "x86_64", ("glibc", "2.28"), True),
        ("Linux", "aarch64", ("glibc", "2.41"), True),
        ("Linux", "x86_64", ("glibc", "2.17"), False),
        ("Linux", "x86_64", ("", ""), False),
        ("Linux", "ppc64le", ("glibc", "2.36"), False),
        ("Darwin", "arm64", ("26.1",), True),
        ("Darwin", "arm64", ("11.7",), False),
        ("Darwin", "x86_64", ("15.0",), False),
    ],
)
def test_which_systems_have_wheels(set_up, monkeypatch, system, machine, release, expected):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver" if system == "Darwin" else "libc_ver", lambda: release)
    assert set_up["has_wheels"]() == expected


@pytest.mark.parametrize(
    ("minor", "supported", "needs_compiler"),
    [(10, False, False), (13, True, False), (14, True, True), (15, False, True)],
)
def test_which_pythons_will_do(set_up, monkeypatch, minor, supported, needs_compiler):
    sysconfig.get_config_vars()  # read once, under the true version
    monkeypatch.setenv("CC", "absent-compiler")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, minor, 0))
        is_supported, obstacle = set_up["is_supported_python"](), set_up["obstacle"]()
    assert (is_supported, "C compiler" in (obstacle or "")) == (supported, needs_compiler)


def test_pip_and_run_accept_the_same_pythons(set_up):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    oldest, newest = set_up["OLDEST"][1], set_up["NEWEST"][1]
    assert project["requires-python"] == f">=3.{oldest},<3.{newest + 1}"


@pytest.mark.slow
def test_added_packages_and_the_editable_library_survive(clone, tmp_path):
    wheels, lock = tmp_path / "wheels", clone / "envs/requirements.lock"
    for version in (1, 2):
        cuda = f'Requires-Dist: nvidia-cuda-nvcc-cu12=={version}; extra == "and-cuda"'
        write_wheel(wheels, "framework", version, "Provides-Extra: and-cuda", cuda)
        write_wheel(wheels, "nvidia_cuda_nvcc_cu12", version)
    write_wheel(wheels, "baseline", 1, "Requires-Dist: framework<2")
    withdrawn = write_wheel(wheels, "withdrawn", 1)
    private = write_wheel(tmp_path / "my wheels", "private", 1)
    extra = ("Provides-Extra: cuda", 'Requires-Dist: framework[and-cuda]; extra == "cuda"')
    write_wheel(clone / "copy", "aggmap_bench", 1, *extra, module="aggmap")
    write_wheel(clone / "pointer", "aggmap_bench", 1, *extra)
    (clone / "backend.py").write_text(BACKEND)
    (clone / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    (clone / "src/aggmap").mkdir(parents=True)
    (clone / "src/aggmap/__init__.py").touch()

    def look(clone):
        code = (
            "import aggmap, importlib.metadata as m; print(aggmap.__file__)\n"
            "for each in m.distributions(): print(f'{each.name}=={each.version}')"
        )
        result = run(clone, "python", "-c", code, PYTHON=sys.executable)
        assert result.returncode == 0, result.stderr
        library, *packages = result.stdout.splitlines()
        assert library == str(clone / "src/aggmap/__init__.py")
        return set(packages), result.stderr

    added = ["baseline", "withdrawn", private, ".[cuda]"]
    assert run(clone, "pip", "install", *added, PYTHON=sys.executable).returncode == 0
    lock.write_text("framework==2\n")
    packages, said = look(clone)
    kept = {"framework==2", "nvidia_cuda_nvcc_cu12==2", "baseline==1", "private==1"}
    assert packages >= {*kept, "withdrawn==1"}
    assert "baseline 1 has requirement framework<2" in said
    assert look(clone) == (packages, "")

    run(clone, "pip", "install", "--force-reinstall", "--no-deps", ".")
    assert "up to date" in look(clone)[1]

    # After a move the environment is made anew. The first attempt fails halfway.
    withdrawn.unlink()
    moved = clone.rename(tmp_path / "moved")
    failed = run(moved, "true", PYTHON=sys.executable, PIP_FIND_LINKS="")
    assert failed.returncode == 1 and "Setting up failed" in failed.stderr
    packages, said = look(moved)
    assert packages >= kept
    assert "./run pip install withdrawn==1" in said
