"""What every script does around its work: limit threads, log, and report failure."""

import gc
import os
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aggmap.errors import InputError

# Snakemake sets the limits of OpenMP and BLAS. These libraries read theirs when first imported.
_THREAD_LIMITS = ("TF_NUM_INTRAOP_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT")

# Imports make many objects and no garbage. Scanning them takes a quarter of a short job's time.
gc.disable()


@contextmanager
def job(*, quiet: bool = True) -> Iterator[Any]:
    """Yield the script's ``snakemake`` object. If ``quiet``, all output goes to its log."""
    gc.freeze()
    gc.enable()
    snakemake = sys.modules["__main__"].snakemake
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, str(snakemake.threads)))
    os.environ["TF_NUM_INTEROP_THREADS"] = "1"
    # Take a GPU's memory as needed, not the whole card.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    with Path(snakemake.log[0]).open("w") as log, os.fdopen(os.dup(2), "w") as console:
        if quiet:
            # At the level of descriptors, to catch compiled libraries too.
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        try:
            yield snakemake
        except Exception as error:
            traceback.print_exc(file=log)
            kind = "Error" if isinstance(error, InputError) else type(error).__name__
            print(f"\n{kind}: {error}\n(traceback in {log.name})\n", file=console)
            sys.exit(1)
    gc.freeze()  # or the interpreter would scan everything again as it exits


@contextmanager
def whole_folder(target: str) -> Iterator[Path]:
    """Yield a folder that takes the name ``target`` only once it is complete."""
    folder = Path(f"{target}.unfinished")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    yield folder
    folder.rename(target)
