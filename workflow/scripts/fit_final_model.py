from job import job

from aggmap.benchmark.evaluate import train
from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.splits import load_split_data

with job() as snakemake:
    cell = snakemake.params.cell
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    geometry = fold_geometry(cell, splits.whole, snakemake.input.maps)
    trained = train(cell, dataset, splits.whole, geometry, snakemake.threads)
    FinalModel(
        trained.model,
        features=list(dataset.table.columns),
        classes=list(dataset.classes),
        transform=cell.task.entry.get("transform"),
        chosen=dict(trained.chosen),
    ).save(snakemake.output.model)
