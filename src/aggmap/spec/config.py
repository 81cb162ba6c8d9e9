"""A config and its experiments. config/README.md explains each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from aggmap.spec.base import Distinct, Id, Integer, Levels, Params, Spec, key
from aggmap.spec.method import LayoutSpec, MethodSpec
from aggmap.spec.metric import MetricSpec

Protocol = Literal["strict", "published"]
_FoldCount = Annotated[Integer, Field(ge=2, le=1000)]
_Seed = Annotated[Integer, Field(ge=0)]
_ModelSeed = Annotated[Integer, Field(ge=0, le=2**31 - 1)]


class CrossValidation(Spec):
    outer: _FoldCount = key("Folds for testing.", 5)
    inner: _FoldCount = key("Folds for tuning.", 5)
    repeats: Integer = key("How often all of it is done, with other folds.", 1, ge=1, le=1000)
    tune_by: Id = key("The metric that inner folds optimise.", "brier")


class SplitChanges(Spec):
    """What replaces parts of a paper's splitting."""

    splitter: Literal["kfold", "stratified"] | None = None
    outer: _FoldCount | None = None
    inner: _FoldCount | None = None
    seeds: Levels[_Seed] | None = None


class Experiment(Spec):
    """Methods and studies on datasets. Its protocol, cv and cut_down default to the config's."""

    name: Id = key("The name in tables and reports.", ...)
    datasets: Levels[Id] = key("Ids and groups.", ...)
    methods: Distinct[Id] = key("The methods to compare.", ...)
    studies: Distinct[Id] = key("The studies to run.", [])
    final: Distinct[Id] | None = key("Methods to refit on all labelled samples and save.")
    reference: bool = key("Also rank against the stored results on the same data and folds.", False)
    protocol: Protocol = "strict"
    cv: CrossValidation = Field(default_factory=CrossValidation)
    cut_down: str = key("How the budget is reduced, in words.", "")
    options: dict[Id, Params] = key("Replaces parts of the top-level `studies`.", {})
    max_epochs: Integer | None = key("Caps every network's epochs.", ge=1)
    model_seeds: Levels[_ModelSeed] = key("Also run with these in place of a paper's seeds.", [])
    model_seed: _ModelSeed | None = key("In a copy that `model_seeds` made, its seed.")
    copy_of: Id | None = key("In such a copy, the experiment that it repeats.")
    one_map: bool = key("Fit one geometry on all samples of all the datasets.", False)
    published_cv: SplitChanges = Field(default_factory=SplitChanges)


class SingleExperiment(Experiment):
    """The only experiment of a config, which can go by the config's name."""

    name: Id = key("By default, the config's.", "")


class Config(Spec):
    """A config of the workflow. config/README.md explains each key."""

    name: Id = key("Outputs go to results/<name>/.", ...)
    seed: _Seed = key("Every split, map and model derives its seed from it.", 0)
    protocol: Protocol = "strict"
    cut_down: str = key("How the budget is reduced, in words.", "")
    conclusions: bool = key("Write conclusions.tsv.", False)
    cv: CrossValidation = Field(default_factory=CrossValidation)
    run: SingleExperiment | None = None
    experiments: list[Experiment] = key("In place of `run`.", [], min_length=1)
    only: str | list[str] | None = key("The names of the experiments to run now.")
    # An entry can be a change to a built-in one, so it is checked once the two are put together.
    datasets: dict[Id, dict[str, Any]] = key("See dataset.schema.yaml.", {})
    methods: dict[Id, MethodSpec] = key("Your own, or changes to built-in ones.", {})
    layouts: dict[Id, LayoutSpec] = key("Your own.", {})
    metrics: dict[Id, MetricSpec] = key("Your own.", {})
    # Each study's class checks its own options.
    studies: dict[Id, Params] = key("Options of built-in studies, and studies of your own.", {})

    @model_validator(mode="after")
    def _check_experiments(self) -> Self:
        if bool(self.run) == bool(self.experiments):
            raise ValueError(
                "give either `run` or `experiments`, for example\n"
                "  run: {datasets: [wdbc], methods: [aggmapnet, rf]}"
            )
        return self
