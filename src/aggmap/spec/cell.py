"""What jobs are told: plain descriptions of work, each named by a digest of what shapes it."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Literal

from aggmap.spec.dataset import DatasetSpec, Published
from aggmap.spec.digest import settings_digest
from aggmap.spec.method import Component, Cost, Method
from aggmap.spec.metric import MetricSpec
from aggmap.spec.parts import BlockFilters

# Layout parameters that only cut the tree, scale or pad, so that one geometry serves them all.
AFTER_GEOMETRY = ("n_channels", "scaling", "feature_groups", "shape")


@dataclass(frozen=True)
class Splitting:
    """How folds are drawn. ``splitter`` and the seeds name a paper's scikit-learn splitter."""

    outer: int = 5
    inner: int = 5
    repeats: int = 1
    splitter: Literal["kfold", "stratified"] | None = None
    seeds: tuple[int, ...] = ()
    inner_seed: int | None = None

    @property
    def names_a_splitter(self) -> bool:
        """For the outer folds, or by its seed for the inner ones."""
        return self.splitter is not None or self.inner_seed is not None


@dataclass(frozen=True)
class Task:
    """A dataset under a protocol, with its splits."""

    dataset: str
    protocol: str
    entry: DatasetSpec
    splitting: Splitting = Splitting()
    seed: int = 0

    @property
    def published(self) -> Published:
        """The paper's settings; none under ``strict``."""
        if self.protocol == "published" and self.entry.published:
            return self.entry.published
        return Published()

    @property
    def pictures_only(self) -> bool:
        return self.entry.pictures_only

    @property
    def has_images(self) -> bool:
        return self.entry.format == "idx" or self.entry.sklearn == "digits"

    @cached_property
    def data_key(self) -> str:
        # A digest ignores the order of keys. That of `classes` says which is positive, and that of
        # `blocks` is the order of the columns.
        entry = self.entry
        cohorts = entry.validation.items()
        of_cohorts = {name: list(own["classes"]) for name, own in cohorts if own.get("classes")}
        orders = filter(None, [list(entry.blocks), of_cohorts])
        return settings_digest(entry.preparation.to_dict(), list(entry.classes or ()), *orders)

    @cached_property
    def key(self) -> str:
        return settings_digest(
            self.data_key, self.protocol, asdict(self.splitting), self.seed, self.pictures_only
        )


@dataclass(frozen=True)
class Perturbation:
    """A change to the training rows: ``imbalance`` by a ratio, and the others by a share."""

    kind: Literal["imbalance", "label_noise", "subsample"]
    level: float

    def __str__(self) -> str:
        return f"{self.kind}={self.level:g}"


@dataclass(frozen=True)
class Prefit:
    """The samples that a map is fitted on: by default, each fold's training part.

    Attributes
    ----------
    all_samples : bool
        Test samples too, as the paper did. Only ``published`` allows it.
    n_samples : int, optional
        Fit the geometry on so many of them, drawn at random.
    pool : tuple of Task
        Datasets that share one geometry, fitted on all their samples together.
    """

    all_samples: bool = False
    n_samples: int | None = None
    pool: tuple[Task, ...] = ()

    @property
    def key(self) -> str:
        return settings_digest(self.all_samples, self.n_samples, [it.data_key for it in self.pool])


@dataclass(frozen=True)
class MapFit:
    """One layout's geometry on each training set of a task, or on a panel or subsample of it."""

    task: Task
    layout: Component
    prefit: Prefit = Prefit()
    panel: int | None = None
    perturbation: Perturbation | None = None
    blocks: tuple[BlockFilters, ...] = ()

    @cached_property
    def key(self) -> str:
        detection = [asdict(it)] if (it := self.task.entry.detection) else []
        more = [
            *detection,
            *(str(each) for each in (self.panel, self.perturbation, self.blocks) if each),
        ]
        return settings_digest(self.task.key, asdict(self.layout), self.prefit.key, *more)


@dataclass(frozen=True)
class Cell:
    """The engine's unit: a method, in one setting, on a task, under a training perturbation.

    A cell with ``members`` is an ensemble: it averages those cells, and trains nothing.
    """

    task: Task
    name: str
    method: Method
    perturbation: Perturbation | None = None
    prefit: Prefit = Prefit()
    tune_by: str = "brier"
    members: tuple["Cell", ...] = ()
    cost: Cost = field(default_factory=Cost, compare=False)
    own_metric: MetricSpec | None = None  # what `tune_by` names, unless that is built in
    alias: str = field(default="", compare=False)  # of a study's final model, in place of `name`

    @property
    def final_name(self) -> str:
        return self.alias or self.name

    def on_panel(self, size: int | None) -> "Cell":
        members = tuple(member.on_panel(size) for member in self.members)
        return replace(self, method=replace(self.method, panel=size), members=members)

    def on_block(self, name: str) -> "Cell":
        members = tuple(member.on_block(name) for member in self.members)
        blocks = tuple(block for block in self.method.blocks if block.name == name)
        return replace(self, method=replace(self.method, blocks=blocks), members=members)

    def perturbed(self, perturbation: Perturbation | None) -> "Cell":
        members = tuple(member.perturbed(perturbation) for member in self.members)
        return replace(self, perturbation=perturbation, members=members)

    @cached_property
    def map_fit(self) -> MapFit | None:
        if not (layout := self.method.layout):
            return None
        params = {key: it for key, it in layout.params.items() if key not in AFTER_GEOMETRY}
        owner = self.prefit.pool[0] if self.prefit.pool else self.task
        # Labels shape a map only through its panel. Without one, it follows the sample size alone.
        panel, change = self.method.panel, self.perturbation
        follows = change and (panel or change.kind == "subsample") and not self.prefit.all_samples
        component = Component(layout.estimator, params)
        return MapFit(
            owner, component, self.prefit, panel, change if follows else None, self.method.blocks
        )

    @cached_property
    def key(self) -> str:
        return settings_digest(
            *(self.task.key, self.name, self.method.settings, str(self.perturbation)),
            *(self.map_fit and self.map_fit.key, self.tune_by),
            *(member.key for member in self.members),
            *(self.own_metric.tuning_settings if self.own_metric else ()),
        )
