"""Lasso and elastic-net logistic regression, with a penalty that means the same on any table."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.preprocessing import StandardScaler
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from aggmap.errors import InputError

_FIRST_FEATURES = 100


class LassoClassifier(ClassifierMixin, BaseEstimator):
    """Sparse logistic regression on standardised features, multinomial for several classes.

    Parameters
    ----------
    penalty : float in (0, 1), default=0.1
        As a share of the smallest penalty that leaves no feature, which is how glmnet lays out its
        path. One grid therefore suits every table.
    l1_ratio : float in (0, 1], default=1.0
        1 is the lasso; less is the elastic net.
    random_state : int, optional

    Attributes
    ----------
    coef_ : ndarray of shape (n_classes, n_features)
        For standardised features. Of two classes the first is the baseline, with a row of zeros.
    intercept_ : ndarray of shape (n_classes,)

    Examples
    --------
    >>> table = [[0, 5], [1, 3], [4, 3], [5, 5]]
    >>> model = LassoClassifier(penalty=0.5).fit(table, ["well", "well", "ill", "ill"])
    >>> model.signature(["CRP", "age"])[["class", "feature"]].to_numpy().tolist()
    [['ill', 'CRP']]
    """

    def __init__(
        self, penalty: float = 0.1, l1_ratio: float = 1.0, random_state: int | None = None
    ) -> None:
        self.penalty = penalty
        self.l1_ratio = l1_ratio
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if not (0 < self.penalty < 1 and 0 < self.l1_ratio <= 1):
            raise InputError(
                f"penalty must lie in (0, 1) and l1_ratio in (0, 1], not {self.penalty} and "
                f"{self.l1_ratio}. The penalty is a share of the one that leaves no feature."
            )
        table, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self.scaler_ = StandardScaler().fit(table)
        columns = self._candidates(table, codes)
        self.coef_ = np.zeros((len(self.classes_), table.shape[1]))
        self.coef_[:, columns], self.intercept_ = self._solve(
            self.scaler_.transform(table)[:, columns], codes
        )
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        table = self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False))
        return softmax(table @ self.coef_.T + self.intercept_, axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def signature(self, feature_names: Sequence[str] | None = None) -> pd.DataFrame:
        """The features in use, as rows of class, feature and weight, strongest first in a class.

        The weight is what one SD more adds to the class's log odds. With two classes, each feature
        is listed once, under the class that its rise speaks for.
        """
        names = column_names(self, feature_names)
        weights = self.coef_
        if len(self.classes_) == 2:
            weights = np.maximum([-weights[1], weights[1]], 0)
        codes, columns = np.nonzero(weights)
        used = weights[codes, columns]
        rows = {"class": self.classes_[codes], "feature": names[columns], "weight": used}
        return pd.DataFrame(rows).iloc[np.lexsort((-np.abs(used), codes))].reset_index(drop=True)

    def _candidates(self, table: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """The columns that may get a weight."""
        return np.arange(table.shape[1])

    def _solve(self, table: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fit the most promising features, and add others until none would leave zero.

        That reaches the optimum over all features, but the solver sees hundreds, not thousands.
        """
        truth = np.eye(len(self.classes_))[codes]
        coef, intercept = np.zeros((truth.shape[1], table.shape[1])), np.log(truth.mean(axis=0))
        working = np.zeros(table.shape[1], bool)

        def gradients() -> np.ndarray:
            residuals = truth - softmax(table @ coef.T + intercept, axis=1)
            return np.where(working, 0, np.abs(residuals.T @ table).max(axis=0))

        threshold = self.penalty * gradients().max()
        while (pull := gradients()).max() > threshold:
            strongest = np.argsort(-pull)[: max(_FIRST_FEATURES, working.sum() // 2)]
            # Near misses come along, which saves a round for each that would pass later.
            working[strongest[pull[strongest] > threshold / 2]] = True
            solver = LogisticRegression(
                C=self.l1_ratio / threshold,
                l1_ratio=self.l1_ratio,
                solver="saga",
                tol=1e-3,
                max_iter=5000,
                random_state=self.random_state,
            ).fit(table[:, working], codes)
            n_rows = len(solver.coef_)  # one for two classes
            coef[-n_rows:, working] = solver.coef_
            intercept = np.pad(solver.intercept_, (len(coef) - n_rows, 0))
        return coef, intercept


def column_names(model: Any, feature_names: Sequence[str] | None) -> np.ndarray:
    """The given names, or else those that ``model`` was fitted with, or else x0, x1, …."""
    check_is_fitted(model)
    if feature_names is None:
        numbered = [f"x{column}" for column in range(model.n_features_in_)]
        return np.asarray(getattr(model, "feature_names_in_", numbered))
    if len(feature_names) != model.n_features_in_:
        raise InputError(
            f"Got {len(feature_names):,} names for a model of {model.n_features_in_:,} features. "
            "Give one name for each column that it was fitted on."
        )
    return np.asarray(feature_names)


def error_by_size(
    model: LassoClassifier,
    table: ArrayLike,
    labels: ArrayLike,
    penalties: Sequence[float] = (0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02),
    cv: Any = 10,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Cross-validate a lasso or deep SOM along its penalties, selection included in each fold.

    ``cv`` and ``groups`` are scikit-learn's. The lowest point of the curve is chosen with
    hindsight, so it is no estimate of performance.

    Returns
    -------
    DataFrame with columns penalty, fold, n_features, error
    """
    rows = []
    for penalty in penalties:
        candidate = clone(model).set_params(penalty=penalty)
        folds = cross_validate(
            candidate,
            table,
            labels,
            groups=groups,
            cv=cv,
            return_estimator=True,
            error_score="raise",
        )
        for fold, fitted in enumerate(folds["estimator"]):
            size = fitted.coef_.any(axis=0).sum()
            rows.append((penalty, fold, size, 1 - folds["test_score"][fold]))
    return pd.DataFrame(rows, columns=["penalty", "fold", "n_features", "error"])
