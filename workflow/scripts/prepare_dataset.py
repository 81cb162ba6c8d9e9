from job import job

from aggmap.datasets.prepare import prepare
from aggmap.plan.paths import DOWNLOADS

with job() as snakemake:
    prepare(snakemake.params.entry, DOWNLOADS).save(snakemake.output.data)
