"""Experiments as lists of cells: the comparison, and what each study adds to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from aggmap.errors import InputError, listing
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.specs import Cell, Entry, Method, Perturbation, Prefit, Splitting, Task

# The column that tells a study's rows apart.
STUDY_COLUMNS = {
    "noise": "noise_sd",
    "channels": "n_channels",
    "layouts": "layout",
    "prefit": "prefit",
    "imbalance": "ratio",
    "label_noise": "shuffled_share",
}
# Studies that vary a setting of one method. The others put every method under a condition.
SETTING_STUDIES = ("channels", "layouts", "prefit")
# Studies of one method's map or model, which give no test scores.
ANALYSES = ("restructuring", "annotation", "explainers")
_MOST_SETTINGS = 10_000
_PAPERS_EXPLAINER = {"on": "train", "background": "min", "overwrite": "cell", "standardise": True}


@dataclass(frozen=True)
class Arm:
    """A cell in the role that it plays: in the comparison, or at one level of a study.

    One cell can play several. Five channels are both the comparison and a level of ``channels``.
    """

    cell: Cell
    study: str | None = None
    level: float | str | None = None

    def __str__(self) -> str:
        return f"{STUDY_COLUMNS[self.study]}={self.level}" if self.study else "comparison"

    @property
    def columns(self) -> dict[str, str]:
        """What tells the cell's rows from others of its method, in predictions and scores."""
        return {
            "setting": str(self) if self.study in SETTING_STUDIES else "",
            "perturbation": str(self.cell.perturbation or ""),
        }


@dataclass(frozen=True)
class Trial:
    """All that one experiment does with one dataset.

    Attributes
    ----------
    pictured : Cell, optional
        The cell whose map the report draws.
    served : dict
        For "noise", "explain", "final" and each analysis, the cells that it is about.
    unavailable : list of (method, use)
        Where a user's rule leaves no model for such a use.
    """

    experiment: Entry
    task: Task
    arms: list[Arm]
    pictured: Cell | None
    served: dict[str, list[Cell]] = field(default_factory=dict)
    unavailable: list[tuple[str, str]] = field(default_factory=list)

    def cells_for(self, use: str) -> list[Cell]:
        return self.served.get(use, [])

    @property
    def analyses(self) -> list[tuple[str, Cell, Entry]]:
        """Each analysis with its cell and options."""
        options = self.experiment["options"]
        return [(it, cell, options[it]) for it in ANALYSES for cell in self.cells_for(it)]

    @property
    def noise_options(self) -> Entry:
        levels = self.experiment["options"]["noise"]["sd"]
        return {"sd": levels, "range": self.task.published.noise_range}

    @property
    def explain_options(self) -> Entry:
        default = "simply" if self.task.protocol == "published" else "effect"
        explainer = self.experiment["options"]["explain"].get("explainer", default)
        if explainer == "simply" and self.task.protocol == "published":
            options = self.task.published.explain
            return {"explainer": explainer} | (_PAPERS_EXPLAINER if options is None else options)
        return {"explainer": explainer}


def plan_trials(config: Entry, catalogue: Catalogue) -> Iterator[Trial]:
    for experiment in config["experiments"]:
        _check(experiment, catalogue)
        datasets = catalogue.dataset_ids(experiment["datasets"])
        tasks = [_task(dataset, experiment, config["seed"], catalogue) for dataset in datasets]
        for task in tasks:
            prefit = Prefit(all_samples=task.published.prefit == "all")
            if experiment.get("one_map"):
                prefit = Prefit(all_samples=True, pool=tuple(tasks))
            yield _trial(experiment, task, prefit, catalogue)


def _check(experiment: Entry, catalogue: Catalogue) -> None:
    where = f"Config, in {experiment['name']!r}"
    studies, options = experiment["studies"], experiment["options"]
    for method in experiment["methods"]:
        _members(method, experiment, catalogue)
    chosen = {"final": experiment.get("final", [])}
    if "explain" in studies:
        chosen["explain.methods"] = options["explain"].get("methods", [])
    for key, methods in chosen.items():
        if strangers := [method for method in methods if method not in experiment["methods"]]:
            raise InputError(
                f"{where}: `{key}` names {listing(strangers)}, but its methods are "
                f"{listing(experiment['methods'], most=30)}."
            )
    for study in {*SETTING_STUDIES, *ANALYSES}.intersection(studies):
        if "layout" not in catalogue.method_entry(method := options[study]["method"]):
            raise InputError(f"{where}: `{study}` needs a method with a layout, not {method!r}.")

    leaks = experiment.get("one_map") or (
        "prefit" in studies and "all" in options["prefit"]["samples"]
    )
    if leaks and experiment["protocol"] == "strict":
        raise InputError(f"{where}: only `protocol: published` lets a map see test samples.")
    if experiment.get("final") and experiment["protocol"] != "strict":
        raise InputError(f"{where}: `final` models need `protocol: strict`.")


def _members(method: str, experiment: Entry, catalogue: Catalogue) -> list[str]:
    """The methods that ``method`` averages; none unless it is an ensemble."""
    entry = catalogue.method_entry(method)
    if "members" not in entry:
        return []
    where = f"Config, in {experiment['name']!r}: the ensemble {method!r}"
    if experiment["protocol"] != "strict":
        raise InputError(f"{where} needs `protocol: strict`, which saves inner predictions.")
    trained = [it for it in experiment["methods"] if "estimator" in catalogue.method_entry(it)]
    members = entry["members"] or trained
    if strangers := [member for member in members if member not in trained]:
        raise InputError(
            f"{where} cannot average {listing(strangers)}. A member must be one of the "
            "experiment's methods, and neither a rule nor an ensemble."
        )
    if len(members) < 2:
        raise InputError(f"{where} needs at least two other methods to average.")
    return sorted(members)


def _check_analyses(task: Task, studies: list[str]) -> None:
    needs = {
        "restructuring": ("images", task.has_images),
        "annotation": ("`feature_facts`", bool(task.entry.feature_facts)),
        "explainers": ("labels to learn", not task.pictures_only),
    }
    for study, (what, present) in needs.items():
        if study in studies and not present:
            raise InputError(
                f"Config: `{study}` needs a dataset with {what}, not {task.dataset!r}."
            )


def _task(dataset: str, experiment: Entry, seed: int, catalogue: Catalogue) -> Task:
    entry = catalogue.dataset(dataset, experiment["protocol"])
    task = Task(dataset, experiment["protocol"], entry, seed=seed)
    cv = {key: value for key, value in experiment["cv"].items() if key != "tune_by"}
    cv |= task.published.cv.to_dict()
    if task.protocol == "published":
        cv |= experiment.get("published_cv", {})
    if "seeds" in cv:
        cv |= {"seeds": tuple(cv["seeds"]), "repeats": len(cv["seeds"])}
    return replace(task, splitting=Splitting(**cv))


def _trial(experiment: Entry, task: Task, prefit: Prefit, catalogue: Catalogue) -> Trial:
    studies, options = experiment["studies"], experiment["options"]

    def cell(name: str, changes: Entry | None = None) -> Cell:
        method = catalogue.method(name, task, changes)
        if "max_epochs" in experiment:
            method = _capped(method, experiment["max_epochs"])
        if "model_seed" in experiment:
            method = _reseeded(method, experiment["model_seed"])
        if method.n_settings > _MOST_SETTINGS:
            raise InputError(
                f"Config, at methods.{name}.grid: it has {method.n_settings:,} settings, and at "
                f"most {_MOST_SETTINGS:,} are allowed. Try fewer values, or fix some parameters."
            )
        members = tuple(map(cell, _members(name, experiment, catalogue)))
        tune_by = experiment["cv"]["tune_by"]
        cost, own_metric = catalogue.cost(name), catalogue.metrics.get(tune_by)
        return Cell(task, name, method, None, prefit, tune_by, members, cost, own_metric)

    compared = [] if task.pictures_only else [cell(name) for name in experiment["methods"]]
    analysed = {it: [cell(options[it]["method"])] for it in ANALYSES if it in studies}
    _check_analyses(task, studies)
    if not compared:
        return Trial(experiment, task, [], cell("aggmapnet"), analysed)
    arms = [Arm(each) for each in compared]
    for study in studies:
        for arm in _study_arms(study, options[study], compared, cell):
            # A setting that the comparison has under another name need not be trained twice.
            twins = (it for it in compared if replace(arm.cell, name=it.name) == it)
            reusable = study in SETTING_STUDIES and arm.cell not in compared
            arms.append(replace(arm, cell=next(twins, arm.cell)) if reusable else arm)

    methods = experiment["methods"]
    predicts = task.entry.predict and task.protocol == "strict"
    wanted = {
        "noise": methods if "noise" in studies else [],
        "explain": options["explain"].get("methods", methods) if "explain" in studies else [],
        "final": experiment.get("final", methods if predicts else []),
    }
    pictured = next((arm.cell for arm in arms if arm.cell.map_fit), None)
    trial = Trial(experiment, task, arms, pictured, analysed)
    for use, names in wanted.items():
        chosen = [each for each in compared if each.name in names]
        trial.served[use] = [each for each in chosen if not each.method.rule]
        trial.unavailable.extend((each.name, use) for each in chosen if each.method.rule)
    return trial


def _capped(method: Method, most: int) -> Method:
    fixed = {"epochs": min(method.params["epochs"], most)} if "epochs" in method.params else {}
    grid = [
        it | {"epochs": sorted({min(n, most) for n in it["epochs"]})} if "epochs" in it else it
        for it in method.grid
    ]
    return replace(method, params=method.params | fixed, grid=grid)


def _reseeded(method: Method, seed: int) -> Method:
    """With ``seed`` in place of the fixed seeds of the estimator and of its layout."""

    def change(params: Entry) -> Entry:
        return params | {"random_state": seed} if "random_state" in params else params

    layout = method.layout and replace(method.layout, params=change(method.layout.params))
    return replace(method, params=change(method.params), layout=layout)


def _study_arms(
    study: str, options: Entry, compared: list[Cell], cell: Callable[..., Cell]
) -> Iterator[Arm]:
    """The cells that a study trains. The other studies only use the comparison's models."""
    match study:
        case "channels":
            for count in options["counts"]:
                params = {"layout__n_channels": count}
                if compared[0].task.entry.feature_groups:
                    params["layout__feature_groups"] = None  # they would fix the count
                yield Arm(cell(options["method"], {"params": params}), study, count)
        case "layouts":
            params = {"layout__order": options["order"]} if "order" in options else {}
            for name in options["layouts"]:
                yield Arm(cell(options["method"], {"layout": name, "params": params}), study, name)
        case "prefit":
            base = cell(options["method"])
            named = {"train": Prefit(), "all": Prefit(all_samples=True)}
            for samples in options["samples"]:
                prefit = named.get(samples) or replace(base.prefit, n_samples=samples)
                yield Arm(replace(base, prefit=prefit), study, samples)
        case "imbalance" | "label_noise":
            for level in options["ratios" if study == "imbalance" else "shares"]:
                change = Perturbation(study, level) if level else None
                for each in compared:
                    yield Arm(each.under(change), study, level)
