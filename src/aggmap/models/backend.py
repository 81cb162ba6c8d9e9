"""Keras, imported quietly. Every other module takes it from here."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

__all__ = ["keras"]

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
