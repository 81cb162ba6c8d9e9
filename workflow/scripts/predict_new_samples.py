from job import job

from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.new_samples import score_new_samples
from aggmap.datasets.prepare import read_new_samples
from aggmap.datasets.record import Dataset
from aggmap.tsv import write_tsv

with job() as snakemake:
    final = FinalModel.load(snakemake.input.model, allow_pickle=True)
    entry = snakemake.params.cell.task.entry
    first_names = Dataset.load(snakemake.input.data).names_as_written
    table = read_new_samples(entry, final.features, first_names)
    predictions, leading = score_new_samples(final, table, entry.extrapolate)
    write_tsv(predictions, snakemake.output.predictions)
    write_tsv(leading, snakemake.output.features)
