from job import job, resumable

from aggmap.benchmark.evaluate import train
from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.splits import load_split_data
from aggmap.datasets.ranges import TrainingRanges

with job() as snakemake, resumable(snakemake) as progress:
    cell = snakemake.params.cell
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    geometry = fold_geometry(cell, splits.whole, snakemake.input.maps)
    entry = cell.task.entry
    steps = progress.for_part(splits.whole.name)
    trained = train(cell, dataset, splits.whole, geometry, snakemake.threads, steps)
    FinalModel(
        trained.model,
        features=list(dataset.table.columns),
        classes=list(dataset.classes),
        transform=entry.to_dict().get("transform"),
        chosen=dict(trained.chosen),
        ranges=TrainingRanges.of(dataset.table, entry.transform),
        missing_codes=dataset.missing_codes,
    ).save(snakemake.output.model)
