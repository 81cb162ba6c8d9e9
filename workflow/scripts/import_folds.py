from math import nan
from pathlib import Path

from job import job, whole_folder

from aggmap.benchmark.exchange import read_probabilities
from aggmap.benchmark.fold_result import FoldResult
from aggmap.benchmark.splits import load_split_data

with job() as snakemake, whole_folder(snakemake.output.folds) as folder:
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold, file in zip(splits.outer, snakemake.input.probabilities, strict=True):
        probabilities = read_probabilities(Path(file), dataset, fold)
        result = FoldResult(folder / fold.name)
        result.save_predictions(dataset, fold, probabilities, chosen={}, seconds=nan)
        result.copy_record(FoldResult(Path(file).parent))  # which export_fold left there
