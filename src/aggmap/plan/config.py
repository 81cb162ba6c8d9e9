"""A user's config, checked and completed with the schema's defaults."""

from collections import Counter
from collections.abc import Mapping
from math import inf
from pathlib import Path
from typing import Any

from aggmap.errors import InputError, listing, suggestion
from aggmap.plan.schema import Entry, merge, read_yaml, validate
from aggmap.spec.base import read_exponents
from aggmap.spec.metric import MetricSpec
from aggmap.stats.metrics import METRICS


def describes_experiment(config: Mapping[str, Any]) -> bool:
    """Whether the user gave more than, say, another seed for the default experiment."""
    return any(key in config for key in ("run", "experiments", "datasets", "methods"))


def resolve_config(given: Mapping[str, Any], workflow: Path) -> Entry:
    """Return the config with all defaults, and with ``run`` spelled out as ``experiments``."""
    schema = read_yaml(workflow / "schemas" / "config.schema.yaml")
    given = {
        key: read_exponents(value) if key in ("methods", "metrics", "studies") else value
        for key, value in given.items()
    }
    validate(given, schema)
    if ("run" in given) == ("experiments" in given):
        raise InputError(
            "Config: give either `run` or `experiments`, for example\n"
            "  run: {datasets: [wdbc], methods: [aggmapnet, rf]}"
        )
    defaults = {key: it["default"] for key, it in schema["properties"].items() if "default" in it}
    config = merge(defaults, given)
    inherited = {key: config[key] for key in ("name", "protocol", "cv", "cut_down")}
    inherited |= {"studies": [], "options": config["studies"]}
    experiments = [config.pop("run")] if "run" in config else config["experiments"]
    config["experiments"] = [merge(inherited, each) for each in experiments]

    for each in config["experiments"]:
        if "max_epochs" in each and not each["cut_down"]:
            each["cut_down"] = f"at most {each['max_epochs']} epochs"

    _check_metrics(config)
    config["experiments"] = [it for each in config["experiments"] for it in _by_seed(each)]
    names = Counter(experiment["name"] for experiment in config["experiments"])
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(f"Config: several experiments are named {listing(repeated)}.")
    if only := config.get("only"):
        chosen = only.split(",") if isinstance(only, str) else only
        for name in set(chosen).difference(names):
            raise InputError(f"Config, at only: no experiment {name!r}. {suggestion(name, names)}")
        config["experiments"] = [
            each
            for each in config["experiments"]
            if {each["name"], each.get("copy_of")} & {*chosen}
        ]
    return config


def _check_metrics(config: Entry) -> None:
    for name, entry in config["metrics"].items():
        if name in METRICS:
            raise InputError(f"Config, at metrics.{name}: a built-in metric has that name.")
        spec = MetricSpec(**entry)
        if not -inf < spec.bounds[0] < spec.bounds[1] < inf:
            raise InputError(f"Config, at metrics.{name}.bounds: give two finite numbers, rising.")
        if spec.file and not Path(spec.file).is_file():
            raise InputError(f"Config, at metrics.{name}: there is no file {spec.file!r}.")
    tunable = [*(name for name, metric in METRICS.items() if metric.tunable), *config["metrics"]]
    for experiment in config["experiments"]:
        if (name := experiment["cv"]["tune_by"]) not in tunable:
            raise InputError(
                f"Config, at cv.tune_by: cannot tune by {name!r}. {suggestion(name, tunable)}"
            )


def _by_seed(experiment: Entry) -> list[Entry]:
    """The experiment itself, and a copy with ``model_seed`` for each of its ``model_seeds``."""
    name, seeds = experiment["name"], experiment.pop("model_seeds", [])
    if (seeds or "model_seed" in experiment) and experiment["protocol"] != "published":
        raise InputError(
            f"Config, in {name!r}: `model_seeds` replaces a paper's seeds, so it needs "
            "`protocol: published`. Use `cv.repeats` instead."
        )
    copies = [
        experiment | {"name": f"{name}.seed{it}", "model_seed": it, "copy_of": name} for it in seeds
    ]
    return [experiment, *copies]
