"""A dataset's filters and fills as plain settings, so that a model behind them needs no pickle."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from aggmap.benchmark.preprocessing import DetectionFilter, LowValueImputer, VarianceFilter

_KINDS = {kind.__name__: kind for kind in (DetectionFilter, LowValueImputer, VarianceFilter)}


def has_plain_steps(model: Any) -> bool:
    """Whether it is a pipeline with only such steps before its estimator."""
    return type(model) is Pipeline and all(
        type(it) in _KINDS.values() for _, it in model.steps[:-1]
    )


def step_state(name: str, step: Any) -> dict[str, Any]:
    state = {"name": name, "kind": type(step).__name__, "params": step.get_params()}
    if isinstance(step, LowValueImputer):
        return state | {"features": step.feature_names_in_, "fills": np.asarray(step.statistics_)}
    return state | {"features": step.kept_.tolist()}


def step_from_state(state: Mapping[str, Any]) -> tuple[str, Any]:
    step, features = _KINDS[state["kind"]](**state["params"]), state["features"]
    if isinstance(step, LowValueImputer):
        step.feature_names_in_, step.n_features_in_ = np.array(features, object), len(features)
        step.statistics_ = np.array(state["fills"])
    else:
        step.kept_ = pd.Index(features)
    return state["name"], step
