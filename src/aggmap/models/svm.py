"""A radial SVM with a grid that suits tables of any width, and an SVM that is not calibrated."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils.validation import validate_data


class RadialSVC(ClassifierMixin, BaseEstimator):
    """scikit-learn's SVC for standardised features, with gamma = ``gamma_factor / n_features``.

    ``n_features`` is the width of ``X`` by default. Give it where ``X`` stands for a wider table.
    """

    n_features: int | None = None  # for models that were saved without it

    def __init__(
        self,
        C: float = 1.0,
        gamma_factor: float = 1.0,
        class_weight: str | None = None,
        n_features: int | None = None,
    ):
        self.C = C
        self.gamma_factor = gamma_factor
        self.class_weight = class_weight
        self.n_features = n_features

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        gamma = self.gamma_factor / (self.n_features or np.shape(X)[1])
        self.model_ = SVC(C=self.C, gamma=gamma, class_weight=self.class_weight).fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        model = self.model_
        if len(self.classes_) > 2:
            return model.decision_function(X)
        # libsvm takes one pair of rows at a time. On a wide table, one product is far quicker.
        rows = validate_data(model, X, dtype=np.float64, reset=False)
        kernel = rbf_kernel(rows, model.support_vectors_, gamma=model.gamma)
        return kernel @ model.dual_coef_[0] + model.intercept_[0]

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.model_.predict(X)


class MarginSVC(SVC):
    """scikit-learn's SVC, with probabilities that favour the class that the SVM itself chooses.

    They are the softmax of its margins, and are not calibrated. Platt scaling moves the boundary
    toward the smaller class, which would understate the kappa of a paper's plain SVM.
    """

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        margins = self.decision_function(X)
        if margins.ndim == 1:
            margins = np.column_stack([np.zeros_like(margins), margins])
        return softmax(margins, axis=1)
