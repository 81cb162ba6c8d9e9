"""What the networks that classify share: classes, their weights, the loss and the monitors."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from aggmap.errors import InputError, listing, suggestion
from aggmap.models.training import EpochEstimator, Examples, refuse_no_target

_RANKING_MONITORS: dict[str, Callable[..., float]] = {
    "roc_auc": roc_auc_score,
    "pr_auc": average_precision_score,
}
MONITORS = ("loss", "accuracy", *_RANKING_MONITORS)


class EpochClassifier(ClassifierMixin, EpochEstimator):
    """A network whose outputs are the logits of ``classes_``."""

    class_weight: Any = None

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Probabilities of shape (n_samples, n_classes), in the order of ``classes_``."""
        return softmax(self._outputs(X), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each sample."""
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def _learn_targets(self, y: ArrayLike) -> None:
        if self.monitor not in MONITORS:
            raise InputError(
                f"Unknown monitor {self.monitor!r}. {suggestion(self.monitor, MONITORS)}"
            )
        self.classes_, codes = encode_classes(y)
        self._class_weights = self._weigh_classes(np.bincount(codes))

    def _weigh_classes(self, counts: np.ndarray) -> np.ndarray:
        if self.class_weight == "balanced":
            return counts.mean() / counts
        given = self.class_weight or {}
        if unknown := set(given) - set(self.classes_):
            raise InputError(
                f"class_weight names {listing(unknown)}, but y holds {listing(self.classes_)}."
            )
        return np.array([given.get(label, 1.0) for label in self.classes_])

    def _targets(self, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        labels = column_or_1d(y)
        codes = pd.Index(self.classes_).get_indexer(labels)
        if (codes < 0).any():
            raise InputError(
                f"y_val holds {listing(pd.unique(labels[codes < 0]))}, which y does not. "
                "Every class needs training samples."
            )
        one_hot = np.eye(len(self.classes_), dtype=np.float32)[codes]
        return one_hot, self._class_weights[codes].astype(np.float32)

    def _loss(self, outputs: np.ndarray, examples: Examples) -> float:
        losses = -(examples.targets * log_softmax(outputs, axis=1)).sum(axis=1)
        return float(np.mean(losses * examples.weights))

    def _score(self, outputs: np.ndarray, examples: Examples) -> float:
        if self.monitor == "loss":
            return -self._loss(outputs, examples)
        if self.monitor == "accuracy":
            return float(np.mean(outputs.argmax(axis=1) == examples.targets.argmax(axis=1)))
        present = examples.targets.any(axis=0)
        if present.sum() == 1:
            raise InputError(
                f"monitor={self.monitor!r} needs two classes among the validation samples. "
                "Validate on more samples, or use monitor='loss'."
            )
        scores = log_softmax(outputs, axis=1)
        metric = _RANKING_MONITORS[self.monitor]
        return float(metric(examples.targets[:, present], scores[:, present]))


def encode_classes(y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each sample's position among them."""
    refuse_no_target(y)
    y = column_or_1d(y, warn=True)
    if pd.isna(y).any():
        raise InputError("y has missing labels (NaN). Leave those samples out.")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) == 1:
        raise InputError(f"y holds one class, {listing(classes)}; two are needed.")
    return classes, codes
