"""The plan of a run: what it does with each dataset, and the files that this needs and gives."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from aggmap.datasets.sources import local_files
from aggmap.errors import InputError
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.config import resolve_config
from aggmap.plan.digest import file_digest
from aggmap.plan.experiments import DatasetRun, Measurement, plan_runs
from aggmap.plan.paths import WorkPaths
from aggmap.spec.base import own_file
from aggmap.spec.cell import Cell, MapFit, Task
from aggmap.spec.dataset import matching_paths
from aggmap.spec.digest import settings_digest


@dataclass(frozen=True)
class Result:
    """One thing that a report shows, and every file that must exist for it to be shown."""

    run: DatasetRun
    method: str
    what: str
    files: list[str]


class Plan:
    """All that a config asks for.

    Parameters
    ----------
    config : mapping
        As the user wrote it.
    workflow : Path
        The folder that holds ``resources``.
    """

    def __init__(self, config: Mapping[str, Any], workflow: Path):
        self.workflow = workflow
        self.config = resolve_config(config)
        written = self.config.as_written()
        catalogue = Catalogue(workflow, written)
        self.runs = runs = list(plan_runs(self.config, catalogue))
        self.folder = Path("results", self.config.name)
        self.paths = WorkPaths(self.folder / "work")

        # What a job's wildcards stand for.
        tasks = [run.task for run in runs]
        cells = [cell for run in runs for cell in run.cells]
        mapped = cells + [run.pictured for run in runs if run.pictured]
        maps = [cell.map_fit for cell in mapped if cell.map_fit]
        self.prepared = {(task.dataset, task.data_key): task for task in tasks}
        self.tasks = {(task.dataset, task.key): task for task in tasks}
        self.cells = {(cell.task.dataset, cell.key): cell for cell in cells}
        self.map_fits = {(fit.task.dataset, fit.key): fit for fit in maps}
        self.measurements = {
            (each.study.name, each.cell.task.dataset, each.cell.key, each.key): each
            for run in runs
            for each in run.measurements
        }

        names = [cell.name for cell in cells] + [it.method for run in runs for it in run.levels]
        self.methods = {name: catalogue.method_entry(name) for name in dict.fromkeys(names)}
        self.layouts = catalogue.layouts
        self.metrics = self.config.metrics
        self.rule_files = sorted({cell.method.rule for cell in cells if cell.method.rule})
        own_code = [metric.file for metric in self.metrics.values()]
        own_code += [own_file(study.address) for run in runs for study in run.studies.values()]
        self.key = settings_digest(
            written,
            {name: entry.as_written() for name, entry in self.methods.items()},
            [task.entry.to_dict() for task in tasks],
            [file_digest(file) for file in own_code],
        )
        self.follows_paper = any(task.protocol == "published" for task in tasks)
        claims = [file.read_bytes() for file in paper_files(workflow) if self.follows_paper]
        if self.config.conclusions:
            claims.append(conclusions_file(workflow).read_bytes())
        if any(each.reference for each in self.config.experiments):
            claims += [file.read_bytes() for file in stored_score_files(workflow)]
        self.tables_key = settings_digest(self.key, claims)
        self._check_files_exist()

    def results(self, task: Task | None = None) -> Iterator[Result]:
        """Those of one task, or else all."""
        paths = self.paths
        for run in self.runs:
            if task and (task.dataset, task.key) != (run.task.dataset, run.task.key):
                continue
            data = [paths.data(run.task), paths.splits(run.task)]
            yield Result(run, "", "data", data)
            if run.pictured:
                yield Result(run, "", "map", data + paths.maps(run.pictured.map_fit))
            for level in run.levels:
                yield Result(run, level.cell.name, str(level), data + self._trained(level.cell))
            for each in run.measurements:
                files = data + (self._trained(each.cell) if each.by_fold else [])
                files += paths.measured(each)
                yield Result(run, each.cell.final_name, each.study.name, files)
            for cell in run.final:
                files = [*data, *paths.maps(cell.map_fit), paths.final(cell)]
                if run.task.entry.predict:
                    files += [paths.new_samples(cell), paths.leading_features(cell)]
                yield Result(run, cell.final_name, "final", files)

    def work_files(self, task: Task | None = None, finished_only: bool = False) -> list[str]:
        """The intermediate files that the tables are made of."""
        needed = (
            result.files
            for result in self.results(task)
            if not finished_only or all(Path(file).exists() for file in result.files)
        )
        return sorted({file for files in needed for file in files})

    def table_names(self) -> list[str]:
        names = ["predictions.tsv.gz", "scores.tsv", "summary.tsv", "classes.tsv"]
        names += ["pairwise.tsv", "ranks.tsv", "pooled.tsv", "contrasts.tsv", "clinic.tsv"]
        for run in self.runs:
            studies = [level.study for level in run.levels if level.study]
            studies += [each.study for each in run.measurements]
            names += [f"{table}.tsv" for study in studies for table in study.table_names]
            if any(level.cell.members for level in run.levels):
                names.append("weights.tsv")
            if run.draws_samples:
                names.append("components.tsv")
            if run.task.entry.batch is not None or run.task.entry.leave_out is not None:
                names += ["cohorts.tsv", "cohort_classes.tsv"]
            if run.task.entry.batch is not None:
                names.append("within_batches.tsv")
            if run.experiment.reference:
                names += ["leaderboard.tsv", "leaderboard_scores.tsv"]
            if run.final and run.task.entry.predict:
                names += ["new_samples.tsv", "new_sample_features.tsv"]
            if any(cell.method.needs_few_features for cell in run.final):
                names.append("coefficients.tsv")
        if self.follows_paper:
            names.append("reproduction.tsv")
        if self.config.conclusions:
            names.append("conclusions.tsv")
        if self.audited():
            names.append("protocols.tsv")
        return list(dict.fromkeys(names))

    def audited(self) -> list[tuple[str, DatasetRun, DatasetRun]]:
        """Each method that meets a dataset under both protocols, with the published run first.

        Experiments can share a cell. Each cell counts once, with the first experiment that uses it.
        """
        cells: dict[str, dict[tuple[str, str], tuple[Cell, DatasetRun]]] = {
            "published": {},
            "strict": {},
        }
        for run in self.runs:
            for cell in run.compared:
                cells[cell.task.protocol].setdefault((cell.task.dataset, cell.key), (cell, run))
        pairs = product(cells["published"].values(), cells["strict"].values())
        return [
            (cell.name, published, strict)
            for (cell, published), (twin, strict) in pairs
            if (cell.task.dataset, cell.name) == (twin.task.dataset, twin.name)
        ]

    def map_file(self, run: DatasetRun, suffix: str = "map") -> str:
        """Relative to the results folder, as is `model_file`."""
        return f"maps/{self._stem(run)}.{suffix}"

    def model_file(self, run: DatasetRun, method: str) -> str:
        return f"models/{self._stem(run)}/{method}.model"

    def stored_files(self) -> list[str]:
        pictured = [run for run in self.runs if run.pictured]
        maps = [self.map_file(run, suffix) for run in pictured for suffix in ("map", "tsv")]
        models = [self.model_file(run, cell.final_name) for run in self.runs for cell in run.final]
        return maps + models

    def _trained(self, cell: Cell) -> list[str]:
        return self.paths.maps(cell.map_fit) + self.paths.folds(cell)

    def _stem(self, run: DatasetRun) -> str:
        several = len(self.config.experiments) > 1 or self.config.only is not None
        return f"{run.experiment.name}/{run.task.dataset}" if several else run.task.dataset

    def _check_files_exist(self) -> None:
        named = {f"datasets.{task.dataset}": dataset_files(task) for task in self.tasks.values()}
        for cell in self.cells.values():
            own = [cell.method.rule, *map(own_file, cell.method.addresses)]
            named[f"methods.{cell.name}"] = [file for file in own if file]
        for where, files in named.items():
            for file in files:
                if not Path(file).exists():
                    raise InputError(
                        f"Config, at {where}: there is no file {file!r}. Paths are relative to "
                        f"the working directory, {Path.cwd()}."
                    )


def paper_files(workflow: Path) -> list[Path]:
    """The paper's experiments, its claims, and the lists of features that they name."""
    published = workflow / "resources" / "published"
    config = workflow.parent / "config" / "paper.yaml"
    return [config, published / "claims.yaml", published / "features.yaml"]


def conclusions_file(workflow: Path) -> Path:
    return workflow / "resources" / "published" / "conclusions.yaml"


def stored_score_files(workflow: Path) -> list[Path]:
    return sorted((workflow.parent / "results" / "reference").glob("*.tsv"))


def dataset_files(task: Task) -> list[str]:
    return local_files(task.entry) + predict_files(task)


def predict_files(task: Task) -> list[str]:
    return matching_paths(task.entry.predict) if task.entry.predict else []


def method_files(cell: Cell) -> list[str]:
    """The user's files that a method reads: its code, its metric's, and any in its parameters."""
    searched = [value for grid in cell.method.grid for values in grid.values() for value in values]
    code = [*map(own_file, cell.method.addresses), cell.own_metric and cell.own_metric.file]
    return _files_among([*code, *cell.method.params.values(), *searched])


def layout_files(map_fit: MapFit) -> list[str]:
    return _files_among([own_file(map_fit.layout.estimator), *map_fit.layout.params.values()])


def measurement_files(measurement: Measurement) -> list[str]:
    """The user's files that a study reads: its code, any in its options, and what it may train."""
    study, cell = measurement.study, measurement.cell
    trained = () if measurement.by_fold else (cell, *cell.members)
    of_methods = [file for each in trained for file in method_files(each)]
    of_methods += [file for each in trained if each.map_fit for file in layout_files(each.map_fit)]
    return _files_among([own_file(study.address), *study.entry.values(), *of_methods])


def _files_among(values: Iterable[object]) -> list[str]:
    return sorted({it for it in values if isinstance(it, str) and "." in it and Path(it).is_file()})
