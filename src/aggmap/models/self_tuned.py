"""What the classifiers share that tune and calibrate themselves on held-out training samples."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from aggmap.archive import Arrays
from aggmap.errors import InputError
from aggmap.folds import assign_folds

_N_FOLDS = 5
_BATCH_ROWS = 128
# Log-odds for one SD of the scores. Above 0, so that a model without signal still ranks samples.
_LEAST_SLOPE = 0.03
_NAMES = ("classes_", "feature_names_in_", "n_features_in_")


class SelfTunedClassifier(ClassifierMixin, BaseEstimator):
    """A subclass has `_fit` and `_logits`, and keeps all that it learns in NumPy arrays.

    Attributes
    ----------
    held_out_proba_ : ndarray of shape (n_samples, n_classes)
        The training samples' calibrated probabilities, from the fits that left them out.
    """

    own_tuning: str  # what it chooses by itself, as a clause for a report's Methods

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Samples with the same value in ``groups``, such as a patient's, are held out together."""
        values, labels = validate_data(self, X, y, **self._array_checks())
        check_classification_targets(labels)
        check_consistent_length(labels, groups)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("The labels hold one class only. A classifier needs at least two.")
        names = np.arange(len(codes)) if groups is None else np.asarray(groups, str)
        numbers = np.unique(names, return_inverse=True)[1]
        if not numbers.any():
            raise InputError("All samples are in one group, so none can be held out.")
        self._fit(values, np.eye(len(self.classes_))[codes], numbers)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        values = self._read(X)
        batches = gen_batches(len(values), _BATCH_ROWS)
        return softmax(np.vstack([self._logits(values[rows]) for rows in batches]), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """The fitted model as plain settings and arrays."""
        fitted = {name: value for name, value in vars(self).items() if name.endswith("_")}
        names = {name: fitted.pop(name) for name in _NAMES if name in fitted}
        fitted.pop("held_out_proba_", None)  # it tells of single samples, and predicts nothing
        return {"params": self.get_params(), **names}, fitted

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Arrays) -> Self:
        model = cls(**settings["params"])
        for name, array in arrays.items():
            if name.endswith("_"):  # a file holds other arrays too
                setattr(model, name, array)
        model.classes_ = np.array(settings["classes_"])
        model.n_features_in_ = settings["n_features_in_"]
        if "feature_names_in_" in settings:
            model.feature_names_in_ = np.array(settings["feature_names_in_"], object)
        return model

    def _fit(self, values: np.ndarray, truth: np.ndarray, groups: np.ndarray) -> None:
        """``truth`` has a column of 0 and 1 for each class. ``groups`` are numbered from 0."""
        raise NotImplementedError

    def _logits(self, values: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _calibrate(self, scores: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
        """`calibrate`, for the held-out scores of the whole model."""
        slope, offsets = calibrate(scores, truth)
        self.held_out_proba_ = softmax(slope * scores + offsets, axis=1)
        return slope, offsets

    def _read(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **self._array_checks())

    def _array_checks(self) -> dict[str, Any]:
        return {"dtype": np.float64}


def draw_folds(truth: np.ndarray, groups: np.ndarray, random_state: Any) -> np.ndarray:
    seed = check_random_state(random_state).randint(2**31)
    return assign_folds(truth.argmax(axis=1), groups, _N_FOLDS, seed)


def calibrate(scores: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    """The slope and the classes' offsets that turn held-out ``scores`` into logits.

    Platt's soft targets keep the slope finite where the scores separate the classes.
    """
    sizes = truth.sum(axis=0)
    doubt = (truth @ (1 / (sizes + 2)))[:, None]
    targets = truth * (1 - doubt) + (1 - truth) * doubt / (len(sizes) - 1)
    centred = scores - scores.mean(axis=1, keepdims=True)
    spread = max(centred.std(), 1e-6)
    standard = centred / spread

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(parameters[0] * standard + parameters[1:], axis=1)
        errors = np.exp(logs) - targets
        return -np.vdot(targets, logs), np.r_[np.vdot(errors, standard), errors.sum(axis=0)]

    start = np.r_[_LEAST_SLOPE, np.log(sizes / sizes.sum())]
    bounds = [(_LEAST_SLOPE, None)] + [(None, None)] * len(sizes)
    best = minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-12).x
    return best[0] / spread, best[1:]
