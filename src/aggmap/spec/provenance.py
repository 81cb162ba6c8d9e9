"""``provenance.json``: what a run really did. The report's Methods are written from it alone."""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from aggmap.spec.base import Spec
from aggmap.spec.dataset import Transform
from aggmap.spec.fit_record import FitRecord
from aggmap.spec.metric import MetricSpec


class Record(Spec):
    """Written by jobs and read back from JSON, which has no tuples or dataclasses."""

    model_config = ConfigDict(strict=False)


def _as_json(value: object) -> JsonValue:
    return json.loads(json.dumps(value, default=str))


# A part of the config, kept for the reader. YAML allows dates, and numbers as keys; JSON does not.
Settings = Annotated[dict[str, JsonValue], BeforeValidator(_as_json)]


class MethodRecord(BaseModel):
    """A method's resolved entry. Its further keys are kept as they are."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    title: str | None = None
    cite: str | None = None
    estimator: str | None = None
    layout: str | None = None
    reduction: str | None = None
    params: Settings = {}


class StudyRecord(Record):
    """How to read a study's table, which has the study's name, and how to speak of it.

    Attributes
    ----------
    procedure : str
        What was done, in sentences for a manuscript.
    column : str, optional
        The column that holds the levels, if the study has any.
    level_name, level_phrase : str
        Such as "noise SD", and "at a noise SD of {:g}", which is filled in with a level.
    level_titles : dict
        For levels that are names, what to call them.
    compares_levels : bool
        Whether one method's levels are tested against each other. Otherwise the methods are, at
        each level.
    titles : dict
        Without levels: what to call the table's columns and measures, if not by their names.
    table_note, panel_caption : str
        Without levels: sentences that explain the table, and a clause for the panel of images.
    """

    title: str
    question: str = ""
    procedure: str = ""
    column: str | None = None
    level_name: str = "level"
    level_phrase: str = "{}"
    level_titles: dict[str, str] = Field(default_factory=dict)
    compares_levels: bool = False
    titles: dict[str, str] = Field(default_factory=dict)
    table_note: str = ""
    panel_caption: str = "example images."

    def condition(self, level: float | str) -> str:
        """A level as the tables of predictions, scores and contrasts name it: ``ratio=2``."""
        return f"{self.column}={level_text(level)}"


def level_text(level: float | str) -> str:
    """The same for 1 and 1.0."""
    return level if isinstance(level, str) else f"{level:.12g}"


class Conclusion(Record):
    """What a study without levels found on one dataset: one sentence, and what it rests on."""

    verdict: str
    evidence: str = ""


class CellRecord(Record):
    """A cell as the tables name it, with its keys. ``settings_key`` is a digest of ``settings``."""

    method: str
    setting: str
    perturbation: str
    data_key: str
    splits_key: str
    settings_key: str
    settings: Settings


class Hardware(Record):
    """How many outer folds of a method were fitted with one backend and device."""

    method: str
    backend: str
    device: str
    n_folds: int


class DatasetRecord(Record):
    """One dataset in one experiment: the prepared table, its splits, and what finished on it.

    Attributes
    ----------
    n_features : int
        Of the prepared table. What a model got is in ``fits``.
    n_lost_features : int
        How many more it would have, but for validation cohorts that lack them.
    listed_features : bool
        Whether the features were picked from the file by a list of names.
    batch_groups : dict
        By batch and then by class, the number of groups that have such samples.
    family : str
        Datasets that share samples have the same.
    published_splits : bool
        Whether the splits are a paper's, which may ignore classes and groups. A published protocol
        that names none gets our own.
    metrics : list of str
        The primary metric, which is chosen blind to the scores, and a second one for figures.
    fits : dict
        By method of the comparison, and then by outer fold. Without a comparison, those of the
        studies' levels.
    tables : list of str
        The tables that have rows for this dataset, without their suffix.
    conclusions : dict
        By study.
    map, examples, panels : str
        Files, relative to the results folder. ``panels`` holds a study's images, by its name.
    """

    id: str
    title: str
    credit: str
    entry: Settings
    checksums: dict[str, str]
    notes: list[str]
    warnings: list[str]
    n_samples: int
    n_groups: int
    n_unlabelled: int
    n_features: int
    n_lost_features: int = 0
    listed_features: bool
    missing_share: float
    classes: dict[str, int]
    batch_groups: dict[str, dict[str, int]] = Field(default_factory=dict)
    transforms: list[Transform]
    family: str
    design: Literal["cv", "folds", "cohorts", "fixed"]
    published_splits: bool
    repeats: int
    outer: int
    inner: int
    tune_by: str | None
    pictures_only: bool
    metrics: list[str]
    explainer: str | None
    fits: dict[str, dict[str, FitRecord]]
    hardware: list[Hardware]
    cells: list[CellRecord]
    tables: list[str]
    conclusions: dict[str, Conclusion]
    map: str | None = None
    examples: str | None = None
    panels: dict[str, str] = Field(default_factory=dict)


class Ranking(Record):
    """What the ranks over datasets rest on. Datasets that share samples count as one."""

    metric: str
    n_methods: int
    n_datasets: int
    n_independent: int


class ExperimentRecord(Record):
    """``copy_of`` names the experiment that this one repeats with another seed."""

    name: str
    protocol: Literal["strict", "published"]
    cut_down: str
    copy_of: str
    one_map: bool
    datasets: list[DatasetRecord]
    ranking: Ranking | None

    @property
    def dataset_titles(self) -> dict[str, str]:
        return _distinct_titles({dataset.id: dataset for dataset in self.datasets})


class FinalModelRecord(Record):
    dataset: str
    method: str
    path: str


class Gap(Record):
    """A result that was asked for and is not there."""

    experiment: str
    dataset: str
    method: str
    what: str
    why: str = ""


class Job(Record):
    """A finished job. ``folds`` names the outer folds that it fitted, if it fitted any."""

    rule: str
    output: str
    dataset: str = ""
    method: str = ""
    folds: list[str] = Field(default_factory=list)


class Software(Record):
    """The jobs that imported exactly these packages, which are given with their versions."""

    packages: dict[str, str]
    jobs: list[Job]


class Provenance(Record):
    """The record of a run.

    Attributes
    ----------
    metrics : dict
        The user's own.
    versions : dict
        Each package that a job imported. If jobs differ, their versions are joined by commas.
    unavailable, missing : list of Gap
        What cannot be had for a method, and what failed or has not finished.
    tables : list of str
        The files in ``tables/`` that have rows.
    """

    name: str
    seed: int
    created: str
    revision: str | None
    processor: str
    config: Settings
    methods: dict[str, MethodRecord]
    metrics: dict[str, MetricSpec]
    studies: dict[str, StudyRecord]
    experiments: list[ExperimentRecord]
    final_models: list[FinalModelRecord]
    unavailable: list[Gap]
    missing: list[Gap]
    tables: list[str]
    versions: dict[str, str]
    software: list[Software]

    @property
    def method_titles(self) -> dict[str, str]:
        return _distinct_titles(self.methods)

    @classmethod
    def load(cls, results: Path) -> Self:
        return cls.model_validate_json((results / "provenance.json").read_bytes())

    def save(self, results: Path) -> None:
        (results / "provenance.json").write_text(self.model_dump_json(indent=1), encoding="utf-8")


def _distinct_titles(records: Mapping[str, MethodRecord | DatasetRecord]) -> dict[str, str]:
    """A title for each id. Entries that inherit one title are told apart by their ids."""
    titles = {name: record.title or name for name, record in records.items()}
    uses = Counter(titles.values())
    return {
        name: title if uses[title] == 1 else f"{title} ({name})" for name, title in titles.items()
    }
