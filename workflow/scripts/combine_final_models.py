from job import job

from aggmap.benchmark.final import FinalModel
from aggmap.datasets.record import Dataset
from aggmap.models.average import WeightedAverage

with job() as snakemake:
    cell = snakemake.params.cell
    finals = [FinalModel.load(file, allow_pickle=True) for file in snakemake.input.members]
    weights = {member.name: 1 / len(finals) for member in cell.members}
    model = WeightedAverage([final.model for final in finals], list(weights.values()))
    dataset = Dataset.load(snakemake.input.data)
    FinalModel.of(model, weights, cell, dataset).save(snakemake.output.model)
