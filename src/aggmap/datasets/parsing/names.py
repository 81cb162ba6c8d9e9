"""Names in a config against names in a file, where YAML has read some as numbers or booleans."""

from collections.abc import Iterable
from unicodedata import normalize

import pandas as pd

from aggmap.errors import InputError, listing, suggestion

_TRUTH = {True: ("true", "yes", "on"), False: ("false", "no", "off")}


def find_name(name: object, choices: Iterable[str]) -> str | None:
    """The choice that a config's ``name`` stands for: ``1`` finds "1.0", and ``True`` "Yes".

    Letter case counts only where it tells two choices apart.
    """
    choices = list(choices)
    if (text := clean_text(str(name))) in choices:
        return text
    if isinstance(name, str):
        alike = {choice for choice in choices if choice.casefold() == text.casefold()}
        return alike.pop() if len(alike) == 1 else None
    spellings = _TRUTH[name] if isinstance(name, bool) else (canonical_form(text),)
    return next((choice for choice in choices if canonical_form(choice) in spellings), None)


def require_name(name: object, choices: Iterable[str], key: str, lack: str) -> str:
    """As `find_name`, but refuse a name that is not there. ``lack`` reads "x.csv has no column"."""
    choices = list(choices)
    if (found := find_name(name, choices)) is None:
        raise InputError(f"{lack} {str(name)!r}, which `{key}` names. {suggestion(name, choices)}")
    return found


def clean_text(text: str) -> str:
    """One form for texts that look the same: single plain spaces, and composed accents."""
    return " ".join(normalize("NFC", text).split())


def canonical_form(text: str) -> str:
    """One form for texts that differ only in case, a full stop or how a number is written."""
    number = as_number(text)
    return normalize("NFKC", text).casefold().rstrip(".") if number is None else repr(number)


def as_number(text: str) -> float | None:
    try:
        return float(text.replace(",", ".")) if text[-1:].isdigit() and "_" not in text else None
    except ValueError:
        return None


def first_occurrences(
    names: pd.Index, what: str, source: str, allowed: bool, hint: str = ""
) -> list:
    """Mark the first occurrence of each name. Unless repeats are ``allowed``, refuse them."""
    repeated = names.duplicated()
    if repeated.any() and not allowed:
        raise InputError(
            f"{source}: these {what} names occur more than once: "
            f"{listing(names[repeated].unique())}. Rename them, or set `duplicates: first` to "
            f"keep the first of each.{hint}"
        )
    return list(~repeated)
