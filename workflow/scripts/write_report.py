from pathlib import Path

from job import job

from aggmap.report.outline import write_report

with job(recorded=False) as snakemake:
    write_report(Path(snakemake.input.provenance).parent)
