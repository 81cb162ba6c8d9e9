"""Several fitted classifiers as one."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin


class WeightedAverage(ClassifierMixin, BaseEstimator):
    """The weighted mean of the probabilities of fitted ``models``, which share their classes."""

    def __init__(self, models: Sequence[Any], weights: Sequence[float]) -> None:
        self.models = models
        self.weights = weights

    @property
    def classes_(self) -> np.ndarray:
        return self.models[0].classes_

    def fit(self, X: ArrayLike, y: ArrayLike) -> NoReturn:
        raise TypeError("A WeightedAverage is made of fitted models, and cannot be refitted.")

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        probabilities = [model.predict_proba(X) for model in self.models]
        return np.average(np.array(probabilities, np.float64), axis=0, weights=self.weights)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def __sklearn_is_fitted__(self) -> bool:
        return True
