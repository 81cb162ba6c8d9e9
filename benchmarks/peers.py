"""Our speed beside the fastest peer's: each in a fresh process, on one thread.

    python benchmarks/peers.py DATA --original PEER/bin/python [--checkout OTHER] [--cases ...]

DATA is laid out like downloads/, with the files of cov_d, cell_cycle, tcga_t5 and mnist.
OTHER is another checkout of this project, to be timed as well. The authors' package needs
an environment of its own; without --original, it is skipped:

    conda create --prefix PEER --channel conda-forge python=3.8 pip
    PEER/bin/pip install aggmap==1.2.1 lapjv==1.3.24
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import ONE_THREAD, synthetic

from aggmap.datasets.prepare import prepare
from aggmap.plan.catalogue import Catalogue

HERE = Path(__file__).parent
ALL_GENES = {"base": "tcga_t5", "features": None}

# name: work, table, peer, and for networks the channels, kernel size, batch size and epochs
CASES = {
    "map-1500": ("map", ("synthetic", 500, 1500), "original"),
    "map-5162": ("map", ("cell_cycle",), "textbook"),
    "map-10381": ("map", ("tcga_t5",), "textbook"),
    "map-17970": ("map", ("genes", None, 17_970), "matmul"),
    "transform": ("transform", ("synthetic", 500, 1500), "original"),
    "epoch-10x9": ("epoch", ("cov_d", 272), "original", 5, 11, 4, 10),
    "epoch-28x28": ("epoch", ("mnist", 2048), "original", 1, 3, 64, 3),
    "epoch-39x39": ("epoch", ("genes", 272, 1486), "original", 5, 13, 8, 6),
    "epoch-135x134": ("epoch", ("genes", 80, 17_970), "original", 5, 13, 8, 4),
    "predict-135x134": ("predict", ("genes", 160, 17_970), "original", 5, 13, 8, 1),
    "explain": ("explain", ("cov_d",), "original", 5, 11, 4, 1),
}


def load(data, name, n_samples=None, n_features=None):
    """A synthetic table, the most variable genes of five cancers, or a built-in dataset."""
    if name == "synthetic":
        return synthetic(n_samples, n_features), np.arange(n_samples) % 2
    catalogue = Catalogue(HERE.parent / "workflow", {"datasets": {"genes": ALL_GENES}})
    dataset = prepare(catalogue.dataset(name, "strict"), data)
    table = dataset.table[:n_samples]
    if n_features:
        table = table[table.var().nlargest(n_features).index]
    return table, dataset.codes[:n_samples] % 2


def run(python, contender, work, table, settings, checkout=None):
    result = table.with_name(f"{contender}.json")
    command = [python, HERE.resolve() / "contenders.py", contender, work, table, result]
    done = subprocess.run(
        [*command, *map(str, settings)],
        env=os.environ | ONE_THREAD | {"PYTHONPATH": f"{checkout}/src" if checkout else ""},
        cwd=table.parent,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"{contender} failed at {work}: {done.stderr.splitlines()[-1]}")
    return json.loads(result.read_text())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--original", type=os.path.abspath, metavar="PYTHON")
    parser.add_argument("--checkout", type=os.path.abspath, metavar="OTHER")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    arguments = parser.parse_args()
    for case in arguments.cases:
        work, source, peer, *settings = CASES[case]
        values, labels = load(arguments.data, *source)
        # name: the Python to run, the contender, and the checkout that it imports
        runs = {"ours": (sys.executable, "ours", HERE.resolve().parent)}
        if arguments.checkout:
            runs["the other checkout"] = sys.executable, "ours", arguments.checkout
        if peer != "original":
            runs[peer] = sys.executable, peer, HERE.resolve().parent
        elif arguments.original:
            runs[peer] = arguments.original, peer, None
        with TemporaryDirectory() as folder:
            table, cpu = Path(folder, "table.npz"), {}
            np.savez(table, values=values, labels=labels)
            for name, (python, contender, checkout) in runs.items():
                result = run(python, contender, work, table, settings, checkout)
                cpu[name] = result["cpu"]
                figures = ", ".join(f"{key} {value:.3g}" for key, value in result.items())
                ratio = f"{cpu[name] / cpu['ours']:.3g} times ours"
                print(f"{case} {values.shape}, {name}: {figures}; {ratio}", flush=True)


if __name__ == "__main__":
    main()
