"""A fitted model as the explainers see it: values in, outputs out, and single values changed."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import is_regressor
from sklearn.utils import check_array

from aggmap.columns import as_pandas, match_columns
from aggmap.errors import InputError, listing, suggestion
from aggmap.explain.inputs import undetected_values

# Sample numbers (n,), feature numbers (n,), and the outputs (n, n_outputs) before and after.
# Changes to one sample may share a single row of outputs before.
Changes = Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]

BACKGROUNDS: dict[str, Callable[[np.ndarray], Any]] = {
    "mean": lambda values: np.nanmean(values, axis=0, dtype=np.float64),
    "median": lambda values: np.nanmedian(values, axis=0),
    "min": lambda values: np.nanmin(values, axis=0),
    "global_min": np.nanmin,
    "zero": lambda values: 0,
}

# Outputs this close, relatively, are the same: an unused feature scores exactly 0.
ROUNDING = 1e-12
_BATCH_VALUES = 2**23  # 64 MB: large, because a forest's every call has a cost for each tree
_BATCH_ROWS = 2**14  # on a narrow table, a model's own work for each row is what takes memory


class ModelAdapter:
    """Any classifier with ``predict_proba``, or any regressor, on the table's own values.

    It predicts one row for each value that changes, at a cost of the features squared. Its
    subclasses know better ways.

    Attributes
    ----------
    gives_logits : bool
        Whether `changes` are logits. If not, they are on the scale of `outputs`.
    is_quick : bool
        Whether `changes` take a time in proportion to the features.
    """

    gives_logits = False
    is_quick = False

    def __init__(self, model: Any, table: ArrayLike) -> None:
        self.model = model
        self.classes = getattr(model, "classes_", None)
        if not (is_regressor(model) if self.classes is None else hasattr(model, "predict_proba")):
            raise InputError(
                f"{type(model).__name__} gives neither class probabilities nor a regression. "
                "Wrap a classifier in sklearn.calibration.CalibratedClassifierCV."
            )
        self.features = self._features(table)
        self.values = self.read(table)
        if not len(self.values):
            raise InputError("The table has no samples to explain.")
        self.samples = pd.Index(
            table.index if isinstance(table, pd.DataFrame) else range(len(self.values))
        )

    def read(self, table: ArrayLike) -> np.ndarray:
        """The values that get replaced, (n_samples, n_features)."""
        table = as_pandas(table)
        if self._named and isinstance(table, pd.DataFrame):
            table = match_columns(table, self.features)
        values = check_array(table, dtype=np.float64, order="C", ensure_all_finite="allow-nan")
        if values.shape[1] != len(self.features):
            raise InputError(f"Expected {len(self.features):,} features, not {values.shape[1]:,}.")
        # Without its undetected values, a rare feature's mean would be far from nearly all samples.
        if low := undetected_values(self.model):
            values = np.where(np.isnan(values), pd.Series(low).reindex(self.features), values)
        return values

    def outputs(self, values: np.ndarray) -> np.ndarray:
        """Class probabilities or predicted values, (n, n_outputs), in batches of bounded size."""
        batches = np.split(values, range(self._batch_rows, len(values), self._batch_rows))
        outputs = np.concatenate([self._predict(batch) for batch in batches], dtype=np.float64)
        return outputs.reshape(len(values), -1)

    def codes(self, labels: ArrayLike) -> np.ndarray:
        """Each sample's class, as a position in `classes`."""
        labels = np.ravel(self.one_each(labels))
        codes = pd.Index(self.classes).get_indexer(labels)
        if (codes < 0).any():
            raise InputError(
                f"The model knows the classes {listing(np.asarray(self.classes))}, not "
                f"{listing(pd.unique(labels[codes < 0]))}. Pass labels like those that trained it."
            )
        return codes

    def one_each(self, labels: ArrayLike) -> np.ndarray:
        labels = np.atleast_1d(labels)
        if len(labels) != len(self.values):
            raise InputError(f"Got {len(labels):,} labels for {len(self.values):,} samples.")
        return labels

    def output_names(self, n_outputs: int) -> pd.Index:
        if self.classes is None:
            return pd.RangeIndex(n_outputs, name="target")
        return pd.Index(self.classes, name="class")

    def changes(self, background: np.ndarray) -> Changes:
        """Put each feature of each sample to its background, unless it is there already."""
        original = self.outputs(self.values)
        moves = (self.values != background) & ~np.isnan(background)
        for samples, features in in_batches(moves, self._batch_rows):
            rows = self.values[samples]
            rows[np.arange(len(rows)), features] = background[features]
            yield samples, features, original[samples], self.outputs(rows)

    def as_outputs(self, changes: Changes) -> Changes:
        """``changes`` on the scale of `outputs`."""
        for samples, features, before, after in changes:
            if self.gives_logits:
                before, after = softmax(before, axis=1), softmax(after, axis=1)
            yield samples, features, before, after

    def reference_values(self, reference: ArrayLike | None, background: str) -> np.ndarray:
        """The values that backgrounds come from: by default, those that are explained."""
        if reference is not None:
            return self.read(reference)
        if len(self.values) == 1 and background != "zero":
            raise InputError(
                "One sample cannot be its own background. Pass reference=training_table."
            )
        return self.values

    @property
    def _batch_rows(self) -> int:
        return batch_rows(len(self.features))

    def _features(self, table: Any) -> pd.Index:
        self._named = isinstance(table, pd.DataFrame)
        if self._named:
            return pd.Index(getattr(self.model, "feature_names_in_", table.columns), name="feature")
        return pd.Index([f"x{i}" for i in range(np.shape(table)[-1])], name="feature")

    def _predict(self, values: np.ndarray) -> np.ndarray:
        predict = self.model.predict if self.classes is None else self.model.predict_proba
        return predict(self._as_table(values))

    def _as_table(self, values: np.ndarray) -> Any:
        return pd.DataFrame(values, columns=self.features, copy=False) if self._named else values


def as_logits(probabilities: np.ndarray) -> np.ndarray:
    """Logits that the softmax turns back into ``probabilities``."""
    return np.log(np.maximum(probabilities, np.finfo(np.float64).tiny))


def batch_rows(width: int) -> int:
    """How many rows of ``width`` values to predict at a time."""
    return int(np.clip(_BATCH_VALUES // width, 1, _BATCH_ROWS))


def in_batches(moves: np.ndarray, size: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The samples and features at which ``moves`` (n_samples, n_features) is true."""
    pairs = np.flatnonzero(moves)
    for start in range(0, len(pairs), size):
        yield np.divmod(pairs[start : start + size], moves.shape[1])


def background_row(reference: np.ndarray, name: str) -> np.ndarray:
    """One value for each column of ``reference``; NaN where it has none to go by."""
    if name not in BACKGROUNDS:
        raise InputError(f"Unknown background {name!r}. {suggestion(name, BACKGROUNDS)}")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN slice|Mean of empty slice")
        return np.full(reference.shape[1], BACKGROUNDS[name](reference), reference.dtype)
