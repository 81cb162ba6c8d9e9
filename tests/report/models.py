"""Estimators that are quick to fit and as good as a test wants them to be."""

import zlib

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone


class Skilled(ClassifierMixin, BaseEstimator):
    """The nearest centroid, blurred: ``skill`` is its distance between classes, in SDs of error."""

    def __init__(self, skill=3, salt=0):
        self.skill = skill
        self.salt = salt

    def fit(self, X, y):
        values, self.classes_ = np.nan_to_num(np.asarray(X, np.float32)), np.unique(y)
        self.centroids_ = np.array([values[y == code].mean(axis=0) for code in self.classes_])
        return self

    def predict_proba(self, X):
        values = np.nan_to_num(np.asarray(X, np.float32))
        nearest = np.square(values[:, None] - self.centroids_).sum(axis=2).argmin(axis=1)
        rng = np.random.default_rng([zlib.crc32(values.tobytes()), self.salt])
        return softmax(rng.normal(self.skill * np.eye(len(self.classes_))[nearest]), axis=1)


class OnMap(ClassifierMixin, BaseEstimator):
    """Owns a layout, as a network does. Each channel past the first adds 1 to its skill."""

    def __init__(self, layout=None):
        self.layout = layout

    def fit(self, X, y):
        self.layout_ = clone(self.layout).fit(X)
        self.model_ = Skilled(self.layout_.image_shape_[2] - 1).fit(self.layout_.scale(X), y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X):
        return self.model_.predict_proba(self.layout_.scale(X))
