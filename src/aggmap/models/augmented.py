"""Train a network on endless variations of a few samples."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from aggmap.archive import Arrays, StrPath
from aggmap.models.neural.checkpoint import Checkpoint

if TYPE_CHECKING:
    from aggmap.models.neural.inputs import Expand
    from aggmap.models.neural.network import Network

BATCH_SIZE = 16
_PEAK_RATE = 2e-3
_STEPS_DRAWN_AT_ONCE = 20


@dataclass(frozen=True)
class Augmentation:
    """Mixup (Zhang et al. 2018), then swap noise: a share of values come from other samples."""

    mixup: bool
    swap_noise: float

    def draw(
        self, rows: np.ndarray, targets: np.ndarray, n_drawn: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        first, second = rng.integers(len(rows), size=(2, n_drawn))
        share = rng.random((n_drawn, 1), np.float32) * self.mixup
        drawn = (1 - share) * rows[first] + share * rows[second]
        swapped, features = np.nonzero(rng.random(drawn.shape, np.float32) < self.swap_noise)
        drawn[swapped, features] = rows[rng.integers(len(rows), size=len(features)), features]
        return drawn, (1 - share) * targets[first] + share * targets[second]


def train_augmented(
    network: "Network",
    rows: np.ndarray,
    expand: "Expand",
    targets: np.ndarray,
    augmentation: Augmentation,
    n_steps: int,
    rng: np.random.Generator,
    checkpoint_path: StrPath | None = None,
) -> Arrays:
    """The weights after ``n_steps`` from a fresh start. The checkpoint stays, at the last step."""
    from aggmap.models.neural.inputs import Samples

    # The fall to zero does what averaging the last weights would.
    rates = _PEAK_RATE * np.minimum(1, np.linspace(3, 0, n_steps, endpoint=False))
    network.start(rng)
    first_input = Samples(rows[:1], expand).as_array(np.arange(1))
    identity = rows, first_input, targets, augmentation, n_steps
    checkpoint = Checkpoint(checkpoint_path, network, rng, identity)
    saved = checkpoint.resume()
    for start in range(saved[0]["n_steps_taken"] if saved else 0, n_steps, _STEPS_DRAWN_AT_ONCE):
        stop = min(start + _STEPS_DRAWN_AT_ONCE, n_steps)
        batches = np.arange((stop - start) * BATCH_SIZE).reshape(-1, BATCH_SIZE)
        drawn, mixed = augmentation.draw(rows, targets, batches.size, rng)
        steps = batches, mixed[batches], np.ones(batches.shape), rates[start:stop]
        network.train(Samples(drawn, expand), *steps)
        if checkpoint.is_due or stop == n_steps:
            checkpoint.save({"n_steps_taken": stop}, {})
    return network.weights()
