"""CPU milliseconds per sample and epoch of AggMapNet, beside the same layers in plain Keras.

    TF_NUM_INTRAOP_THREADS=1 TF_NUM_INTEROP_THREADS=1 ./run python benchmarks/training.py

"Plain" is ``Conv2D`` layers trained by ``Model.fit`` on ready images. Both are traced before
the clock starts, they take turns, and each one's fastest turn counts.
"""

import argparse
import time
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from sklearn.frozen import FrozenEstimator

from aggmap import AggMapNetClassifier
from aggmap.maps.rivals import OrderedLayout
from aggmap.models import architectures
from aggmap.models.backend import keras

# name: features, samples, kernel size, batch size
CASES = {
    "6x5": (30, 384, 13, 8),
    "10x9": (88, 272, 11, 4),
    "23x22": (500, 96, 13, 8),
    "39x39": (1486, 64, 13, 8),
    "39x39-single": (1486, 31, 5, 1),
    "135x134": (17_970, 16, 13, 8),
}


def plain_network(shape: tuple[int, int, int], kernel_size: int) -> keras.Model:
    def conv2d(filters: int, size: tuple[int, int], name: str) -> keras.Layer:
        return keras.layers.Conv2D(filters, size, padding="same", name=name)

    with (
        patch.object(architectures, "Convolution", conv2d),
        patch.object(architectures, "Dense", keras.layers.Dense),
    ):
        model = keras.Model(*architectures.aggmapnet(shape, 2, kernel_size, 2, (128,), 0.0, False))
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(1e-4), loss)
    return model


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(case: str, epochs: int, turns: int) -> np.ndarray:
    """Milliseconds per sample and epoch: ours, plain."""
    n_features, n_samples, kernel_size, batch_size = CASES[case]
    table = np.random.default_rng(0).random((n_samples, n_features))
    labels = np.arange(n_samples) % 2
    layout = OrderedLayout().fit(table)
    images = layout.transform(table)
    ours = AggMapNetClassifier(
        FrozenEstimator(layout), kernel_size=kernel_size, batch_size=batch_size, verbose=False
    )
    plain = plain_network(layout.image_shape_, kernel_size)

    def turn(epochs: int) -> list[float]:
        return [
            cpu_seconds(lambda: ours.set_params(epochs=epochs).fit(table, labels)),
            cpu_seconds(lambda: plain.fit(images, labels, batch_size, epochs, verbose=0)),
        ]

    turn(1)
    return 1000 * np.min([turn(epochs) for _ in range(turns)], axis=0) / (n_samples * epochs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    print("map\tkernel\tbatch\tours_ms\tplain_ms")
    for case in args.cases:
        ours, plain = measure(case, args.epochs, args.turns)
        print(case, *CASES[case][2:], f"{ours:.2f}", f"{plain:.2f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
