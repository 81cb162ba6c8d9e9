from job import job

from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.fold_result import fold_weights
from aggmap.datasets.record import Dataset
from aggmap.models.average import WeightedAverage

with job() as snakemake:
    names = [member.name for member in snakemake.params.cell.members]
    files = dict(zip(names, snakemake.input.members, strict=True))
    weights = fold_weights(snakemake.input.folds).groupby("member")["weight"].mean()
    used = weights[weights > 0]
    finals = [FinalModel.load(files[name], allow_pickle=True) for name in used.index]
    model = WeightedAverage([final.model for final in finals], used.tolist())
    dataset = Dataset.load(snakemake.input.data)
    FinalModel.of(model, weights.to_dict(), snakemake.params.cell, dataset).save(
        snakemake.output.model
    )
