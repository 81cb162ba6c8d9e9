"""What the benchmarks share. The authors' package runs it too, so it keeps to Python 3.8."""

import json
import os
import sys
import time
from pathlib import Path

ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"),
        *("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"),
    ),
    "1",
)


def timed(function, *args, **kwargs):
    """The function's result, and its CPU and wall seconds. Finished child processes count."""

    def clocks():
        times = os.times()
        return time.process_time() + times.children_user + times.children_system, time.time()

    cpu, wall = clocks()
    result = function(*args, **kwargs)
    cpu_after, wall_after = clocks()
    return result, {"cpu": cpu_after - cpu, "wall": wall_after - wall}


def peak_gb():
    """The most memory that this process has held. Unlike ru_maxrss, it omits the parent's."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9


def record_job(file):
    """Append this process's CPU time and memory to ``file``, with its rule if it is a job."""
    job = getattr(sys.modules["__main__"], "snakemake", None)
    record = {
        "rule": getattr(job, "rule", ""),
        "method": getattr(job, "wildcards", {}).get("method", ""),
        "cpu": sum(os.times()[:4]),
        "gb": peak_gb(),
    }
    with Path(file).open("a") as records:
        print(json.dumps(record), file=records)


def synthetic(n_samples, n_features):
    """A float32 table with 20 latent factors."""
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    values = rng.standard_normal((n_samples, n_features), np.float32)
    loadings = rng.standard_normal((20, n_features), np.float32) ** 3 / 10
    for sample in values:
        sample += rng.standard_normal(20, np.float32) @ loadings
    return pd.DataFrame(values, columns=[f"f{i}" for i in range(n_features)], copy=False)
