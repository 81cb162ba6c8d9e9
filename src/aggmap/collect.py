"""Fill a results folder from a run's intermediate files: tables, maps, models and provenance."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import pandas as pd

from aggmap.archive import StrPath
from aggmap.benchmark.mapping import whole_map
from aggmap.benchmark.progress import UNSAVED, Progress
from aggmap.benchmark.splits import load_split_data
from aggmap.datasets.overlap import Fingerprint, find_families
from aggmap.datasets.record import Dataset
from aggmap.paper.audit import protocol_tables
from aggmap.paper.claims import Paper
from aggmap.paper.conclusions import conclusion_table, find_outcomes, read_conclusions
from aggmap.paper.reproduction import reproduction_table
from aggmap.plan.experiments import DatasetRun
from aggmap.plan.plan import Plan
from aggmap.results.leaderboard import leaderboard_tables
from aggmap.results.pictures import examples
from aggmap.results.provenance import describe_dataset, describe_run, gap
from aggmap.results.tables import RunTables, Tables
from aggmap.spec.provenance import DatasetRecord, FinalModelRecord
from aggmap.stats.own_metrics import all_metrics
from aggmap.stats.significance import Families, pool_differences, rank_methods
from aggmap.studies import TABLE_NAMES
from aggmap.studies.findings import Findings
from aggmap.tsv import write_tsv


def write_results(
    plan: Plan, available: Collection[str], folder: Path, progress: Progress = UNSAVED
) -> None:
    """Use the ``available`` intermediate files, and record what the lack of others leaves out."""
    finished: defaultdict[int, set[tuple[str, str]]] = defaultdict(set)
    missing, final_models = [], []
    for result in plan.results():
        if all(file in available for file in result.files):
            finished[id(result.run)].add((result.method, result.what))
        else:
            missing.append(gap(result.run, result.method, result.what))

    tables: Tables = defaultdict(list)
    records: defaultdict[str, list[DatasetRecord]] = defaultdict(list)  # by experiment
    fingerprints: defaultdict[str, dict[str, Fingerprint]] = defaultdict(dict)
    for number, run in enumerate(plan.runs):
        done, experiment = finished[id(run)], run.experiment.name
        if ("", "data") not in done:
            continue
        files = plan.paths.data(run.task), plan.paths.splits(run.task)
        dataset, splits = load_split_data(*files)
        fingerprints[experiment][run.task.dataset] = Fingerprint.of(dataset)
        stored: dict[str, object] = {"panels": _store_panels(plan, run, done, folder)}
        if ("", "map") in done:
            stored |= _store_map(plan, run, dataset, folder)
        else:
            _move_aside(folder, plan.map_file(run))
            _move_aside(folder, plan.map_file(run, "tsv"))
        final_models += _store_models(plan, run, done, folder)
        gathered = progress.once(f"run{number}", RunTables(plan, run, dataset, splits, done).gather)
        for name, parts in gathered.items():
            tables[name] += parts
        record = describe_dataset(plan, run, dataset, splits, gathered)
        records[experiment].append(record.model_copy(update=stored))

    families = {name: find_families(datasets) for name, datasets in fingerprints.items()}
    for name, family_of in families.items():
        records[name] = [it.model_copy(update={"family": family_of[it.id]}) for it in records[name]]
    rank = partial(rank_methods, metrics=all_metrics(plan.metrics))
    tables["ranks"] = _by_experiment(rank, tables["summary"], families)
    tables["pooled"] = _by_experiment(pool_differences, tables["pairwise"], families)
    tables["protocols"] = list(protocol_tables(plan, tables["predictions"]))
    for name, rows in leaderboard_tables(plan, records, tables):
        tables[name].append(rows)
    if plan.follows_paper:
        tables["reproduction"] = [reproduction_table(Paper(plan.workflow), plan.runs, tables)]
    if plan.config.conclusions:
        conclusions = read_conclusions(plan.workflow)
        outcomes = find_outcomes(conclusions, tables, families)
        tables["conclusions"] = [conclusion_table(conclusions, outcomes)]
    written = _write_tables(plan, tables, folder / "tables")
    ranks = tables["ranks"]
    describe_run(plan, available, records, ranks, final_models, missing, written).save(folder)


def _store_map(plan: Plan, run: DatasetRun, dataset: Dataset, folder: Path) -> dict[str, str]:
    assert run.pictured
    files = {"map": plan.map_file(run), "examples": plan.map_file(run, "examples.tsv")}
    (folder / files["map"]).parent.mkdir(parents=True, exist_ok=True)
    layout = whole_map(run.pictured, dataset, plan.paths.maps(run.pictured.map_fit))
    layout.save(folder / files["map"])
    positions = layout.positions_.rename_axis("feature").reset_index()
    write_tsv(positions, folder / plan.map_file(run, "tsv"))
    write_tsv(examples(dataset), folder / files["examples"])
    return files


def _store_panels(
    plan: Plan, run: DatasetRun, done: Collection[tuple[str, str]], folder: Path
) -> dict[str, str]:
    stored = {}
    for each in run.measurements:
        name, panel = each.study.name, Findings.saved_panel(plan.paths.measured(each)[0])
        if (each.cell.final_name, name) in done and panel:
            stored[name] = _copy(panel, folder, plan.map_file(run, f"{name}.panel"))
    return stored


def _copy(source: StrPath, folder: Path, name: str) -> str:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, folder / name)
    return name


def _move_aside(folder: Path, pattern: str) -> None:
    """What an earlier run left may have learnt from other data, but may be the only copy."""
    for file in list(folder.glob(pattern)):
        target = folder / "earlier" / file.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)


def _store_models(
    plan: Plan, run: DatasetRun, done: Collection[tuple[str, str]], folder: Path
) -> list[FinalModelRecord]:
    _move_aside(folder, plan.model_file(run, "*"))
    stored = []
    for cell in run.final:
        if ((name := cell.final_name), "final") in done:
            path = _copy(plan.paths.final(cell), folder, plan.model_file(run, name))
            stored.append(FinalModelRecord(dataset=run.task.dataset, method=name, path=path))
    return stored


def _by_experiment(
    over_datasets: Callable[[pd.DataFrame, Families], pd.DataFrame],
    parts: list[pd.DataFrame],
    families: dict[str, dict[str, str]],
) -> list[pd.DataFrame]:
    if not parts:
        return []
    keys = ["experiment", "protocol", "cut_down"]
    results = [
        over_datasets(rows, families[values[0]]).assign(**dict(zip(keys, values, strict=True)))
        for values, rows in pd.concat(parts).groupby(keys, sort=False)
    ]
    return [each[[*keys, *each.columns.drop(keys)]] for each in results]


def _write_tables(plan: Plan, tables: Tables, folder: Path) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    # A table of a study that is no longer run would pass for a result of this run.
    for name in TABLE_NAMES:
        (folder / f"{name}.tsv").unlink(missing_ok=True)
    empty = pd.DataFrame(columns=["experiment", "dataset", "protocol", "method", "cut_down"])
    written = []
    for file in plan.table_names():
        parts = tables[file.partition(".")[0]]
        write_tsv(pd.concat(parts) if parts else empty, folder / file)
        if parts:
            written.append(file)
    return written
