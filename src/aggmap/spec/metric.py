"""A metric of the user's own, as the config names it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class MetricSpec:
    """An entry of the config's ``metrics``. docs/statistics.md explains each key."""

    function: str
    takes: Literal["classes", "probabilities"]
    params: Mapping[str, Any] = field(default_factory=dict)
    lower_is_better: bool = False
    bounds: Sequence[float] = (0, 1)
    title: str = ""

    @property
    def tuning_settings(self) -> list[object]:
        """The keys that can change which setting is chosen."""
        return [self.function, self.takes, self.params, self.lower_is_better]

    @property
    def file(self) -> str:
        """The user's Python file that holds the function, or an empty string."""
        return self.function.rpartition(":")[0]
