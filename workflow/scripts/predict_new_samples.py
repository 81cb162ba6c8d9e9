from job import job

from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.predictions import probability_columns
from aggmap.datasets.prepare import read_new_samples
from aggmap.tsv import write_tsv

with job() as snakemake:
    final = FinalModel.load(snakemake.input.model, allow_pickle=True)
    table = read_new_samples(snakemake.params.cell.task.entry, final.features)
    predictions = probability_columns(final.predict_proba(table).to_numpy(), final.classes)
    predictions.insert(0, "sample", table.index)
    write_tsv(predictions, snakemake.output.predictions)
