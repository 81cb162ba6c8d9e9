from job import job, resumable_folder

from aggmap.benchmark.analyses.explainers import compare_on_images, compare_on_table
from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.fold_files import saved_models
from aggmap.benchmark.splits import load_split_data

with job() as snakemake, resumable_folder(snakemake) as (folder, progress):
    task = snakemake.params.cell.task
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    if task.has_images:
        fold, model = next(saved_models(splits.outer, snakemake.input.model))
        compare_on_images(model, dataset, task, fold).save(folder)
    else:
        final = FinalModel.load(snakemake.input.model[0], allow_pickle=True)
        compare_on_table(final.model, dataset, task.seed, progress).save(folder)
