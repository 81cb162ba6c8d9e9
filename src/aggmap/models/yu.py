"""The small networks that Yu et al. (2019) compare on principal components."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from aggmap.models.epoch_classifier import EpochClassifier
from aggmap.models.neural.blueprint import Blueprint


class YuNetwork(EpochClassifier):
    """What the two families share. `YuMLPClassifier` documents both."""

    _architecture: str

    def __init__(
        self,
        widths: Sequence[int] = (128,),
        *,
        dropout: float = 0.5,
        epochs: int = 200,
        batch_size: int | None = 32,
        learning_rate: float = 1e-3,
        patience: int = 50,
        monitor: str = "accuracy",
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = True,
    ) -> None:
        self.widths = widths
        self.dropout = dropout
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.patience = patience
        self.monitor = monitor
        self.random_state = random_state
        self.verbose = verbose

    def _learn_rows(self, X: ArrayLike, seed: int) -> None:
        validate_data(self, X)

    def _rows(self, X: ArrayLike) -> np.ndarray:
        return validate_data(self, X, reset=False, dtype=np.float32)

    def _blueprint(self) -> Blueprint:
        sizes = {
            "n_features": self.n_features_in_,
            "n_outputs": len(self.classes_),
            "widths": tuple(self.widths),
            "dropout": self.dropout,
        }
        return Blueprint(self._architecture, tuple(sizes.items()), optimizer="rmsprop")


class YuMLPClassifier(YuNetwork):
    """Dense ReLU layers, dropout and a softmax, trained by RMSprop. Standardise ``X`` first.

    Parameters
    ----------
    widths : sequence of int, default=(128,)
        Units of each hidden layer.
    dropout : float, default=0.5
        Share dropped before the output layer.
    epochs, batch_size, learning_rate, patience, monitor, random_state, verbose
        As for `AggMapNetClassifier`, whose attributes it has too, less ``layout_``.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(n_features=40, random_state=0)
    >>> YuMLPClassifier((16, 32), epochs=20, random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    _architecture = "yu_mlp"


class YuCNNClassifier(YuNetwork):
    """Convolutions of width 3 along the columns, a global max-pool and 32 dense units.

    The rest is as in `YuMLPClassifier`, with ``widths`` counting the kernels of each layer.
    The columns' order matters: the paper gives principal components, largest first.
    """

    _architecture = "yu_cnn"
