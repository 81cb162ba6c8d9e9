from job import job, whole_folder

from aggmap.benchmark.ensemble import combine
from aggmap.benchmark.splits import load_split_data

with job() as snakemake, whole_folder(snakemake.output.folds) as folder:
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold in splits.folds_of(snakemake.wildcards.part):
        combine(dataset, fold, snakemake.params.parts, folder / fold.name)
