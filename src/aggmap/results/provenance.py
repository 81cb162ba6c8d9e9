"""Gather the `Provenance` of a run from its plan, its tables and what its jobs recorded."""

import platform
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from aggmap.benchmark.fold_result import FoldResult
from aggmap.benchmark.splits import Splits
from aggmap.datasets.record import Dataset
from aggmap.plan.experiments import DatasetRun
from aggmap.plan.job_records import JobRecord, imported_packages, jobs_behind
from aggmap.plan.plan import Plan
from aggmap.results.cohorts import groups_by_batch
from aggmap.results.keys import describe_cells
from aggmap.results.tables import Tables
from aggmap.spec.cell import Cell
from aggmap.spec.fit_record import FitRecord
from aggmap.spec.method import MethodSpec
from aggmap.spec.provenance import (
    DatasetRecord,
    ExperimentRecord,
    FinalModelRecord,
    Gap,
    Hardware,
    Job,
    MethodRecord,
    Provenance,
    Ranking,
    Software,
    StudyRecord,
    level_text,
)
from aggmap.stats.metrics import Metric
from aggmap.stats.own_metrics import all_metrics
from aggmap.studies import STUDIES


def describe_run(
    plan: Plan,
    available: Collection[str],
    datasets: Mapping[str, list[DatasetRecord]],
    ranks: list[pd.DataFrame],
    final_models: list[FinalModelRecord],
    missing: list[Gap],
    table_files: list[str],
) -> Provenance:
    """``datasets`` are by experiment, and ``available`` are the intermediate files used."""
    config, software = plan.config, _software(available)
    ranks_of = {table["experiment"].iloc[0]: table for table in ranks if len(table)}
    experiments = [
        ExperimentRecord(
            name=each.name,
            protocol=each.protocol,
            cut_down=each.cut_down,
            copy_of=each.copy_of or "",
            one_map=each.one_map,
            datasets=datasets[each.name],
            ranking=_ranking(ranks_of.get(each.name), datasets[each.name]),
        )
        for each in config.experiments
    ]
    versions = defaultdict(set)
    for name, version in (pair for each in software for pair in each.packages.items()):
        versions[name].add(version)
    return Provenance(
        name=config.name,
        seed=config.seed,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        revision=source_revision(),
        processor=_processor(),
        config=config.as_written(),
        methods={name: _describe_method(entry) for name, entry in plan.methods.items()},
        metrics=dict(plan.metrics),
        studies=_describe_studies(plan),
        experiments=experiments,
        final_models=final_models,
        unavailable=[gap(it, *use) for it in plan.runs for use in it.unavailable],
        missing=missing,
        tables=table_files,
        versions={name: ", ".join(sorted(versions[name])) for name in sorted(versions)},
        software=software,
    )


def gap(run: DatasetRun, method: str, what: str, why: str = "") -> Gap:
    experiment, dataset = run.experiment.name, run.task.dataset
    return Gap(experiment=experiment, dataset=dataset, method=method, what=what, why=why)


def describe_dataset(
    plan: Plan, run: DatasetRun, dataset: Dataset, splits: Splits, tables: Tables
) -> DatasetRecord:
    """``tables`` holds the run's own rows. The dataset is taken as a family of its own."""
    task, entry = run.task, run.task.entry
    tune_by = run.levels[0].cell.tune_by if run.levels else None
    scored = {method for part in tables.get("summary", []) for method in part["method"]}
    # An experiment without methods has the scores of its studies alone.
    names = ["summary"] if scored else [level.study_name for level in run.levels]
    metrics = []
    if tune_by and (parts := [part for name in names for part in tables.get(name, [])]):
        tuned_by = all_metrics(plan.metrics)[tune_by]
        metrics = _leading_metrics(pd.concat(parts), tuned_by, len(dataset.classes))
    checksums = dict(dataset.checksums)
    for cell in run.final if tables.get("new_samples") else ():
        if job := JobRecord.load(plan.paths.new_samples(cell)):
            checksums |= job.checksums
    fits = {cell.name: _fits(plan, cell) for cell in run.compared if cell.name in scored}
    for level in run.levels if metrics and not scored else ():
        for fold, fit in _fits(plan, level.cell).items():
            name = f"{level.study_name}={level_text(level.value)}/{fold}"
            own = fits.setdefault(level.cell.name, {})
            # A step that a study adds, such as a panel, is told by the study's own words.
            if _step_kinds(fit) == _step_kinds(next(iter(own.values()), fit)):
                own[name] = fit
    conclusions = {
        name: conclusion
        for name, study in run.studies.items()
        if tables.get(name) and (conclusion := study.conclude(pd.concat(tables[name])))
    }
    is_drawn_our_way = dataset.design == "cv" and not task.splitting.names_a_splitter
    return DatasetRecord(
        id=task.dataset,
        title=entry.title or task.dataset,
        credit=entry.credit,
        entry=entry.to_dict(),
        checksums=checksums,
        notes=dataset.notes,
        warnings=dataset.warnings,
        n_samples=len(dataset.table),
        n_groups=len(set(dataset.group_ids)),
        n_unlabelled=0 if dataset.unlabelled is None else len(dataset.unlabelled),
        n_features=dataset.table.shape[1],
        n_lost_features=dataset.n_lost_features,
        listed_features=entry.features is not None,
        missing_share=float(dataset.table.isna().to_numpy().mean()),
        classes={name: int((dataset.labels == name).sum()) for name in dataset.classes},
        batch_groups=groups_by_batch(dataset),
        transforms=entry.transforms,
        family=task.dataset,
        design=dataset.design,
        published_splits=task.protocol == "published" and not is_drawn_our_way,
        repeats=task.splitting.repeats,
        outer=len(splits.outer) // task.splitting.repeats,
        inner=len(set((splits.outer or [splits.whole])[0].inner)),
        tune_by=tune_by,
        pictures_only=not run.levels,
        metrics=metrics,
        explainer=_explainer(run) if tables.get("biomarkers") else None,
        fits=fits,
        hardware=_hardware(tables.get("scores", [])),
        cells=describe_cells(run, dataset, splits),
        tables=[name for name, parts in tables.items() if any(map(len, parts))],
        conclusions=conclusions,
    )


def _leading_metrics(summary: pd.DataFrame, tuned_by: Metric, n_classes: int) -> list[str]:
    """The first two that are defined, in an order that no score has a say in."""
    wanted = ["roc_auc", "accuracy"] if n_classes == 2 else ["accuracy", "roc_auc"]
    if not tuned_by.lower_is_better:
        wanted.insert(0, tuned_by.name)
    defined = set(summary.dropna(subset="mean")["metric"])
    return [metric for metric in dict.fromkeys(wanted) if metric in defined][:2]


def _fits(plan: Plan, cell: Cell) -> dict[str, FitRecord]:
    folds = FoldResult.all_in(plan.paths.folds(cell))
    return dict(sorted((fold.folder.name, record) for fold in folds if (record := fold.record())))


def _step_kinds(fit: Any) -> list[str]:
    """Of a `FitRecord` as JSON holds it."""
    return [step["kind"] for step in fit["steps"]]


def _explainer(run: DatasetRun) -> str:
    return run.studies["explain"].measured_with(run.task)["explainer"]


def _describe_method(entry: MethodSpec) -> MethodRecord:
    return MethodRecord.model_validate(entry.as_written() | {"grid": entry.grid})


def _describe_studies(plan: Plan) -> dict[str, StudyRecord]:
    """The built-in ones in their own order, and then the user's."""
    words = {name: study.words for run in plan.runs for name, study in run.studies.items()}
    for level in (level for run in plan.runs for level in run.levels):
        if level.study and (title := level.study.level_title(level.value, plan.layouts)):
            record = words[level.study.name]
            titles = record.level_titles | {level_text(level.value): title}
            words[level.study.name] = record.model_copy(update={"level_titles": titles})
    return {name: words[name] for name in [*STUDIES, *words] if name in words}


def _ranking(ranks: pd.DataFrame | None, datasets: list[DatasetRecord]) -> Ranking | None:
    """By the metric that leads on most datasets."""
    if ranks is None:
        return None
    leading = Counter(dataset.metrics[0] for dataset in datasets if dataset.metrics)
    metric = max(ranks["metric"], key=lambda name: (leading[name], name == "accuracy"))
    rows = ranks[ranks["metric"] == metric]
    counts = rows[["n_datasets", "n_independent"]].iloc[0].to_dict()
    return Ranking(metric=metric, n_methods=len(rows), **counts)


def _hardware(scores: Iterable[pd.DataFrame]) -> list[Hardware]:
    folds: Counter[tuple[str, str, str]] = Counter()
    for cell in scores:
        fits = cell[cell["device"] != ""].drop_duplicates(["repeat", "fold"])
        folds.update(zip(fits["method"], fits["backend"], fits["device"], strict=True))
    return [
        Hardware(method=method, backend=backend, device=device, n_folds=count)
        for (method, backend, device), count in folds.items()
    ]


def _software(outputs: Collection[str]) -> list[Software]:
    """Of the jobs behind ``outputs``, and of this one, which computes the tables."""
    jobs = defaultdict(list)
    jobs[tuple(imported_packages().items())].append(Job(rule="collect_results", output="tables"))
    for record in jobs_behind(outputs):
        job = Job(**{name: getattr(record, name) for name in Job.model_fields})
        jobs[tuple(record.packages.items())].append(job)
    return [Software(packages=dict(packages), jobs=own) for packages, own in jobs.items()]


def source_revision() -> str | None:
    """The commit of the checkout that the library runs from, if it does."""
    checkout = Path(__file__).parents[3]
    if not (checkout / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.check_output(command, cwd=checkout, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _processor() -> str:
    """Linux names the model only in /proc."""
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    return named[1] if named else platform.processor()
