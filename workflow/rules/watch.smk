# What happens around the jobs: the lock, progress in the terminal, and the run's last words.

from snakemake_logger_plugin_aggmap import LogHandler

from aggmap.terminal.steps import Step
from aggmap.terminal.watcher import Hooks, RunWatcher

ESTIMATES = {
    "fit_maps": mapping_seconds,
    **dict.fromkeys(["collect_results", "write_report"], table_seconds),
    **dict.fromkeys(["tune_folds", "tune_network"], tuning_seconds),
    **dict.fromkeys(["evaluate_folds", "evaluate_network"], training_seconds),
    **dict.fromkeys(["fit_final_model", "fit_final_network"], training_seconds),
    **dict.fromkeys(["measure_study", "add_test_noise"], measuring_seconds),
}


def start_run():
    try:
        hold_lock(plan.folder)
    except InputError as error:
        raise WorkflowError(str(error)) from None
    drop_default_rate_limit()
    record_sources(plan, replace=False)


def stop_run():
    # No receipt outlives a run, so the next one verifies a download before it reads it.
    shutil.rmtree(paths.RECEIPTS, ignore_errors=True)
    gc.freeze()  # or the interpreter would scan every object as it exits


def drop_default_rate_limit():
    """Under any limit, each finished job leaves Snakemake a timer that wakes it every second.

    After a few hundred jobs that takes a whole core, and no option turns the limit off.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def step_of(job):
    wildcards, estimate = job.wildcards, ESTIMATES.get(job.rule.name)
    dataset = wildcards.get("dataset", "")
    # A user's own rule has no wildcard for its method.
    this = plan.cells.get((dataset, wildcards.get("key")))
    method = wildcards.get("method", this.name if this else "")
    return Step(job.rule.name, dataset, method, estimate(wildcards) if estimate else 0)


def unfinished_steps():
    return {job.jobid: step_of(job) for job in workflow.dag.needrun_jobs()}


def count_jobs():
    return len(workflow.dag)


def needed_outputs():
    return {str(file) for job in workflow.dag.jobs for file in job.output}


def watch_run():
    plugins = workflow.logger_manager.get_log_handlers()
    calm = any(isinstance(each, LogHandler) and each.writes_to_stream for each in plugins)
    hooks = Hooks(start_run, stop_run, unfinished_steps, count_jobs, needed_outputs)
    logger.addHandler(
        RunWatcher(plan, hooks, calm=calm, quiet=bool(workflow.output_settings.quiet))
    )


if workflow.is_main_process and not workflow.output_settings.dryrun:
    watch_run()
