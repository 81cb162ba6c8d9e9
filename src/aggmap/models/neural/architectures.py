"""The layers of each network, as (input, logits). `Network.start` draws the first weights."""

from functools import partial
from typing import Any

from aggmap.models.neural.backend import device, keras
from aggmap.models.neural.convolution import Convolution
from aggmap.models.neural.stage import Stage

layers = keras.layers
# Keras' random initialisers and unseeded layers would draw from Python's global generator.
Dense = partial(layers.Dense, kernel_initializer="zeros")
Conv2D = partial(layers.Conv2D, kernel_initializer="zeros", use_bias=False)
Dropout = partial(layers.Dropout, seed=0)
# With no momentum a layer holds its last batch's statistics, which `recompute_batch_norm` pools.
Norm = partial(layers.BatchNormalization, momentum=0.0)

RESNET34_STAGES = {64: 3, 128: 4, 256: 6, 512: 3}  # filters: blocks


def aggmapnet(
    shape: tuple[int, int, int],
    n_outputs: int,
    kernel_size: int,
    n_blocks: int,
    dense: tuple[int, ...],
    dropout: float,
    batch_norm: bool,
    plain: bool = False,
) -> tuple[Any, Any]:
    """The network of Shen et al. (2022). ``plain`` forgoes the kernels that skip its zeros."""
    sparse = not plain and keras.backend.backend() == "tensorflow" and device() == "cpu"
    images = keras.Input(shape)
    x = Stage(
        [Convolution(48, (kernel_size, kernel_size), "conv")],
        whole_map=n_blocks == 0,
        norm=Norm(name="norm") if batch_norm else None,
        # Normalising spreads the gradient over all cells, and needs the whole convolution.
        skip="empty_channels" if sparse and not batch_norm else None,
    )(images)
    for block in range(1, n_blocks + 1):
        branches = [
            Convolution(16 * 2**block, (size, size), f"block{block}_{size}x{size}")
            for size in (5, 3, 1)
        ]
        x = Stage(branches, whole_map=block == n_blocks, skip="pool_losers" if sparse else None)(x)
    for number, width in enumerate(dense, start=1):
        x = Dropout(dropout)(Dense(width, activation="relu", name=f"dense{number}")(x))
    return images, Dense(n_outputs, name="output")(x)


def resnet34(shape: tuple[int, int, int], n_outputs: int) -> tuple[Any, Any]:
    """The 34-layer residual network of He et al. (2016), with projection shortcuts."""
    images = keras.Input(shape)
    x = layers.ReLU()(Norm(name="stem_norm")(_halve(images, 64, 7, "stem")))
    x = layers.MaxPooling2D(3, strides=2)(layers.ZeroPadding2D(1)(x))
    for stage, (filters, n_blocks) in enumerate(RESNET34_STAGES.items(), start=1):
        for block in range(1, n_blocks + 1):
            x = _residual_block(x, filters, f"stage{stage}_block{block}")
    return images, Dense(n_outputs, name="output")(layers.GlobalAveragePooling2D()(x))


def _residual_block(x: Any, filters: int, name: str) -> Any:
    if x.shape[-1] == filters:
        shortcut, x = x, Convolution(filters, (3, 3), f"{name}_conv1", bias=False)(x)
    else:
        shortcut = Norm(name=f"{name}_shortcut_norm")(_halve(x, filters, 1, f"{name}_shortcut"))
        x = _halve(x, filters, 3, f"{name}_conv1")
    x = layers.ReLU()(Norm(name=f"{name}_norm1")(x))
    x = Convolution(filters, (3, 3), f"{name}_conv2", bias=False)(x)
    # Each block starts as its shortcut, so that the deep stack learns from its first steps.
    x = Norm(gamma_initializer="zeros", name=f"{name}_norm2")(x)
    return layers.ReLU()(layers.Add()([x, shortcut]))


def _halve(x: Any, filters: int, size: int, name: str) -> Any:
    return Conv2D(filters, size, strides=2, name=name)(layers.ZeroPadding2D(size // 2)(x))


def yu_mlp(
    n_features: int, n_outputs: int, widths: tuple[int, ...], dropout: float
) -> tuple[Any, Any]:
    """The multilayer perceptron of Yu et al. (2019)."""
    x = rows = keras.Input((n_features,))
    for number, width in enumerate(widths, start=1):
        x = Dense(width, activation="relu", name=f"dense{number}")(x)
    return rows, Dense(n_outputs, name="output")(Dropout(dropout)(x))


def yu_cnn(
    n_features: int, n_outputs: int, widths: tuple[int, ...], dropout: float
) -> tuple[Any, Any]:
    """The 1-D convolutional network of Yu et al. (2019), as a map of one row."""
    rows = keras.Input((n_features,))
    x = layers.Reshape((1, n_features, 1))(rows)
    for number, width in enumerate(widths, start=1):
        x = layers.ReLU()(Convolution(width, (1, 3), f"conv{number}")(x))
    x = Dense(32, activation="relu", name="dense")(layers.GlobalMaxPooling2D()(x))
    return rows, Dense(n_outputs, name="output")(Dropout(dropout)(x))
