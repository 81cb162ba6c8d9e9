"""One stage of AggMapNet: convolutions side by side, a ReLU and a max-pool."""

from collections.abc import Sequence
from typing import Any, Literal

from aggmap.models.neural.backend import keras
from aggmap.models.neural.convolution import Convolution

ops = keras.ops

# Which zeros a stage skips: those of a map's channels, those of a pool's gradient, or none.
Skip = Literal["empty_channels", "pool_losers", None]


class Stage(keras.layers.Layer):
    """``max_pool(relu(norm(concatenate(branch(x) for each branch))))``.

    Parameters
    ----------
    branches : sequence of Convolution
    whole_map : bool
        Pool the whole map into (n, filters), instead of 3 x 3 cells at stride 2. In both, the
        first of equal cells wins.
    norm : BatchNormalization, optional
    skip : {"empty_channels", "pool_losers", None}
        Compute the same with the kernels of the package `sparse`, which need TensorFlow on a
        CPU and no ``norm``. "empty_channels" takes one branch.
    """

    def __init__(
        self, branches: Sequence[Convolution], whole_map: bool, norm: Any = None, skip: Skip = None
    ) -> None:
        super().__init__()
        self.branches = list(branches)
        self.whole_map = whole_map
        self.norm = norm
        self.skip = skip

    @property
    def parts(self) -> list[Any]:
        """The layers that own the weights."""
        return [*self.branches, self.norm] if self.norm else list(self.branches)

    def build(self, input_shape: tuple[int, ...]) -> None:
        for branch in self.branches:
            branch.build(input_shape)
        if self.norm:
            self.norm.build((*input_shape[:-1], self._n_filters))

    def compute_output_shape(self, input_shape: tuple[int, ...]) -> tuple[int, ...]:
        n_samples, rows, columns, _ = input_shape
        sides = () if self.whole_map else ((rows + 1) // 2, (columns + 1) // 2)
        return (n_samples, *sides, self._n_filters)

    def call(self, x: Any, training: bool | None = None) -> Any:
        # A maximum commutes with the ReLU, which then has a quarter of the values or fewer.
        return ops.relu(self._sparse_maxima(x) if self.skip else self._maxima(x, training))

    @property
    def _n_filters(self) -> int:
        return sum(branch.filters for branch in self.branches)

    def _maxima(self, x: Any, training: bool | None) -> Any:
        sums = ops.concatenate([branch(x) for branch in self.branches], axis=-1)
        if self.norm:
            sums = self.norm(sums, training=training)
        if not self.whole_map:
            return ops.max_pool(sums, 3, 2, padding="same")
        cells = ops.reshape(sums, (-1, sums.shape[1] * sums.shape[2], self._n_filters))
        return ops.take_along_axis(cells, ops.argmax(cells, axis=1, keepdims=True), axis=1)[:, 0]

    def _sparse_maxima(self, x: Any) -> Any:
        from aggmap.models.neural.sparse.operations import pool_convolutions, pool_map_convolution

        kernels = [branch.kernel for branch in self.branches]
        if self.skip == "empty_channels":
            maxima = pool_map_convolution(x, kernels[0], self.whole_map)
        else:
            maxima = pool_convolutions(x, kernels, self.whole_map)
        if self.whole_map:
            maxima = ops.reshape(maxima, (-1, self._n_filters))
        return ops.add(maxima, ops.concatenate([branch.bias for branch in self.branches]))


def weight_owners(model: Any) -> list[Any]:
    """The model's layers in order, with each stage replaced by its parts."""
    return [
        part
        for layer in model.layers
        for part in (layer.parts if isinstance(layer, Stage) else [layer])
    ]
