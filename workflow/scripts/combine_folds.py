from job import job, whole_folder

from aggmap.benchmark.ensemble import combine
from aggmap.benchmark.evaluate import save_fold
from aggmap.benchmark.splits import load_split_data
from aggmap.plan.sizing import Part

with job() as snakemake, whole_folder(snakemake.output.folds) as folder:
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold in splits.outer[Part.parse(snakemake.wildcards.part).folds]:
        trained = combine(snakemake.params.cell, dataset.classes, fold, snakemake.params.parts)
        save_fold(trained, dataset, fold, folder / fold.name)
