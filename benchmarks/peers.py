"""Our speed beside the fastest peer's: each in a fresh process, on one thread.

    python benchmarks/peers.py DATA --original PEER/bin/python [--cases map-1500 ...]

DATA is laid out like downloads/, with the files of cov_d, cell_cycle and tcga_t5. The authors'
package needs an environment of its own; without --original, it is skipped:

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

# name: work, table, peer, and for networks the kernel size, batch size and epochs
CASES = {
    "map-1500": ("map", (500, 1500), "original"),
    "map-5162": ("map", "cell_cycle", "textbook"),
    "map-10381": ("map", "tcga_t5", "textbook"),
    "map-17970": ("map", "most_genes", "matmul"),
    "transform": ("transform", (500, 1500), "original"),
    "epoch-10x9": ("epoch", (272, 88), "original", 11, 4, 15),
    "epoch-39x39": ("epoch", (128, 1486), "original", 13, 8, 6),
    "epoch-135x134": ("epoch", (32, 17_970), "original", 13, 8, 3),
    "explain": ("explain", "cov_d", "original", 11, 4, 1),
}


def load(source, data):
    if isinstance(source, tuple):
        return synthetic(*source), np.arange(source[0]) % 2
    catalogue = Catalogue(HERE.parent / "workflow", {})
    if source != "most_genes":
        dataset = prepare(catalogue.dataset(source, "strict"), data)
        return dataset.table, dataset.codes
    dataset = prepare(
        catalogue.dataset("tcga_t5", "strict") | {"features": None, "expect": {}}, data
    )
    return dataset.table[dataset.table.var().nlargest(17_970).index], dataset.codes


def run(python, contender, work, table, settings):
    result = table.with_name(f"{contender}.json")
    command = [python, HERE.resolve() / "contenders.py", contender, work, table, result]
    done = subprocess.run(
        [*command, *map(str, settings)],
        env=os.environ | ONE_THREAD,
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
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    arguments = parser.parse_args()
    for case in arguments.cases:
        work, source, peer, *settings = CASES[case]
        values, labels = load(source, arguments.data)
        pythons = {"ours": sys.executable, peer: sys.executable, "original": arguments.original}
        with TemporaryDirectory() as folder:
            table = Path(folder, "table.npz")
            np.savez(table, values=values, labels=labels)
            cpu = {}
            for name in ("ours", peer):
                if not pythons[name]:
                    print(f"{case}: the authors' package is skipped; see --help", flush=True)
                    continue
                result = run(pythons[name], name, work, table, settings)
                cpu[name] = result["cpu"]
                figures = ", ".join(f"{key} {value:.3g}" for key, value in result.items())
                print(f"{case} {values.shape}, {name}: {figures}", flush=True)
        if peer in cpu:
            print(f"{case}: {peer} / ours = {cpu[peer] / cpu['ours']:.3g}", flush=True)


if __name__ == "__main__":
    main()
