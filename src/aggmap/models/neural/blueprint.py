"""Which network an estimator needs, said without importing Keras."""

from dataclasses import dataclass
from typing import Any, Literal

Loss = Literal["cross_entropy", "squared_error"]


@dataclass(frozen=True)
class Blueprint:
    """Estimators with equal blueprints share one traced network."""

    architecture: str  # a function of aggmap.models.neural.architectures
    sizes: tuple[tuple[str, Any], ...]  # its arguments
    optimizer: Literal["adam", "rmsprop"] = "adam"
    loss: Loss = "cross_entropy"
    weight_decay: float = 0.0  # decoupled: with Adam, this is AdamW
