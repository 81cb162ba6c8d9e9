"""Classifiers that see each value only as its rank among the feature's training values."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from aggmap.models.self_tuned import SelfTunedClassifier

N_QUANTILES = 32


class RankClassifier(SelfTunedClassifier):
    """``quantiles_``, of shape (32, n_features), is all that it keeps of the training values."""

    def ranks(self, X: ArrayLike) -> np.ndarray:
        """From -1, below a feature's training quantiles, to 1, above them. Missing values are 0."""
        return self._ranks(self._read(X))

    def _fit_ranks(self, values: np.ndarray) -> np.ndarray:
        ordered = np.sort(values, axis=0)  # missing values go last
        n_present = len(values) - np.isnan(values).sum(axis=0)
        places = (np.arange(N_QUANTILES)[:, None] + 0.5) / N_QUANTILES * n_present
        self.quantiles_ = np.take_along_axis(ordered, places.astype(int), axis=0)
        # Nothing can be learnt from a constant feature, so its rank is 0 whatever comes later.
        self.quantiles_[:, ~(ordered > ordered[0]).any(axis=0)] = np.nan
        return self._ranks(values)

    def _ranks(self, values: np.ndarray) -> np.ndarray:
        values, balance = np.ascontiguousarray(values), np.zeros(values.shape, np.int8)
        for quantile in np.ascontiguousarray(self.quantiles_):
            balance += values > quantile
            balance -= values < quantile
        return balance / N_QUANTILES

    def _array_checks(self) -> dict[str, Any]:
        # One precision, so that a tie in the training table is a tie in every later one.
        return {"dtype": np.float32, "ensure_all_finite": "allow-nan"}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
