"""Read from a fitted model what was done to the table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from aggmap.benchmark.preprocessing import detection_steps
from aggmap.spec.fit_record import Step
from aggmap.spec.method import Method

# What a layout puts in place of a missing value follows from its scaling.
_FILLED_WITH = {"minmax": "minimum", "standard": "mean", None: "zero"}


def searched_parameters(method: Method) -> tuple[str, ...]:
    """Those that are not the same in all of the method's settings."""
    names = sorted({name for grid in method.grid for name in grid})
    return tuple(
        name
        for name in names
        if len({repr(value) for grid in method.grid for value in grid.get(name, ["unset"])}) > 1
    )


def model_steps(model: Any, method: Method, training: pd.DataFrame) -> tuple[Step, ...]:
    """The steps of a model that the engine fitted in a fold with the rows ``training``."""
    features = list(training.columns)
    if method.layout:
        if not hasattr(model, "layout_"):
            return ()
        # These came before the fold's geometry.
        first = [(name, step.fit(training)) for name, step in detection_steps(method.detection)[:1]]
        detected = [it for it in pipeline_steps(first, features) if it.kind == "detect"]
        return *detected, *_layout_steps(model.layout_, method)
    steps = getattr(model, "steps", [("", None)])
    # Without steps of the engine's, the model is the user's estimator, which may have its own.
    return pipeline_steps(steps[:-1], features) if steps[-1][0] == "estimator" else ()


def pipeline_steps(steps: Sequence[tuple[str, Any]], features: Sequence[str]) -> tuple[Step, ...]:
    """For the fitted `preprocessing_steps`."""
    names, records = np.array(features, dtype=object), []
    for name, step in steps:
        names = step.get_feature_names_out(names)
        match name:
            case "filter":
                records.append(Step("filter", len(names), min_variance=step.min_variance))
            case "blocks":
                records.append(Step("blocks", len(names)))
            case "detect":
                records.append(Step("detect", len(names), f"{100 * step.min_detected:g}%"))
            case "fill" | "impute":
                if all(record.kind != "impute" for record in records):  # none is left for a second
                    records.append(Step("impute", len(names), step.strategy))
            case "scale" | "scale_first":
                records.append(Step("scale", len(names), "standard"))
            case "select" | "panel":
                records.append(Step(name, len(names)))
            case _:
                records.append(Step("reduce", len(names), type(step).__name__))
    return tuple(records)


def _layout_steps(layout: Any, method: Method) -> Iterator[Step]:
    n_features, n_channels = len(layout.features_), layout.image_shape_[2]
    if method.panel:
        yield Step("panel", n_features)
    elif method.blocks:
        yield Step("blocks", n_features)
    else:
        yield Step("filter", n_features, min_variance=layout.variance_threshold)
    filled_with = getattr(layout.imputer, "strategy", _FILLED_WITH.get(layout.scaling, "median"))
    yield Step("impute", n_features, filled_with)
    yield Step("scale", n_features, layout.scaling or "none")
    placement = str(getattr(layout, "embedding", type(layout).__name__))
    yield Step("map", n_features, placement, n_channels=n_channels, solver=layout.geometry_.solver)
