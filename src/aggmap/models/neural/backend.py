"""Keras, imported quietly. Every other module takes it from here."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

__all__ = ["device", "keras"]

_STDERR = 2


@contextmanager
def _muted_stderr() -> Iterator[None]:
    kept = os.dup(_STDERR)
    try:
        with Path(os.devnull).open("w") as sink:
            os.dup2(sink.fileno(), _STDERR)
        yield
    finally:
        os.dup2(kept, _STDERR)
        os.close(kept)


# Failures still arrive as exceptions. Set the variable to 0 to see all that TensorFlow says.
if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "0":
    import keras
else:
    with _muted_stderr():  # it greets before it reads the variable
        import keras

# Each network is traced once, but TensorFlow counts the traces of all networks together.
logging.getLogger("tensorflow").addFilter(lambda record: "retracing" not in record.getMessage())


@cache
def device() -> str:
    """Where networks train: "gpu" if the backend sees one, or else "cpu"."""
    match keras.backend.backend():
        case "tensorflow":
            import tensorflow as tf

            found = bool(tf.config.get_visible_devices("GPU"))
        case "torch":
            import torch

            found = torch.cuda.is_available()
        case _:
            found = any("gpu" in name for name in keras.distribution.list_devices())
    return "gpu" if found else "cpu"
