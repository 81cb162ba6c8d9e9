"""A Keras network that is traced once and lent to one fit or prediction after another.

Every tensor that goes in has a fixed shape. So nothing is traced twice, and a result depends
neither on what ran before nor on which other samples came with it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from math import ceil, prod
from threading import RLock
from typing import Any

import numpy as np

from aggmap.archive import Arrays
from aggmap.errors import InputError
from aggmap.models import architectures
from aggmap.models.backend import keras
from aggmap.models.blueprint import Blueprint
from aggmap.models.convolution import Convolution

Expand = Callable[[np.ndarray], np.ndarray]  # compact rows -> the network's input

VALUES_PER_CALL = 2**20  # of input, in the training steps that run without returning to Python
VALUES_PER_PREDICTION = 2**16
SETTLING_ROWS, SETTLING_BATCH = 256, 32

_OPTIMIZERS = {
    "adam": partial(keras.optimizers.Adam, epsilon=1e-8),
    "rmsprop": keras.optimizers.RMSprop,
}
_LOSSES = {
    "cross_entropy": partial(keras.losses.CategoricalCrossentropy, from_logits=True),
    "squared_error": keras.losses.MeanSquaredError,
}


class _Stepper(keras.Model):
    """A model that takes a stack of batches, one optimiser step each."""

    def take_steps(self, n_steps: int, *stacks: np.ndarray) -> float:
        """Train on the first ``n_steps`` of (inputs, targets, weights, rates). The mean loss."""
        if keras.backend.backend() == "tensorflow":
            return self.train_on_batch((np.array(n_steps, np.int32), *stacks))
        losses = []
        for *batch, rate in zip(*(stack[:n_steps] for stack in stacks), strict=True):
            self.optimizer.learning_rate = rate
            losses.append(self.train_on_batch(*batch))
        return float(np.mean(losses))

    if keras.backend.backend() == "tensorflow":
        # There a call costs more than a step of a small network, so the loop is in the graph.

        def train_step(self, data: Any) -> Any:
            n_steps, *stacks, rates = data[0]

            def step(index: Any, carried: Any) -> Any:
                self.optimizer.learning_rate = rates[index]
                keras.Model.train_step(self, tuple(stack[index] for stack in stacks))
                return carried

            keras.ops.fori_loop(0, n_steps, step, 0)
            return self.get_metrics_result()


class Network:
    """Layers and an optimiser behind a NumPy interface. Get one from `borrow`."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._ends = getattr(architectures, blueprint.architecture)(**dict(blueprint.sizes))
        self._model = keras.Model(*self._ends)
        self._input_size = prod(self._model.input_shape[1:])
        self._loss = _LOSSES[blueprint.loss]
        self._optimizer = _OPTIMIZERS[blueprint.optimizer](
            weight_decay=blueprint.weight_decay or None
        )
        self._stepper = lru_cache(maxsize=4)(self._new_stepper)

        self._variables, self._full_shapes = {}, {}
        for layer in self._model.layers:
            for variable in layer.weights:
                name, shape = f"{layer.name}/{variable.name}", tuple(variable.shape)
                cropped = isinstance(layer, Convolution) and variable is layer.kernel
                self._variables[name] = variable
                self._full_shapes[name] = (*layer.size, *shape[2:]) if cropped else shape
        self._constant_starts = {
            name: variable.numpy()
            for name, variable in self._variables.items()
            if not name.endswith("/kernel")
        }

    def start(self, rng: np.random.Generator) -> None:
        """Forget the last fit: draw Glorot-uniform kernels and dropout seeds from ``rng``."""
        for name, variable in self._variables.items():
            if name in self._constant_starts:
                variable.assign(self._constant_starts[name])
            else:
                *taps, fan_in, fan_out = self._full_shapes[name]
                limit = (6 / (prod(taps) * (fan_in + fan_out))) ** 0.5
                variable.assign(limit * (2 * rng.random(tuple(variable.shape), np.float32) - 1))
        for layer in self._model.layers:
            if isinstance(layer, keras.layers.Dropout) and layer.rate:
                layer.seed_generator.state.assign([rng.integers(2**31), 0])
        if not self._optimizer.built:
            self._optimizer.build(self._model.trainable_variables)
        for variable in self._optimizer.variables:
            variable.assign(np.zeros(variable.shape, variable.dtype))

    def weights(self) -> Arrays:
        """A copy of every weight by ``layer/name``, with kernels at their full size."""
        weights = {name: np.zeros(shape, np.float32) for name, shape in self._full_shapes.items()}
        for name, variable in self._variables.items():
            _centre(weights[name], variable.shape)[...] = variable.numpy()
        return weights

    def load(self, weights: Arrays) -> None:
        """The inverse of `weights`."""
        if {name: array.shape for name, array in weights.items()} != self._full_shapes:
            raise InputError("The weights do not fit the model's present settings. Fit it again.")
        for name, variable in self._variables.items():
            variable.assign(_centre(weights[name], variable.shape))

    def train(
        self,
        rows: np.ndarray,
        expand: Expand,
        targets: np.ndarray,
        weights: np.ndarray,
        rates: np.ndarray,
    ) -> float:
        """Take a step for each of ``rates`` and return the mean loss.

        ``rows``, ``targets`` and ``weights`` have the leading axes (steps, batch size).
        """
        n_steps, batch_size = weights.shape
        depth = int(np.clip(VALUES_PER_CALL // (batch_size * self._input_size), 1, 256))
        total = 0.0
        for start in range(0, n_steps, depth):
            part = slice(start, start + depth)
            inputs = expand(rows[part].reshape(-1, rows.shape[-1]))
            inputs = inputs.reshape(-1, batch_size, *inputs.shape[1:])
            stacks = [
                _padded(a, depth) for a in (inputs, targets[part], weights[part], rates[part])
            ]
            total += len(inputs) * self._stepper(batch_size).take_steps(len(inputs), *stacks)
        return total / n_steps

    def settle(self, rows: np.ndarray, expand: Expand) -> None:
        """Measure batch normalisation's statistics on training ``rows``, at today's weights.

        Running averages lag far behind the weights in the few steps that small tables give.
        """
        model = self._model
        norms = [x for x in model.layers if isinstance(x, keras.layers.BatchNormalization)]
        if not norms:
            return
        rows = rows[:: ceil(len(rows) / SETTLING_ROWS)]
        n_batches = ceil(len(rows) / SETTLING_BATCH)
        trained, untrained = model.trainable_variables, model.non_trainable_variables
        batches = [  # strided, so that each mixes the classes of a sorted table
            model.stateless_call(trained, untrained, expand(rows[i::n_batches]), training=True)[1]
            for i in range(n_batches)
        ]
        seen = {
            id(variable): np.array([keras.ops.convert_to_numpy(value) for value in values])
            for variable, *values in zip(untrained, *batches, strict=True)
        }
        for norm in norms:
            means, variances = seen[id(norm.moving_mean)], seen[id(norm.moving_variance)]
            norm.moving_mean.assign(means.mean(axis=0))
            norm.moving_variance.assign(variances.mean(axis=0) + means.var(axis=0))

    def run(self, rows: np.ndarray, expand: Expand) -> np.ndarray:
        """The outputs (n, n_outputs) in float64, with no dropout."""
        size = int(np.clip(VALUES_PER_PREDICTION // self._input_size, 2, 64))
        outputs = [
            self._model.predict_on_batch(_padded(expand(rows[start : start + size]), size))
            for start in range(0, len(rows), size)
        ]
        return np.concatenate(outputs, dtype=np.float64)[: len(rows)]

    def _new_stepper(self, batch_size: int) -> _Stepper:
        """Each batch size has its own, since Keras would trace a second shape as "any"."""
        stepper = _Stepper(*self._ends)
        stepper.compile(self._optimizer, self._loss())
        return stepper


_shared = lru_cache(maxsize=4)(Network)
_in_use = RLock()


@contextmanager
def borrow(blueprint: Blueprint) -> Iterator[Network]:
    """The process's network of this blueprint. Call `start` or `load` on it first."""
    with _in_use:
        yield _shared(blueprint)


def _centre(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    sides = zip(array.shape, shape, strict=True)
    return array[tuple(slice((full - kept) // 2, (full + kept) // 2) for full, kept in sides)]


def _padded(array: np.ndarray, length: int) -> np.ndarray:
    padded = np.zeros((length, *array.shape[1:]), np.float32)
    padded[: len(array)] = array
    return padded
