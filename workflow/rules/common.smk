# The plan, and the functions through which rules look things up in it.

import gc
import os
import re
import shutil
from itertools import product
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from aggmap.datasets.sources import local_files, remote_files
from aggmap.errors import InputError
from aggmap.plan.config import describes_experiment
from aggmap.plan.digest import file_digest, source_digest
from aggmap.plan.environment import conda_environment
from aggmap.plan.lock import hold_lock
from aggmap.plan.plan import Plan, layout_files, measurement_files, method_files, predict_files
from aggmap.plan.repeated_keys import refuse_repeated_keys
from aggmap.plan.yaml_blocks import merge
from aggmap.plan.yaml_blocks import read_yaml
from aggmap.spec.sizes import WHOLE_PART
from aggmap.plan.sources import record_sources, sources_changed
from aggmap.plan.task_size import is_declared

# Planning makes many objects that last, so frequent collections would only rescan them.
gc.set_threshold(100_000)

WORKFLOW = Path(str(workflow.current_basedir)).parent
SCRIPTS = WORKFLOW / "scripts"


def make_plan():
    for file in map(Path, workflow.configfiles):
        if file.is_file():  # not a pipe, nor a path from before a change of `workdir`
            refuse_repeated_keys(file)
    given = config
    if not describes_experiment(given):
        default = workflow.source_path("../../config/config.yaml")
        given = merge(read_yaml(Path(default)), given)
    return Plan(given, WORKFLOW)


def environment_file():
    file = WORKFLOW.parent / "envs" / "environment.yaml"
    if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
        return conda_environment(file, Path(".snakemake", "aggmap").resolve())
    return file


try:
    plan = make_plan()
    ENVIRONMENT = str(environment_file())
except InputError as error:
    raise WorkflowError(str(error)) from None
paths = plan.paths
RESULTS = plan.folder.as_posix()
# Jobs watch this process, and end if it is killed.
os.environ.update(AGGMAP_SNAKEMAKE_PID=str(os.getpid()))


wildcard_constraints:
    dataset=r"\w[\w.-]*",
    method=r"\w[\w.-]*",
    study="|".join(sorted({name for name, *_ in plan.measurements})) or "(?!)",
    key="[0-9a-f]{10}",
    options="[0-9a-f]{10}",
    part=rf"\d+of\d+|{WHOLE_PART}",
    fits=r"\d+of\d+",
    fold=r"repeat\d+-fold\d+",


def log_for(output):
    """An intermediate file's log has the same path, under logs/."""
    return f"{RESULTS}/logs{output.removeprefix(paths.root)}.log"


def code_of(script, reports=False):
    """Snakemake does not see edits to imported modules, so rules carry their digest."""
    return lambda wildcards: source_digest(SCRIPTS / script, reports=reports)


def method_code_of(script):
    """As `code_of`, with the code of the job's own method and of the metric that tunes it."""

    def digest(wildcards):
        this = cell(wildcards)
        unused = () if this.method.layout else ("aggmap.benchmark.mapping", "aggmap.maps.geometry")
        addresses = this.method.addresses + ((this.own_metric.function,) if this.own_metric else ())
        return source_digest(SCRIPTS / script, addresses, metric=this.tune_by, skip=unused)

    return digest


def layout_code(wildcards):
    return source_digest(SCRIPTS / "fit_maps.py", (map_fit(wildcards).layout.estimator,))


def study_code(wildcards):
    this, addresses = cell(wildcards), (study(wildcards).address,)
    for each in (this, *this.members):
        addresses += each.method.addresses
    metric = study(wildcards).retunes_by(this)
    if this.own_metric and metric == this.tune_by:
        addresses += (this.own_metric.function,)
    return source_digest(SCRIPTS / "measure_study.py", addresses, metric=metric)


def content_of(files):
    """The digests of the user's files that the function ``files`` lists."""
    return lambda wildcards: [file_digest(file) for file in files(wildcards)]


# What a job's wildcards stand for.


def preparation(wildcards):
    return plan.prepared[wildcards.dataset, wildcards.key].entry.preparation


def public_files(wildcards):
    return remote_files(preparation(wildcards))


def task(wildcards):
    return plan.tasks[wildcards.dataset, wildcards.key]


def map_fit(wildcards):
    return plan.map_fits[wildcards.dataset, wildcards.key]


def cell(wildcards):
    return plan.cells[wildcards.dataset, wildcards.key]


def measurement(wildcards):
    return plan.measurements[wildcards.study, wildcards.dataset, wildcards.key, wildcards.options]


def study(wildcards):
    return measurement(wildcards).study


def whole_plan(wildcards):
    return plan


# Patterns for the methods that a rule serves.


def ids_where(test):
    ids = {each.name for each in plan.cells.values() if test(each)}
    return "|".join(map(re.escape, sorted(ids))) or "(?!)"


def network_ids():
    return ids_where(lambda each: each.method.is_network)


def ensemble_ids():
    return ids_where(lambda each: each.members)


def trained_ids():
    return ids_where(lambda each: not each.members)


# Inputs.


def as_inputs(files):
    """Snakemake takes braces for wildcards. Such a file is followed by its digest alone."""
    return [file for file in files if "{" not in file]


def receipts(wildcards):
    return paths.receipts(plan.prepared[wildcards.dataset, wildcards.key])


def table_files(wildcards):
    return local_files(preparation(wildcards))


def tables_to_prepare(wildcards):
    """The user's tables. Without its records Snakemake sees no edit, so then we force the job."""
    this = plan.prepared[wildcards.dataset, wildcards.key]
    (data,), _ = rules.prepare_dataset.rule.expand_output(wildcards)
    if workflow.is_main_process and not workflow.persistence.metadata(data):
        if sources_changed(plan, this):
            workflow.dag.forcefiles.add(data)
    return as_inputs(table_files(wildcards))


def own_method_files(wildcards):
    return method_files(cell(wildcards))


def own_layout_files(wildcards):
    return layout_files(map_fit(wildcards))


def prepared_data(wildcards):
    return paths.data(task(wildcards))


def files_to_check(wildcards):
    files = [file for each in plan.cells.values() for file in method_files(each)]
    for run in plan.runs:
        files += [*split_data(run.task).values(), *predict_files(run.task)]
    return as_inputs(sorted(set(files)))


def split_data(task):
    return {"data": paths.data(task), "splits": paths.splits(task)}


def map_inputs(wildcards):
    fit = map_fit(wildcards)
    pool = [paths.data(each) for each in fit.prefit.pool]
    return {**split_data(fit.task), "pool": pool, "files": as_inputs(layout_files(fit))}


def cell_data(wildcards):
    return split_data(cell(wildcards).task)


def training_inputs(wildcards):
    this = cell(wildcards)
    return {
        **split_data(this.task),
        "maps": paths.maps(this.map_fit),
        "files": as_inputs(method_files(this)),
    }


def fitted_folds(wildcards):
    return paths.folds(cell(wildcards))


def folds_by_member(wildcards):
    return {each.name: paths.folds(each) for each in cell(wildcards).members}


def member_folds(wildcards):
    return [part for parts in folds_by_member(wildcards).values() for part in parts]


def member_models(wildcards):
    return [paths.final(each) for each in cell(wildcards).members]


def own_study_files(wildcards):
    return measurement_files(measurement(wildcards))


def measurement_inputs(wildcards):
    this, needed = cell(wildcards), study(wildcards).inputs(cell(wildcards).task)
    folds = [paths.of(paths.FOLDS, this, part=wildcards.part)]
    if wildcards.part == WHOLE_PART:
        folds = paths.folds(this)
    fitted = {"maps": paths.maps(this.map_fit), "folds": folds, "final": [paths.final(this)]}
    return {
        **split_data(this.task),
        **{name: files if name in needed else [] for name, files in fitted.items()},
        "files": as_inputs(own_study_files(wildcards)),
    }


def new_samples(wildcards):
    return predict_files(cell(wildcards).task)


def data_of_cell(wildcards):
    return paths.data(cell(wildcards).task)


def new_sample_inputs(wildcards):
    return as_inputs(new_samples(wildcards))


def inner_fits(wildcards):
    return paths.tuned(cell(wildcards), wildcards.get("part", WHOLE_PART))


def measured_size(task):
    """A run waits for a table of unknown size to be split, and plans its jobs then.

    A dry run goes by a guess instead, so that it still shows every stage.
    """
    if not is_declared(task) and workflow.is_main_process and not workflow.dryrun:
        checkpoints.split_dataset.get(dataset=task.dataset, key=task.key)
    return paths.size(task)


def work_of(task):
    """One input function for each task, so that none waits for another's table."""

    def files(wildcards):
        measured_size(task)
        return plan.work_files(task)

    return files


def finished_work(wildcards):
    return plan.work_files(finished_only=True)


def returned_probabilities(wildcards):
    """What a user's rule has to write for each fold, once the folds are known."""
    this = cell(wildcards)
    folds = product(range(this.task.splitting.repeats), range(measured_size(this.task).outer))
    return [
        paths.of(fold_probabilities(this.name), this, fold=f"repeat{repeat}-fold{number}")
        for repeat, number in folds
    ]


# For users' own rules: see docs/adding-methods.md.


def fold_table(name):
    """The exported table "train", "labels" or "test" of a job's fold."""

    def path(wildcards):
        folder = paths.of(paths.EXCHANGE, cell(wildcards), fold=wildcards.fold)
        return f"{folder}/{name}.tsv"

    return path


def fold_probabilities(method):
    """Where the rule of ``method`` writes a fold's class probabilities."""
    return f"{paths.EXCHANGE.replace('{method}', method)}/probabilities.tsv"


def fold_log(method):
    return log_for(fold_probabilities(method))
