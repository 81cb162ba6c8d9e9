"""The error that users can act on, and the phrases that such errors share."""

from collections.abc import Iterable
from difflib import SequenceMatcher


class InputError(ValueError):
    """A fault in a user's file, config or argument. The message names its cause and remedy."""


def listing(names: Iterable[object], most: int = 10) -> str:
    """Quote the first few names and count the rest: ``'a', 'b' and 3 more``."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(wrong: object, choices: Iterable[object]) -> str:
    """A sentence that offers the choices nearest to ``wrong``, or else lists the choices."""
    likeness = {
        str(choice): SequenceMatcher(None, _folded(wrong), _folded(choice)).ratio()
        for choice in choices
    }
    best = max(likeness.values(), default=0)
    if best < 0.6:
        return f"Choose from {listing(likeness, most=30)}."
    nearest = [repr(choice) for choice, ratio in likeness.items() if ratio == best]
    return f"Did you mean {' or '.join(nearest[:3])}?"


def _folded(name: object) -> str:
    return str(name).casefold().replace("-", "_").replace(" ", "_")
