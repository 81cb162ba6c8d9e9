"""What AggMapNet's classifier and regressor share: the parameters, the layers and their weights."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import train_test_split
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from aggmap.archive import Arrays, add_prefix, strip_prefix
from aggmap.errors import InputError
from aggmap.maps.layout import Layout
from aggmap.models.mapped import MappedModel
from aggmap.models.neural.blueprint import Blueprint, Loss
from aggmap.models.training import EpochEstimator

if TYPE_CHECKING:
    from aggmap.models.neural.inputs import Expand


class AggMapNet(MappedModel, EpochEstimator):
    """What the classifier and the regressor share. `AggMapNetClassifier` documents both."""

    _n_outputs: int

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
        validation_fraction: float = 0.0,
        rescore_training: bool = False,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = True,
    ) -> None:
        self.layout = layout
        self.kernel_size = kernel_size
        self.n_blocks = n_blocks
        self.dense = dense
        self.dropout = dropout
        self.batch_norm = batch_norm
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.patience = patience
        self.validation_fraction = validation_fraction
        self.rescore_training = rescore_training
        self.random_state = random_state
        self.verbose = verbose

    def input_gradients(
        self, scaled: np.ndarray, directions: np.ndarray | None = None
    ) -> np.ndarray:
        """The gradients of the logits, or of a regressor's values, by what ``layout_.scale`` gave.

        The shape is (n_samples, n_outputs, n_kept). With ``directions`` (n, n_outputs), the outputs
        are first combined with the weights in each of its rows. Each output costs a pass.
        """
        check_is_fitted(self)
        directions = np.eye(self._n_outputs) if directions is None else directions
        with self._cached_network() as network:
            network.load(self.weights_)
            return network.input_gradients(self._samples(scaled), directions)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """The fitted model as JSON-ready settings and plain arrays."""
        settings, arrays = super().state()
        settings |= {"best_epoch": self.best_epoch_, "history": self.history_.to_dict("list")}
        return settings, arrays | add_prefix("weights/", self.weights_)

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Arrays) -> Self:
        """The inverse of `state`."""
        model = super().from_state(settings, arrays)
        model.dense = tuple(model.dense)
        model.weights_ = strip_prefix("weights/", arrays)
        model._n_outputs = len(model.weights_["output/bias"])
        model.best_epoch_ = settings["best_epoch"]
        model.history_ = pd.DataFrame(settings["history"]).rename_axis("epoch")
        model.history_.index += 1
        return model

    def _hold_out(self, X: Any, y: Any, seed: int) -> tuple[Any, Any, Any, Any]:
        if not self.validation_fraction:
            return X, y, None, None
        try:
            X, X_val, y, y_val = train_test_split(
                X,
                y,
                test_size=self.validation_fraction,
                stratify=y if is_classifier(self) else None,
                random_state=seed,
            )
        except ValueError as error:
            raise InputError(
                f"validation_fraction={self.validation_fraction} cannot split these samples "
                f"({error}). Change it, or pass X_val and y_val."
            ) from error
        return X, y, X_val, y_val

    def _learn_rows(self, X: ArrayLike, seed: int) -> None:
        self.layout_ = self._fit_layout(X, seed)

    def _rows(self, X: ArrayLike) -> np.ndarray:
        return self.layout_.scale(X)

    def _expand(self) -> "Expand":
        from aggmap.models.neural.inputs import to_maps

        return to_maps(self.layout_)

    def _blueprint(self) -> Blueprint:
        sizes = {
            "shape": tuple(self.layout_.image_shape_),
            "n_outputs": self._n_outputs,
            "kernel_size": self.kernel_size,
            "n_blocks": self.n_blocks,
            "dense": tuple(self.dense),
            "dropout": self.dropout,
            "batch_norm": self.batch_norm,
        }
        loss: Loss = "cross_entropy" if is_classifier(self) else "squared_error"
        return Blueprint("aggmapnet", tuple(sizes.items()), loss=loss)

    def _image_outputs(self, images: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        stack = check_array(images, dtype=np.float32, allow_nd=True, input_name="images")
        if stack.shape[1:] != tuple(self.layout_.image_shape_):
            raise InputError(
                f"Each image must have the shape {self.layout_.image_shape_}, not "
                f"{stack.shape[1:]}. Make them with layout_.transform."
            )
        from aggmap.models.neural.inputs import Samples

        return self._run(Samples(stack))
