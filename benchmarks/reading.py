"""CPU seconds to read and check a large table, beside pandas, which only parses it.

python benchmarks/reading.py FOLDER

The files are written into FOLDER unless they are there.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from aggmap.datasets.prepare import prepare
from aggmap.spec.dataset import DatasetSpec

# Features, samples and decimals. Features are in rows, as omics tools write them.
FILES = {
    "counts.csv": (20_000, 1_000, 0),
    "levels.csv": (20_000, 1_000, 3),
    "levels.xlsx": (5_000, 200, 3),
}


def write(path: Path, n_features: int, n_samples: int, decimals: int) -> None:
    values = np.random.default_rng(0).gamma(0.5, 400, (n_features, n_samples)).round(decimals)
    table = pd.DataFrame(values).add_prefix("s").add_prefix("g", axis=0).reset_index(names="gene")
    if path.suffix == ".xlsx":
        table.to_excel(path, index=False)
    else:
        pyarrow.csv.write_csv(pa.Table.from_pandas(table), path)  # names are quoted, as by R


def seconds(function, *arguments, **keywords) -> float:
    start = time.process_time()
    function(*arguments, **keywords)
    return time.process_time() - start


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = folder / "labels.csv"
    labels.write_text("id,y\n" + "".join(f"s{i},{'ab'[i % 2]}\n" for i in range(1_000)))
    for name, size in FILES.items():
        path = folder / name
        if not path.exists():
            write(path, *size)
        ours = seconds(prepare, DatasetSpec(table=path, labels=labels, label="y"), folder)
        if path.suffix == ".xlsx":
            plain = seconds(pd.read_excel, path, index_col=0, engine="calamine")
        else:
            plain = seconds(pd.read_csv, path, index_col=0)
        print(f"{name}\t{size[0]:,} x {size[1]:,}\tprepare {ours:.1f}\tpandas {plain:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
