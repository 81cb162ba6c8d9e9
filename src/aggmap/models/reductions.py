"""Reductions that go in front of any baseline: principal components and fold-change selection."""

from collections.abc import Callable
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from aggmap.errors import InputError, suggestion

_CENTRES: dict[str, Callable[..., np.ndarray]] = {"mean": np.mean, "median": np.median}


class CappedPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Principal components, as many as asked for or as the training rows can support.

    Parameters
    ----------
    max_components : int, default=512
    random_state : int, default=0
        Seeds the randomised solver that large tables get.

    Attributes
    ----------
    n_components_ : int
        At most the rank of the centred training table.

    Examples
    --------
    >>> CappedPCA().fit_transform(np.eye(5, 100)).shape
    (5, 4)
    """

    def __init__(self, max_components: int = 512, random_state: int | None = 0) -> None:
        self.max_components = max_components
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        table = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        size = min(self.max_components, len(table) - 1, table.shape[1])
        self.pca_ = PCA(size, random_state=self.random_state).fit(table)
        # Past the rank lies rounding error, which a later scaler would blow up into a feature.
        strength = self.pca_.singular_values_
        self.n_components_ = max(1, int(np.sum(strength > 1e-6 * strength[0])))
        self._n_features_out = self.n_components_
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        table = validate_data(self, X, dtype=np.float64, reset=False)
        return self.pca_.transform(table)[:, : self.n_components_]


class FoldChangeFilter(SelectorMixin, BaseEstimator):
    """Keep the features whose class means, or medians, lie far apart.

    The difference is in the table's own units: a log fold change on logged values, an effect size
    on z-scores. On raw intensities a fixed cut-off means nothing, so standardise them first.

    Parameters
    ----------
    cutoff : float, default=0.5
        A feature is kept if its highest and lowest class differ by more than this.
    centre : {"mean", "median"}, default="mean"
    min_features : int, default=10
        If fewer pass, this many with the largest differences are kept.

    Attributes
    ----------
    differences_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> table = [[0.0, 1.0], [0.2, 1.1], [2.0, 1.2], [2.2, 0.9]]
    >>> FoldChangeFilter(min_features=1).fit(table, [0, 0, 1, 1]).get_support()
    array([ True, False])
    """

    def __init__(
        self,
        cutoff: float = 0.5,
        centre: Literal["mean", "median"] = "mean",
        min_features: int = 10,
    ) -> None:
        self.cutoff = cutoff
        self.centre = centre
        self.min_features = min_features

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.centre not in _CENTRES:
            raise InputError(f"Unknown centre {self.centre!r}. {suggestion(self.centre, _CENTRES)}")
        table, labels = validate_data(self, X, y)
        centres = [_CENTRES[self.centre](table[labels == c], axis=0) for c in np.unique(labels)]
        self.differences_ = np.ptp(centres, axis=0)
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        kept = self.differences_ > self.cutoff
        kept[np.argsort(-self.differences_, kind="stable")[: max(1, self.min_features)]] = True
        return kept
