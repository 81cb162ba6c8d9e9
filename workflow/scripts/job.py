"""What every script does around its work: limit threads, log, save progress, record failure."""

import fcntl
import gc
import os
import re
import shutil
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from aggmap.benchmark.hardware import require_gpu
from aggmap.benchmark.progress import Progress
from aggmap.plan.environment import installed_versions
from aggmap.plan.job_records import record_job
from aggmap.plan.unfinished import discard, disown, take_up, unfinished_folder
from aggmap.spec.digest import settings_digest

# Snakemake sets the limits of OpenMP and BLAS. These libraries read theirs when first imported.
_THREAD_LIMITS = ("TF_NUM_INTRAOP_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT")

# Imports make many objects and no garbage. Scanning them takes a quarter of a short job's time.
gc.disable()


@contextmanager
def job(*, quiet: bool = True, recorded: bool = True) -> Iterator[Any]:
    """Yield the script's ``snakemake`` object. If ``quiet``, all output goes to its log.

    If ``recorded``, what the job imported is kept for the run's provenance.
    """
    gc.freeze()
    gc.enable()
    snakemake = sys.modules["__main__"].snakemake
    threading.Thread(target=_end_with_snakemake, daemon=True).start()
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, str(snakemake.threads)))
    os.environ["TF_NUM_INTEROP_THREADS"] = "1"
    # Take a GPU's memory as needed, not the whole card.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    _wait_for_earlier_job(snakemake.output[0])
    with Path(snakemake.log[0]).open("w") as log:
        if quiet:
            # At the level of descriptors, to catch compiled libraries too.
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        try:
            if _was_given_gpu(snakemake.resources) and (cell := snakemake.params.get("cell")):
                require_gpu(cell.method)
            yield snakemake
            if recorded:
                files, wildcards = snakemake.input, dict(snakemake.wildcards.items())
                checksummed = snakemake.params.get("checksummed", [])
                record_job(snakemake.rule, snakemake.output[0], files, wildcards, checksummed)
        except Exception:
            # `aggmap.terminal.failures` finds the cause here, up to the blank line.
            print(traceback.format_exc(), file=log)
            sys.exit(1)
    gc.freeze()  # or the interpreter would scan everything again as it exits


@contextmanager
def whole_folder(target: str) -> Iterator[Path]:
    """Yield a folder that takes the name ``target`` only once it is complete."""
    discard(target)
    folder = unfinished_folder(target)
    folder.mkdir(parents=True)
    yield folder
    _publish(folder, target)


@contextmanager
def resumable(snakemake: Any) -> Iterator[Progress]:
    """Yield the steps that earlier attempts at this job finished. Success removes them."""
    output = snakemake.output[0]
    steps = take_up(output, _fingerprint(snakemake)) / "steps"
    steps.mkdir(exist_ok=True)
    yield Progress(steps, [Path(folder) for folder in snakemake.input.get("tuned", [])])
    discard(output)


@contextmanager
def resumable_folder(snakemake: Any) -> Iterator[tuple[Path, Progress]]:
    """As `whole_folder` and `resumable` together: what the steps wrote is kept with them."""
    output = snakemake.output[0]
    with resumable(snakemake) as progress:
        folder = unfinished_folder(output) / "output"
        folder.mkdir(exist_ok=True)
        yield folder, progress
        disown(output)
        _publish(folder, output)


def _was_given_gpu(resources: Any) -> bool:
    """In any of the ways that the SLURM plugin offers."""
    options = f"{resources.get('gres', '')} {resources.get('slurm_extra', '')}"
    return bool(resources.get("gpu") or re.search(r"\bgpu:|--gpus|\bgres[= ]gpu|^gpu\b", options))


def _publish(folder: Path, target: str) -> None:
    shutil.rmtree(target, ignore_errors=True)  # a killed run's job may have got there first
    folder.rename(target)


def _fingerprint(snakemake: Any) -> str:
    """All that shapes the job's results, but for its settings, which are in its output's path."""
    inputs = {file: Path(file).stat() for file in snakemake.input}
    return settings_digest(
        {file: (stat.st_size, stat.st_mtime_ns) for file, stat in inputs.items()},
        *(snakemake.params.code, snakemake.params.get("content"), installed_versions()),
        *(snakemake.threads, os.environ.get("KERAS_BACKEND")),
        _was_given_gpu(snakemake.resources),
    )


def _wait_for_earlier_job(output: str) -> None:
    """The same job of a killed run may still be writing on a cluster's node.

    Each output has one byte of a shared file, which its job locks until it ends.
    """
    descriptor = os.open(".snakemake/aggmap.jobs.lock", os.O_WRONLY | os.O_CREAT, 0o666)
    with suppress(OSError):  # some cluster file systems have no locks
        fcntl.lockf(descriptor, fcntl.LOCK_EX, 1, int(settings_digest(output), 16))


def _end_with_snakemake() -> None:
    """If Snakemake alone is killed, nobody would collect this job's results."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(int(os.environ["AGGMAP_SNAKEMAKE_PID"])).wait()
    os._exit(1)
