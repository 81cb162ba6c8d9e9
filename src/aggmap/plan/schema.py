"""Check a config against its JSON Schema and say what is wrong in the user's terms."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from aggmap.errors import InputError, suggestion

Entry = dict[str, Any]

_TYPE_NAMES = {
    "array": "a list such as [a, b]",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "a block of `key: value` lines",
    "string": "text (quote it)",
}


def read_yaml(path: Path) -> Entry:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def validate(instance: object, schema: Entry, where: str = "") -> None:
    """Raise an `InputError` for the most telling way in which ``instance`` breaks ``schema``."""
    # Jobs load a plan that is already checked, and need not import this.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    errors = list(Draft202012Validator(schema).iter_errors(instance))
    # A mistyped key also leaves a required one missing: the typo is the cause.
    typos = [error for error in errors if error.validator == "additionalProperties"]
    if error := best_match(typos or errors):
        place = ".".join(str(part) for part in [where, *error.absolute_path] if part != "")
        raise InputError(f"Config{f', at {place}' if place else ''}: {_explain(error)}")


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Entry:
    """Overlay nested mappings. Lists and other values are replaced."""
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged


def _explain(error: Any) -> str:
    expected, found, schema = error.validator_value, error.instance, error.schema
    match error.validator:
        case "additionalProperties":
            known = schema.get("properties", {})
            unknown = next(key for key in found if key not in known)
            return f"unknown key {unknown!r}. {suggestion(unknown, known)}"
        case "required":
            return f"the key {next(key for key in expected if key not in found)!r} is missing."
        case "enum":
            return f"{found!r} is not allowed. {suggestion(found, expected)}"
        case "type":
            kinds = [expected] if isinstance(expected, str) else expected
            wanted = " or ".join(_TYPE_NAMES[kind] for kind in kinds)
            return f"expected {wanted}, found {'nothing' if found is None else repr(found)}."
        case "pattern" | "anyOf" | "oneOf" if "description" in schema:
            return f"{found!r} does not fit. Expected: {schema['description']}"
        case _:
            return f"{error.message}."
