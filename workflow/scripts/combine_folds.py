from job import job, whole_folder

from aggmap.benchmark.ensemble import combine
from aggmap.benchmark.splits import load_split_data

with job() as snakemake, whole_folder(snakemake.output.folds) as folder:
    cell, parts = snakemake.params.cell, snakemake.params.parts
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold in splits.folds_of(snakemake.wildcards.part):
        combine(cell, dataset, fold, parts, folder / fold.name)
