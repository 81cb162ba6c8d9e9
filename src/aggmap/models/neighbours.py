"""Nearest neighbours with a grid that suits cohorts of any size."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import KNeighborsClassifier


class NeighboursClassifier(ClassifierMixin, BaseEstimator):
    """scikit-learn's nearest neighbours, with ``n_neighbors`` capped at the training size."""

    def __init__(self, n_neighbors: int = 5, weights: str = "uniform", metric: str = "euclidean"):
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric

    def fit(self, X: ArrayLike, y: np.ndarray) -> Self:
        self.model_ = KNeighborsClassifier(
            min(self.n_neighbors, len(y)), weights=self.weights, metric=self.metric
        ).fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self.model_.predict_proba(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.model_.predict(X)
