from pathlib import Path

from job import job, resumable

from aggmap.benchmark.results import write_results
from aggmap.plan.sources import record_sources

with job(recorded=False) as snakemake, resumable(snakemake) as progress:
    plan, stamp = snakemake.params.plan, Path(snakemake.output.stamp)
    for earlier in stamp.parent.glob(f"{stamp.stem}.{'?' * len(plan.tables_key)}"):
        earlier.unlink()
    write_results(plan, set(snakemake.input), plan.folder, progress)
    record_sources(plan, replace=True)
    stamp.touch()
