from pathlib import Path

from job import job

from aggmap.datasets.download import download

with job(quiet=False) as snakemake:
    download(snakemake.wildcards.file, snakemake.params.remote, Path(snakemake.output.file))
