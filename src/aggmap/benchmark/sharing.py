"""The ways in which the settings of a grid can share work, which an entry names under ``share``.

Each takes unfitted estimators, one for each setting, and yields their held-out probabilities in the
same order.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from inspect import signature
from itertools import islice
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.utils.validation import has_fit_parameter

from aggmap.benchmark.span import span_coordinates, span_is_smaller
from aggmap.errors import InputError, suggestion
from aggmap.spec.method import Sharing


@dataclass(frozen=True)
class Training:
    """Preprocessed training rows.

    Attributes
    ----------
    calibration_folds : callable
        Returns the splitter on which an estimator without probabilities is calibrated.
    groups : ndarray, optional
        Each row's patient, for an estimator whose ``fit`` takes them.
    """

    values: Any
    codes: np.ndarray
    calibration_folds: Callable[[], Any]
    groups: np.ndarray | None = None

    def fit(self, estimator: Any, **fit_params: Any) -> Any:
        """The fitted estimator, calibrated if it has no probabilities of its own."""
        if not hasattr(estimator, "predict_proba"):
            folds = self.calibration_folds()
            estimator = CalibratedClassifierCV(estimator, cv=folds, ensemble=False)
        elif self.groups is not None and has_fit_parameter(estimator, "groups"):
            fit_params["groups"] = self.groups
        estimator.fit(self.values, self.codes, **fit_params)
        return estimator


def check_sharing(sharing: Sharing, estimator: Any) -> None:
    """Refuse an estimator that lacks what ``sharing`` relies on."""
    params, name = estimator.get_params(), type(estimator).__name__
    if sharing.along and sharing.along not in params:
        raise InputError(
            f"{name} has no parameter {sharing.along!r} to share work along. "
            + suggestion(sharing.along, params)
        )
    if sharing.by == "warm_start" and "warm_start" not in params:
        raise InputError(f"{name} has no parameter 'warm_start'. Leave out `share`.")
    if sharing.by == "rounds" and not _predictor_by_rounds(estimator):
        raise InputError(f"{name} cannot predict from its first rounds. Leave out `share`.")


def held_out_probabilities(
    sharing: Sharing | None, estimators: Iterable[Any], training: Training, held_out: Any
) -> Iterator[np.ndarray]:
    """With ``sharing.along``, the estimators must differ in that parameter alone."""
    match sharing:
        case Sharing(by="span") if span_is_smaller(training.values):
            return _on_span(estimators, training, held_out)
        case Sharing(by="rounds", along=str(along)):
            return _by_rounds(list(estimators), training, held_out, along)
        case Sharing(by="warm_start", along=str(along)):
            return _with_warm_starts(list(estimators), training, held_out, along)
    return _one_by_one(estimators, training, held_out)


def fit_alone(sharing: Sharing | None, estimator: Any, training: Training) -> Any:
    """A model of the features. Only the fits that calibrate it can take a shortcut."""
    on_span = sharing and sharing.by == "span" and span_is_smaller(training.values)
    if not on_span or hasattr(estimator, "predict_proba"):
        return training.fit(estimator)
    coordinates, _ = span_coordinates(training.values, training.values[:0])
    model = replace(training, values=coordinates).fit(_for_span(estimator, training))
    # The calibrators take decision values, which are the same on the span and on the features.
    model.calibrated_classifiers_[0].estimator = clone(estimator).fit(
        training.values, training.codes
    )
    model.estimator, model.n_features_in_ = estimator, training.values.shape[1]
    return model


def _one_by_one(
    estimators: Iterable[Any], training: Training, held_out: Any
) -> Iterator[np.ndarray]:
    """Each gets its own copy of the rows, as an estimator may change them in place."""
    for estimator in estimators:
        model = replace(training, values=deepcopy(training.values)).fit(estimator)
        yield model.predict_proba(deepcopy(held_out))


def _on_span(estimators: Iterable[Any], training: Training, held_out: Any) -> Iterator[np.ndarray]:
    """One Gram matrix serves all settings, and their calibration folds."""
    coordinates, held_out = span_coordinates(training.values, held_out)
    narrow = replace(training, values=coordinates)
    for estimator in estimators:
        yield narrow.fit(_for_span(estimator, training)).predict_proba(held_out)


def _for_span(estimator: Any, training: Training) -> Any:
    """A copy that is told the table's width, if it asks: coordinates no longer show it."""
    copy = clone(estimator)
    if copy.get_params().get("n_features", "") is None:
        copy.set_params(n_features=training.values.shape[1])
    return copy


def _by_rounds(
    estimators: Sequence[Any], training: Training, held_out: Any, along: str
) -> Iterator[np.ndarray]:
    """A booster with fewer rounds is the start of the one with most."""
    counts = [each.get_params()[along] for each in estimators]
    if None in counts:  # XGBoost's default
        return _one_by_one(estimators, training, held_out)
    longest = training.fit(estimators[counts.index(max(counts))])
    predict_after = _predictor_by_rounds(longest)
    assert predict_after
    return (predict_after(held_out, count) for count in counts)


def _predictor_by_rounds(booster: Any) -> Callable[[Any, int], np.ndarray] | None:
    """From rows and a count of rounds to probabilities. Each library has its own word for it."""
    if hasattr(booster, "staged_predict_proba"):  # scikit-learn, which may have stopped earlier
        return lambda rows, count: list(islice(booster.staged_predict_proba(rows), count))[-1]
    accepted = (
        signature(booster.predict_proba).parameters if hasattr(booster, "predict_proba") else ()
    )
    if "iteration_range" in accepted:  # XGBoost
        return lambda rows, count: booster.predict_proba(rows, iteration_range=(0, count))
    if "num_iteration" in accepted:  # LightGBM
        return lambda rows, count: booster.predict_proba(rows, num_iteration=count)
    return None


def _with_warm_starts(
    estimators: Sequence[Any], training: Training, held_out: Any, along: str
) -> Iterator[np.ndarray]:
    """Each fit starts from the one before it in the grid."""
    model = clone(estimators[0]).set_params(warm_start=True)
    for estimator in estimators:
        model.set_params(**{along: estimator.get_params()[along]})
        yield training.fit(model).predict_proba(held_out)
