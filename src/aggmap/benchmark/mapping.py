"""The layouts that methods build on a fold's saved geometry."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.maps.geometry import Geometry
from aggmap.spec.cell import Cell
from aggmap.spec.method import Method


def fold_geometry(cell: Cell, fold: Fold, folders: Iterable[str]) -> Geometry | None:
    if cell.method.layout is None:
        return None
    return load_geometry(folders, "whole" if cell.prefit.all_samples else fold.name)


def load_geometry(folders: Iterable[str], fold_name: str) -> Geometry:
    """A fold's geometry, from whichever of the map jobs' ``folders`` holds it."""
    files = (Path(folder, f"{fold_name}.geometry") for folder in folders)
    return Geometry.load(next(file for file in files if file.exists()))


def whole_map(cell: Cell, dataset: Dataset, folders: Iterable[str]) -> Any:
    """The cell's layout, fitted on all samples."""
    make = layout_maker(cell.method, load_geometry(folders, "whole"), dataset, False)
    return make({}).fit(dataset.table)


def layout_maker(
    method: Method, geometry: Geometry, dataset: Dataset, all_samples: bool
) -> Callable[[Mapping[str, Any]], Any]:
    """From the searched layout parameters to a layout that reuses ``geometry``."""
    from sklearn.frozen import FrozenEstimator  # slow to import

    from aggmap.benchmark.preprocessing import detection_steps

    layout = method.layout
    assert layout
    params = {"geometry": geometry, **layout.params}
    if imputer := dict(detection_steps(method.detection, method.blocks)).get("fill"):
        params["imputer"] = imputer
    if dataset.feature_groups is not None:
        groups = zip(dataset.table.columns, dataset.feature_groups.tolist(), strict=True)
        params.setdefault("feature_groups", dict(groups))

    def make(searched: Mapping[str, Any]) -> Any:
        ungrouped = {"feature_groups": None} if "n_channels" in searched else {}  # they fix it
        made = make_estimator(layout.estimator, {**params, **ungrouped, **searched}, seed=0)
        # The paper took its scaling from all samples too.
        return FrozenEstimator(made.fit(dataset.table)) if all_samples else made

    return make
