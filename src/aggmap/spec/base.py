"""The base class of the records that users write in YAML, and the types of their values.

Validation is strict: ``true`` is no number and ``5`` is no text. So declare numbers as `Number` or
`Integer`, which also take what YAML 1.1 makes of ``1e-3``, and sequences as lists.
"""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    ValidationError,
    WrapSerializer,
    WrapValidator,
    model_serializer,
    model_validator,
)
from pydantic_core import PydanticCustomError, core_schema

from aggmap.errors import InputError, suggestion
from aggmap.spec.messages import UNKNOWN_KEY, describe_error

_EXPONENT = re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+")
_Item = TypeVar("_Item")


class Spec(BaseModel):
    """An immutable block of a config. A validator's `ValueError` reaches the user as it is."""

    # Jobs unpickle records that are already checked, and need not build their validators.
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", defer_build=True)

    @classmethod
    def parse(cls, given: object, where: str = "") -> Self:
        """Check what a user wrote at ``where`` in the config, or raise an `InputError`.

        Examples
        --------
        >>> class Filter(Spec):
        ...     cutoff: Number = 0
        >>> Filter.parse({"cutoff": "1e-3"})
        Filter(cutoff=0.001)
        >>> Filter.parse({"cutof": 1}, "filter")
        Traceback (most recent call last):
        aggmap.errors.InputError: Config, at filter: unknown key 'cutof'. Did you mean 'cutoff'?
        """
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(describe_error(error, given, where)) from None

    def to_dict(self) -> dict[str, Any]:
        """The keys that differ from their defaults, as plain values that `parse` takes."""
        return self.model_dump(exclude_defaults=True, by_alias=True)

    def as_written(self) -> dict[str, Any]:
        """The keys that were given, also those that repeat a default."""
        return self.model_dump(exclude_unset=True, by_alias=True)

    def replace(self, **changes: object) -> Self:
        """A checked copy with ``changes``, which are written as in a config."""
        return self.parse(self.to_dict() | changes)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        """Pydantic's own refusal does not say which keys there are."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for name in given if isinstance(given, Mapping) else ():
            if name not in known:
                message = f"unknown key {name!r}. {suggestion(name, known)}"
                raise PydanticCustomError(UNKNOWN_KEY, "{message}", {"message": message})
        return given


class ShortSpec(Spec):
    """A block that can be written as the text of one key alone: ``x.csv`` for ``{path: x.csv}``."""

    short_key: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, given: Any) -> Any:
        return given if isinstance(given, Mapping | cls) else {cls.short_key: given}

    @model_serializer(mode="wrap")
    def _shorten(self, serialize: Callable[[Self], dict[str, Any]]) -> Any:
        keys = serialize(self)
        return keys[self.short_key] if len(keys) == 1 else keys

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> Any:
        block = handler.resolve_ref_schema(handler(core))
        return {"anyOf": [block["properties"][cls.short_key], dict(block)]}


def key(description: str, default: Any = None, **constraints: Any) -> Any:
    """Declare a key with its sentence for the schema. With the default ``...`` it is required."""
    return Field(default, description=description, **constraints)


@dataclass(frozen=True)
class Matching:
    """In ``Annotated[str, ...]``: text that matches ``pattern``, which ``expected`` explains."""

    pattern: str
    expected: str

    def _check(self, text: str) -> str:
        if not re.search(self.pattern, text):
            raise ValueError(f"{text!r} does not fit. Expected: {self.expected}")
        return text

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.no_info_after_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(self, core: Any, handler: GetJsonSchemaHandler) -> Any:
        return handler(core) | {"pattern": self.pattern, "description": self.expected}


def read_exponents(value: Any) -> Any:
    """Turn text such as ``1e-4`` into a number, at any depth. YAML 1.1 leaves it as text."""
    if isinstance(value, Mapping):
        return {name: read_exponents(item) for name, item in value.items()}
    if isinstance(value, list):
        return [read_exponents(item) for item in value]
    return float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value


def _read_integer(value: Any) -> Any:
    number = read_exponents(value)
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _keep_whole_number(value: Any, check: Callable[[Any], float]) -> float:
    number = check(value)
    return value if isinstance(value, int) else number


def _refuse_repeats(items: list[Any]) -> list[Any]:
    if any(item in items[:index] for index, item in enumerate(items)):
        raise ValueError(f"{items!r} has non-unique elements.")
    return items


def _read_path(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _item_or_list(items: list[Any], serialize: Callable[[list[Any]], list[Any]]) -> Any:
    return serialize(items)[0] if len(items) == 1 else serialize(items)


def _item_or_list_schema(core: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
    items = handler(core)
    return {"anyOf": [items["items"], items]}


Number = Annotated[float, BeforeValidator(read_exponents)]
Integer = Annotated[int, BeforeValidator(_read_integer)]
# A number that tables show as it was written: 2, not 2.0.
WrittenNumber = Annotated[Number, WrapValidator(_keep_whole_number)]
_ID = 'a name of letters, digits, "_", "." and "-" that starts with a letter or digit'
Id = Annotated[str, Field(max_length=100), Matching(r"^\w[\w.-]*$", _ID)]
_ADDRESS = "package.module.name, or file.py:name for a class or function of your own"
Address = Annotated[str, Matching(r"^(\w+(\.\w+)+|.+\.py:\w+)$", _ADDRESS)]
Distinct = Annotated[
    list[_Item], AfterValidator(_refuse_repeats), Field(json_schema_extra={"uniqueItems": True})
]
Levels = Annotated[Distinct[_Item], Field(min_length=1)]
FilePath = Annotated[str, BeforeValidator(_read_path)]
# Arguments for a class that only the class can check.
Params = Annotated[dict[str, Any], BeforeValidator(read_exponents)]
# A list, of which a single item may be written without brackets.
OneOrMore = Annotated[
    list[_Item],
    BeforeValidator(_as_list),
    WrapSerializer(_item_or_list),
    GetPydanticSchema(get_pydantic_json_schema=_item_or_list_schema),
]


def own_file(address: str | None) -> str:
    """The user's Python file in an `Address`, or an empty string."""
    return (address or "").rpartition(":")[0]
