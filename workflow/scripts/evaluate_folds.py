from pathlib import Path

from job import job, resumable_folder

from aggmap.benchmark.evaluate import save_fold, train
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.splits import Fold, load_split_data


def evaluate(fold: Fold, folder: Path) -> None:
    print(fold.name, flush=True)
    geometry = fold_geometry(cell, fold, snakemake.input.maps)
    trained = train(cell, dataset, fold, geometry, snakemake.threads, progress.for_part(fold.name))
    save_fold(trained, dataset, fold, folder)


with job() as snakemake, resumable_folder(snakemake) as (folder, progress):
    cell = snakemake.params.cell
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold in splits.folds_of(snakemake.wildcards.part):
        progress.once(fold.name, evaluate, fold, folder / fold.name)
