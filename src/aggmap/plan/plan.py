"""The plan of a run: its trials, and the files that they need and give."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from aggmap.datasets.sources import local_files
from aggmap.errors import InputError
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.config import resolve_config
from aggmap.plan.digest import file_digest, settings_digest
from aggmap.plan.experiments import SETTING_STUDIES, Trial, plan_trials
from aggmap.plan.paths import WorkPaths
from aggmap.plan.specs import Cell, MapFit, Task


@dataclass(frozen=True)
class Result:
    """One thing that a report shows, and every file that must exist for it to be shown."""

    trial: Trial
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
        The folder that holds ``schemas`` and ``resources``.
    """

    def __init__(self, config: Mapping[str, Any], workflow: Path):
        self.workflow = workflow
        self.config = resolve_config(config, workflow)
        catalogue = Catalogue(workflow, self.config)
        self.trials = list(plan_trials(self.config, catalogue))
        self.folder = Path("results", self.config["name"])
        self.paths = WorkPaths(self.folder / "work")

        tasks = [trial.task for trial in self.trials]
        cells = [arm.cell for trial in self.trials for arm in trial.arms]
        cells += [cell for trial in self.trials for _, cell, _ in trial.analyses]
        maps = [cell.map_fit for cell in cells] + [
            it.pictured.map_fit for it in self.trials if it.pictured
        ]
        self.prepared = {(task.dataset, task.data_key): task for task in tasks}
        self.tasks = {(task.dataset, task.key): task for task in tasks}
        self.cells = {(cell.task.dataset, cell.key): cell for cell in cells}
        self.map_fits = {(it.task.dataset, it.key): it for it in maps if it}
        options = [each for it in self.trials for each in (it.noise_options, it.explain_options)]
        options += [each for trial in self.trials for *_, each in trial.analyses]
        self.options = {settings_digest(each): each for each in options}
        names = [cell.name for cell in cells] + [
            trial.experiment["options"][arm.study]["method"]
            for trial in self.trials
            for arm in trial.arms
            if arm.study in SETTING_STUDIES
        ]
        self.methods = {name: catalogue.method_entry(name) for name in dict.fromkeys(names)}
        self.rule_files = sorted({cell.method.rule for cell in cells if cell.method.rule})
        self.metrics = catalogue.metrics
        metric_code = [file_digest(metric.file) for metric in self.metrics.values()]
        entries = [task.entry.to_dict() for task in tasks]
        self.key = settings_digest(self.config, self.methods, entries, metric_code)
        self.follows_paper = any(task.protocol == "published" for task in tasks)
        claims = [file.read_bytes() for file in paper_files(workflow) if self.follows_paper]
        if self.config["conclusions"]:
            claims.append(conclusions_file(workflow).read_bytes())
        self.tables_key = settings_digest(self.key, claims)
        self._check_files_exist()

    def results(self, task: Task | None = None) -> Iterator[Result]:
        """Those of one task, or else all."""
        paths = self.paths
        for trial in self.trials:
            if task and (task.dataset, task.key) != (trial.task.dataset, trial.task.key):
                continue
            data = [paths.data(trial.task), paths.splits(trial.task)]
            yield Result(trial, "", "data", data)
            if trial.pictured:
                yield Result(trial, "", "map", data + paths.maps(trial.pictured.map_fit))
            for arm in trial.arms:
                yield Result(trial, arm.cell.name, str(arm), data + self._trained(arm.cell))
            for cell in trial.cells_for("noise"):
                noise = paths.noise(cell, trial.noise_options)
                yield Result(trial, cell.name, "noise", [*data, *self._trained(cell), noise])
            for cell in trial.cells_for("explain"):
                files = paths.importances(cell, trial.explain_options)
                yield Result(trial, cell.name, "explain", data + self._trained(cell) + files)
            for study, cell, options in trial.analyses:
                yield Result(trial, cell.name, study, [*data, paths.analysis(study, cell, options)])
            for cell in trial.cells_for("final"):
                files = [*data, *paths.maps(cell.map_fit), paths.final(cell)]
                files += [paths.new_samples(cell)] if trial.task.entry.predict else []
                yield Result(trial, cell.name, "final", files)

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
        names += ["pairwise.tsv", "ranks.tsv", "pooled.tsv", "contrasts.tsv"]
        for trial in self.trials:
            names += [f"{arm.study}.tsv" for arm in trial.arms if arm.study]
            names += [f"{study}.tsv" for study, *_ in trial.analyses]
            names += ["weights.tsv" for arm in trial.arms if arm.cell.members]
            names += ["noise.tsv"] * bool(trial.cells_for("noise"))
            names += ["biomarkers.tsv", "agreement.tsv"] * bool(trial.cells_for("explain"))
            names += ["new_samples.tsv"] * bool(
                trial.cells_for("final") and trial.task.entry.predict
            )
        names += ["reproduction.tsv"] * self.follows_paper
        if self.config["conclusions"]:
            names.append("conclusions.tsv")
        names += ["protocols.tsv"] * bool(self.audited())
        return list(dict.fromkeys(names))

    def audited(self) -> list[tuple[str, Trial, Trial]]:
        """Each method that meets a dataset under both protocols, with the published trial first.

        Of experiments that share a cell, the first stands for all.
        """
        cells: dict[str, dict[tuple[str, str], tuple[Cell, Trial]]] = {
            "published": {},
            "strict": {},
        }
        for trial in self.trials:
            for cell in (arm.cell for arm in trial.arms if arm.study is None):
                cells[cell.task.protocol].setdefault((cell.task.dataset, cell.key), (cell, trial))
        pairs = product(cells["published"].values(), cells["strict"].values())
        return [
            (cell.name, published, strict)
            for (cell, published), (twin, strict) in pairs
            if (cell.task.dataset, cell.name) == (twin.task.dataset, twin.name)
        ]

    def map_file(self, trial: Trial, suffix: str = "map") -> str:
        """Relative to the results folder, as is `model_file`."""
        return f"maps/{self._stem(trial)}.{suffix}"

    def model_file(self, trial: Trial, method: str) -> str:
        return f"models/{self._stem(trial)}/{method}.model"

    def stored_files(self) -> list[str]:
        maps = [self.map_file(trial) for trial in self.trials if trial.pictured]
        return maps + [
            self.model_file(it, cell.name) for it in self.trials for cell in it.cells_for("final")
        ]

    def _trained(self, cell: Cell) -> list[str]:
        return self.paths.maps(cell.map_fit) + self.paths.folds(cell)

    def _stem(self, trial: Trial) -> str:
        several = len(self.config["experiments"]) > 1 or "only" in self.config
        return f"{trial.experiment['name']}/{trial.task.dataset}" if several else trial.task.dataset

    def _check_files_exist(self) -> None:
        named = {f"datasets.{task.dataset}": dataset_files(task) for task in self.tasks.values()}
        for cell in self.cells.values():
            named[f"methods.{cell.name}"] = list(filter(None, [cell.method.rule, code_file(cell)]))
        for experiment in self.config["experiments"]:
            if order := experiment["options"]["layouts"].get("order"):
                named["studies.layouts.order"] = [order]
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


def dataset_files(task: Task) -> list[str]:
    return local_files(task.entry) + predict_files(task)


def predict_files(task: Task) -> list[str]:
    return [task.entry.predict] if task.entry.predict else []


def code_file(cell: Cell) -> str | None:
    """The user's Python file, if the method's estimator is in one."""
    file, colon, _ = (cell.method.estimator or "").rpartition(":")
    return file if colon else None


def method_files(cell: Cell) -> list[str]:
    """The user's files that a method reads: its code, its metric's, and any in its parameters."""
    searched = [value for grid in cell.method.grid for values in grid.values() for value in values]
    code = code_file(cell), cell.own_metric and cell.own_metric.file
    return _files_among([*code, *cell.method.params.values(), *searched])


def layout_files(map_fit: MapFit) -> list[str]:
    return _files_among(list(map_fit.layout.params.values()))


def _files_among(values: list[Any]) -> list[str]:
    return sorted({it for it in values if isinstance(it, str) and "." in it and Path(it).is_file()})
