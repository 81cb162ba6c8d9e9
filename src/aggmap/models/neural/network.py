"""A Keras network that is traced once and lent to one fit or prediction after another.

Every tensor that goes in has a fixed shape. So nothing is traced twice, and a result depends
neither on what ran before nor on which other samples came with it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from math import ceil, prod
from threading import RLock
from typing import Any

import numpy as np

from aggmap.archive import Arrays
from aggmap.errors import InputError
from aggmap.models.neural import architectures
from aggmap.models.neural.adam import Adam
from aggmap.models.neural.backend import device, keras
from aggmap.models.neural.blueprint import Blueprint
from aggmap.models.neural.convolution import Convolution
from aggmap.models.neural.inputs import Samples
from aggmap.models.neural.stage import weight_owners
from aggmap.models.neural.stepper import Stepper

# Input values in one call, by device. A CPU gains nothing past its cache; a GPU needs far more work
# to hide the cost of a call.
VALUES_PER_TRAINING_CALL = {"cpu": 2**21, "gpu": 2**26}
VALUES_PER_PREDICTION = {"cpu": 2**16, "gpu": 2**23}
MOST_STEPS_PER_CALL = 256
SETTLING_ROWS, SETTLING_BATCH = 256, 32

_OPTIMIZERS = {
    "adam": partial(Adam, epsilon=1e-8),
    "rmsprop": keras.optimizers.RMSprop,
}
_LOSSES = {
    "cross_entropy": partial(keras.losses.CategoricalCrossentropy, from_logits=True),
    "squared_error": keras.losses.MeanSquaredError,
}


class Network:
    """Layers and an optimiser behind a NumPy interface. Get one from `cached_network`."""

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
        self._layers = weight_owners(self._model)
        for layer in self._layers:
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

    def snapshot(self) -> Arrays:
        """All that training changes: the weights, dropout's seeds and the optimiser's memory."""
        return {str(i): variable.numpy() for i, variable in enumerate(self._training_state())}

    def restore(self, snapshot: Arrays) -> None:
        """The inverse of `snapshot`, on a network that has been started."""
        for i, variable in enumerate(self._training_state()):
            variable.assign(snapshot[str(i)])

    def steps_per_call(self, batch_size: int) -> int:
        steps = VALUES_PER_TRAINING_CALL[device()] // (batch_size * self._input_size)
        return int(np.clip(steps, 1, MOST_STEPS_PER_CALL))

    def train(
        self,
        samples: Samples,
        batches: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        rates: np.ndarray,
    ) -> float:
        """Take a step for each of ``rates``, and return the sum of their losses.

        ``batches`` holds row numbers of ``samples``. It, ``targets`` and ``weights`` have the
        leading axes (steps, batch size).
        """
        n_steps, batch_size = batches.shape
        depth = self.steps_per_call(batch_size)
        total = 0.0
        for start in range(0, n_steps, depth):
            part = slice(start, start + depth)
            inputs = samples.inputs(_padded(batches[part], depth))
            others = [
                _padded(it[part].astype(np.float32), depth) for it in (targets, weights, rates)
            ]
            n_taken = len(rates[part])
            total += n_taken * self._stepper(batch_size).take_steps(n_taken, inputs, *others)
        return total

    def recompute_batch_norm(self, samples: Samples) -> None:
        """Measure batch normalisation's statistics on training ``samples``, at today's weights.

        Running averages lag far behind the weights in the few steps that small tables give.
        """
        model = self._model
        norms = [x for x in self._layers if isinstance(x, keras.layers.BatchNormalization)]
        if not norms:
            return
        rows = np.arange(0, len(samples), ceil(len(samples) / SETTLING_ROWS))
        n_batches = ceil(len(rows) / SETTLING_BATCH)
        trained, untrained = model.trainable_variables, model.non_trainable_variables
        # Strided, so that each batch mixes the classes of a sorted table.
        inputs = (samples.inputs(rows[i::n_batches]) for i in range(n_batches))
        batches = [model.stateless_call(trained, untrained, x, training=True)[1] for x in inputs]
        seen = {
            id(variable): np.array([keras.ops.convert_to_numpy(value) for value in values])
            for variable, *values in zip(untrained, *batches, strict=True)
        }
        for norm in norms:
            means, variances = seen[id(norm.moving_mean)], seen[id(norm.moving_variance)]
            norm.moving_mean.assign(means.mean(axis=0))
            norm.moving_variance.assign(variances.mean(axis=0) + means.var(axis=0))

    def run(self, samples: Samples) -> np.ndarray:
        """The outputs (n, n_outputs) in float64, with no dropout."""
        batches = self._prediction_batches(len(samples))
        outputs = [self._model.predict_on_batch(samples.inputs(batch)) for batch in batches]
        return np.concatenate(outputs, dtype=np.float64)[: len(samples)]

    def input_gradients(self, samples: Samples, directions: np.ndarray) -> np.ndarray:
        """Of ``outputs @ directions.T`` by the compact rows: (n, n_directions, n_values)."""

        def along(rows: Any, direction: np.ndarray) -> Any:
            outputs = self._model(samples.expand(rows), training=False)
            return keras.ops.sum(outputs * direction.astype(np.float32))

        def gradients(rows: Any) -> np.ndarray:
            each = [keras.ops.grad(along)(rows, direction) for direction in directions]
            return keras.ops.convert_to_numpy(keras.ops.stack(each, axis=1))

        batches = self._prediction_batches(len(samples))
        return np.concatenate([gradients(samples.rows(it)) for it in batches])[: len(samples)]

    def _prediction_batches(self, n_samples: int) -> np.ndarray:
        """Row numbers in batches of one size, the last filled up from the start."""
        # A multiple of four, which the kernels that skip zeros compute together.
        size = 4 * int(np.clip(VALUES_PER_PREDICTION[device()] // (4 * self._input_size), 1, 16))
        return np.resize(np.arange(n_samples), (ceil(n_samples / size), size))

    def _training_state(self) -> list[Any]:
        return [*self._model.variables, *self._optimizer.variables]

    def _new_stepper(self, batch_size: int) -> Stepper:
        """Each batch size has its own, since Keras would trace a second shape as "any"."""
        stepper = Stepper(*self._ends)
        stepper.compile(self._optimizer, self._loss())
        return stepper


_shared = lru_cache(maxsize=4)(Network)
_in_use = RLock()


@contextmanager
def cached_network(blueprint: Blueprint) -> Iterator[Network]:
    """The process's network of this blueprint. Call `start` or `load` on it first."""
    with _in_use:
        yield _shared(blueprint)


def _centre(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    sides = zip(array.shape, shape, strict=True)
    return array[tuple(slice((full - kept) // 2, (full + kept) // 2) for full, kept in sides)]


def _padded(array: np.ndarray, length: int) -> np.ndarray:
    padded = np.zeros((length, *array.shape[1:]), array.dtype)
    padded[: len(array)] = array
    return padded
