"""Time every built-in method, study and stage through the workflow, on one core.

    python benchmarks/workflow.py cov_d '{table: a.parquet, labels: a.csv, label: stage}'
    python benchmarks/workflow.py wdbc --methods lgr --studies --against ../released --tsv t.tsv

A table is the id of a built-in dataset, a dataset's entry in YAML, or a .yaml file with one. The
comparison runs first. Then the final models and each study are added in turn, so that each of these
steps is charged only for its own jobs. New samples are predicted if the entry has `predict`.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import yaml
from measuring import ONE_THREAD

from aggmap.datasets.sources import local_files
from aggmap.explain.shapley import MOST_FEATURES
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.studies import STUDIES

HERE = Path(__file__).resolve().parent
# These train every method again at each level, so they are timed on few.
RETRAINING = ("imbalance", "label_noise")


def main():
    options = parse_arguments()
    checkouts = {"this": HERE.parent} | {str(path): path.resolve() for path in options.against}
    rows = []
    for table in options.tables:
        name, entry = read_entry(table)
        for label, checkout in checkouts.items():
            with tempfile.TemporaryDirectory() as folder:
                for step, config in steps(name, entry, options):
                    about = {"checkout": label, "table": name, "step": step}
                    rows += [about | job for job in run(checkout, config, Path(folder))]
                    print(*about.values(), "done", file=sys.stderr)

    grouped = pd.DataFrame(rows).groupby(
        ["table", "step", "rule", "method", "checkout"], sort=False
    )
    times = grouped.agg(
        jobs=("cpu", "size"), cpu_seconds=("cpu", "sum"), peak_gb=("gb", "max"), ok=("ok", "all")
    ).round(2)
    if options.tsv:
        times.to_csv(options.tsv, sep="\t")
    print(times.unstack("checkout", sort=False).to_string(), end="\n\n")
    print(times.groupby(["table", "checkout"], sort=False)["cpu_seconds"].sum().to_string())
    sys.exit(0 if times["ok"].all() else "Some steps failed, so their times are too low.")


def parse_arguments():
    workflow = HERE.parent / "workflow"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="+")
    methods = list(Catalogue(workflow, {}).built_in["method"])
    parser.add_argument("--methods", nargs="+", default=methods, metavar="ID", help="default: all")
    parser.add_argument(
        "--studies",
        nargs="*",
        choices=["final", *STUDIES],
        help="default: `final` and all that the table allows",
    )
    parser.add_argument(
        "--retrained",
        nargs="+",
        default=["lgr"],
        metavar="ID",
        help=f"the methods of {' and '.join(RETRAINING)} (default: lgr)",
    )
    parser.add_argument("--outer", type=int, default=5, help="outer folds (default: 5)")
    parser.add_argument("--inner", type=int, default=5, help="inner folds (default: 5)")
    parser.add_argument("--max-epochs", type=int, help="cut every network's training short")
    parser.add_argument(
        "--against", nargs="+", type=Path, default=[], metavar="CHECKOUT", help="time these too"
    )
    parser.add_argument("--tsv", type=Path, help="also write the table here")
    return parser.parse_args()


def read_entry(table):
    """A name, and a dataset's entry whose files are found from any directory."""
    is_file = table.endswith((".yaml", ".yml"))
    given = yaml.safe_load(Path(table).read_text() if is_file else table)
    if isinstance(given, str):
        return given, {}
    files, text = local_files(DatasetSpec.parse(given)), json.dumps(given)
    for file in {*files, given.get("predict")} - {None}:
        text = text.replace(json.dumps(file), json.dumps(str(Path(file).resolve())))
    return re.sub(r"\W", "_", Path(files[0]).name), json.loads(text)


def steps(name, entry, options):
    """Each step's name and config."""
    shared = {
        "name": "timed",
        "cv": {"outer": options.outer, "inner": options.inner},
        "datasets": {name: entry} if entry else {},
    }
    comparison = {"datasets": [name], "methods": options.methods, "final": []}
    if options.max_epochs:
        comparison["max_epochs"] = options.max_epochs
    yield "comparison", shared | {"run": comparison}
    studies = allowed_studies(name, shared) if options.studies is None else options.studies
    for study in studies:
        changes = {"final": options.methods} if study == "final" else {"studies": [study]}
        if study in RETRAINING:
            changes["methods"] = options.retrained
        yield study, shared | {"run": comparison | changes}


def allowed_studies(name, config):
    workflow = HERE.parent / "workflow"
    task = Task(name, "strict", Catalogue(workflow, config).dataset(name, "strict"))
    n_features = task.entry.expect.features or float("inf")
    allowed = {
        "restructuring": task.has_images,
        "annotation": bool(task.entry.feature_facts),
        # Shapley values are refused for a wide table.
        "explainers": n_features <= MOST_FEATURES,
    }
    return ["final", *(study for study in STUDIES if allowed.get(study, True))]


def run(checkout, config, folder):
    """A record of each job, and one of Snakemake, which is charged for all that is left."""
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    hooks, records = folder / "hooks", folder / "records.jsonl"
    hooks.mkdir(exist_ok=True)
    shutil.copyfile(HERE / "measuring.py", hooks / "measuring.py")
    # Every Python process imports this first, so a checkout needs no support for being timed.
    hook = f"import atexit, measuring; atexit.register(measuring.record_job, {str(records)!r})"
    (hooks / "sitecustomize.py").write_text(hook)
    records.write_text("")

    command = [sys.executable, "-m", "snakemake", "--snakefile", checkout / "Snakefile"]
    command += ["--configfile", "config.yaml", "--cores", "1", "--keep-going"]
    path = {"PYTHONPATH": os.pathsep.join([str(checkout / "src"), str(hooks)])}
    before = children_seconds()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | ONE_THREAD | path, capture_output=True, text=True
    )
    total = children_seconds() - before
    if done.returncode:
        print(done.stderr[-3000:], file=sys.stderr)
    *jobs, snakemake = map(json.loads, records.read_text().splitlines())
    jobs = [job | {"ok": True} for job in jobs if job["rule"]]
    rest = total - sum(job["cpu"] for job in jobs)
    return [*jobs, snakemake | {"rule": "snakemake", "cpu": rest, "ok": not done.returncode}]


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
