"""What a pipeline's estimator receives, and how that moves when one feature of the table does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectorMixin
from sklearn.pipeline import Pipeline

# For each sample: its outputs (n_outputs,), and those after each step (n_features, n_outputs).
Responses = Iterator[tuple[np.ndarray, np.ndarray]]

# Steps whose every output column depends on one input column alone, besides selectors.
_BY_COLUMN = {
    "aggmap.BlockFilter",
    "aggmap.BlockImputer",
    "aggmap.DetectionFilter",
    "aggmap.LowValueImputer",
    "aggmap.MedianImputer",
    "aggmap.PanelSelector",
    "aggmap.VarianceFilter",
    "sklearn.MinMaxScaler",
    "sklearn.RobustScaler",
    "sklearn.SimpleImputer",
    "sklearn.StandardScaler",
}


@dataclass(frozen=True)
class Inputs:
    """An estimator's inputs, and the step that takes each feature to its background.

    Attributes
    ----------
    values : ndarray of shape (n_samples, n_inputs)
    columns : ndarray of shape (n_features,)
        The table's columns that reach the estimator.
    background : ndarray of shape (n_features,)
    steps : ndarray of shape (n_samples, n_features)
        Like ``background``, after the transformers that work column by column.
    mixing : ndarray of shape (n_features, n_inputs), optional
        How far each input moves for a step of 1. None if feature j is input j.
    names : Index, optional
        Of the inputs, if the estimator receives a DataFrame.
    """

    values: np.ndarray
    columns: np.ndarray
    background: np.ndarray
    steps: np.ndarray
    mixing: np.ndarray | None = None
    names: pd.Index | None = None

    def by_feature(self, by_input: np.ndarray) -> np.ndarray:
        """Slopes with respect to the inputs (n_inputs, n) as slopes by feature (n_features, n)."""
        return by_input if self.mixing is None else self.mixing @ by_input

    def moved_rows(self, samples: np.ndarray, features: np.ndarray) -> np.ndarray:
        """The inputs (n, n_inputs) of each of ``samples`` after the step of its feature."""
        rows = self.values[samples]
        if self.mixing is None:
            rows[np.arange(len(rows)), features] = self.background[features]
            return rows
        return rows + self.steps[samples, features, None] * self.mixing[features]

    def as_table(self, rows: np.ndarray) -> Any:
        """``rows`` of inputs in the form that the estimator was fitted on."""
        return rows if self.names is None else pd.DataFrame(rows, columns=self.names, copy=False)


def kind_of(model: Any) -> str:
    """Package and class, as in "xgboost.XGBClassifier".

    A name needs no import, and does not match a subclass, which may predict in another way.
    """
    return f"{type(model).__module__.partition('.')[0]}.{type(model).__name__}"


def split_model(model: Any) -> tuple[list[Any], Any]:
    """The transformers in front of a model's estimator, and that estimator."""
    if type(model) is not Pipeline:
        return [], model
    return [step for _, step in model.steps[:-1]], model[-1]


def undetected_values(model: Any) -> dict[str, float]:
    """By feature, the low value that the model reads for a missing one, if it has such a step."""
    if kind_of(model) == "aggmap.WeightedAverage":
        return {name: it for each in model.models for name, it in undetected_values(each).items()}
    for step in split_model(model)[0]:
        if kind_of(step) in ("aggmap.LowValueImputer", "aggmap.BlockImputer"):
            return dict(zip(step.feature_names_in_, step.statistics_, strict=True))
    return dict(getattr(getattr(model, "layout_", None), "imputed_", {}))


def can_trace(transformers: Sequence[Any]) -> bool:
    """Whether they work column by column, up to a PCA, and are affine from there on."""
    by_column, mixed = _split_at_mixing(transformers)
    return all(map(_is_by_column, by_column)) and all(map(_is_affine, mixed))


def trace(transformers: Sequence[Any], table: Any, background: Any) -> Inputs:
    """Pass ``table`` and its one-row ``background`` through transformers that `can_trace`."""
    by_column, mixed = _split_at_mixing(transformers)
    names = pd.Index(getattr(table, "columns", [f"x{i}" for i in range(table.shape[1])]))
    columns = np.arange(len(names))
    for step in by_column:
        table, background = step.transform(table), step.transform(background)
        names = pd.Index(getattr(step, "feature_names_in_", names))
        kept = names.get_indexer(step.get_feature_names_out(names.to_numpy(object)))
        names, columns = names[kept], columns[kept]
    background = np.asarray(background, np.float64)[0]
    steps = background - np.asarray(table, np.float64)

    mixing = None
    for step in mixed:
        table, mixing = step.transform(table), _mix(step, mixing)
    values, input_names = np.ascontiguousarray(table, np.float64), getattr(table, "columns", None)
    return Inputs(values, columns, background, np.ascontiguousarray(steps), mixing, input_names)


def is_mixing(step: Any) -> bool:
    return _components(step) is not None


def _split_at_mixing(transformers: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any]]:
    first = next((i for i, step in enumerate(transformers) if is_mixing(step)), len(transformers))
    return transformers[:first], transformers[first:]


def _is_by_column(step: Any) -> bool:
    if getattr(step, "add_indicator", False):  # an imputer that adds columns
        return False
    return isinstance(step, SelectorMixin) or kind_of(step) in _BY_COLUMN


def _is_affine(step: Any) -> bool:
    is_scaler = kind_of(step) == "sklearn.StandardScaler"
    return is_scaler or isinstance(step, SelectorMixin) or is_mixing(step)


def _components(step: Any) -> np.ndarray | None:
    """A PCA's (n_inputs, n_components); None for any other step."""
    if kind_of(step) == "aggmap.CappedPCA":
        return step.pca_.components_[: step.n_components_].T
    if kind_of(step) == "sklearn.PCA" and not step.whiten:
        return step.components_.T
    return None


def _mix(step: Any, mixing: np.ndarray | None) -> np.ndarray:
    """``mixing`` followed by an affine ``step``. The first such step is a PCA."""
    if (components := _components(step)) is not None:
        return np.ascontiguousarray(components if mixing is None else mixing @ components)
    assert mixing is not None
    if isinstance(step, SelectorMixin):
        return mixing[:, step.get_support()]
    return mixing / step.scale_ if step.with_std else mixing
