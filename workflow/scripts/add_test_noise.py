import pandas as pd
from job import job, resumable

from aggmap.benchmark.fold_files import saved_models
from aggmap.benchmark.noise import noisy_predictions
from aggmap.benchmark.splits import load_split_data
from aggmap.tsv import write_tsv

with job() as snakemake, resumable(snakemake) as progress:
    task, levels = snakemake.params.cell.task, snakemake.params.options["sd"]
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    predictions = [
        noisy_predictions(model, dataset, task, fold, levels, progress.under(fold.name))
        for fold, model in saved_models(splits.outer, snakemake.input.folds)
    ]
    write_tsv(pd.concat(predictions), snakemake.output.predictions)
