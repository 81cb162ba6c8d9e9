"""Partial least squares discriminant analysis, as metabolomics uses it."""

import numpy as np

from aggmap.errors import InputError
from aggmap.models.self_tuned import SelfTunedClassifier, draw_folds


class PLSDAClassifier(SelfTunedClassifier):
    """PLS regression of the classes on the centred features. Scale those beforehand.

    Five folds choose the number of components by their squared error, which is to say by Q², and
    calibrate the probabilities. With ``groups``, `fit` keeps each group in one fold.

    Parameters
    ----------
    max_components : int, default=10
    random_state : int, optional

    Attributes
    ----------
    n_components_ : int
    coef_ : ndarray of shape (n_classes, n_features)
    intercept_ : ndarray of shape (n_classes,)
        ``X @ coef_.T + intercept_`` are the logits.
    """

    own_tuning = (
        "the number of components was chosen by Q², and probabilities were calibrated, in 5 folds "
        "of the training samples"
    )

    def __init__(self, max_components: int = 10, random_state: int | None = None) -> None:
        self.max_components = max_components
        self.random_state = random_state

    def check_params(self) -> None:
        if not isinstance(self.max_components, int | np.integer) or self.max_components < 1:
            raise InputError(f"max_components must be 1 or more, not {self.max_components!r}.")

    def _fit(self, values: np.ndarray, truth: np.ndarray, groups: np.ndarray) -> None:
        self.check_params()
        most, folds = (
            min(self.max_components, *values.shape),
            draw_folds(truth, groups, self.random_state),
        )
        held_out, targets = np.empty((most, *truth.shape)), truth.copy()
        for held in folds == np.unique(folds)[:, None]:
            path = pls_path(values[~held], truth[~held], most)
            held_out[:, held] = (values[held] - values[~held].mean(axis=0)) @ path
            targets[held] -= truth[~held].mean(axis=0)
        best = int(np.square(held_out - targets).sum(axis=(1, 2)).argmin())
        slope, offsets = self._calibrate(held_out[best], truth)
        self.n_components_ = best + 1
        self.coef_ = slope * pls_path(values, truth, self.n_components_)[-1].T
        self.intercept_ = offsets - self.coef_ @ values.mean(axis=0)

    def _logits(self, values: np.ndarray) -> np.ndarray:
        return values @ self.coef_.T + self.intercept_


def pls_path(values: np.ndarray, targets: np.ndarray, most: int) -> np.ndarray:
    """The weights with 1 to ``most`` components: (most, n_features, n_targets).

    Dayal and MacGregor's algorithm gives those of NIPALS without deflating the table. Once nothing
    is left to explain the weights stay as they are, where scikit-learn's would divide by zero.
    """
    centred = values - values.mean(axis=0)
    covariance = centred.T @ (targets - targets.mean(axis=0))
    negligible = 1e-10 * np.linalg.norm(values)
    rotations, loadings = np.zeros((2, most, values.shape[1]))
    steps = np.zeros((most, *covariance.shape))
    for component in range(most):
        if np.linalg.norm(covariance) <= negligible:
            break
        direction = np.linalg.svd(covariance, full_matrices=False).U[:, 0]
        rotation = direction - (loadings @ direction) @ rotations
        scores = centred @ rotation
        rotations[component], loadings[component] = rotation, scores @ centred / (scores @ scores)
        explained = rotation @ covariance
        steps[component] = np.outer(rotation, explained / (scores @ scores))
        covariance = covariance - np.outer(loadings[component], explained)
    return steps.cumsum(axis=0)
