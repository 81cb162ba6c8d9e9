"""A metric of the user's own, as the config names it."""

from math import inf
from typing import Literal

from pydantic import field_validator

from aggmap.spec.base import Address, Number, Params, Spec, key, own_file


class MetricSpec(Spec):
    """An entry of the config's ``metrics``. docs/statistics.md explains each key."""

    function: Address = key("Called as scikit-learn's metrics are.", ...)
    takes: Literal["classes", "probabilities"] = key("Its second argument.", ...)
    params: Params = key("Its further arguments.", {})
    lower_is_better: bool = key("Whether it is a loss.", False)
    bounds: list[Number] = key("Its least and greatest score.", [0, 1], min_length=2, max_length=2)
    title: str = key("The name in reports.", "", max_length=40)

    @property
    def tuning_settings(self) -> list[object]:
        """The keys that can change which setting is chosen."""
        return [self.function, self.takes, self.params, self.lower_is_better]

    @property
    def file(self) -> str:
        return own_file(self.function)

    @field_validator("bounds")
    @classmethod
    def _check_bounds(cls, bounds: list[float]) -> list[float]:
        if not -inf < bounds[0] < bounds[1] < inf:
            raise ValueError("give two finite numbers, rising.")
        return bounds
