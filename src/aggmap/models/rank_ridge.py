"""Ridge regression on ranks: one weight a feature, and no settings."""

import numpy as np

from aggmap.models.ranks import RankClassifier
from aggmap.models.ridge_path import average_paths, ridge_path


class RankRidgeClassifier(RankClassifier):
    """Ridge regression of the classes on each feature's training ranks.

    Seven penalties are averaged by their leave-one-out error, which also calibrates the
    probabilities. With ``groups``, `fit` leaves out one group at a time. Values may be missing.

    Attributes
    ----------
    coef_ : ndarray of shape (n_classes, n_features)
    intercept_ : ndarray of shape (n_classes,)
        ``ranks(X) @ coef_.T + intercept_`` are the logits. The first class is the baseline, with
        zeros, so of two classes ``coef_[1]`` is the rise in log-odds from a median to a top value.

    Examples
    --------
    >>> table = [[1, 7], [2, 3], [3, 5], [40, 4], [50, 6], [900, np.nan]]
    >>> model = RankRidgeClassifier().fit(table, ["well"] * 3 + ["ill"] * 3)
    >>> model.predict([[60, 5], [0, 5]]).tolist()
    ['ill', 'well']
    """

    own_tuning = (
        "ridge penalties were averaged, and probabilities calibrated, by leaving out each training "
        "sample or group in turn"
    )

    def _fit(self, values: np.ndarray, truth: np.ndarray, groups: np.ndarray) -> None:
        ranks = self._fit_ranks(values)
        (weights,), held_out = average_paths([ridge_path(ranks, truth, groups)])
        slope, offsets = self._calibrate(held_out, truth)
        self.coef_ = slope * (weights - weights[:, :1]).T
        self.intercept_ = offsets - offsets[0] - self.coef_ @ ranks.mean(axis=0)

    def _logits(self, values: np.ndarray) -> np.ndarray:
        return self._ranks(values) @ self.coef_.T + self.intercept_
