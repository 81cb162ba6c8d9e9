"""Files that would exhaust the machine get a clear answer, under a cap on memory and time."""

import gzip
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.styles import PatternFill

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does"),
]

# Each file's cap is counted from what is in use: the address space that libraries and their
# allocators reserve differs between machines.
PROGRAM = """
import json, resource, sys
from pathlib import Path
import openpyxl, pyarrow.parquet
from aggmap.spec.dataset import DatasetSpec
from aggmap.datasets.prepare import prepare

resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
answers = {}
for file in sys.argv[1:]:
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + 400_000_000, resource.RLIM_INFINITY))
    try:
        answers[file] = str(prepare(DatasetSpec(table=file, label="y"), Path()).table.shape)
    except (ValueError, MemoryError) as error:
        answers[file] = str(error)
print(json.dumps(answers))
"""

ANSWERS = {
    "coloured.xlsx": "(2, 1)",
    "stray.xlsx": "is nearly empty, yet reaches to row 50,000, and in row 50,000 to column 16,384",
    "stray.csv": "is nearly empty, yet reaches to row 100,001",
    "long.csv.gz": "more than 2,000,000 rows",
    "wide.csv.gz": "more than 2,000,000 columns",
    "one_line.csv.gz": "more than 50,000,000 characters in a line",
    "cells.csv.gz": "more than 1,000,000,000 cells",
    "long.parquet": "more than 2,000,000 rows",
    "large.parquet": "not enough memory to read 'large.parquet'",
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    book = openpyxl.Workbook()
    for row in (["id", "x", "y"], ["s1", 1.5, "a"], ["s2", 2.5, "b"]):
        book.active.append(row)
    book.active["XFD50000"].fill = PatternFill("solid", fgColor="FFFF00")
    book.save(folder / "coloured.xlsx")
    book.active["XFD50000"] = "note"
    book.save(folder / "stray.xlsx")
    (folder / "stray.csv").write_text("a,b\n" * 100_000 + "," * 100_000)
    for name, piece, repeats in [
        ("long", b"a,b\n" * 100_000, 21),
        ("wide", b"1," * 100_000, 21),
        ("one_line", b"1" * 1_000_000, 1000),
        ("cells", b"," * 1_000_000 + b"\n", 1001),
    ]:
        (folder / f"{name}.csv.gz").write_bytes(gzip.compress(piece) * repeats)
    zeros = pa.array(np.zeros(2_000_001))
    pq.write_table(pa.table({"x": zeros}), folder / "long.parquet")
    pq.write_table(
        pa.table({f"x{i}": zeros[:1_000_000] for i in range(60)}), folder / "large.parquet"
    )
    output = subprocess.check_output([sys.executable, "-c", PROGRAM, *ANSWERS], cwd=folder)
    return json.loads(output)


@pytest.mark.parametrize("file", ANSWERS)
def test_the_answer_names_the_true_cause(answers, file):
    assert ANSWERS[file] in answers[file]
