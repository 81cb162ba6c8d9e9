"""What each fold does about values below the limit of detection."""

from dataclasses import dataclass
from typing import Literal

Imputation = Literal["median", "half_minimum", "minimum", "zero"]
LOGARITHMS = ("log2p1", "log10", "clr")


@dataclass(frozen=True)
class Detection:
    """An entry's ``min_detected`` and ``impute``.

    Attributes
    ----------
    log, pseudocount
        The logarithm that the entry's ``transform`` took, if any. Zero and half the minimum are
        meant on the scale before it.
    """

    min_detected: float | None = None
    impute: Imputation = "median"
    log: str | None = None
    pseudocount: float = 0

    @property
    def has_zero(self) -> bool:
        """Whether the transform takes every zero to the same finite value."""
        return self.log in (None, "log2p1") or (self.log == "log10" and self.pseudocount > 0)
