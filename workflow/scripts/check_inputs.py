from pathlib import Path

from job import job

from aggmap.benchmark.splits import load_split_data
from aggmap.plan.checks import check_run
from aggmap.stats.own_metrics import check_metric, own_metric
from aggmap.terminal.overview import cost_overview, dataset_overview

with job(recorded=False) as snakemake:
    plan = snakemake.params.plan
    paragraphs = []
    for run in plan.runs:
        files = plan.paths.data(run.task), plan.paths.splits(run.task)
        dataset, splits = load_split_data(*files)
        check_run(run, dataset, splits, plan.config.methods)
        for name, spec in plan.metrics.items():
            if splits.outer:
                check_metric(own_metric(name, spec), len(dataset.classes))
        paragraphs.append(dataset_overview(run.task, dataset, splits))
    paragraphs += [cost_overview(plan), "No fault was found in the inputs."]
    text = "\n\n".join(dict.fromkeys(paragraphs))
    Path(snakemake.output.flag).write_text(text + "\n", encoding="utf-8")
