"""Boosted ramps: stumps with a soft step, on ranks. They find a few strong features among many.

The model of all samples and those that leave out a fold grow side by side, and share each round's
random candidates. So a round is three matrix products, whatever the number of folds and classes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

_N_ROUNDS, _LEARNING_RATE, _PENALTY = 400, 0.1, 1.0
_SAMPLE_SHARE, _FEATURE_SHARE = 0.7, 0.1
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 10, 600
_WIDTH = 0.6  # of a ramp, where ranks run from -1 to 1


@dataclass(frozen=True)
class Ramps:
    """The mean of all the models. A class's score is ``offsets`` plus the sum of its ramps.

    Attributes
    ----------
    features, centres, heights : ndarray of shape (n_scored, n_ramps)
        Of two classes only the second is scored, and else all.
    offsets : ndarray of shape (n_scored,)
    held_out : ndarray of shape (n_samples, n_scored)
        Each sample's scores from the model that left out its fold.
    """

    features: np.ndarray
    centres: np.ndarray
    heights: np.ndarray
    offsets: np.ndarray
    held_out: np.ndarray


def ramp(ranks: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Rises from 0 to 1 around each centre."""
    rise = ranks - (centres - _WIDTH / 2)
    rise /= _WIDTH
    return rise.clip(0, 1, out=rise)


def boost_ramps(
    ranks: np.ndarray, truth: np.ndarray, folds: np.ndarray, rng: np.random.RandomState
) -> Ramps:
    """Newton boosting of the logistic loss. Scores are logits, less those of a guess."""
    by_feature = np.ascontiguousarray(ranks.T, np.float32)
    usable = np.flatnonzero(by_feature.any(axis=1)) if ranks.any() else np.arange(1)
    n_candidates = int(np.clip(_FEATURE_SHARE * len(usable), _FEWEST_CANDIDATES, _MOST_CANDIDATES))

    # Axes are model, class and sample. The last model leaves out no fold.
    trains = (folds != np.arange(folds.max() + 2)[:, None])[:, None]
    start = np.log((truth.T * trains).sum(axis=2, keepdims=True) + 0.5, dtype=np.float32)
    targets = truth.T.astype(np.float32)
    if is_binary := len(targets) == 2:
        start, targets = start[:, 1:] - start[:, :1], targets[1:]
    scores = np.zeros((len(trains), *targets.shape), np.float32)

    rounds = []
    for _ in range(_N_ROUNDS):
        shares = expit(start + scores) if is_binary else softmax(start + scores, axis=1)
        used = trains & (rng.random_sample(len(folds)) < _SAMPLE_SHARE)
        features = usable[rng.randint(len(usable), size=n_candidates)]
        centres = rng.uniform(-0.9, 0.9, n_candidates).astype(np.float32)
        candidates = ramp(by_feature[features], centres[:, None])
        best, heights, offsets = _newton_step(
            candidates, (targets - shares) * used, shares * (1 - shares) * used
        )
        scores += heights[..., None] * candidates[best] + offsets[..., None]
        rounds.append((features[best], centres[best], heights, offsets))

    features, centres, heights, offsets = (np.vstack(each).T for each in zip(*rounds, strict=True))
    held_out = scores[folds, :, np.arange(len(folds))].astype(float)
    offsets = offsets.sum(axis=1, dtype=float)
    return Ramps(features, centres, heights / len(trains), offsets / len(trains), held_out)


def _newton_step(
    candidates: np.ndarray, gradients: np.ndarray, curvatures: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each model and class: the candidate that lowers the loss most, its height, an offset."""
    shape = gradients.shape[:2]
    gradients, curvatures = (it.reshape(-1, it.shape[2]) for it in (gradients, curvatures))
    gradient, curvature = gradients.sum(axis=1), curvatures.sum(axis=1) + 1e-6
    sums = curvatures @ candidates.T
    means = sums / curvature[:, None]
    pulls = gradients @ candidates.T - means * gradient[:, None]
    spreads = curvatures @ np.square(candidates).T - means * sums + _PENALTY
    best = (pulls**2 / spreads).argmax(axis=1)
    chosen = np.arange(len(best)), best
    heights = _LEARNING_RATE * pulls[chosen] / spreads[chosen]
    offsets = _LEARNING_RATE * gradient / (curvature + _PENALTY) - heights * means[chosen]
    return best.reshape(shape), heights.reshape(shape), offsets.reshape(shape)
