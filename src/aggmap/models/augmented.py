"""Train a network on endless variations of a few samples."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from aggmap.archive import Arrays

if TYPE_CHECKING:
    from aggmap.models.network import Expand, Network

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
) -> Arrays:
    """The weights after ``n_steps`` from a fresh start."""
    # The fall to zero does what averaging the last weights would.
    rates = _PEAK_RATE * np.minimum(1, np.linspace(3, 0, n_steps, endpoint=False))
    network.start(rng)
    for part in np.split(rates, range(_STEPS_DRAWN_AT_ONCE, n_steps, _STEPS_DRAWN_AT_ONCE)):
        shape = len(part), BATCH_SIZE
        drawn, mixed = augmentation.draw(rows, targets, len(part) * BATCH_SIZE, rng)
        batches = drawn.reshape(*shape, -1), expand, mixed.reshape(*shape, -1)
        network.train(*batches, np.ones(shape), part)
    return network.weights()
