"""Pydantic's errors, said in the words of someone who writes YAML."""

import ast
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from aggmap.errors import suggestion

UNKNOWN_KEY = "unknown_key"

_BLOCK = "a block of `key: value` lines"
_TYPE_NAMES = {
    "bool_type": "true or false",
    "dict_type": _BLOCK,
    "float_type": "a number",
    "int_type": "a whole number",
    "list_type": "a list such as [a, b]",
    "model_type": _BLOCK,
    "string_type": "text (quote it)",
}
_LIMITS = {
    "greater_than": "is less than or equal to the minimum of {gt:g}",
    "greater_than_equal": "is less than the minimum of {ge:g}",
    "less_than": "is greater than or equal to the maximum of {lt:g}",
    "less_than_equal": "is greater than the maximum of {le:g}",
    "too_long": "is too long: give at most {max_length}",
    "too_short": "is too short: give at least {min_length}",
}


def describe_error(error: ValidationError, given: object, where: str = "") -> str:
    """One sentence on the most telling fault in ``given``, which is at ``where`` in the config."""
    faults = [(_place(fault, given), fault) for fault in error.errors()]

    # Each member of a union reports a fault. The one that got furthest is the one that was meant.
    place, fault = max(
        faults, key=lambda it: (it[1]["type"] == UNKNOWN_KEY, len(it[0]), _nearness(it[1]))
    )
    kinds = [other["type"] for other_place, other in faults if other_place == place]
    path = ".".join(str(part) for part in [where, *place] if part != "")
    return f"Config{f', at {path}' if path else ''}: {_explain(fault, kinds)}"


def _nearness(fault: ErrorDetails) -> int:
    """How near a value came to being accepted: a wrong type is further off than a wrong value."""
    if fault["type"] == "literal_error":
        return 0 if isinstance(fault["input"], Mapping | list) else 2
    return 1 if fault["type"] in _TYPE_NAMES else 3


def _place(fault: ErrorDetails, given: Any) -> list[Any]:
    """The keys that lead to the fault, without those that only Pydantic knows."""
    place = []
    for part in fault["loc"]:
        in_block = isinstance(given, Mapping) and part in given
        if in_block or (isinstance(given, list) and isinstance(part, int)):
            place.append(part)
            given = given[part]
    return place


def _explain(fault: ErrorDetails, kinds_at_place: list[str]) -> str:
    kind, found, context = fault["type"], fault["input"], fault.get("ctx", {})
    if kind in _TYPE_NAMES:
        wanted = dict.fromkeys(_TYPE_NAMES[it] for it in kinds_at_place if it in _TYPE_NAMES)
        shown = "nothing" if found is None else repr(found)
        return f"expected {' or '.join(wanted)}, found {shown}."
    if kind in _LIMITS:
        return f"{found!r} {_LIMITS[kind].format(**context)}."
    if kind == "missing":
        return f"the key {fault['loc'][-1]!r} is missing."
    if kind == "literal_error":
        choices = ast.literal_eval(f"[{context['expected'].replace(' or ', ', ')}]")
        return f"{found!r} is not allowed. {suggestion(found, choices)}"
    return str(context["error"]) if kind == "value_error" else fault["msg"]
