from job import job, whole_folder

from aggmap.benchmark.evaluate import save_fold, train
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.splits import load_split_data
from aggmap.plan.sizing import Part

with job() as snakemake, whole_folder(snakemake.output.folds) as folder:
    cell = snakemake.params.cell
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold in splits.outer[Part.parse(snakemake.wildcards.part).folds]:
        print(fold.name, flush=True)
        geometry = fold_geometry(cell, fold, snakemake.input.maps)
        trained = train(cell, dataset, fold, geometry, snakemake.threads)
        save_fold(trained, dataset, fold, folder / fold.name)
