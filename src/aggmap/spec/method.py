"""A method: its entry in a config or the catalogue, and what jobs are told of it."""

from dataclasses import asdict, dataclass, field
from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from aggmap.spec.base import (
    Address,
    Distinct,
    Integer,
    Number,
    OneOrMore,
    Params,
    Spec,
    key,
    read_exponents,
)
from aggmap.spec.detection import Detection
from aggmap.spec.parts import BlockFilters

Grid = dict[str, Annotated[list[Any], Field(min_length=1), BeforeValidator(read_exponents)]]
EpochRule = Literal["mean_best", "mean_curve", False]
Precision = Literal["float32", "float64"]
_Limits = dict[str, Annotated[Integer, Field(ge=1)]]
_HOLDS_FOR = "The parameters that a variant may change and still inherit this block."


class Sharing(Spec):
    """How the settings of a grid share work."""

    by: Literal["span", "rounds", "warm_start"] = key("What they share.", ...)
    along: str | None = key("For a path of fits, the parameter that it runs along.")
    holds_for: list[str] = key(_HOLDS_FOR, [])

    @model_validator(mode="after")
    def _check_along(self) -> Self:
        if self.by == "span" and self.along:
            raise ValueError("`by: span` takes no `along`.")
        if self.by != "span" and not self.along:
            raise ValueError("the key 'along' is missing.")
        return self


class Cost(Spec):
    """Rough CPU seconds of one fit, by which jobs are cut and ask for time."""

    per_sample: Number = key("Seconds for each sample.", 0, ge=0, le=1e6)
    per_value: Number = key("Seconds for each sample and feature.", 1e-5, ge=0, le=1e6)
    times: list[str] = key("The parameters to which the time is proportional.", ["epochs"])
    per_class: bool = key("Whether more than two classes multiply the time.", False)
    one_fit: bool = key("Whether one fit runs all inner folds, and there is no refit.", False)


class WideLimits(Spec):
    """What bounds an estimator's cost on a wide table."""

    above: Integer = key("The number of features beyond which the limits hold.", ..., ge=0)
    select: Integer | None = key("Only so many of the features reach the estimator.", ge=1)
    params: Params = key("Further fixed parameters.", {})
    max_drawn: _Limits = key("The most features that a share of the features may come to.", {})
    max_drawn_in_tuning: _Limits = key("As `max_drawn`, but only in the inner folds.", {})
    max_in_tuning: _Limits = key("A fixed parameter's largest value in the inner folds.", {})
    holds_for: list[str] = key(_HOLDS_FOR, [])

    def apply(self, fixed: Params, searched: Params, n_features: int, tuning: bool) -> Params:
        """The estimator's parameters on ``n_features`` features."""
        if n_features <= self.above:
            return fixed | searched
        max_drawn = self.max_drawn
        if tuning:
            max_drawn = max_drawn | self.max_drawn_in_tuning
            limits = self.max_in_tuning
            fixed = fixed | {key: min(fixed[key], limits[key]) for key in limits if key in fixed}
        params = fixed | self.params | searched
        for name, most in max_drawn.items():
            if isinstance(params.get(name), float):  # not a count, nor a word such as "sqrt"
                params[name] = min(params[name], most / n_features)
        return params


class MethodSpec(Spec):
    """One method, built in or a user's. docs/methods.md explains each key."""

    title: str | None = key("The name in reports.")
    cite: str | None = key("A reference for reports.")
    base: str | None = key("The method to inherit from.")
    estimator: Address | None = key("A scikit-learn classifier, or a function that returns one.")
    rule: str | None = key("In place of `estimator`: a file with a Snakemake rule.")
    members: Distinct[str] | None = key(
        "In place of `estimator`: the methods to average; if empty, all others of the experiment."
    )
    params: Params = key("Fixed parameters.", {})
    grid: OneOrMore[Grid] = key("Values to try, in every combination.", [{}])
    panel: Integer | None = key("First keep this many features, by forward selection.", ge=1)
    preprocess: bool = key("Whether missing values get the training median.", True)
    dtype: Precision | None = key("Of the values it gets. For your own estimator, float64.")
    reduction: str | None = key("A reduction after imputing.")
    select: Integer | None = key("Then keep at most this many features, by ANOVA F.", ge=1)
    scale: bool = key("Then standardise.", False)
    layout: str | None = key("A layout, for an estimator with that parameter.")
    tune_epochs: EpochRule = key("How the inner folds' curves give the refit's epochs.", False)
    max_inner_folds: Integer | None = key("Tune on only the first so many inner folds.", ge=1)
    epochs_param: str = key("The parameter that `max_epochs` and `tune_epochs` set.", "epochs")
    network: bool = key("Train in the networks' rules, which a profile can give a GPU.", False)
    cost: Cost = Field(default_factory=Cost)
    share: Sharing | None = None
    wide: WideLimits | None = None


class LayoutSpec(Spec):
    """A way to place features on the grid. docs/maps.md explains each key."""

    title: str | None = key("The name in reports.")
    estimator: Address = key("A subclass of aggmap.maps.layout.Layout.", ...)
    params: Params = key("Its parameters.", {})
    ignores: list[str] = key("Other layouts' parameters, to drop when this one is swapped in.", [])


class ReductionSpec(Spec):
    """A step in front of an estimator."""

    title: str
    estimator: Address
    params: Params = key("Fixed parameters.", {})
    grid: Grid = key("Values that every method with this reduction tries.", {})
    scale: bool = key("Whether it needs standardised features.", False)


@dataclass(frozen=True)
class Component:
    """A layout or a reduction, with the parameters that one method gives it."""

    estimator: str
    params: Params = field(default_factory=dict)
    scale: bool = False


@dataclass(frozen=True)
class Method:
    """A `MethodSpec` on one task, with all that it refers to filled in.

    ``max_epochs`` caps the estimator's own default, where the entry gives no number of epochs.
    """

    estimator: str | None = None
    rule: str | None = None
    params: Params = field(default_factory=dict)
    grid: list[Grid] = field(default_factory=lambda: [{}])
    preprocess: bool = True
    dtype: Precision = "float32"
    reduction: Component | None = None
    select: int | None = None
    scale: bool = False
    layout: Component | None = None
    tune_epochs: EpochRule = False
    max_features: int | None = None
    min_variance: float | None = None
    detection: Detection | None = None
    blocks: tuple[BlockFilters, ...] = ()
    share: Sharing | None = None
    wide: WideLimits | None = None
    epochs_param: str = "epochs"
    max_epochs: int | None = None
    network: bool = False
    panel: int | None = None
    max_inner_folds: int | None = None

    @property
    def needs_few_features(self) -> bool:
        """Whether a fitted model reads only columns that it chose by their link to the classes."""
        return bool(self.panel or (self.select and not self.reduction))

    @property
    def is_network(self) -> bool:
        has_epochs = self.tune_epochs or self.epochs_param in self.params
        return bool(self.network or self.layout or has_epochs)

    @property
    def n_settings(self) -> int:
        return sum(prod(map(len, grid.values())) for grid in self.grid)

    def n_tuning_folds(self, n_inner_folds: int) -> int:
        return min(n_inner_folds, self.max_inner_folds or n_inner_folds)

    @property
    def addresses(self) -> tuple[str, ...]:
        """Of each class that the method is made of."""
        parts = (self, self.reduction, self.layout)
        return tuple(part.estimator for part in parts if part and part.estimator)

    @property
    def settings(self) -> dict[str, Any]:
        """Every field as plain values, for digests and comparisons."""
        return {
            name: value.model_dump(exclude={"holds_for"}) if isinstance(value, Spec) else value
            for name, value in asdict(self).items()
        }
