"""The steps between a table and an estimator, all learnt from training rows."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from aggmap.benchmark.estimators import make_estimator
from aggmap.errors import InputError
from aggmap.plan.specs import Method

Steps = list[tuple[str, Any]]


class VarianceFilter(TransformerMixin, BaseEstimator):
    """Keep the ``max_features`` most variable columns among those above ``min_variance``."""

    def __init__(self, max_features: int | None = None, min_variance: float | None = None):
        self.max_features = max_features
        self.min_variance = min_variance

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        variances = X.var().fillna(0).sort_index()
        if self.min_variance is not None:
            variances = variances[variances > self.min_variance]
        if variances.empty:
            raise InputError(
                f"No feature has a variance above `min_variance: {self.min_variance}`."
            )
        kept = variances.nlargest(self.max_features or len(variances)).index
        self.kept_ = X.columns[X.columns.isin(kept)]
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X[self.kept_]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return self.kept_.to_numpy(object)


def preprocessing_steps(method: Method, reduction_params: Mapping[str, Any], seed: int) -> Steps:
    """Filter, impute, reduce, select and scale, as far as the method asks for them."""
    steps: Steps = []
    if method.max_features or method.min_variance is not None:
        steps.append(("filter", VarianceFilter(method.max_features, method.min_variance)))
    if method.preprocess:
        steps.append(("impute", SimpleImputer(strategy="median", keep_empty_features=True)))
    if reduction := method.reduction:
        if reduction.scale:
            steps.append(("scale_first", StandardScaler()))
        params = {**reduction.params, **reduction_params}
        steps.append(("reduction", make_estimator(reduction.estimator, params, seed)))
    if method.select:
        steps.append(("select", SelectKBest(k=method.select)))
    if method.scale:
        steps.append(("scale", StandardScaler()))
    return steps


def fit_steps(steps: Steps, table: pd.DataFrame, codes: np.ndarray) -> tuple[Any, np.ndarray]:
    """Fit ``steps`` in turn. Return what comes out, and the names of its columns."""
    values, names = table, table.columns.to_numpy(object)
    for _, step in steps:
        with warnings.catch_warnings():
            # Neither a narrow table nor a constant feature is a fault.
            warnings.filterwarnings("ignore", "k=.* is greater|Features (?s:.*) are constant")
            with np.errstate(invalid="ignore", divide="ignore"):
                values = step.fit(values, codes).transform(values)
        names = step.get_feature_names_out(names)
    return values, names
