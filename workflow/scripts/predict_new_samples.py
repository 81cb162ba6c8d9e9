from job import job

from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.predictions import probability_columns
from aggmap.datasets.prepare import read_new_samples
from aggmap.tsv import write_tsv

with job() as snakemake:
    final = FinalModel.load(snakemake.input.model, allow_pickle=True)
    entry = snakemake.params.cell.task.entry
    table = read_new_samples(entry, final.features)
    probabilities = final.predict_proba(table, extrapolate=entry.get("extrapolate", False))
    predictions = probability_columns(probabilities.to_numpy(), final.classes)
    predictions.insert(0, "sample", table.index)
    write_tsv(predictions, snakemake.output.predictions)
