from pathlib import Path

from job import job

from aggmap.benchmark.results import write_results

with job() as snakemake:
    plan, stamp = snakemake.params.plan, Path(snakemake.output.stamp)
    for earlier in stamp.parent.glob(f"{stamp.stem}.*"):
        earlier.unlink()
    write_results(plan, set(snakemake.input), plan.folder)
    stamp.touch()
