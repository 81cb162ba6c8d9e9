import shutil
from math import nan
from pathlib import Path

from job import job, whole_folder

from aggmap.benchmark.exchange import read_probabilities
from aggmap.benchmark.fit_records import FIT_FILE
from aggmap.benchmark.predictions import save_predictions
from aggmap.benchmark.splits import load_split_data

with job() as snakemake, whole_folder(snakemake.output.folds) as folder:
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold, file in zip(splits.outer, snakemake.input.probabilities, strict=True):
        probabilities = read_probabilities(Path(file), dataset, fold)
        save_predictions(dataset, fold, probabilities, folder / fold.name, chosen={}, seconds=nan)
        # A rule that reads none of the exported tables has no record of them.
        if (record := Path(file).with_name(FIT_FILE)).exists():
            shutil.copy(record, folder / fold.name)
