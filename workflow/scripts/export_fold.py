from pathlib import Path

from job import job

from aggmap.benchmark.exchange import export_fold
from aggmap.benchmark.fold_result import FoldResult
from aggmap.benchmark.splits import load_split_data
from aggmap.tsv import write_tsv

with job() as snakemake:
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    fold = next(fold for fold in splits.outer if fold.name == snakemake.wildcards.fold)
    tables, record = export_fold(snakemake.params.cell, dataset, fold)
    FoldResult(Path(snakemake.output.train).parent).save_record(record)
    for name, table in tables.items():
        write_tsv(table, snakemake.output[name])
