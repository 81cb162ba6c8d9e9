from job import job, whole_folder

from aggmap.collect import write_results
from aggmap.report.outline import write_report

with job(recorded=False) as snakemake, whole_folder(snakemake.output.folder) as folder:
    write_results(snakemake.params.plan, set(snakemake.input), folder)
    write_report(folder)
