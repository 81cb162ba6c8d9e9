from pathlib import Path

from job import job

from aggmap.report.markdown import write_markdown
from aggmap.report.page import write_report

with job() as snakemake:
    provenance, output = Path(snakemake.input.provenance), snakemake.output
    results, tables = provenance.parent, provenance.parent / "tables"
    write_report(results, tables, provenance, Path(output.page), Path(output.figures))
    write_markdown(tables, provenance, Path(output.markdown))
