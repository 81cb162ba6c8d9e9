from pathlib import Path

from job import job

from aggmap.benchmark.splits import load_split_data

with job() as snakemake:
    _, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    Path(snakemake.output.names).write_text("\n".join(fold.name for fold in splits.outer))
