import pandas as pd
from job import job, resumable

from aggmap.benchmark.fold_files import saved_models
from aggmap.benchmark.importance import explain_fold
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import load_split_data
from aggmap.tsv import write_tsv

with job() as snakemake, resumable(snakemake) as progress:
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    table, codes = dataset.table, dataset.codes
    importances = [
        progress.once(
            fold.name,
            explain_fold,
            model,
            *(table.iloc[fold.train], codes[fold.train]),
            *(table.iloc[fold.test], codes[fold.test]),
            dataset.classes,
            snakemake.params.options,
            derive_seed(snakemake.params.cell.task.seed, "explain", fold.name),
            progress.under(fold.name),
        ).assign(repeat=fold.repeat, fold=fold.number)
        for fold, model in saved_models(splits.outer, [snakemake.input.folds])
    ]
    write_tsv(pd.concat(importances), snakemake.output.importances)
