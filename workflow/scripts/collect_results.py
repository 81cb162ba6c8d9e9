from pathlib import Path

from job import job, resumable

from aggmap.collect import write_results
from aggmap.plan.sources import record_sources

with job(recorded=False) as snakemake, resumable(snakemake) as progress:
    plan, stamp = snakemake.params.plan, Path(snakemake.output.stamp)
    for earlier in stamp.parent.glob(f"{stamp.stem}.{'?' * len(plan.tables_key)}"):
        # It lists its tables. Those of a user's study that is gone would pass for new ones.
        for table in earlier.read_text(encoding="utf-8").split():
            (plan.folder / "tables" / table).unlink(missing_ok=True)
        earlier.unlink()
    write_results(plan, set(snakemake.input), plan.folder, progress)
    record_sources(plan, replace=True)
    stamp.write_text("\n".join(plan.table_names()), encoding="utf-8")
