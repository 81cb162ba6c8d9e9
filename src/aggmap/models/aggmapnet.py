"""AggMapNet (Shen et al. 2022): a small convolutional network over a table's feature maps."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import RegressorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_array

from aggmap.archive import Arrays
from aggmap.maps.layout import Layout
from aggmap.models.aggmapnet_base import AggMapNet
from aggmap.models.epoch_classifier import EpochClassifier
from aggmap.models.training import Examples


class AggMapNetClassifier(EpochClassifier, AggMapNet):
    """Classify the samples of a table by their feature maps.

    The layers, with C channels, K classes and ``k = kernel_size``, and the arrays that each
    has in ``weights_`` as ``<layer>/kernel`` and ``<layer>/bias``:

    =====================  ==========================  =======================================
    Layer                  Kernel                      Then
    =====================  ==========================  =======================================
    ``conv``               (k, k, C, 48)               ``norm`` if ``batch_norm``; ReLU
    max-pool                                           before each block: 3x3, stride 2
    ``block<i>_5x5``,      (5, 5, in, 16 * 2**i) etc.  ReLU; concatenated in this order;
    ``_3x3``, ``_1x1``                                 i = 1 .. ``n_blocks``
    global max-pool
    ``dense<i>``           (in, ``dense[i - 1]``)      ReLU, dropout
    ``output``             (in, K)                     softmax (the regressor: nothing)
    =====================  ==========================  =======================================

    Convolutions are cross-correlations with stride 1 and "same" zero padding. Pooling is
    "same" too: it pads one cell before and after an odd side, and one after an even side.
    ``norm`` has ``gamma``, ``beta``, ``moving_mean`` and ``moving_variance`` of shape (48,)
    and epsilon 1e-3. Kernel taps that can never touch a small map are zero.

    Parameters
    ----------
    layout : Layout, default=AggMap()
        Turns rows into images. A copy is fitted on the training samples, seeded from
        ``random_state`` unless it has its own seed. A ``FrozenEstimator`` is used as it is.
    kernel_size : int, default=13
        Side of the first convolution; odd.
    n_blocks : int, default=2
        Inception blocks.
    dense : sequence of int, default=(128,)
        Widths of the hidden dense layers.
    dropout : float, default=0.0
        Share dropped after each hidden dense layer.
    batch_norm : bool, default=False
        Normalise between the first convolution and its ReLU.
    epochs : int, default=100
        Passes over the samples; with validation, the most.
    batch_size : int or None, default=8
        Samples a step. None means all.
    learning_rate : float, default=1e-4
        Of Adam.
    patience : int, default=15
        With validation, stop after this many epochs without gain.
    monitor : {"loss", "accuracy", "roc_auc", "pr_auc"}, default="loss"
        What a gain is. The areas are averaged over classes.
    validation_fraction : float, default=0.0
        Stratified share held out for validation when `fit` gets no ``X_val``.
    rescore_training : bool, default=False
        Without validation, re-score the training samples after each epoch and keep the
        epoch of lowest loss, as the paper does, rather than the last.
    class_weight : "balanced" or mapping from class to float, optional
        Weights in the training and validation loss.
    random_state : int, optional
        Seeds the layout, the first weights, the batches and dropout.
    verbose : bool, default=True
        Show a progress bar on a terminal.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    layout_ : Layout
    weights_ : dict of str to float32 ndarray
        The whole trained network; see above.
    best_epoch_ : int
        The epoch that ``weights_`` come from, counted from 1.
    history_ : DataFrame indexed by epoch
        ``loss``; with validation also ``val_loss`` and ``val_score`` (higher is better).

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> table, labels = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> model = AggMapNetClassifier(epochs=5, random_state=0).fit(table[:400], labels[:400])
    >>> model.predict_proba(table[400:]).shape
    (169, 2)
    """

    def __init__(
        self,
        layout: Layout | FrozenEstimator | None = None,
        *,
        kernel_size: int = 13,
        n_blocks: int = 2,
        dense: Sequence[int] = (128,),
        dropout: float = 0.0,
        batch_norm: bool = False,
        epochs: int = 100,
        batch_size: int | None = 8,
        learning_rate: float = 1e-4,
        patience: int = 15,
        monitor: str = "loss",
        validation_fraction: float = 0.0,
        rescore_training: bool = False,
        class_weight: str | Mapping[Any, float] | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = True,
    ) -> None:
        super().__init__(
            layout,
            kernel_size=kernel_size,
            n_blocks=n_blocks,
            dense=dense,
            dropout=dropout,
            batch_norm=batch_norm,
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            patience=patience,
            validation_fraction=validation_fraction,
            rescore_training=rescore_training,
            random_state=random_state,
            verbose=verbose,
        )
        self.monitor = monitor
        self.class_weight = class_weight

    def predict_images(self, images: ArrayLike) -> np.ndarray:
        """Probabilities (n, n_classes) of ready images (n, rows, columns, channels)."""
        return softmax(self._image_outputs(images), axis=1)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """The fitted model as JSON-ready settings and plain arrays."""
        settings, arrays = super().state()
        if isinstance(self.class_weight, Mapping):  # JSON would turn its keys into text
            settings["params"]["class_weight"] = list(self.class_weight.items())
        return settings, arrays | {"classes": np.array(self.classes_.tolist())}

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Arrays) -> Self:
        """The inverse of `state`."""
        model = super().from_state(settings, arrays)
        model.classes_ = arrays["classes"]
        if isinstance(model.class_weight, list):
            model.class_weight = dict(model.class_weight)
        return model

    def _learn_targets(self, y: ArrayLike) -> None:
        super()._learn_targets(y)
        self._n_outputs = len(self.classes_)


class AggMapNetRegressor(RegressorMixin, AggMapNet):
    """Predict one or several numbers from the feature maps of a table's samples.

    The parameters and attributes are those of `AggMapNetClassifier`, less ``monitor``,
    ``class_weight`` and ``classes_``. The loss is the mean squared error of targets that are
    standardised on the training samples, so their units do not matter. ``output`` in
    ``weights_`` gives the original units.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> table, progression = load_diabetes(return_X_y=True, as_frame=True)
    >>> AggMapNetRegressor(epochs=5, random_state=0).fit(table, progression).predict(table).shape
    (442,)
    """

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Values of shape (n_samples,), or (n_samples, n_targets) for several targets."""
        return _drop_lone_column(self._outputs(X))

    def predict_images(self, images: ArrayLike) -> np.ndarray:
        """As `predict`, for ready images (n, rows, columns, channels)."""
        return _drop_lone_column(self._image_outputs(images))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _learn_targets(self, y: ArrayLike) -> None:
        self._target_scaler = StandardScaler().fit(_target_columns(y))
        self._n_outputs = self._target_scaler.n_features_in_

    def _targets(self, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        targets = np.asarray(self._target_scaler.transform(_target_columns(y)), np.float32)
        return targets, np.ones(len(targets), np.float32)

    def _loss(self, outputs: np.ndarray, examples: Examples) -> float:
        return float(np.mean((outputs - examples.targets) ** 2))

    def _train(self, *args: Any) -> Arrays:
        weights, scaler = super()._train(*args), self._target_scaler
        weights["output/kernel"] *= scaler.scale_
        weights["output/bias"] *= scaler.scale_
        weights["output/bias"] += scaler.mean_
        return weights


def _target_columns(y: ArrayLike) -> np.ndarray:
    values = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
    return values.reshape(len(values), -1)


def _drop_lone_column(outputs: np.ndarray) -> np.ndarray:
    return outputs[:, 0] if outputs.shape[1] == 1 else outputs
