"""The paper's claims, and which cells of a run can answer them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aggmap.plan.catalogue import Catalogue
from aggmap.plan.config import resolve_config
from aggmap.plan.experiments import DatasetRun, plan_runs
from aggmap.plan.plan import paper_files
from aggmap.plan.yaml_blocks import Block, read_yaml
from aggmap.spec.cell import Cell
from aggmap.studies import STUDIES
from aggmap.studies.base import MapStudy

Level = float | str | None

_SEEDS = ("random_state", "layout__random_state")


@dataclass(frozen=True)
class Claim:
    """One published number. ``workflow/resources/published/claims.yaml`` explains the fields."""

    id: str
    description: str
    experiment: str
    dataset: str
    method: str
    metric: str
    published: float
    source: str
    study: str = ""
    level: Level = None
    stand_in: str = ""
    caveat: str = ""
    note: str = ""
    features: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    """A cell, and the table and level at which a run reports on it."""

    run: DatasetRun
    cell: Cell
    study: str
    level: Level

    @property
    def options(self) -> object:
        """What the study itself adds to the cell's settings."""
        if self.study not in ("noise", "explain"):
            return None
        options = self.run.studies[self.study].measured_with(self.cell.task)
        return options["range"] if self.study == "noise" else options

    @property
    def seeds(self) -> tuple[object, ...]:
        """Those of the network and of the map."""
        settings = _flatten(self.cell.method.settings)
        return tuple(settings.get(key) for key in _SEEDS)

    def is_named_by(self, claim: Claim) -> bool:
        one_method = isinstance(self.run.studies.get(self.study), MapStudy)
        same_level = (self.study, self.level) == (claim.study, claim.level)
        return same_level and (one_method or self.cell.name == claim.method)


class Paper:
    """The claims, with the runs of ``config/paper.yaml`` that define how each is measured."""

    def __init__(self, workflow: Path):
        given, topics, lists = map(read_yaml, paper_files(workflow))
        config = resolve_config(given)
        self.catalogue = Catalogue(workflow, config.as_written())
        self.runs = {
            (run.experiment.name, run.task.dataset): run
            for run in plan_runs(config, self.catalogue)
        }
        self.claims = [
            self._claim(topic, fields, lists)
            for topic, entries in topics.items()
            for name, entry in entries.items()
            for fields in _one_by_one(name, entry)
        ]

    def answers(self, claim: Claim, runs: Iterable[DatasetRun]) -> list[tuple[Reading, list[str]]]:
        """The readings that bear on a claim about one dataset, each with how it departs.

        The closest come first. One that departs in nothing answers it under any name.
        """
        wanted = self.reading(claim)
        found = []
        for run in runs:
            named = run.task.dataset in (claim.dataset, claim.stand_in)
            if named or run.task.data_key == wanted.cell.task.data_key:
                for reading in _readings(run, claim):
                    changes = departures(reading, wanted)
                    if not changes or (named and reading.is_named_by(claim)):
                        found.append((reading, changes))

        def distance(answer: tuple[Reading, list[str]]) -> tuple[bool, bool, int]:
            task, changes = answer[0].cell.task, answer[1]
            return task.dataset == claim.stand_in, task.protocol == "strict", len(changes)

        return sorted(found, key=distance)

    def reading(self, claim: Claim) -> Reading:
        """Where ``paper.yaml`` measures a claim about one dataset."""
        run = self.runs.get((claim.experiment, claim.dataset))
        for reading in _readings(run, claim) if run else ():
            if reading.is_named_by(claim):
                return reading
        raise LookupError(f"paper.yaml no longer measures {claim.id}.")

    def _claim(self, topic: str, fields: Block, lists: Block) -> Claim:
        title = self.catalogue.method_entry(fields["method"]).title
        words = fields["description"].format(level=fields.get("level"), method=title)
        fields = fields | {"description": f"{topic}: {words}"}
        if "features" in fields:
            fields["features"] = tuple(lists[fields["features"]])
        if fields.get("study") == "noise" and fields["level"] == 0:
            fields |= {"study": "", "level": None}  # a run has this without the study
        return Claim(**fields)


def departures(ours: Reading, papers: Reading) -> list[str]:
    """In words, all that sets a reading apart from the paper's. Names and seeds do not."""
    cell, wanted = ours.cell, papers.cell
    task = cell.task
    elsewhere = [f"other data ({task.dataset})"] if task.dataset != wanted.task.dataset else []
    if task.protocol != wanted.task.protocol:
        return [*elsewhere, f"the {task.protocol} protocol"]
    if task.data_key != wanted.task.data_key:
        return elsewhere or ["a changed dataset entry"]

    tuned = wanted.method.grid != [{}] or wanted.method.tune_epochs
    others = {
        "other splits": task.splitting != wanted.task.splitting,
        "a map of other samples": cell.prefit.key != wanted.prefit.key,
        f"tuning by {cell.tune_by}": tuned and cell.tune_by != wanted.tune_by,
        f"other options of `{ours.study}`": ours.options != papers.options,
        "a paper.yaml that is itself cut down": papers.run.experiment.cut_down,
    }
    given, expected = _flatten(cell.method.settings), _flatten(wanted.method.settings)
    settings = [
        f"{key} = {given.get(key, 'default')} instead of {expected.get(key, 'the default')}"
        for key in given | expected
        if given.get(key) != expected.get(key) and key not in _SEEDS
    ]
    return [words for words, differs in others.items() if differs] + settings


def _readings(run: DatasetRun, claim: Claim) -> Iterator[Reading]:
    """Each cell for which the run has a number of the claim's kind."""
    study = STUDIES.get(claim.study)
    if not claim.study or (study and study.words.compares_levels):
        for level in run.levels:
            if level.study is None:
                yield Reading(run, level.cell, "", None)
            elif level.varies_method:
                yield Reading(run, level.cell, level.study.name, level.value)
        return
    for cell in run.compared if claim.study == "classes" else run.measured_by(claim.study):
        yield Reading(run, cell, claim.study, claim.level)


def _one_by_one(name: str, entry: Block) -> Iterator[Block]:
    fields = dict(entry)
    if not (by := fields.pop("by", None)):
        yield fields | {"id": name}
        return
    for key, value in entry["published"].items():
        yield fields | {"id": f"{name}/{key}", by: key, "published": value}


def _flatten(settings: Block, prefix: str = "") -> dict[str, Any]:
    """A method's settings under the names that a config gives them, such as ``layout__scaling``."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= _flatten(value, prefix if key == "params" else f"{prefix}{key}__")
        else:
            flat[prefix + key] = value
    return flat
