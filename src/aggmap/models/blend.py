"""The default classifier: kernel ridge regression and boosted ramps, both on ranks."""

import numpy as np
from scipy.linalg import solve_triangular
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils import check_random_state

from aggmap.models.ramps import boost_ramps, ramp
from aggmap.models.ranks import N_QUANTILES, RankClassifier
from aggmap.models.ridge_path import average_paths, ridge_path
from aggmap.models.self_tuned import calibrate, draw_folds

_DECAYS = (0.5, 2.0)  # of the radial kernels, over the mean squared distance between samples
_MOST_LANDMARKS = 1000
_JITTER = 1e-8


class BlendClassifier(RankClassifier):
    """One good answer for an omics table, with no settings.

    Ridge regression with a linear and two radial kernels gathers many weak features, and boosted
    ramps pick out a few strong ones. Each part is calibrated on samples that it has not seen, and
    so is the sum of their logits. With ``groups``, `fit` holds out a group's samples together.
    Values may be missing.

    A fitted model holds the ranks of up to 1,000 training samples, and weights that show their
    classes. Share it only as you would share the data.

    Parameters
    ----------
    random_state : int, optional

    Attributes
    ----------
    landmarks_ : ndarray of shape (n_landmarks, n_features)
        The ranks of the training samples that the radial kernels are centred on, times 32.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> BlendClassifier(random_state=0).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    intercept_: np.ndarray
    own_tuning = (
        "kernels and ridge penalties were averaged, and the parts weighed and calibrated, on "
        "held-out training samples or groups"
    )

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    @property
    def landmark_ranks(self) -> np.ndarray:
        return self.landmarks_ / N_QUANTILES

    def radial_logits(self, squared_distances: np.ndarray) -> np.ndarray:
        """The radial kernels' part, from distances to the landmarks (n, n_landmarks)."""
        kernels = zip(self.decays_, self.dual_coef_, strict=True)
        return np.sum(
            [np.exp(-decay * squared_distances) @ dual for decay, dual in kernels], axis=0
        )

    def ramp_logits(self, ranks: np.ndarray) -> np.ndarray:
        """Each ramp's part, (n, n_scored, n_ramps). Of two classes, only the second is scored."""
        return ramp(ranks[:, self.ramp_features_], self.ramp_centres_) * self.ramp_heights_

    def _fit(self, values: np.ndarray, truth: np.ndarray, groups: np.ndarray) -> None:
        rng, ranks = check_random_state(self.random_state), self._fit_ranks(values)
        ridge_scores = self._fit_kernels(ranks, truth, groups, rng)
        ramps = boost_ramps(ranks, truth, draw_folds(truth, groups, rng), rng)
        ramp_scores = self._for_all_classes(ramps.held_out)

        ridge_slope, ramp_slope = (calibrate(it, truth)[0] for it in (ridge_scores, ramp_scores))
        slope, offsets = self._calibrate(
            ridge_slope * ridge_scores + ramp_slope * ramp_scores, truth
        )
        ridge_weight, ramp_weight = slope * ridge_slope, slope * ramp_slope
        self.coef_ *= ridge_weight
        self.dual_coef_ *= ridge_weight
        self.ramp_features_, self.ramp_centres_ = ramps.features, ramps.centres
        self.ramp_heights_ = ramp_weight * ramps.heights.astype(float)
        offsets += ramp_weight * self._for_all_classes(ramps.offsets[None])[0]
        self.intercept_ = ridge_weight * self.intercept_ + offsets

    def _fit_kernels(
        self, ranks: np.ndarray, truth: np.ndarray, groups: np.ndarray, rng: np.random.RandomState
    ) -> np.ndarray:
        """Return the held-out scores. With all samples as landmarks, the kernels are exact."""
        chosen = rng.permutation(len(ranks))[:_MOST_LANDMARKS]
        self.landmarks_ = (ranks[chosen] * N_QUANTILES).astype(np.int8)
        squares = self._squared_distances(ranks)
        self.decays_ = np.divide(_DECAYS, squares.mean() or 1)
        paths, factors = [ridge_path(ranks, truth, groups)], []
        for decay in self.decays_:
            # Nyström's features, whose inner products are the kernel.
            kernel = np.exp(-decay * squares)
            factors.append(np.linalg.cholesky(kernel[chosen] + _JITTER * np.eye(len(chosen))))
            features = solve_triangular(factors[-1], kernel.T, lower=True).T
            paths.append(ridge_path(features, truth, groups))
        (linear, *radial), held_out = average_paths(paths)
        self.coef_ = linear.T
        self.dual_coef_ = np.array(
            [solve_triangular(factor.T, it) for factor, it in zip(factors, radial, strict=True)]
        )
        self.intercept_ = -(ranks @ linear + self.radial_logits(squares)).mean(axis=0)
        return held_out

    def _logits(self, values: np.ndarray) -> np.ndarray:
        ranks = self._ranks(values)
        radial = self.radial_logits(self._squared_distances(ranks))
        ramps = self._for_all_classes(self.ramp_logits(ranks).sum(axis=2))
        return ranks @ self.coef_.T + radial + ramps + self.intercept_

    def _squared_distances(self, ranks: np.ndarray) -> np.ndarray:
        return euclidean_distances(ranks, self.landmark_ranks, squared=True)

    def _for_all_classes(self, scores: np.ndarray) -> np.ndarray:
        return np.pad(scores, [(0, 0), (len(self.classes_) - scores.shape[1], 0)])
