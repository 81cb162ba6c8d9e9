"""One fit of a method in one setting: its steps and its estimator, as a model of the table."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import ParameterGrid, PredefinedSplit, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from aggmap.archive import strip_prefix
from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.feasibility import leaves_enough
from aggmap.benchmark.preprocessing import (
    Steps,
    apply_steps,
    fit_steps,
    fit_wide_selection,
    preprocessing_steps,
)
from aggmap.benchmark.progress import UNSAVED, Progress
from aggmap.benchmark.sharing import Training, check_sharing, fit_alone, held_out_probabilities
from aggmap.folds import assign_folds
from aggmap.models.self_tuned import SelfTunedClassifier
from aggmap.spec.digest import settings_digest
from aggmap.spec.method import Method, Sharing

Setting = Mapping[str, Any]
Labelled = tuple[pd.DataFrame, np.ndarray]

_CALIBRATION_FOLDS = 5


@dataclass(frozen=True)
class HeldOut:
    """What one setting gave on the rows that its fit left out.

    Attributes
    ----------
    probabilities : ndarray of shape (n_held_out, n_classes)
    best_epoch, curve : optional
        Where epochs are tuned: the best one, and the validation score after each.
    """

    probabilities: np.ndarray
    best_epoch: int | None = None
    curve: np.ndarray | None = None


@dataclass(frozen=True)
class Fitter:
    """Fits one method again and again within an outer fold.

    Attributes
    ----------
    make_layout : callable, optional
        From a setting's layout parameters to the layout on this fold's geometry.
    feature_groups : Series, optional
        By feature name, for estimators that have a parameter of that name.
    sample_groups : Series, optional
        By sample, its patient or other group, where one can have several.
    progress : Progress
        Where this outer fold's finished fits, and the state of a network in training, are saved.
    """

    method: Method
    seed: int = 0
    threads: int = 1
    make_layout: Callable[[Setting], Any] | None = None
    feature_groups: pd.Series | None = None
    sample_groups: pd.Series | None = None
    progress: Progress = UNSAVED

    def estimator(self, setting: Setting, n_features: int = 0, tuning: bool = False) -> Any:
        """The last step, not yet fitted. The method's ``wide`` goes by the other two arguments."""
        assert self.method.estimator
        parts = ("reduction__", "layout__") if self.method.layout else ("reduction__",)
        own = {name: value for name, value in setting.items() if not name.startswith(parts)}
        fixed, wide = self.method.params, self.method.wide
        params = wide.apply(fixed, own, n_features, tuning) if wide else fixed | own
        estimator = make_estimator(self.method.estimator, params, self.seed, self.threads)
        name, most = self.method.epochs_param, self.method.max_epochs
        if most and name not in params and name in (defaults := estimator.get_params()):
            estimator.set_params(**{name: min(defaults[name] or most, most)})
        if self.method.share:
            check_sharing(self.method.share, estimator)
        return estimator

    def fit(self, setting: Setting, training: Labelled, validation: Labelled | None = None) -> Any:
        """A model that takes the named table. Networks stop early on ``validation``."""
        steps, prepared, names = self._preprocess(setting, training)
        estimator = self._estimator_for(setting, names)
        if validation is not None:
            rows = apply_steps(steps, validation[0].astype(self.method.dtype))
            held_out = {"X_val": rows, "y_val": validation[1]}
            estimator = self._fit_resumably(estimator, prepared, setting, training, held_out)
        elif self.method.is_network:
            estimator = self._fit_resumably(estimator, prepared, setting, training, {})
        else:
            estimator = fit_alone(self._sharing, estimator, prepared)
        return Pipeline([*steps, ("estimator", estimator)]) if steps else estimator

    def setting_groups(self) -> list[tuple[int, ...]]:
        """Positions in the grid, in the groups that `validate` takes. A network's are single.

        Other settings are together if they have the same preprocessing. If work is shared along a
        parameter, they must agree in all others too.
        """
        settings = list(ParameterGrid(self.method.grid))
        if self.method.is_network:
            return [(position,) for position in range(len(settings))]
        if along := self._sharing and self._sharing.along:
            keys = [{name: it[name] for name in it if name != along} for it in settings]
        else:
            keys = [strip_prefix("reduction__", setting) for setting in settings]
        groups = defaultdict(list)
        for position, key in enumerate(keys):
            groups[keys.index(key)].append(position)  # keys can hold lists, so they have no hash
        return [tuple(group) for group in groups.values()]

    def validate(
        self, settings: Sequence[Setting], training: Labelled, validation: Labelled
    ) -> Iterator[HeldOut]:
        """Fit one of the `setting_groups` on ``training``, and predict ``validation``."""
        n_classes = max(training[1].max(), validation[1].max()) + 1
        if self.method.is_network:
            return (self._validate_network(it, training, validation, n_classes) for it in settings)
        steps, prepared, names = self._preprocess(settings[0], training)
        # Made as they are needed, so that a grid's fitted models are not all in memory.
        estimators = (self._estimator_for(setting, names, tuning=True) for setting in settings)
        held_out = apply_steps(steps, validation[0].astype(self.method.dtype))
        return (
            HeldOut(_checked(probabilities, (len(validation[1]), n_classes)))
            for probabilities in held_out_probabilities(
                self._sharing, estimators, prepared, held_out
            )
        )

    def _validate_network(
        self, setting: Setting, training: Labelled, validation: Labelled, n_classes: int
    ) -> HeldOut:
        model = self.fit(setting, training, validation if self.method.tune_epochs else None)
        probabilities = predict(model, validation[0], n_classes)
        if not self.method.tune_epochs:
            return HeldOut(probabilities)
        network: Any = model[-1] if isinstance(model, Pipeline) else model
        return HeldOut(probabilities, network.best_epoch_, network.history_["val_score"].to_numpy())

    @property
    def keeps_inner_models(self) -> bool:
        """Whether the method is made of its inner folds' models, and so has no refit."""
        return bool(self.method.layout) and has_fit_parameter(self.estimator({}), "inner_folds")

    def holds_out_itself(self, setting: Setting) -> bool:
        """Whether a fit's ``held_out_proba_`` can stand for the inner folds' predictions.

        They cannot behind a step that has seen the labels of all training rows.
        """
        method = self.method
        may_see_labels = method.select or method.reduction or method.panel or method.wide
        return not may_see_labels and isinstance(self.estimator(setting), SelfTunedClassifier)

    def fit_on_folds(self, setting: Setting, training: Labelled, inner: np.ndarray) -> Any:
        """For `keeps_inner_models`. The model has its held-out predictions as ``inner_proba_``."""
        _, prepared, names = self._preprocess(setting, training)
        estimator = self._estimator_for(setting, names)
        return self._fit_resumably(estimator, prepared, setting, training, {"inner_folds": inner})

    def _fit_resumably(
        self,
        network: Any,
        prepared: Training,
        setting: Setting,
        training: Labelled,
        fit_params: dict[str, Any],
    ) -> Any:
        """A fit that is saved when it ends and, if the network offers that, as it goes."""
        name = f"fit-{settings_digest(dict(setting), list(training[0].index))}"
        if self.progress.folder and has_fit_parameter(network, "checkpoint"):
            fit_params = {**fit_params, "checkpoint": self.progress.folder / f"{name}.checkpoint"}
        return self.progress.once(name, partial(prepared.fit, network, **fit_params))

    @property
    def _sharing(self) -> Sharing | None:
        """Without preprocessing, values can be missing, and rows then have no span."""
        sharing = self.method.share
        return None if sharing and sharing.by == "span" and not self.method.preprocess else sharing

    def _preprocess(
        self, setting: Setting, training: Labelled
    ) -> tuple[Steps, Training, np.ndarray]:
        """The fitted steps, what they make of ``training``, and the names of its columns."""
        table, codes = training
        steps: Steps = []
        if not self.make_layout:  # a layout reads the table itself
            steps = preprocessing_steps(
                self.method, strip_prefix("reduction__", setting), self.seed
            )
        values, names = fit_steps(steps, table.astype(self.method.dtype), codes)
        selection, values, names = fit_wide_selection(self.method.wide, values, names, codes)
        folds = cache(partial(self._calibration_folds, table.index, codes))
        groups = None if self.sample_groups is None else self.sample_groups[table.index].to_numpy()
        return steps + selection, Training(values, codes, folds, groups), names

    def _estimator_for(self, setting: Setting, names: np.ndarray, tuning: bool = False) -> Any:
        """The last step, for the columns ``names``."""
        estimator = self.estimator(setting, len(names), tuning)
        if self.make_layout:
            estimator.set_params(layout=self.make_layout(strip_prefix("layout__", setting)))
        else:
            self._hand_over_groups(estimator, names)
        return estimator

    def _hand_over_groups(self, estimator: Any, names: np.ndarray) -> None:
        groups = self.feature_groups
        unset = estimator.get_params().get("feature_groups", "") is None
        # A principal component belongs to no group.
        if unset and groups is not None and set(names) <= set(groups.index):
            estimator.set_params(feature_groups=groups[names].to_numpy(str))

    def _calibration_folds(self, samples: pd.Index, codes: np.ndarray) -> Any:
        """By patient if that can be: on a known patient's samples, a model seems too sure."""
        if self.sample_groups is not None:
            folds = assign_folds(
                codes, self.sample_groups[samples].to_numpy(str), _CALIBRATION_FOLDS, self.seed
            )
            if leaves_enough(codes, folds, fewest=1):
                return PredefinedSplit(folds)
        n_folds = min(_CALIBRATION_FOLDS, np.bincount(codes).min())
        return StratifiedKFold(n_folds, shuffle=True, random_state=self.seed)


def predict(model: Any, table: pd.DataFrame, n_classes: int) -> np.ndarray:
    """The model's class probabilities. A fit that failed in silence fails here."""
    return _checked(model.predict_proba(table.astype(np.float64)), (len(table), n_classes))


def _checked(predicted: ArrayLike, shape: tuple[int, int]) -> np.ndarray:
    probabilities = np.asarray(predicted, dtype=float)
    if fault := probability_fault(probabilities, shape):
        raise RuntimeError(f"The model's probabilities {fault}.")
    return probabilities


def probability_fault(probabilities: np.ndarray, shape: tuple[int, int]) -> str | None:
    if probabilities.shape != shape:
        return f"have the shape {probabilities.shape} instead of {shape}"
    if not np.isfinite(probabilities).all():
        return "include missing or infinite values"
    # Loose enough for probabilities that were printed with two decimals.
    if probabilities.min() < 0 or abs(probabilities.sum(axis=1) - 1).max() > 0.006 * shape[1]:
        return "are negative or do not add up to 1 for each sample"
    return None
