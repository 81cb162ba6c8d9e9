"""The ``aggmap`` command: the workflow, wherever the package is installed."""

import argparse
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from aggmap import __version__
from aggmap.config_files import in_utf8
from aggmap.errors import InputError

_PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package. In a clone it lies beside src/.
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
KINDS = ("datasets", "methods", "studies")


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    parser = _parser()
    # Not through argparse, which would claim or reorder some of Snakemake's options.
    if arguments[:1] == ["run"] and arguments[1:] not in (["-h"], ["--help"]):
        run(arguments[1:])
    options = parser.parse_args(arguments)
    if options.command == "list":
        try:
            show([options.name] if options.name else KINDS)
        except InputError as error:
            parser.exit(2, f"aggmap list: {error}\n")
    elif options.command == "init":
        try:
            init(options.file, slurm=options.slurm)
        except OSError as error:
            parser.exit(1, f"aggmap init: {error.filename}: {error.strerror}.\n")
    elif options.command == "reference":
        try:
            refresh(PROJECT, options.runs)
        except InputError as error:
            parser.exit(1, f"aggmap reference: {error}\n")


def run(arguments: Sequence[str]) -> None:
    """Become Snakemake, so that signals and the exit status are its own."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")]
    os.execv(sys.executable, [*command, *map(in_utf8, arguments)])


def init(file: Path, *, slurm: bool = False) -> None:
    """Write a starter config, and perhaps a cluster profile. Nothing is overwritten."""
    profile = Path("profiles", "slurm", "profile.yaml")
    copies = {file: PROJECT / "config" / "starter.yaml"}
    if slurm:
        copies[profile] = PROJECT / profile
    missing = {target: source for target, source in copies.items() if not target.exists()}
    if not missing:
        raise FileExistsError(0, "it exists already; name another file", str(file))
    for target, source in missing.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
        print(f"Wrote {target}.")
    machine = f"--profile {profile.parent}" if slurm else "--cores 2"
    print(f"Edit, then: aggmap run {machine} --configfile {shlex.quote(str(file))}")


def refresh(project: Path, folders: Sequence[Path]) -> None:
    """Store finished runs in results/reference/, and rewrite all that follows from it."""
    from aggmap.paper.stored import store_run
    from aggmap.report.manual import outdated_files
    from aggmap.results.reference import FinishedRun, Reference

    if not (project / "docs").is_dir():
        raise InputError("The stored results can be changed only in a clone of the project.")
    for finished in [FinishedRun.load(folder) for folder in folders]:
        store_run(finished, Reference.of(project))
    for file, text in outdated_files(project).items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", newline="")
        print(f"Rewrote {file.relative_to(project)}.")


def show(names: Sequence[str]) -> None:
    """Print the ids that a config can name."""
    from tabulate import tabulate

    from aggmap.plan.contents import rows_of

    tables = [rows_of(name, PROJECT / "workflow") for name in names]
    print(*(tabulate(rows, "keys", intfmt=",") for rows in tables), sep="\n\n")
    if not {"datasets", "methods"}.isdisjoint(names):
        print("\n`aggmap list NAME` shows a group's datasets or a method's variants.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="aggmap", description="Compare AggMapNet and other classifiers on omics tables."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run a config, or else the default experiment",
        usage="aggmap run [TARGET] --cores N [--configfile FILE] [...]",
        description="Run the workflow in this directory. All arguments go to Snakemake, such as "
        "--dry-run, --keep-going, --profile, and -p for its full output: see `snakemake --help`. "
        "Targets are download, check and report_partial. "
        f"The ready configs are in {PROJECT / 'config'}.",
    )
    starter = commands.add_parser("init", help="write a commented starter config")
    starter.add_argument(
        "file", nargs="?", type=Path, default=Path("study.yaml"), help="default: %(default)s"
    )
    starter.add_argument("--slurm", action="store_true", help="also write profiles/slurm")
    listing = commands.add_parser("list", help="show the built-in datasets, methods and studies")
    listing.add_argument(
        "name",
        nargs="?",
        help="datasets, methods or studies (default: all three); or a group such as suite, or a "
        "method with variants such as yu_mlp",
    )
    reference = commands.add_parser(
        "reference",
        help="in a clone, refresh the stored results and the docs' tables",
        description="Store each RUN in results/reference/. Then, also without a RUN, rewrite the "
        "verdicts there and the measured figures of the README and the docs.",
    )
    reference.add_argument(
        "runs", nargs="*", type=Path, metavar="RUN", help="a folder such as results/paper"
    )
    return parser
