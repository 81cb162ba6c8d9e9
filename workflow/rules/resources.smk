# Memory and run time: from the size of the job's own work, and raised when an attempt fails.

from collections import defaultdict

from aggmap.plan import limits, sizing
from aggmap.plan.unfinished import last_saved
from aggmap.spec.sizes import Part

MOST_RAISES, MOST_ATTEMPTS = 3, 100
saved_before = defaultdict(float)


def ceiling():
    """The minutes that no job may ask for more of: the profile's resource `max_runtime`."""
    given = workflow.global_resources.get("max_runtime")
    return int(given.value) if given and given.value else limits.DEFAULT_CEILING_MINUTES


def run_time(seconds, jobs_in_a_row=1):
    """A rule's limit, from the function ``seconds`` that estimates one of its jobs."""

    def minutes(wildcards, attempt, rulename):
        if attempt > 1 and workflow.is_main_process:
            retry_while_advancing(workflow.get_rule(rulename), wildcards, attempt)
        wanted = min(attempt, MOST_RAISES) * limits.minutes(seconds(wildcards))
        return max(1, min(wanted, ceiling() // jobs_in_a_row))

    return minutes


def retry_while_advancing(its_rule, wildcards, attempt):
    """If the last attempt saved progress, let another follow this one, beyond `--retries`.

    That is how work finishes that outlasts the ceiling, however wrong its estimate was.
    """
    output = str(its_rule.expand_output(wildcards)[0][0])
    if (saved := last_saved(output)) > saved_before[output]:
        saved_before[output] = saved
        its_rule.restart_times = max(its_rule.restart_times, min(attempt, MOST_ATTEMPTS - 1))


def tasks_of(wildcards):
    """Those of the job's dataset, or of the whole run if the job has none."""
    name = wildcards.get("dataset")
    return [each for each in plan.tasks.values() if name in (None, each.dataset)]


def table_memory(wildcards, attempt):
    largest = max(limits.memory_mb([each], paths) for each in tasks_of(wildcards))
    return min(attempt, MOST_RAISES) * largest


def map_memory(wildcards, attempt):
    fit = map_fit(wildcards)
    needed = limits.memory_mb(fit.prefit.pool or [fit.task], paths, maps=True)
    return min(attempt, MOST_RAISES) * needed


def table_seconds(wildcards):
    return sum(sizing.map_seconds(each, paths.size(each)) for each in tasks_of(wildcards))


def mapping_seconds(wildcards):
    fit = map_fit(wildcards)
    size = paths.size(fit.task)
    return items_in(wildcards.part, sizing.n_maps(fit, size)) * sizing.map_seconds(fit.task, size)


def training_seconds(wildcards):
    """For the folds of the job's part or else one fold, less what tuning jobs do."""
    this, size = cell_and_size(wildcards)
    each = sizing.refit_seconds if sizing.tuning_parts(this, size) else sizing.fold_seconds
    return folds_in_job(wildcards) * each(this, size)


def tuning_seconds(wildcards):
    this, size = cell_and_size(wildcards)
    return sizing.tuning_seconds(this, size) / Part.parse(wildcards.fits).count


def measuring_seconds(wildcards):
    if n_reruns := study(wildcards).n_reruns:
        return items_in(wildcards.part, n_reruns) * sizing.rerun_seconds(*cell_and_size(wildcards))
    each = study(wildcards).relative_cost * sizing.fold_seconds(*cell_and_size(wildcards))
    return folds_in_job(wildcards) * each


def cell_and_size(wildcards):
    this = cell(wildcards)
    return this, paths.size(this.task)


def folds_in_job(wildcards):
    this, size = cell_and_size(wildcards)
    part = wildcards.get("part", WHOLE_PART)
    return 1 if part == WHOLE_PART else items_in(part, sizing.n_folds(this.task, size))


def items_in(part, total):
    return len(range(total)[Part.parse(part).items])


def every_core(wildcards):
    return workflow.cores if workflow.local_exec else 1


# The SLURM profile submits two such jobs as one, which asks for the sum of their limits.
table_minutes = run_time(table_seconds, jobs_in_a_row=2)
