from pathlib import Path

from job import job

from aggmap.datasets.download import download
from aggmap.plan.lock import hold_lock
from aggmap.plan.paths import DOWNLOADS

with job(quiet=False) as snakemake:
    hold_lock(DOWNLOADS, wait=True)
    for name, remote in snakemake.params.files.items():
        download(name, remote, DOWNLOADS / name)
    Path(snakemake.output.receipt).touch()
