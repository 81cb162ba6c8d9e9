from job import job, whole_folder

from aggmap.benchmark.analyses.restructuring import analyse
from aggmap.benchmark.splits import load_split_data

with job() as snakemake, whole_folder(snakemake.output.findings) as folder:
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    analyse(snakemake.params.cell, dataset, splits, snakemake.params.options).save(folder)
