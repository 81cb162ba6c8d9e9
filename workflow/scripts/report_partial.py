from job import job, whole_folder

from aggmap.benchmark.results import write_results
from aggmap.report.page import write_report

with job() as snakemake, whole_folder(snakemake.output.folder) as folder:
    write_results(snakemake.params.plan, set(snakemake.input), folder)
    tables, provenance = folder / "tables", folder / "provenance.json"
    write_report(folder, tables, provenance, folder / "report.html", folder / "figures")
