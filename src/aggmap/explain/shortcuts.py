"""An estimator's outputs after each feature's step, at a cost that is linear in the features.

Predicting one changed row for each feature costs their square. But a step changes a weighted sum
or a squared distance by one term, so only what follows that sum needs to be computed again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from aggmap.explain import slopes, trees
from aggmap.explain.inputs import Inputs, Responses, kind_of

_BLOCK_VALUES = 2**15  # distances at a time: few enough to stay in the cache
_WRAPPERS = {"aggmap.NeighboursClassifier", "aggmap.RadialSVC"}  # of their `model_`
_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "identity": lambda sums: sums,
    "logistic": expit,
    "relu": lambda sums: np.maximum(sums, 0),
    "tanh": np.tanh,
}


@dataclass(frozen=True)
class Shortcut:
    """``respond`` gives probabilities, or logits. A lone logit is that of the second class."""

    respond: Callable[[Inputs], Responses]
    gives_logits: bool = True


def shortcut_for(estimator: Any, *, exact: bool, mixed: bool) -> Shortcut | None:
    """The shortcut for a fitted estimator, if it has one.

    Parameters
    ----------
    exact : bool
        Whether the responses must be the estimator's own predictions. If not, trees respond with
        their SHAP values, an SVM of several classes keeps its votes, and some use `slopes`.
    mixed : bool
        Whether the inputs are mixtures of the features.
    """
    estimator = _unwrapped(estimator)
    match kind_of(estimator):
        case "sklearn.LogisticRegression" | "sklearn.LinearDiscriminantAnalysis":
            return Shortcut(partial(_linear, estimator.coef_.T, estimator.intercept_))
        case "aggmap.PLSDAClassifier":
            return Shortcut(partial(_linear, estimator.coef_.T, estimator.intercept_))
        case "aggmap.RankRidgeClassifier" if not mixed:
            return Shortcut(partial(_rank_ridge, estimator))
        case "aggmap.BlendClassifier" if not mixed:
            return Shortcut(partial(_blend, estimator))
        case "aggmap.LassoClassifier" | "aggmap.DeepSOMClassifier":
            kernel = (estimator.coef_ / estimator.scaler_.scale_).T
            bias = estimator.intercept_ - estimator.scaler_.mean_ @ kernel
            return Shortcut(partial(_linear, kernel, bias))
        case "sklearn.GaussianNB":
            return Shortcut(partial(_naive_bayes, estimator))
        case "sklearn.MLPClassifier" if not _is_multilabel(estimator):
            return Shortcut(partial(_perceptron, estimator))
        case "sklearn.CalibratedClassifierCV" if _is_one_calibrated_svm(estimator):
            return Shortcut(partial(_calibrated_svm, estimator.calibrated_classifiers_[0], exact))
        case "sklearn.KNeighborsClassifier" if _is_plain_neighbours(estimator):
            respond = _neighbours if exact else slopes.soft_neighbours
            return Shortcut(partial(respond, estimator), gives_logits=False)
        case "aggmap.YuMLPClassifier" | "aggmap.YuCNNClassifier" if mixed and not exact:
            return Shortcut(partial(slopes.network_on_mixtures, estimator))
    if trees.can_read(estimator):
        estimate = slopes.trees_on_mixtures if mixed else trees.shap_responses
        respond = trees.walked_responses if exact else estimate
        return Shortcut(partial(respond, estimator), trees.is_boosted(estimator))
    return None


def _unwrapped(estimator: Any) -> Any:
    return estimator.model_ if kind_of(estimator) in _WRAPPERS else estimator


def _linear(kernel: np.ndarray, bias: np.ndarray, inputs: Inputs) -> Responses:
    weights = np.ascontiguousarray(inputs.by_feature(kernel))
    for sums, steps in zip(inputs.values @ kernel + bias, inputs.steps, strict=True):
        yield sums, sums + steps[:, None] * weights


def _as_ranks(model: Any, inputs: Inputs) -> Inputs:
    ranks = model.ranks(inputs.as_table(np.vstack([inputs.values, inputs.background])))
    return Inputs(ranks[:-1], inputs.columns, ranks[-1], ranks[-1] - ranks[:-1])


def _rank_ridge(model: Any, inputs: Inputs) -> Responses:
    return _linear(model.coef_.T, model.intercept_, _as_ranks(model, inputs))


def _blend(model: Any, inputs: Inputs) -> Responses:
    """Its logits are a sum of three parts, and each ramp reads one feature."""
    ranked = _as_ranks(model, inputs)
    linear = _linear(model.coef_.T, model.intercept_, ranked)
    radial = _from_distances(model.radial_logits, model.landmark_ranks, ranked)
    (at_background,) = model.ramp_logits(ranked.background[None])
    scored = np.arange(-len(at_background), 0)  # the last classes
    for ranks, *parts in zip(ranked.values, linear, radial, strict=True):
        before, after = (first + second for first, second in zip(*parts, strict=True))
        (ramps,) = model.ramp_logits(ranks[None])
        before[scored] += ramps.sum(axis=1)
        after[:, scored] += ramps.sum(axis=1)
        np.add.at(after, (model.ramp_features_, scored[:, None]), at_background - ramps)
        after[ranks == ranked.background] = before  # exactly, where sums round differently
        yield before, after


def _naive_bayes(model: Any, inputs: Inputs) -> Responses:
    """Each class's log likelihood is a parabola along a feature's step."""
    precisions = 1 / model.var_.T
    curvatures = precisions if inputs.mixing is None else inputs.mixing**2 @ precisions
    logits = model.predict_joint_log_proba(inputs.as_table(inputs.values))
    for before, values, steps in zip(logits, inputs.values, inputs.steps[..., None], strict=True):
        gradients = inputs.by_feature((model.theta_ - values).T * precisions)
        yield before, before + steps * (gradients - steps * curvatures / 2)


def _is_multilabel(perceptron: Any) -> bool:
    return perceptron.n_outputs_ > 1 and perceptron.out_activation_ != "softmax"


def _perceptron(model: Any, inputs: Inputs) -> Responses:
    first, *others = zip(model.coefs_, model.intercepts_, strict=True)

    def logits(sums: np.ndarray) -> np.ndarray:
        for kernel, bias in others:
            sums = _ACTIVATIONS[model.activation](sums) @ kernel + bias
        return sums

    for before, after in _linear(*first, inputs):
        yield logits(before), logits(after)


def _is_one_calibrated_svm(model: Any) -> bool:
    if model.method != "sigmoid" or len(model.calibrated_classifiers_) > 1:
        return False
    svm = _unwrapped(model.calibrated_classifiers_[0].estimator)
    is_svc = kind_of(svm) == "sklearn.SVC" and svm.decision_function_shape == "ovr"
    return is_svc and svm.kernel in ("linear", "rbf")


def _calibrated_svm(model: Any, exact: bool, inputs: Inputs) -> Responses:
    svm = _unwrapped(model.estimator)
    gains, offsets = np.array([(each.a_, each.b_) for each in model.calibrators]).T
    pairs = np.array(list(combinations(range(len(svm.classes_)), 2)))
    first, second = np.eye(len(svm.classes_))[pairs.T]

    def logits(margins: np.ndarray, voting: np.ndarray) -> np.ndarray:
        """From a margin for each pair of classes, as in scikit-learn's one-against-rest scores."""
        if len(pairs) == 1:
            return -(gains * margins + offsets)
        sums = margins @ (first - second)
        scores = (voting >= 0) @ first + (voting < 0) @ second + sums / (3 * (np.abs(sums) + 1))
        return -np.logaddexp(0, gains * scores + offsets)

    if svm.kernel == "linear":
        responses = _linear(svm.coef_.T, svm.intercept_, inputs)
    else:
        responses = _radial_margins(svm, inputs)
    for before, after in responses:
        # A vote that happens to flip outweighs a feature's usual effect a thousand times.
        yield logits(before, before), logits(after, after if exact else before)


def _radial_margins(svm: Any, inputs: Inputs) -> Responses:
    owners = np.repeat(np.arange(len(svm.classes_)), svm.n_support_)
    weights = np.column_stack(
        [
            svm.dual_coef_[second - 1] * (owners == first)
            + svm.dual_coef_[first] * (owners == second)
            for first, second in combinations(range(len(svm.classes_)), 2)
        ]
    )

    def margins(squares: np.ndarray) -> np.ndarray:
        return np.exp(-svm._gamma * squares) @ weights + svm.intercept_

    return _from_distances(margins, svm.support_vectors_, inputs)


def _is_plain_neighbours(model: Any) -> bool:
    return model.effective_metric_ == "euclidean" and model.weights in ("uniform", "distance")


def _neighbours(model: Any, inputs: Inputs) -> Responses:
    count, memberships = model.n_neighbors, np.eye(len(model.classes_))[model._y]

    def shares(squares: np.ndarray) -> np.ndarray:
        # Most training samples are too far to be a neighbour after any of these steps.
        reach = np.partition(squares.max(axis=0), count - 1)[count - 1]
        near = np.flatnonzero(squares.min(axis=0) <= reach)
        squares = squares[:, near]
        weights = np.zeros(squares.shape)
        np.put_along_axis(weights, np.argsort(squares, kind="stable")[:, :count], 1, axis=1)
        if model.weights == "distance":
            weights /= np.sqrt(np.maximum(squares, 1e-100))  # an identical sample decides alone
        votes = weights @ memberships[near]
        return votes / votes.sum(axis=1, keepdims=True)

    return _from_distances(shares, model._fit_X, inputs)


def _from_distances(
    outputs: Callable[[np.ndarray], np.ndarray], points: np.ndarray, inputs: Inputs
) -> Responses:
    """``outputs`` takes squared distances (n, n_points) to ``points`` (n_points, n_inputs)."""
    points = np.asarray(points, np.float64)
    along = np.ascontiguousarray(inputs.by_feature(points.T))
    lengths = 1 if inputs.mixing is None else np.sum(inputs.mixing**2, axis=1)
    size = max(1, _BLOCK_VALUES // len(points))
    blocks = [slice(start, start + size) for start in range(0, len(along), size)]
    for values, steps in zip(inputs.values, inputs.steps, strict=True):
        squares = cdist([values], points, "sqeuclidean")
        shared = steps * (2 * inputs.by_feature(values) + steps * lengths)
        after = []
        for block in blocks:
            moved = along[block] * (-2 * steps[block, None])
            moved += shared[block, None]
            moved += squares
            after.append(outputs(moved))
        yield outputs(squares)[0], np.concatenate(after)
