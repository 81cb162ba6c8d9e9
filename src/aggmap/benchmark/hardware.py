"""What a fit runs on."""

import sys

from aggmap.addresses import find
from aggmap.errors import InputError
from aggmap.spec.method import Method


def backend_and_device(method: Method) -> tuple[str, str]:
    """After a fit: Keras's backend and device, or else the estimator's package and its device."""
    if "keras" in sys.modules:
        from aggmap.models.neural.backend import device, keras

        return keras.backend.backend(), device()
    address = method.estimator or ""
    package = "own file" if ".py:" in address else address.partition(".")[0]
    return package, str(method.params.get("device", "cpu"))


def require_gpu(method: Method) -> None:
    """For a job that was given a GPU. Other libraries than Keras look for theirs themselves."""
    if not (method.estimator and getattr(find(method.estimator), "trains_with_keras", False)):
        return
    from aggmap.models.neural.backend import device, keras

    if device() != "gpu":
        raise InputError(
            f"This job asked for a GPU, but {keras.backend.backend()} finds none, so it would "
            "train on the CPU. Install the extra `cuda`, and check that `nvidia-smi` shows a card "
            "where the job runs and that CUDA_VISIBLE_DEVICES does not hide it. To train on the "
            "CPU, take the resource `gpu` or `gres` from the rule."
        )
