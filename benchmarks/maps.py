"""CPU time and peak memory of map fits, each in a fresh process on one thread.

    python benchmarks/maps.py CELL_CYCLE.xlsx             # against lapjv's optimum
    python benchmarks/maps.py 500x18000 --layout umap mds # a synthetic table, samples x features

Run it twice: the first run fills Numba's cache.
"""

import argparse
import multiprocessing
import os
import resource
import time
from pathlib import Path
from pkgutil import resolve_name

import yaml

CATALOGUE = Path(__file__).parents[1] / "workflow/resources/layouts.yaml"


def read_table(source: str):
    import numpy as np
    import pandas as pd

    if source.endswith(".xlsx"):
        return pd.read_excel(source, index_col="ensemble_id").filter(like="TPM").T
    n_samples, n_features = map(int, source.split("x"))
    rng = np.random.default_rng(0)
    values = rng.standard_normal((n_samples, n_features), np.float32)
    loadings = rng.standard_normal((20, n_features), np.float32) ** 3 / 10
    for sample in values:
        sample += rng.standard_normal(20, np.float32) @ loadings
    return pd.DataFrame(values, copy=False)


def excess_cost(layout) -> float:
    """By what share the layout's assignment costs more than lapjv's of the same points."""
    import numpy as np

    from aggmap.maps.grid import assign_cells

    geometry = layout.geometry_
    ours, oracle = (
        ((geometry.embedding - (cells / np.subtract(geometry.shape, 1))[:, ::-1]) ** 2).sum()
        for cells in (geometry.cells, assign_cells(geometry.embedding, "lapjv"))
    )
    return ours / oracle - 1


def measure(source: str, name: str, entry: dict) -> None:
    import pandas  # noqa: F401  (its import counts as the fit's, not as reading)

    start = time.process_time()
    table = read_table(source)
    reading = time.process_time() - start
    layout = resolve_name(entry["estimator"])(**entry["params"], random_state=0).fit(table)
    seconds = time.process_time() - reading
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{name}, {table.shape}: {seconds:.1f} CPU s with imports, peak {peak:.2f} GB")
    if source.endswith(".xlsx") and name == "umap":
        print(f"  cost relative to lapjv's: {excess_cost(layout):+.1e}")


def main() -> None:
    catalogue = yaml.safe_load(CATALOGUE.read_text())
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="+", help="the cell-cycle workbook, or SAMPLESxFEATURES")
    parser.add_argument("--layout", nargs="+", choices=list(catalogue), default=["umap"])
    arguments = parser.parse_args()
    for library in ("OMP", "OPENBLAS", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    for source in arguments.tables:
        for name in arguments.layout:
            # NumPy is imported only in the child, so that each fit pays for its own imports.
            child = multiprocessing.Process(target=measure, args=(source, name, catalogue[name]))
            child.start()
            child.join()


if __name__ == "__main__":
    main()
