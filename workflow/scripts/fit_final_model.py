from job import job, resumable

from aggmap.benchmark.evaluate import train
from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.splits import load_split_data

with job() as snakemake, resumable(snakemake) as progress:
    cell = snakemake.params.cell
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    geometry = fold_geometry(cell, splits.whole, snakemake.input.maps)
    steps = progress.for_part(splits.whole.name)
    trained = train(cell, dataset, splits.whole, geometry, snakemake.threads, steps)
    FinalModel.of(trained.model, trained.chosen, cell, dataset).save(snakemake.output.model)
