"""A fitted model without the features that it drops, so that nobody has to measure those."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_selection import SelectorMixin
from sklearn.pipeline import Pipeline

from aggmap.benchmark.preprocessing import (
    ColumnFilter,
    LowValueImputer,
    VarianceFilter,
    apply_steps,
    fit_steps,
)
from aggmap.models.average import WeightedAverage
from aggmap.models.mapped import MappedModel

# The engine's steps that learn from each column on its own.
_BY_COLUMN = ("impute", "scale_first", "scale")


def narrowed(model: Any, table: pd.DataFrame, is_panel: bool) -> tuple[Any, pd.Index]:
    """A model that predicts the same, and the columns that it needs of its training ``table``.

    It takes any table that has those columns, unless they are all of ``table``'s.
    """
    if isinstance(model, WeightedAverage):
        members, needed = zip(
            *(narrowed(each, table, is_panel) for each in model.models), strict=True
        )
        features = table.columns[table.columns.isin(np.concatenate(needed))]
        return WeightedAverage(members, model.weights), features
    # A user's class may read more than its map, but must not on a panel.
    if isinstance(model, MappedModel) or (is_panel and hasattr(model, "layout_")):
        return model, table.columns[table.columns.isin(model.layout_.features_)]
    # Without steps of the engine's, a pipeline is the user's own.
    if not isinstance(model, Pipeline) or model.steps[-1][0] != "estimator":
        return model, table.columns

    names, refitted, rest = table.columns.to_numpy(object), [], list(model.steps)
    # Without the imputer, dropping a selector would hand the estimator names that it never saw.
    imputes = "impute" in model.named_steps
    while True:
        name, step = rest[0]
        if isinstance(step, ColumnFilter) or (imputes and isinstance(step, SelectorMixin)):
            names = step.get_feature_names_out(names)
        elif imputes and name in _BY_COLUMN:
            refitted.append((name, clone(step)))
        elif name != "fill":
            break
        del rest[0]
    features = pd.Index(names)
    # These two steps are replaced even if they keep everything, since only a pickle can hold them.
    if len(features) == table.shape[1] and model.named_steps.keys().isdisjoint(["blocks", "panel"]):
        return model, table.columns
    picker = VarianceFilter()
    picker.kept_ = features
    first = [("filter", picker)]
    if wide := model.named_steps.get("fill"):  # its values may rest on other columns
        fill = LowValueImputer(wide.strategy)
        fill.statistics_ = pd.Series(wide.statistics_, wide.feature_names_in_)[features].to_numpy()
        fill.feature_names_in_, fill.n_features_in_ = names, len(names)
        first.append(("fill", fill))
    fit_steps(refitted, apply_steps(first, table), np.zeros(len(table)))  # none reads the classes
    return Pipeline([*first, *refitted, *rest]), features
