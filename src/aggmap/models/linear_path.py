"""A ridge logistic regression beside a network, and the weights with which their logits add up."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

# C for a table whose features' variances add up to 1, from the strongest penalty down.
_INVERSE_PENALTIES = np.geomspace(0.1, 1e4, 11)
# Of the pull toward equal weights, against the summed loss: a prior with an SD of 0.25.
_PRIOR_PRECISION = 16


@dataclass(frozen=True)
class LinearPath:
    """``rows @ kernel + bias`` are logits."""

    kernel: np.ndarray  # (n_features, n_classes)
    bias: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, codes: np.ndarray, inverse_penalty: float) -> "LinearPath":
        centre, spread = rows.mean(axis=0), np.sqrt(rows.var(axis=0).sum()) or 1
        model = LogisticRegression(C=inverse_penalty, max_iter=1000)
        model.fit((rows - centre) / spread, codes)
        kernel, bias = model.coef_.T / spread, model.intercept_
        if len(bias) == 1:  # two classes share one column
            kernel, bias = kernel * [-0.5, 0.5], bias * [-0.5, 0.5]
        return cls(kernel, bias - centre @ kernel)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return rows @ self.kernel + self.bias


@dataclass(frozen=True)
class Tuned:
    inverse_penalty: float
    logits: np.ndarray  # out of fold
    loss: float


def tune_penalty(rows: np.ndarray, codes: np.ndarray, folds: np.ndarray) -> Tuned:
    """Relax the penalty for as long as the loss on held-out ``folds`` falls."""
    tried: list[Tuned] = []
    for inverse_penalty in _INVERSE_PENALTIES:
        logits = np.empty((len(codes), codes.max() + 1))
        for held in folds == np.unique(folds)[:, None]:
            logits[held] = LinearPath.fit(rows[~held], codes[~held], inverse_penalty)(rows[held])
        tried.append(Tuned(inverse_penalty, logits, summed_loss(logits, codes)))
        # Two rises, since at first the loss is nearly flat.
        if len(tried) > 2 and tried[-1].loss > tried[-2].loss > tried[-3].loss:
            break
    return min(tried, key=lambda each: each.loss)


def path_weights(logits: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A weight for each path's out-of-fold ``logits``, (n_samples, n_classes, n_paths).

    Their ratio favours the better path, and their sum calibrates. None goes below a tenth of its
    even share, so that a model always ranks samples.
    """
    even = np.full(logits.shape[-1], 1 / logits.shape[-1])

    def cost(weights: np.ndarray) -> float:
        pull = _PRIOR_PRECISION / 2 * np.sum((weights - even) ** 2)
        return summed_loss(logits @ weights, codes) + pull

    return minimize(cost, even, bounds=[(share / 10, None) for share in even]).x


def summed_loss(logits: np.ndarray, codes: np.ndarray) -> float:
    return float(-log_softmax(logits, axis=1)[np.arange(len(codes)), codes].sum())
