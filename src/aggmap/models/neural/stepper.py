"""A Keras model that takes many optimiser steps in one call.

On a CPU a call costs more than a step of a small network, and a GPU would idle between calls.
"""

from typing import Any

import numpy as np

from aggmap.models.neural.backend import keras

_BACKEND = keras.backend.backend()


class Stepper(keras.Model):
    """Trains on a stack of batches, with Keras' own training step for each."""

    def take_steps(self, n_steps: int, *stacks: Any) -> float:
        """Train on the first ``n_steps`` of (inputs, targets, weights, rates). The mean loss."""
        if _BACKEND in ("tensorflow", "jax"):
            return self.train_on_batch((np.array(n_steps, np.int32), *stacks))
        losses = []
        for *batch, rate in zip(*(stack[:n_steps] for stack in stacks), strict=True):
            self.optimizer.learning_rate = rate
            losses.append(self.train_on_batch(*batch))
        return float(np.mean(losses))

    def _tensorflow_steps(self, data: Any) -> Any:
        n_steps, *stacks, rates = data[0]

        def step(index: Any, carried: Any) -> Any:
            self.optimizer.learning_rate = rates[index]
            keras.Model.train_step(self, tuple(stack[index] for stack in stacks))
            return carried

        keras.ops.fori_loop(0, n_steps, step, 0)
        return self.get_metrics_result()

    def _jax_steps(self, state: Any, data: Any) -> Any:
        """JAX's step is a pure function, so the rate is set in the state that it is handed."""
        n_steps, *stacks, rates = data[0]

        def step(index: Any, carried: Any) -> Any:
            _, (trained, untrained, optimizer_values, metrics) = carried
            optimizer_values = [
                rates[index] if variable.name == "learning_rate" else value
                for variable, value in zip(self.optimizer.variables, optimizer_values, strict=True)
            ]
            batch = tuple(stack[index] for stack in stacks)
            return keras.Model.train_step(
                self, (trained, untrained, optimizer_values, metrics), batch
            )

        return keras.ops.fori_loop(0, n_steps, step, ({"loss": np.float32(0)}, state))

    if _BACKEND == "tensorflow":
        train_step = _tensorflow_steps
    elif _BACKEND == "jax":
        train_step = _jax_steps  # type: ignore[assignment]

        def _symbolic_build(self, *_: Any, **__: Any) -> None:
            """Keras would build the loss by calling the model on the whole stack."""
