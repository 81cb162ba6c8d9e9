from job import job, resumable_folder

from aggmap.benchmark.splits import load_split_data
from aggmap.studies.work import Work

with job() as snakemake, resumable_folder(snakemake) as (folder, progress):
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    fitted = snakemake.input.maps, snakemake.input.folds, snakemake.input.final
    part = snakemake.wildcards.part
    work = Work(snakemake.params.cell, dataset, splits, progress, *fitted, part)
    snakemake.params.study.measure(work).save(folder)
