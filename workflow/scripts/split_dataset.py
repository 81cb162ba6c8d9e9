from job import job

from aggmap.benchmark.splits import make_splits
from aggmap.datasets.record import Dataset

with job() as snakemake:
    dataset = Dataset.load(snakemake.input.data)
    make_splits(dataset, snakemake.params.task).save(dataset, snakemake.output.splits)
