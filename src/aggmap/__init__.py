"""AggMap, AggMapNet, their explainers, and a leak-free benchmark for omics tables.

Names are imported on first use, so that ``import aggmap`` and a workflow's dry run stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from aggmap.benchmark.final import FinalModel as FinalModel
    from aggmap.errors import InputError as InputError
    from aggmap.explain.effects import effect_explain as effect_explain
    from aggmap.explain.shapley import shapley_explain as shapley_explain
    from aggmap.explain.simply import simply_explain as simply_explain
    from aggmap.maps.aggmap import AggMap as AggMap
    from aggmap.models.aggmapnet import AggMapNetClassifier as AggMapNetClassifier
    from aggmap.models.aggmapnet import AggMapNetRegressor as AggMapNetRegressor
    from aggmap.models.aggmapnet_plus import AggMapNetPlusClassifier as AggMapNetPlusClassifier
    from aggmap.models.blend import BlendClassifier as BlendClassifier
    from aggmap.models.rank_ridge import RankRidgeClassifier as RankRidgeClassifier
    from aggmap.reading import read_dataset as read_dataset

__version__ = "0.1.0"

_HOMES = {
    "AggMap": "maps.aggmap",
    "AggMapNetClassifier": "models.aggmapnet",
    "AggMapNetPlusClassifier": "models.aggmapnet_plus",
    "AggMapNetRegressor": "models.aggmapnet",
    "BlendClassifier": "models.blend",
    "FinalModel": "benchmark.final",
    "InputError": "errors",
    "RankRidgeClassifier": "models.rank_ridge",
    "effect_explain": "explain.effects",
    "read_dataset": "reading",
    "shapley_explain": "explain.shapley",
    "simply_explain": "explain.simply",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aggmap' has no attribute {name!r}")
    return getattr(import_module(f"aggmap.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
