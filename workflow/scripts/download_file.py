from pathlib import Path

from aggmap.datasets.download import download
from job import job

with job(quiet=False) as snakemake:
    download(snakemake.wildcards.file, snakemake.params.remote, Path(snakemake.output.file))
