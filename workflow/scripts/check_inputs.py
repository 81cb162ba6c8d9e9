from pathlib import Path

from job import job

from aggmap.benchmark.checks import check_trial
from aggmap.benchmark.splits import load_split_data

with job() as snakemake:
    plan = snakemake.params.plan
    for trial in plan.trials:
        files = plan.paths.data(trial.task), plan.paths.splits(trial.task)
        check_trial(trial, *load_split_data(*files))
    Path(snakemake.output.flag).touch()
