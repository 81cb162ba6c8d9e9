"""Make ``.venv`` from the lock, or bring it up to date, and keep the packages that the user added.

``./run`` calls this with the interpreter to build from, so only the standard library is at hand.
With ``--check``, the exit status says whether this interpreter will do, and nothing is changed.
"""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "envs/requirements.lock"
VENV = ROOT / ".venv"
PYTHON = VENV / "bin/python"
TO_RESTORE = VENV / "packages-to-restore.txt"

OLDEST, NEWEST, NEWEST_WITHOUT_COMPILER = (3, 11), (3, 14), (3, 13)
OLDEST_GLIBC, OLDEST_MACOS = (2, 28), (12,)


def is_supported_python() -> bool:
    free_threaded = sysconfig.get_config_var("Py_GIL_DISABLED")
    is_standard = sys.implementation.name == "cpython" and not free_threaded
    return is_standard and OLDEST <= sys.version_info[:2] <= NEWEST


def obstacle() -> str | None:
    """In one line, what keeps a supported Python from installing the lock here."""
    if not has_wheels():
        return (
            f"TensorFlow or another package has no build for {platform.platform()}: use Linux with "
            "glibc 2.28 or newer (x86-64 or ARM), or macOS 12 or newer with a Python for Apple "
            "silicon."
        )
    if not find_spec("ensurepip"):
        return (
            f"{sys.executable} cannot make environments: install Debian's or Ubuntu's package "
            f"python3.{sys.version_info.minor}-venv, or name another Python in PYTHON."
        )
    if sys.version_info[:2] > NEWEST_WITHOUT_COMPILER and not can_compile():
        return (
            f"On Python {platform.python_version()}, Snakemake's `immutables` needs a C compiler "
            "and Python's headers: install those, or get Python 3.13 by `uv python install 3.13` "
            "or from conda-forge."
        )
    return None


def has_wheels() -> bool:
    if platform.system() == "Darwin":
        return platform.machine() == "arm64" and _numbers(platform.mac_ver()[0]) >= OLDEST_MACOS
    library, version = platform.libc_ver()
    is_recent = library == "glibc" and _numbers(version) >= OLDEST_GLIBC
    return is_recent and platform.machine() in ("x86_64", "aarch64")


def can_compile() -> bool:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))[0]
    return bool(shutil.which(compiler)) and Path(sysconfig.get_path("include"), "Python.h").exists()


def set_up() -> None:
    added = added_packages()
    if is_reusable():
        print(f"Bringing {VENV} up to date.")
    else:
        print(f"Setting up {VENV} with Python {platform.python_version()}; this takes minutes.")
        start_afresh(list(added.values()))
    if not (install("--no-deps", "-r", LOCK) and install("--no-deps", "--editable", ROOT)):
        sys.exit("Setting up failed: pip's reason is above. The same command will try again.")
    restore_packages()
    # Another TensorFlow may want other CUDA libraries. PyTorch brings most of them, but not this.
    if any(name.startswith("nvidia-cuda-nvcc") for name in added):
        update_cuda()
    if added:
        report_conflicts()
    report_missing_openmp()


def added_packages() -> dict[str, str]:
    """By name, pip's arguments for each installed package that is not the lock's."""
    locked = re.findall(r"^[\w.-]+(?===)", LOCK.read_text(), re.M)
    ours = {*map(_normalised, locked), "aggmap-bench", "pip", "setuptools"}
    folders = [str(folder) for folder in VENV.glob("lib/python*/site-packages")]
    installed = {_normalised(each.name): each for each in distributions(path=folders) if each.name}
    return {name: _requirement(each) for name, each in installed.items() if name not in ours}


def is_reusable() -> bool:
    """Whether the environment was made from this interpreter, and in this place."""
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    pip = VENV / "bin/pip"
    return (
        PYTHON.resolve() == Path(sys.executable).resolve()
        and (VENV / "lib" / version / "site-packages/pip").is_dir()
        and pip.is_file()
        and re.search(rf"""[!"' ]{re.escape(str(VENV))}/bin/""", pip.read_text()) is not None
    )


def start_afresh(added: list[str]) -> None:
    """The list of added packages is kept in a file, so that it outlasts a failure."""
    waiting = dict.fromkeys([*_to_restore(), *added])
    builder = venv.EnvBuilder(symlinks=True, with_pip=True)
    VENV.mkdir(exist_ok=True)
    builder.clear_directory(VENV)
    TO_RESTORE.write_text("\n".join(waiting))
    builder.create(VENV)


def restore_packages() -> None:
    """One by one, so that a package that cannot be had costs no other."""
    for line in _to_restore():
        if install("--no-deps", *line.split()):
            print(f"Restored {line}")
        else:
            print(f"Could not restore a package that you added. Try `./run pip install {line}`.")
    TO_RESTORE.unlink(missing_ok=True)


def update_cuda() -> None:
    if not install("--constraint", LOCK, "--editable", f"{ROOT}[cuda]"):
        print('CUDA may not fit TensorFlow now: try `./run pip install --editable ".[cuda]"`.')


def report_conflicts() -> None:
    check = subprocess.run([PYTHON, "-I", "-m", "pip", "check"], capture_output=True, text=True)
    if check.returncode:
        print(f"Packages that you added do not fit the locked ones:\n{check.stdout}", end="")


def report_missing_openmp() -> None:
    trial = subprocess.run([PYTHON, "-I", "-c", "import lightgbm"], capture_output=True, text=True)
    if re.search(r"libg?omp", trial.stderr):
        print("LightGBM needs OpenMP: `apt install libgomp1`, or `brew install libomp` on a Mac.")


def install(*arguments: str | Path) -> bool:
    sys.stdout.flush()
    command = [PYTHON, "-I", "-m", "pip", "install", "--quiet", *arguments]
    return subprocess.run(command).returncode == 0


def _requirement(distribution: Distribution) -> str:
    """What installs the same again: from an index, or else from where it came."""
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if not origin:
        return f"{distribution.name}=={distribution.version}"
    url = origin["url"]
    if repository := origin.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    if "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    return f"-e {url}" if origin.get("dir_info", {}).get("editable") else url


def _to_restore() -> list[str]:
    return TO_RESTORE.read_text().splitlines() if TO_RESTORE.exists() else []


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        set_up()
    elif not is_supported_python():
        sys.exit(1)
    elif why := obstacle():
        print(why)
        sys.exit(1)
