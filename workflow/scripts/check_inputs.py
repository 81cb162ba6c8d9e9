import sys
from pathlib import Path

from job import job

from aggmap.benchmark.splits import load_split_data
from aggmap.plan.checks import check_run
from aggmap.stats.own_metrics import check_metric, own_metric

with job(quiet=False, recorded=False) as snakemake:
    plan = snakemake.params.plan
    warnings = []
    for run in plan.runs:
        files = plan.paths.data(run.task), plan.paths.splits(run.task)
        dataset, splits = load_split_data(*files)
        check_run(run, dataset, splits, plan.config.methods)
        for name, spec in plan.metrics.items():
            if splits.outer:
                check_metric(own_metric(name, spec), len(dataset.classes))
        for warning in dataset.warnings:
            warnings.append(f"Warning: Dataset {run.task.dataset!r}: {warning}\n")
    text = "".join(dict.fromkeys(warnings))
    print(text, end="", file=sys.stderr)
    Path(snakemake.output.flag).write_text(text, encoding="utf-8")
