"""The values that the networks' parameters may take, checked before any costly work."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from aggmap.errors import InputError
from aggmap.maps.features import BOUNDED_SCALINGS

Rule = tuple[Callable[[Any], bool], str]


def _is_count(value: Any, least: int = 1) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def _is_odd(value: Any) -> bool:
    return _is_count(value) and value % 2 == 1


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < np.inf


def _is_class_weight(value: Any) -> bool:
    if isinstance(value, Mapping):
        return all(map(_is_number, value.values()))
    return value in (None, "balanced")


def _is_scalings(value: Any) -> bool:
    return (
        isinstance(value, list | tuple)
        and bool(value)
        and all(it in BOUNDED_SCALINGS for it in value)
    )


_PATHS = ("both", "networks", "linear")
_COUNT: Rule = (_is_count, "a whole number of 1 or more")
_SHARE: Rule = (lambda value: _is_number(value) and value < 1, "at least 0 and below 1")
_SWITCH: Rule = (lambda value: isinstance(value, bool | np.bool_), "True or False")
_WIDTHS: Rule = (
    lambda value: isinstance(value, list | tuple) and all(map(_is_count, value)),
    "a list of layer widths, such as [128, 64]",
)
_RULES: dict[str, Rule] = {
    "epochs": _COUNT,
    "patience": _COUNT,
    "batch_size": (lambda value: value is None or _is_count(value), "1 or more, or None for all"),
    "learning_rate": (lambda value: _is_number(value) and value > 0, "a number such as 1.0e-4"),
    "weight_decay": (_is_number, "a number of 0 or more"),
    "validation_fraction": _SHARE,
    "dropout": _SHARE,
    "kernel_size": (_is_odd, "an odd whole number"),
    "n_blocks": (lambda value: _is_count(value, least=0), "a whole number of 0 or more"),
    "dense": _WIDTHS,
    "widths": _WIDTHS,
    "batch_norm": _SWITCH,
    "rescore_training": _SWITCH,
    "class_weight": (_is_class_weight, "None, 'balanced' or a mapping from class to weight"),
    "image_size": _COUNT,
    "max_kernel_size": (lambda value: _is_odd(value) and value >= 3, "an odd number of 3 or more"),
    "max_blocks": _COUNT,
    "scalings": (_is_scalings, f"a list of some of {', '.join(map(repr, BOUNDED_SCALINGS))}"),
    "turn_maps": _SWITCH,
    "mixup": _SWITCH,
    "swap_noise": _SHARE,
    "paths": (lambda value: value in _PATHS, f"one of {', '.join(map(repr, _PATHS))}"),
}


def check_settings(params: Mapping[str, Any]) -> None:
    """Refuse the first parameter whose value breaks the rule for its name."""
    for name, (allows, wanted) in _RULES.items():
        if name in params and not allows(params[name]):
            raise InputError(f"{name} must be {wanted}, not {params[name]!r}.")
