"""Tiny real runs. The library's own functions do each job, here in one process and in order."""

from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aggmap.benchmark.ensemble import combine
from aggmap.benchmark.evaluate import save_fold, train
from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.map_fitting import mapped_folds, mapped_rows, save_map
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.splits import load_split_data, make_splits
from aggmap.collect import write_results
from aggmap.datasets.prepare import prepare
from aggmap.models.average import WeightedAverage
from aggmap.plan.plan import Plan
from aggmap.report.results import Results
from aggmap.studies.work import Work

MODELS = Path(__file__).with_name("models.py")
WORKFLOW = Path(__file__).parents[2] / "workflow"


@dataclass
class Project:
    """A folder with a user's tables, and the config that `finish` runs.

    ``findings`` stands in for the studies that need a network, by the study's name.
    """

    folder: Path
    config: dict = field(
        default_factory=lambda: {
            **{"name": "study", "seed": 7, "cv": {"outer": 5, "inner": 2}},
            **{"datasets": {}, "methods": {}},
        }
    )
    findings: dict = field(default_factory=dict)
    workflow: Path = WORKFLOW

    def dataset(self, name="d", n=100, classes=("well", "ill"), edit=None, **entry):
        """Add a table whose 16 features together tell the classes apart. ``edit`` changes it."""
        rng = np.random.default_rng(len(self.config["datasets"]))
        codes = np.arange(n) % len(classes)
        centroids = rng.permuted(
            np.tile(np.linspace(0, len(classes), len(classes)), (16, 1)), axis=1
        )
        table = pd.DataFrame(10 + rng.normal(centroids.T[codes])).add_prefix("f")
        table = table.assign(label=np.array(classes)[codes]).rename(index=f"{name}{{}}".format)
        (edit(table) if edit else table).to_csv(self.folder / f"{name}.csv", index_label="sample")
        own = {"table": f"{name}.csv", "label": "label", "classes": list(classes)}
        self.config["datasets"][name] = own | entry
        return self

    def skilled(self, skills, **entry):
        """Add a method for each name in ``skills``: see `models.Skilled`."""
        for salt, (name, skill) in enumerate(skills.items()):
            own = {"estimator": f"{MODELS}:Skilled", "params": {"skill": skill, "salt": salt}}
            self.config["methods"][name] = own | {"preprocess": False} | entry
        return self

    def on_map(self, name="net", layout="random", **entry):
        self.config["methods"][name] = {"estimator": f"{MODELS}:OnMap", "layout": layout} | entry
        return self

    def finish(self, **run):
        """Run all datasets and methods, unless the config lists its experiments."""
        if "experiments" not in self.config:
            everything = {key: list(self.config[key]) for key in ("datasets", "methods")}
            self.config["run"] = everything | run
        with chdir(self.folder):
            self.plan = Plan(self.config, self.workflow)
            _split_and_map(self.plan)
            for cell in sorted(self.plan.cells.values(), key=lambda cell: bool(cell.members)):
                _fit(self.plan, cell)
            for run in self.plan.runs:
                for cell in run.final + run.measured_by("validation"):
                    _final_model(self.plan, cell).save(_new(self.plan.paths.final(cell)))
            for measurement in self.plan.measurements.values():
                _measure(self.plan, measurement, self.findings)
        return self.collect()

    def collect(self):
        """The results of the work that is on disk, as for a partial report."""
        with chdir(self.folder):
            write_results(self.plan, self.plan.work_files(finished_only=True), self.plan.folder)
        return Results.load(self.folder / self.plan.folder)


def _new(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return Path(path)


def _load(plan, task):
    return load_split_data(plan.paths.data(task), plan.paths.splits(task))


def _split_and_map(plan):
    for task in plan.tasks.values():
        dataset = prepare(task.entry, Path("downloads"))
        dataset.save(_new(plan.paths.data(task)))
        splits = make_splits(dataset, task)
        splits.save(dataset, _new(plan.paths.splits(task)))
        splits.size(dataset).save(plan.paths.SIZE.format(dataset=task.dataset, key=task.key))
    for map_fit in plan.map_fits.values():
        dataset, splits = _load(plan, map_fit.task)
        for part in plan.paths.maps(map_fit):
            _new(part).mkdir(exist_ok=True)
        for fold in mapped_folds(splits, map_fit):
            save_map(map_fit, mapped_rows(map_fit, dataset, fold), fold, Path(part))


def _fit(plan, cell):
    dataset, splits = _load(plan, cell.task)
    members = {member.name: plan.paths.folds(member) for member in cell.members}
    for part in plan.paths.folds(cell) if splits.outer else ():
        for fold in splits.folds_of(Path(part).name):
            folder = _new(f"{part}/{fold.name}")
            if members:
                combine(dataset, fold, members, folder)
            else:
                geometry = fold_geometry(cell, fold, plan.paths.maps(cell.map_fit))
                save_fold(train(cell, dataset, fold, geometry), dataset, fold, folder)


def _final_model(plan, cell):
    dataset, splits = _load(plan, cell.task)
    if cell.members:
        models = [_final_model(plan, member).model for member in cell.members]
        return FinalModel.of(WeightedAverage(models, [1] * len(models)), {}, cell, dataset)
    geometry = fold_geometry(cell, splits.whole, plan.paths.maps(cell.map_fit))
    trained = train(cell, dataset, splits.whole, geometry)
    return FinalModel.of(trained.model, trained.chosen, cell, dataset)


def _measure(plan, measurement, findings):
    study, cell, paths = measurement.study, measurement.cell, plan.paths
    for folder in paths.measured(measurement):
        part, maps = Path(folder).name, paths.maps(cell.map_fit)
        folds = [paths.of(paths.FOLDS, cell, part=part)] if measurement.by_fold else []
        fitted = {"maps": maps, "folds": folds, "final": [paths.final(cell)]}
        work = Work(cell, *_load(plan, cell.task), **fitted, part=part)
        _new(folder).mkdir(exist_ok=True)
        (findings.get(study.name) or study.measure(work)).save(Path(folder))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """For runs that several tests share."""
    return lambda: Project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="session")
def studied(new_project):
    """A finished run of a good method, a useless one and one on maps, with two studies."""
    project = new_project().dataset(n=200).skilled({"A": 9, "B": 0}).on_map()
    project.config["studies"] = {
        "noise": {"sd": [0, 0.05, 0.1]},
        "channels": {"method": "net", "counts": [1, 5]},
        "explain": {"methods": ["A", "B"], "top_k": 5},
    }
    project.finish(studies=["noise", "channels", "explain"])
    return project.folder / project.plan.folder


@pytest.fixture
def results(studied):
    """A fresh copy in memory, whose tables a test may edit before it first reads a dataset."""
    return Results.load(studied)
