"""Tabular convolution (Buturovic and Miljkovic 2020): each sample filters one fixed image."""

from math import ceil
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from PIL import Image
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from aggmap.archive import StrPath
from aggmap.errors import InputError
from aggmap.models.epoch_classifier import EpochClassifier
from aggmap.models.neural.blueprint import Blueprint

if TYPE_CHECKING:
    from aggmap.models.neural.inputs import Expand

WARM_UP = 0.3  # the share of the steps over which the learning rate rises


class TACClassifier(EpochClassifier):
    """Convolve a base image with each sample, and classify the results with a ResNet-34.

    The features are standardised and laid out, in their order, as the kernel whose odd square
    is nearest their count: those of least variance are dropped, or zeros are added. The
    kernel's mean is removed. The network starts from random weights and is trained by AdamW
    over one cycle of the learning rate.

    Parameters
    ----------
    base_image : "noise", "photograph" or path, default="noise"
        Seeded uniform noise, the US Navy's public-domain portrait of Grace Hopper, or an
        image file. It is made grey and square.
    image_size : int, default=400
        Side of the images. Time and memory grow with its square.
    max_kernel_size : int, default=7
        Largest side of a kernel; odd.
    max_blocks : int, default=1
        Most kernels a sample. Each takes the next features by variance and gives one channel.
    weight_decay : float, default=0.01
    learning_rate : float, default=3e-3
        The peak of the cycle.
    batch_size : int, default=16
        At the full image size, memory is what limits it.
    epochs, patience, monitor, random_state, verbose
        As for `AggMapNetClassifier`. The cycle spans ``epochs``.

    Attributes
    ----------
    kept_ : ndarray of int
        The columns of ``X`` that fill the kernels, row by row and block by block.
    kernel_size_ : int
    base_image_ : ndarray of shape (image_size, image_size)
    classes_, weights_, best_epoch_, history_
        As for `AggMapNetClassifier`.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> model = TACClassifier(image_size=32, epochs=2, random_state=0).fit(X, y)
    >>> model.images(X[:3]).shape
    (3, 32, 32, 1)
    """

    def __init__(
        self,
        base_image: StrPath = "noise",
        *,
        image_size: int = 400,
        max_kernel_size: int = 7,
        max_blocks: int = 1,
        epochs: int = 25,
        batch_size: int | None = 16,
        learning_rate: float = 3e-3,
        weight_decay: float = 0.01,
        patience: int = 25,
        monitor: str = "loss",
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = True,
    ) -> None:
        self.base_image = base_image
        self.image_size = image_size
        self.max_kernel_size = max_kernel_size
        self.max_blocks = max_blocks
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.patience = patience
        self.monitor = monitor
        self.random_state = random_state
        self.verbose = verbose

    def images(self, X: ArrayLike) -> np.ndarray:
        """What the network sees: (n_samples, image_size, image_size, blocks), float32."""
        check_is_fitted(self)
        samples = self._samples(self._rows(X))
        return samples.as_array(np.arange(len(samples)))

    def _learn_rows(self, X: ArrayLike, seed: int) -> None:
        if self.batch_size == 1:
            raise InputError("batch_size must be 2 or more: the ResNet normalises over a batch.")
        if self.image_size < self.max_kernel_size:
            raise InputError(
                f"image_size must be at least max_kernel_size, {self.max_kernel_size}."
            )
        values = validate_data(self, X, dtype=[np.float64, np.float32])
        n_features = values.shape[1]
        sides = range(3, self.max_kernel_size + 1, 2)
        self.kernel_size_ = min(sides, key=lambda side: (abs(side**2 - n_features), -side))
        taps = self.kernel_size_**2
        self._n_blocks = min(ceil(n_features / taps), self.max_blocks)

        ranked = np.argsort(-values.var(axis=0), kind="stable")[: self._n_blocks * taps]
        self.kept_ = np.concatenate(
            [np.sort(ranked[i : i + taps]) for i in range(0, len(ranked), taps)]
        )
        self._scaler = StandardScaler().fit(values[:, self.kept_])
        self.base_image_ = _base_image(self.base_image, self.image_size, seed)

        # Pixels are linear in the kernel, so their mean and spread need no image to be drawn.
        kernels, shifts = self._kernels(values).reshape(-1, taps), self._shifts().astype(np.float64)
        mean = (kernels @ shifts.mean(axis=1)).mean()
        square = np.mean(np.sum(kernels @ (shifts @ shifts.T) * kernels, axis=1)) / shifts.shape[1]
        self._pixel_mean = float(mean)
        self._pixel_sd = float(np.sqrt(max(square - mean**2, 0))) or 1.0

    def _rows(self, X: ArrayLike) -> np.ndarray:
        values = validate_data(self, X, reset=False, dtype=[np.float64, np.float32])
        return self._kernels(values).reshape(len(values), -1).astype(np.float32)

    def _kernels(self, values: np.ndarray) -> np.ndarray:
        """Flat kernels of mean zero, (n_samples, blocks, taps)."""
        kernels = np.zeros((len(values), self._n_blocks * self.kernel_size_**2))
        kernels[:, : len(self.kept_)] = self._scaler.transform(values[:, self.kept_])
        kernels = kernels.reshape(len(values), self._n_blocks, -1)
        return kernels - kernels.mean(axis=2, keepdims=True)

    def _shifts(self) -> np.ndarray:
        """The base image convolved with each tap alone, (taps, pixels)."""
        padded = np.pad(self.base_image_, self.kernel_size_ // 2, mode="symmetric")
        shifted = sliding_window_view(padded, self.base_image_.shape)[::-1, ::-1]
        return shifted.reshape(self.kernel_size_**2, -1)

    def _expand(self) -> "Expand":
        from aggmap.models.neural.inputs import to_filtered_images

        side = len(self.base_image_)
        return to_filtered_images(self._shifts(), side, self._pixel_mean, self._pixel_sd)

    def _rates(self, progress: np.ndarray) -> np.ndarray:
        """One cycle: half a cosine up from a 25th of the peak, and half a cosine down to 0."""
        height = (1 - np.cos(np.interp(progress, [0, WARM_UP, 1], [0, np.pi, 2 * np.pi]))) / 2
        floor = np.where(progress < WARM_UP, 1 / 25, 0)
        return self.learning_rate * (floor + (1 - floor) * height)

    def _blueprint(self) -> Blueprint:
        sizes = {
            "shape": (*self.base_image_.shape, self._n_blocks),
            "n_outputs": len(self.classes_),
        }
        return Blueprint("resnet34", tuple(sizes.items()), weight_decay=self.weight_decay)


def _base_image(source: StrPath, size: int, seed: int) -> np.ndarray:
    """A grey square of float32 values from 0 to 1."""
    if source == "noise":
        return np.random.default_rng([seed, size]).random((size, size), np.float32)
    if source == "photograph":
        from matplotlib.cbook import get_sample_data

        source = str(get_sample_data("grace_hopper.jpg", asfileobj=False))
    try:
        with Image.open(source) as image:
            grey = np.asarray(image.convert("F").resize((size, size)))
    except OSError as error:
        raise InputError(
            f"base_image {source} cannot be read ({error}). "
            "Give 'noise', 'photograph' or the path of an image file."
        ) from error
    if np.ptp(grey) == 0:
        raise InputError(f"base_image {source} is blank, so all samples would look the same.")
    return (grey - grey.min()) / np.ptp(grey)
