"""Experiments as lists of cells: the comparison, and what each study adds to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from aggmap.errors import InputError, listing
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.base import Params
from aggmap.spec.cell import Cell, Prefit, Splitting, Task
from aggmap.spec.config import Config, Experiment
from aggmap.spec.digest import settings_digest
from aggmap.spec.method import Method
from aggmap.studies import STUDIES, make_study
from aggmap.studies.base import FoldStudy, Level, Setup, Study

_MOST_SETTINGS = 10_000
_NO_MODEL = "it runs as a rule of its own, which leaves no fitted model"
_NO_LABELS = "the dataset is for pictures only"


@dataclass(frozen=True)
class StudyLevel:
    """A cell that is scored: at one level of a study or, without a study, in the comparison.

    One cell can be several of these. Five channels are both the comparison and a level of
    ``channels``. ``method`` is the id that the level's rows carry, which need not be the cell's.
    """

    cell: Cell
    method: str
    study: Study | None = None
    value: Level = ""
    is_variant: bool = (
        False  # whether the cell differs from the method in more than its training rows
    )

    def __str__(self) -> str:
        return self.study.words.condition(self.value) if self.study else "comparison"

    @property
    def study_name(self) -> str:
        return self.study.name if self.study else ""

    @property
    def varies_method(self) -> bool:
        """Whether the level is a setting of one method, and not a condition for all of them."""
        return bool(self.study and self.study.words.compares_levels)

    @property
    def columns(self) -> dict[str, str]:
        """What tells the cell's rows from others of its method, in predictions and scores."""
        return {
            "setting": str(self) if self.is_variant else "",
            "perturbation": str(self.cell.perturbation or ""),
        }


@dataclass(frozen=True)
class Measurement:
    """What a study measures on one cell."""

    study: Study
    cell: Cell

    @cached_property
    def key(self) -> str:
        return settings_digest(self.study.address, self.study.measured_with(self.cell.task))

    @property
    def by_fold(self) -> bool:
        return isinstance(self.study, FoldStudy)


@dataclass(frozen=True)
class DatasetRun:
    """All that one experiment does with one dataset.

    Attributes
    ----------
    pictured : Cell, optional
        The cell whose map the report draws.
    final : list of Cell
        Those to refit on all samples.
    unavailable : list of (method, what, why)
        What was asked for and cannot be had.
    """

    experiment: Experiment
    task: Task
    studies: dict[str, Study]
    levels: list[StudyLevel]
    measurements: list[Measurement]
    pictured: Cell | None
    final: list[Cell]
    unavailable: list[tuple[str, str, str]]

    @property
    def compared(self) -> list[Cell]:
        return [level.cell for level in self.levels if level.study is None]

    @property
    def cells(self) -> list[Cell]:
        """Those that are scored, measured or final, and then the members of their ensembles."""
        cells = [level.cell for level in self.levels] + [each.cell for each in self.measurements]
        cells += self.final
        return cells + [member for cell in cells for member in cell.members]

    @property
    def draws_samples(self) -> bool:
        """Whether the report shows the samples' principal components."""
        return self.task.protocol == "strict" and bool(self.compared)

    def measured_by(self, study: str) -> list[Cell]:
        return [each.cell for each in self.measurements if each.study.name == study]


def plan_runs(config: Config, catalogue: Catalogue) -> Iterator[DatasetRun]:
    for experiment in config.experiments:
        _check(experiment, catalogue)
        studies = {name: make_study(name, experiment.options[name]) for name in experiment.studies}
        datasets = catalogue.dataset_ids(experiment.datasets)
        tasks = [_task(dataset, experiment, config.seed, catalogue) for dataset in datasets]
        for task in tasks:
            prefit = Prefit(all_samples=task.published.prefit == "all")
            if experiment.one_map:
                prefit = Prefit(all_samples=True, pool=tuple(tasks))
            planner = _RunPlanner(config, catalogue, experiment, task, prefit)
            yield planner.plan(_implied_studies(config, experiment, task) | studies)


def _implied_studies(config: Config, experiment: Experiment, task: Task) -> dict[str, Study]:
    """Those that a key of the dataset asks for. Without a comparison, only external tests."""
    if task.protocol != "strict" or task.pictures_only:
        return {}
    options, keys = config.studies | experiment.options, task.entry.to_dict()
    kinds = {name: kind for name, kind in STUDIES.items() if experiment.methods or kind.is_external}
    implied = (name for name, kind in kinds.items() if kind.implied_by in keys)
    return {name: make_study(name, options.get(name, {})) for name in implied}


@dataclass(frozen=True)
class _RunPlanner:
    config: Config
    catalogue: Catalogue
    experiment: Experiment
    task: Task
    prefit: Prefit

    def plan(self, studies: dict[str, Study]) -> DatasetRun:
        experiment, task = self.experiment, self.task
        where = f"Config, in {experiment.name!r}"
        compared = [] if task.pictures_only else [self.cell(name) for name in experiment.methods]
        setup = Setup(task, compared, self.cell)
        levels = [StudyLevel(cell, cell.name) for cell in compared]
        measurements, unavailable, of_studies, possible = [], [], [], {}
        for name, study in studies.items():
            if task.pictures_only and (study.words.column or isinstance(study, FoldStudy)):
                unavailable.append(("", name, _NO_LABELS))
                continue
            try:
                study.check(setup)
            except InputError as error:
                raise InputError(f"{where}: `{name}` {error}") from error
            possible[name] = study
            of_studies += study.final_cells(setup) if task.protocol == "strict" else []

        setup = replace(setup, final=of_studies)
        for name, study in possible.items():
            own_levels, measured = list(_levels(study, setup)), study.measured_cells(setup)
            if not (own_levels or measured):
                if name in experiment.studies:
                    raise InputError(f"{where}: `{name}` needs at least one of `methods` to study.")
                del studies[name]  # it was only implied
            levels += own_levels
            measurements += [Measurement(study, cell) for cell in measured if not cell.method.rule]
            unavailable += [(it.final_name, name, _NO_MODEL) for it in measured if it.method.rule]

        names = experiment.final
        if names is None:
            names = experiment.methods if task.entry.predict and task.protocol == "strict" else []
        chosen = [cell for cell in compared if cell.name in names] + of_studies
        final = [cell for cell in chosen if not cell.method.rule]
        unavailable += [(it.final_name, "final", _NO_MODEL) for it in chosen if it.method.rule]
        pictured = next((level.cell for level in levels if level.cell.map_fit), None)
        if not levels:
            pictured = self.cell("aggmapnet")
        run = DatasetRun(
            experiment, task, studies, levels, measurements, pictured, final, unavailable
        )
        leaks = self.prefit.all_samples or any(cell.prefit.all_samples for cell in run.cells)
        if leaks and task.protocol == "strict":
            raise InputError(f"{where}: only `protocol: published` lets a map see test samples.")
        if any(
            cell.map_fit and cell.method.panel and cell.prefit.all_samples for cell in run.cells
        ):
            raise InputError(
                f"{where}: a map of all samples cannot have a panel, which is chosen by the "
                "labels. Use `protocol: strict`, or a method without a layout."
            )
        return run

    def cell(self, name: str, **changes: object) -> Cell:
        experiment, catalogue = self.experiment, self.catalogue
        method = catalogue.method(name, self.task, changes)
        if experiment.max_epochs:
            method = _capped(method, experiment.max_epochs, catalogue.has_own_estimator(name))
        if experiment.model_seed is not None:
            method = _reseeded(method, experiment.model_seed)
        if method.n_settings > _MOST_SETTINGS:
            raise InputError(
                f"Config, at methods.{name}.grid: it has {method.n_settings:,} settings, and at "
                f"most {_MOST_SETTINGS:,} are allowed. Try fewer values, or fix some parameters."
            )
        return Cell(
            self.task,
            name,
            method,
            prefit=self.prefit,
            tune_by=experiment.cv.tune_by,
            members=tuple(map(self.cell, _members(name, experiment, catalogue))),
            cost=catalogue.method_entry(name).cost,
            own_metric=self.config.metrics.get(experiment.cv.tune_by),
        )


def _levels(study: Study, setup: Setup) -> Iterator[StudyLevel]:
    for value, cell in study.levels(setup):
        is_variant = study.words.compares_levels or cell.perturbed(None) not in setup.compared
        level = StudyLevel(cell, cell.name, study, value, is_variant)
        if level.varies_method and cell not in setup.compared:
            # A setting that the comparison has under another name need not be trained twice.
            twins = (other for other in setup.compared if replace(cell, name=other.name) == other)
            level = replace(level, cell=next(twins, cell))
        yield level


def _check(experiment: Experiment, catalogue: Catalogue) -> None:
    where = f"Config, in {experiment.name!r}"
    for method in experiment.methods:
        _members(method, experiment, catalogue)
    if strangers := [name for name in experiment.final or () if name not in experiment.methods]:
        raise InputError(
            f"{where}: `final` names {listing(strangers)}, but its methods are "
            f"{listing(experiment.methods, most=30)}."
        )
    if experiment.final and experiment.protocol != "strict":
        raise InputError(f"{where}: `final` models need `protocol: strict`.")
    if experiment.reference and experiment.protocol != "strict":
        raise InputError(
            f"{where}: `reference` needs `protocol: strict`, as the stored scores had."
        )


def _members(method: str, experiment: Experiment, catalogue: Catalogue) -> list[str]:
    """The methods that ``method`` averages; none unless it is an ensemble."""
    entry = catalogue.method_entry(method)
    if entry.members is None:
        return []
    where = f"Config, in {experiment.name!r}: the ensemble {method!r}"
    trained = [name for name in experiment.methods if catalogue.method_entry(name).estimator]
    members = entry.members or trained
    if strangers := [member for member in members if member not in trained]:
        raise InputError(
            f"{where} cannot average {listing(strangers)}. A member must be one of the "
            "experiment's methods, and neither a rule nor an ensemble."
        )
    if len(members) < 2:
        raise InputError(f"{where} needs at least two other methods to average.")
    return sorted(members)


def _task(dataset: str, experiment: Experiment, seed: int, catalogue: Catalogue) -> Task:
    entry = catalogue.dataset(dataset, experiment.protocol)
    task = Task(dataset, experiment.protocol, entry, seed=seed)
    cv = experiment.cv.model_dump(exclude={"tune_by"}) | task.published.cv.to_dict()
    if task.protocol == "published":
        cv |= experiment.published_cv.to_dict()
    if "seeds" in cv:
        cv |= {"seeds": tuple(cv["seeds"]), "repeats": len(cv["seeds"])}
    return replace(task, splitting=Splitting(**cv))


def _capped(method: Method, most: int, is_own_estimator: bool) -> Method:
    """Built-in entries give their epochs. A user's class may have a default that only jobs see."""
    name = method.epochs_param
    if name in method.params:
        method = replace(method, params=method.params | {name: min(method.params[name], most)})
    elif is_own_estimator and not all(name in grid for grid in method.grid):
        method = replace(method, max_epochs=most)
    grids = [
        grid | {name: sorted({min(n, most) for n in grid[name]})} if name in grid else grid
        for grid in method.grid
    ]
    return replace(method, grid=grids)


def _reseeded(method: Method, seed: int) -> Method:
    """With ``seed`` in place of the fixed seeds of the estimator and of its layout."""

    def change(params: Params) -> Params:
        return params | {"random_state": seed} if "random_state" in params else params

    layout = method.layout and replace(method.layout, params=change(method.layout.params))
    return replace(method, params=change(method.params), layout=layout)
