from job import job

from aggmap.benchmark.splits import make_splits
from aggmap.datasets.record import Dataset

with job() as snakemake:
    dataset = Dataset.load(snakemake.input.data)
    splits = make_splits(dataset, snakemake.params.task)
    splits.save(dataset, snakemake.output.splits)
    splits.size(dataset).save(snakemake.output.measured)
