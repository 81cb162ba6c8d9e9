"""A user's config, checked, with what each experiment inherits filled in."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aggmap.errors import InputError, listing, suggestion
from aggmap.plan.yaml_blocks import merge
from aggmap.spec.config import Config, Experiment
from aggmap.stats.metrics import METRICS
from aggmap.studies import STUDIES, make_study


def describes_experiment(config: Mapping[str, Any]) -> bool:
    """Whether the user gave more than, say, another seed for the default experiment."""
    return any(key in config for key in ("run", "experiments", "datasets", "methods"))


def resolve_config(given: Mapping[str, Any]) -> Config:
    """Return the config with ``run`` and ``model_seeds`` spelled out as ``experiments``."""
    config = Config.parse(dict(given))
    for name, options in config.studies.items():
        make_study(name, options, "studies")
    places = {f"experiments.{number}": each for number, each in enumerate(config.experiments)}
    if config.run:
        places = {"run": config.run}
    experiments = [
        each for place, one in places.items() for each in _by_seed(_complete(one, config, place))
    ]
    _check_metrics(config, experiments)

    names = Counter(experiment.name for experiment in experiments)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(f"Config: several experiments are named {listing(repeated)}.")
    if only := config.only:
        chosen = set(only.split(",") if isinstance(only, str) else only)
        for name in chosen.difference(names):
            raise InputError(f"Config, at only: no experiment {name!r}. {suggestion(name, names)}")
        experiments = [each for each in experiments if {each.name, each.copy_of} & chosen]

    written = config.as_written() | config.model_dump(include={"seed", "protocol", "cv"})
    written.pop("run", None)
    return Config.parse(written | {"experiments": experiments})


def _complete(experiment: Experiment, config: Config, place: str) -> Experiment:
    """With the config's values for the keys that it lacks, and all options of its studies."""
    inherited = config.model_dump(include={"name", "protocol", "cv", "cut_down"})
    keys = merge(inherited, experiment.as_written())
    if experiment.max_epochs and not keys["cut_down"]:
        keys["cut_down"] = f"at most {experiment.max_epochs} epochs"

    options = merge(config.studies, experiment.options)
    studies = {
        name: make_study(name, options[name], f"{place}.options") for name in experiment.options
    }
    for name in experiment.studies:
        if name not in (known := [*STUDIES, *options]):
            raise InputError(
                f"Config, at {place}.studies: {name!r} is not allowed. {suggestion(name, known)}"
            )
        studies[name] = make_study(name, options.get(name, {}), "studies")
    keys["options"] = {name: study.entry for name, study in studies.items()}
    return Experiment.parse(keys, place)


def _by_seed(experiment: Experiment) -> list[Experiment]:
    """The experiment itself, and a copy with ``model_seed`` for each of its ``model_seeds``."""
    name, seeds = experiment.name, experiment.model_seeds
    if (seeds or experiment.model_seed is not None) and experiment.protocol != "published":
        raise InputError(
            f"Config, in {name!r}: `model_seeds` replaces a paper's seeds, so it needs "
            "`protocol: published`. Use `cv.repeats` instead."
        )
    keys = experiment.as_written()
    keys.pop("model_seeds", None)
    copies = [{"name": f"{name}.seed{seed}", "model_seed": seed, "copy_of": name} for seed in seeds]
    return [Experiment.parse(keys | changes) for changes in [{}, *copies]]


def _check_metrics(config: Config, experiments: list[Experiment]) -> None:
    for name, spec in config.metrics.items():
        if name in METRICS:
            raise InputError(f"Config, at metrics.{name}: a built-in metric has that name.")
        if spec.file and not Path(spec.file).is_file():
            raise InputError(f"Config, at metrics.{name}: there is no file {spec.file!r}.")
    tunable = [*(name for name, metric in METRICS.items() if metric.tunable), *config.metrics]
    for experiment in experiments:
        if (name := experiment.cv.tune_by) not in tunable:
            raise InputError(
                f"Config, at cv.tune_by: cannot tune by {name!r}. {suggestion(name, tunable)}"
            )
