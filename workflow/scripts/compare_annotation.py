from job import job, whole_folder

from aggmap.benchmark.analyses.annotation import analyse
from aggmap.benchmark.mapping import whole_map
from aggmap.datasets.record import Dataset

with job() as snakemake, whole_folder(snakemake.output.findings) as folder:
    dataset = Dataset.load(snakemake.input.data)
    analyse(whole_map(snakemake.params.cell, dataset, snakemake.input.maps), dataset).save(folder)
