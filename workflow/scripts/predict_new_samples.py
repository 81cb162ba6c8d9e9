from job import job

from aggmap.benchmark.final import FinalModel
from aggmap.datasets.prepare import read_new_samples
from aggmap.stats.predictions import Predictions
from aggmap.tsv import write_tsv

with job() as snakemake:
    final = FinalModel.load(snakemake.input.model, allow_pickle=True)
    entry = snakemake.params.cell.task.entry
    table = read_new_samples(entry, final.features)
    probabilities = final.predict_proba(table, extrapolate=entry.extrapolate)
    predictions = Predictions.from_probabilities(
        {"sample": table.index}, probabilities.to_numpy(), final.classes
    )
    write_tsv(predictions.table, snakemake.output.predictions)
    leading = final.leading_features(table[: final.n_to_explain], extrapolate=entry.extrapolate)
    write_tsv(leading, snakemake.output.features)
