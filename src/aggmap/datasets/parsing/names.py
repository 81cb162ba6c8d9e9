"""Names in a config against names in a file, where YAML has read some as numbers or booleans."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from aggmap.errors import InputError, suggestion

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


def match_wildcards(cells: pa.Array, patterns: Sequence[str]) -> np.ndarray:
    """Which cells match any pattern. Only ``*`` and ``?`` are special, so "[M+H]+" is itself."""
    if {"*", "?"}.isdisjoint("".join(patterns)):
        return np.asarray(pc.is_in(cells, pa.array(patterns, cells.type)), bool)
    either = "|".join(map(re.escape, patterns)).replace(r"\*", ".*").replace(r"\?", ".")
    return np.asarray(pc.match_substring_regex(cells, f"^({either})$"), bool)


def matching_names(name: object, choices: pd.Index) -> list[str]:
    """The choice that ``name`` stands for, or else all that its wildcards match."""
    if (found := find_name(name, choices.tolist())) is not None:
        return [found]
    if not isinstance(name, str) or {"*", "?"}.isdisjoint(name):
        return []
    cells = pa.array(choices.tolist(), pa.string())
    return choices[match_wildcards(cells, [clean_text(name)])].tolist()


def extract(pattern: str | None, names: pd.Index) -> pd.Index:
    """The first group of ``pattern`` in each name. A name without a match stays whole."""
    if pattern is None:
        return names
    compiled = re.compile(pattern)
    matches = ((compiled.search(name), name) for name in names.tolist())
    parts = [(found and found[min(compiled.groups, 1)]) or name for found, name in matches]
    return pd.Index(parts, dtype=str, name=names.name)
