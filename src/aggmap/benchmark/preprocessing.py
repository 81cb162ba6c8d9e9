"""The steps between a table and an estimator, all learnt from training rows."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import gen_batches
from sklearn.utils.validation import FLOAT_DTYPES, check_array, check_is_fitted, validate_data

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.panels import choose_panel
from aggmap.datasets.detection import detected_features, low_values
from aggmap.maps.features import describe, most_variable
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.detection import Detection
from aggmap.spec.method import Method, WideLimits
from aggmap.spec.parts import BlockFilters, feature_prefix

Steps = list[tuple[str, Any]]

_VALUES_IN_BLOCK = 2**20


class ColumnFilter(TransformerMixin, BaseEstimator):
    """Base of the steps that keep some columns of a DataFrame, those in ``kept_``."""

    kept_: pd.Index

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X[self.kept_]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return self.kept_.to_numpy(object)


class VarianceFilter(ColumnFilter):
    """Keep the ``max_features`` most variable columns among those above ``min_variance``."""

    def __init__(self, max_features: int | None = None, min_variance: float | None = None):
        self.max_features = max_features
        self.min_variance = min_variance

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        variance = describe(X)["variance"]
        kept = most_variable(variance, self.min_variance, self.max_features, "min_variance")
        self.kept_ = X.columns[X.columns.isin(kept)]
        return self


class DetectionFilter(ColumnFilter):
    """Keep the columns that are neither missing nor zero in enough rows. See `Detection`."""

    def __init__(self, min_detected: float, log: str | None = None, pseudocount: float = 0):
        self.min_detected = min_detected
        self.log = log
        self.pseudocount = pseudocount

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.kept_ = detected_features(X, self.min_detected, self.log, self.pseudocount)
        return self


class BlockFilter(ColumnFilter):
    """Keep the columns of ``blocks`` alone, and of each those that pass its own filters."""

    def __init__(self, blocks: Sequence[BlockFilters]):
        self.blocks = blocks

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        kept = []
        for block in self.blocks:
            steps = detection_steps(block.detection)
            if block.max_features or block.min_variance is not None:
                steps.append(("filter", VarianceFilter(block.max_features, block.min_variance)))
            own = X.loc[:, X.columns.str.startswith(feature_prefix(block.name))]
            kept += list(Pipeline(steps).fit_transform(own) if steps else own)
        self.kept_ = pd.Index(kept)
        return self


class PanelSelector(ColumnFilter):
    """Keep the ``size`` columns of `choose_panel`, in the order in which they were chosen."""

    def __init__(self, size: int):
        self.size = size

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        self.kept_ = X.columns[choose_panel(X.to_numpy(), y, self.size)]
        return self


class LowValueImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace missing values as if they lay below the limit of detection. See `Detection`."""

    def __init__(self, strategy: str, log: str | None = None, pseudocount: float = 0):
        self.strategy = strategy
        self.log = log
        self.pseudocount = pseudocount

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.feature_names_in_, self.n_features_in_ = X.columns.to_numpy(object), X.shape[1]
        self.statistics_ = low_values(X, self.strategy, self.log, self.pseudocount)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        table = X[self.feature_names_in_]
        values = table.to_numpy()
        filled = np.where(np.isnan(values), self.statistics_, values)
        return pd.DataFrame(filled, table.index, table.columns, copy=False)


class BlockImputer(LowValueImputer):
    """Replace each block's missing values as its own ``impute`` says."""

    strategy = "by_block"

    def __init__(self, blocks: Sequence[BlockFilters]):
        self.blocks = blocks

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.feature_names_in_, self.n_features_in_ = X.columns.to_numpy(object), X.shape[1]
        self.statistics_ = np.zeros(X.shape[1], np.float32)
        for block in self.blocks:
            if (own := X.columns.str.startswith(feature_prefix(block.name))).any():
                imputer = dict(detection_steps(block.detection)).get("fill", MedianImputer())
                self.statistics_[own] = imputer.fit(X.loc[:, own]).statistics_
        return self


class MedianImputer(SimpleImputer):
    """scikit-learn's median imputation, many times faster on a wide table.

    Its medians come from one sort, and a DataFrame is checked as one array, not column by column.
    A feature without any value becomes 0.
    """

    def __init__(self) -> None:
        super().__init__(strategy="median", keep_empty_features=True)

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.feature_names_in_, self.n_features_in_ = X.columns.to_numpy(object), X.shape[1]
        values = self._checked_copy(X)
        values.sort(axis=0)  # missing values go last
        n_present = len(values) - np.isnan(values).sum(axis=0)
        middle = np.take_along_axis(values, np.array([(n_present - 1) // 2, n_present // 2]), 0)
        self.statistics_ = np.nan_to_num(middle.mean(axis=0))
        self.indicator_ = None
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        names = X.columns.to_numpy(object) if isinstance(X, pd.DataFrame) else np.array([])
        if not np.array_equal(names, self.feature_names_in_):
            validate_data(self, X, reset=False, skip_check_array=True)  # it says what differs
        values = self._checked_copy(X)
        np.copyto(values, self.statistics_, where=np.isnan(values))
        return values

    @staticmethod
    def _checked_copy(X: ArrayLike) -> np.ndarray:
        array = np.asarray(X)
        values = X if array.dtype == object else array  # pandas' nullable types need the full check
        return check_array(values, dtype=FLOAT_DTYPES, ensure_all_finite="allow-nan", copy=True)


def detection_steps(detection: Detection | None, blocks: Sequence[BlockFilters] = ()) -> Steps:
    """The dataset's own first steps, which every method takes. A DataFrame comes out."""
    steps: Steps = []
    if blocks:
        steps.append(("blocks", BlockFilter(blocks)))
        if any(block.detection and block.detection.impute != "median" for block in blocks):
            steps.append(("fill", BlockImputer(blocks)))
    if detection:
        scale = detection.log, detection.pseudocount
        if detection.min_detected:
            steps.append(("detect", DetectionFilter(detection.min_detected, *scale)))
        if detection.impute != "median":
            steps.append(("fill", LowValueImputer(detection.impute, *scale)))
    return steps


def with_low_values(table: pd.DataFrame, entry: DatasetSpec) -> pd.DataFrame:
    """For describing all samples: missing values as low ones, if the entry takes them for that."""
    fill = dict(detection_steps(entry.detection, entry.block_filters)).get("fill")
    return fill.fit_transform(table) if fill else table


def preprocessing_steps(method: Method, reduction_params: Mapping[str, Any], seed: int) -> Steps:
    """Filter, impute, reduce, select and scale, as far as the method asks for them."""
    steps = detection_steps(method.detection, method.blocks)
    if method.max_features or method.min_variance is not None:
        steps.append(("filter", VarianceFilter(method.max_features, method.min_variance)))
    if method.panel:
        steps.append(("panel", PanelSelector(method.panel)))
    if method.preprocess:
        steps.append(("impute", MedianImputer()))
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
    return _fit_in_turn(steps, table, table.columns.to_numpy(object), codes)


def fit_wide_selection(
    wide: WideLimits | None, values: Any, names: np.ndarray, codes: np.ndarray
) -> tuple[Steps, Any, np.ndarray]:
    """The step that ``wide`` adds after all others, if any, with what comes out and its names."""
    steps: Steps = []
    if wide and wide.select and len(names) > wide.above:
        steps.append(("select_wide", SelectKBest(k=wide.select)))
    return steps, *_fit_in_turn(steps, values, names, codes)


def _fit_in_turn(
    steps: Steps, values: Any, names: np.ndarray, codes: np.ndarray
) -> tuple[Any, np.ndarray]:
    for _, step in steps:
        with warnings.catch_warnings():
            # Neither a narrow table nor a constant feature is a fault.
            warnings.filterwarnings("ignore", "k=.* is greater|Features (?s:.*) are constant")
            with np.errstate(invalid="ignore", divide="ignore"):
                values = _fit(step, values, codes).transform(values)
        names = step.get_feature_names_out(names)
    return values, names


def _fit(step: Any, values: Any, codes: np.ndarray) -> Any:
    """A scaler makes float64 copies of what it is given. In blocks, they stay in the cache."""
    if not isinstance(step, StandardScaler):
        return step.fit(values, codes)
    for rows in gen_batches(len(values), max(64, _VALUES_IN_BLOCK // values.shape[1])):
        step.partial_fit(values[rows])
    return step


def apply_steps(steps: Steps, table: pd.DataFrame) -> Any:
    """What the fitted ``steps`` make of other rows."""
    return Pipeline(steps).transform(table) if steps else table
