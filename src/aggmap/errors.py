"""The error that users can act on, and the phrases that such errors share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in a user's file, config or argument. The message names its cause and remedy."""


def listing(names: Iterable[object], most: int = 10) -> str:
    """Quote the first few names and count the rest: ``'a', 'b' and 3 more``."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(wrong: object, choices: Iterable[object]) -> str:
    """A sentence that offers the choice nearest to ``wrong``, or else lists the choices."""
    by_folded = {str(choice).casefold(): str(choice) for choice in choices}
    nearest = get_close_matches(str(wrong).casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    return f"Choose from {listing(by_folded.values(), most=30)}."
