"""Built-in and users' datasets and methods, looked up by id and resolved into specs."""

from collections.abc import Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from aggmap.errors import InputError, listing, suggestion
from aggmap.plan.yaml_blocks import Block, merge, read_yaml
from aggmap.spec.base import Params
from aggmap.spec.cell import Task
from aggmap.spec.dataset import AFTER_PREPARING, DatasetSpec
from aggmap.spec.method import Component, LayoutSpec, Method, MethodSpec, ReductionSpec

# With one of these, a user's entry stands alone even if a built-in one has the same id.
_DEFINING_KEYS = {"base", "estimator", "rule", "members", "table", "geo", "sklearn"}
_SEARCHABLE_LAYOUT_PARAMS = ("layout__n_channels", "layout__scaling")
# These keys are written for an entry's own parameters, so a variant inherits them on conditions.
_SPEED_KEYS = ("share", "wide")
_OTHER_PARTS = ("layout__", "reduction__")
_Listed = TypeVar("_Listed")


class Catalogue:
    """The entries under ``workflow/resources`` together with those of a config."""

    def __init__(self, workflow: Path, config: Mapping[str, Any]):
        resources = workflow / "resources"
        self.built_in: dict[str, Block] = {}
        self.own: dict[str, Block] = {}
        for kind in ("dataset", "method"):
            files = sorted((resources / f"{kind}s").glob("*.yaml"))
            self.built_in[kind] = {id: it for file in files for id, it in read_yaml(file).items()}
            self.own[kind] = config.get(f"{kind}s", {})
        self.groups = read_yaml(resources / "dataset_groups.yaml")
        layouts = read_yaml(resources / "layouts.yaml") | config.get("layouts", {})
        self.layouts = {id: LayoutSpec.parse(it, f"layouts.{id}") for id, it in layouts.items()}
        self._reductions = read_yaml(resources / "reductions.yaml")

        for id in self.own["dataset"]:
            self.dataset(id, "strict")
        for id in self.own["method"]:
            self.method_entry(id)

    def dataset_ids(self, names: Iterable[str]) -> list[str]:
        """Replace the names of groups by their members."""
        groups = {name: ids for name, ids in self.groups.items() if name not in self.own["dataset"]}
        return list(dict.fromkeys(id for name in names for id in groups.get(name, [name])))

    def dataset(self, id: str, protocol: str) -> DatasetSpec:
        """A dataset's entry as it stands under ``protocol``."""
        built_in, own = self._layers("dataset", id)
        entry = _overlay(*built_in.values(), *own.values())
        if protocol == "published":
            if "published" not in entry:
                raise InputError(
                    f"Config: no published protocol is recorded for the dataset {id!r}. "
                    "Use `protocol: strict`."
                )
            changes = entry["published"].get("dataset", {})
            entry = _overlay(*built_in.values(), changes, *own.values())
        changed = {key for layer in own.values() for key in layer}
        if "expect" not in changed and changed - {"base", "transform", *AFTER_PREPARING}:
            entry.pop("expect", None)  # the built-in counts are no longer this dataset's
        return DatasetSpec.parse(entry, f"datasets.{id}")

    def method_entry(
        self, id: str, task: Task | None = None, changes: Block | None = None
    ) -> MethodSpec:
        """The catalogue's entry, changed in turn by the task's dataset, the user and a study."""
        built_in, own = self._layers("method", id)
        layers = [*built_in.values(), *(_dataset_changes(task, built_in) if task else ())]
        keys: Block = reduce(_change_method, [*layers, *own.values(), changes or {}], {})
        # A variant is not to be mistaken for its base.
        keys["title"] = own.get(id, {}).get("title") or built_in.get(id, {}).get("title") or id
        entry = MethodSpec.parse(keys, f"methods.{id}")
        if [entry.estimator, entry.rule, entry.members].count(None) != 2:
            raise InputError(
                f"Config, at methods.{id}: a new method needs one of `estimator`, `rule`, "
                "`members` and `base`. To change a built-in one: "
                + suggestion(id, self.built_in["method"])
            )
        if entry.members is not None:
            _check_ensemble(id, entry)
        return entry

    def method(self, id: str, task: Task, changes: Block | None = None) -> Method:
        """Everything needed to fit a method on ``task``, after a study's ``changes``."""
        entry = self.method_entry(id, task, changes)
        params, grids = entry.params, entry.grid
        reduction = layout = None
        if entry.reduction:
            listed = ReductionSpec.parse(_look_up("reduction", entry.reduction, self._reductions))
            fixed, params = _split_off("reduction__", params)
            searched = {
                f"reduction__{key}": values
                for key, values in listed.grid.items()
                if key not in fixed
            }
            grids = [searched | grid for grid in grids]
            reduction = Component(listed.estimator, listed.params | fixed, listed.scale)
        fixed, params = _split_off("layout__", params)
        if entry.layout:
            _check_layout_method(id, entry)
            layout = self._layout(entry.layout, task, fixed)
        if entry.max_inner_folds and task.entry.covariates:
            raise InputError(
                f"Config, at methods.{id}: the covariates of {task.dataset} are combined with "
                "predictions from every inner fold. Leave out `max_inner_folds`."
            )
        share, wide = entry.share, entry.wide if task.protocol == "strict" else None
        plain = ("estimator", "rule", "panel", "preprocess", "select", "scale", "max_inner_folds")
        abilities = ("tune_epochs", "epochs_param", "network")
        return Method(
            params=params,
            grid=grids,
            # Many estimators are written for float64, and lose their sums to rounding in float32.
            dtype=entry.dtype or ("float64" if self.has_own_estimator(id) else "float32"),
            reduction=reduction,
            layout=layout,
            max_features=task.entry.max_features,
            min_variance=task.entry.min_variance,
            detection=task.entry.detection,
            blocks=task.entry.block_filters,
            share=share.replace(holds_for=[]) if share else None,
            wide=wide.replace(holds_for=[]) if wide else None,
            **{key: getattr(entry, key) for key in (*plain, *abilities)},
        )

    def has_own_estimator(self, id: str) -> bool:
        """Whether the config names the method's class, of which the catalogue knows nothing."""
        return any("estimator" in layer for layer in self._layers("method", id)[1].values())

    def _layout(self, id: str, task: Task, fixed: Params) -> Component:
        listed = _look_up("layout", id, self.layouts)
        limits = {
            "max_features": task.entry.max_features,
            "variance_threshold": task.entry.min_variance,
        }
        filters = {param: limit for param, limit in limits.items() if limit is not None}
        kept = {key: value for key, value in fixed.items() if key not in listed.ignores}
        return Component(listed.estimator, listed.params | filters | kept)

    def _layers(self, kind: str, id: str) -> tuple[dict[str, Block], dict[str, Block]]:
        """The built-in and the user's entries that ``id`` is made of, each by id, bases first."""
        built_in: dict[str, Block] = {}
        own: dict[str, Block] = {}
        current: str | None = id
        while current in self.own[kind] and current not in own:
            entry = self.own[kind][current]
            own = {current: entry, **own}
            if _DEFINING_KEYS.isdisjoint(entry) and current in self.built_in[kind]:
                break
            current = entry.get("base")
        while current is not None:
            if current in own and current not in self.built_in[kind]:
                raise InputError(f"Config, at {kind}s.{id}: `base` leads in a circle.")
            known = {**self.own[kind], **(self.groups if kind == "dataset" else {})}
            entry = _look_up(kind, current, self.built_in[kind], also=known)
            built_in = {current: entry, **built_in}
            current = entry.get("base")
        return built_in, own


def _look_up(
    kind: str, id: str, entries: Mapping[str, _Listed], also: Iterable[str] = ()
) -> _Listed:
    if id not in entries:
        choices = [name for name in [*entries, *also] if name != id]
        raise InputError(f"Config: unknown {kind} {id!r}. {suggestion(id, choices)}")
    return entries[id]


def _dataset_changes(task: Task, ids: Iterable[str]) -> list[Block]:
    """The dataset's own layout settings, and what its paper did with the methods ``ids``."""
    layout = {f"layout__{key}": value for key, value in task.entry.layout.items()}
    papers = task.published.methods
    return [{"params": layout}, *(papers[id] for id in ids if id in papers)]


def _overlay(*layers: Block) -> Block:
    """Later entries replace earlier ones key by key; null removes a key."""
    entry = {key: value for layer in layers for key, value in layer.items()}
    return {key: value for key, value in entry.items() if value is not None and key != "base"}


def _change_method(entry: Block, changes: Block) -> Block:
    """Params merge by key and a grid is replaced. A parameter is either fixed or searched."""
    fixed = changes.get("params", {})
    inherited = [
        {key: values for key, values in grid.items() if key not in fixed}
        for grid in entry.get("grid", [{}])
    ]
    grids = changes.get("grid", inherited) or {}
    grids = grids if isinstance(grids, list) else [grids]
    changed = {**entry, **changes, "params": merge(entry.get("params", {}), fixed)}
    changed["grid"] = [grid for index, grid in enumerate(grids) if grid not in grids[:index]]
    changed.pop("base", None)
    for key in _SPEED_KEYS:
        if entry.get(key) and key not in changes and not _still_holds(key, entry, changed):
            del changed[key]
    return changed


def _still_holds(key: str, entry: Block, changed: Block) -> bool:
    """Whether ``changed`` differs from ``entry`` only where ``entry[key]`` is declared to hold."""
    if changed.get("estimator") != entry.get("estimator"):
        return False
    if "select" in entry[key] and changed.get("select") != entry.get("select"):
        return False  # the user has said how many features to keep
    before, after = _estimator_values(entry), _estimator_values(changed)
    differing = {name for name in before | after if before.get(name) != after.get(name)}
    return differing <= {entry[key].get("along"), *entry[key].get("holds_for", ())}


def _estimator_values(entry: Block) -> Block:
    """For each parameter of the estimator, the values that it takes in each of the grids."""
    fixed = {name: [value] for name, value in entry["params"].items()}
    grids = [fixed | grid for grid in entry["grid"]]
    names = {name for grid in grids for name in grid if not name.startswith(_OTHER_PARTS)}
    return {name: {repr(grid.get(name)) for grid in grids} for name in names}


def _split_off(prefix: str, params: Block) -> tuple[Block, Block]:
    """The parameters with ``prefix``, which they lose, and the others."""
    taken = {key.removeprefix(prefix): it for key, it in params.items() if key.startswith(prefix)}
    return taken, {key: it for key, it in params.items() if not key.startswith(prefix)}


def _check_ensemble(id: str, entry: MethodSpec) -> None:
    if unused := sorted(entry.to_dict().keys() - {"members", "title", "cite"}):
        raise InputError(
            f"Config, at methods.{id}: an ensemble trains nothing, so it cannot have "
            f"{listing(unused)}. Change its members' entries."
        )


def _check_layout_method(id: str, entry: MethodSpec) -> None:
    if steps := [key for key in ("reduction", "select", "scale", "rule") if getattr(entry, key)]:
        raise InputError(
            f"Config, at methods.{id}: a method with a layout reads the table itself, so it "
            f"cannot have {listing(steps)}. To drop features, give the dataset `max_features`."
        )
    searched = {key for grid in entry.grid for key in grid if key.startswith("layout__")}
    if costly := sorted(searched.difference(_SEARCHABLE_LAYOUT_PARAMS)):
        raise InputError(
            f"Config, at methods.{id}.grid: inner folds share one map, so {listing(costly)} "
            "cannot be searched. Compare its values as separate methods, with `base` and `params`."
        )
