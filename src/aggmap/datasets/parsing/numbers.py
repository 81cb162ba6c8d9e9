"""Cells of text as numbers, under whichever decimal mark reads them all in only one way."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# "ND" and "<LOD" are absent on purpose: below the limit of detection is not unknown.
_MISSING = ("NA", "N/A", "N.A.", "NaN", "#N/A", "#NA", "<NA>", "Null", "None", "Missing")
MISSING = frozenset(
    {"", ".", "-", "?", "\u2013", "\u2014"}
    | {spell(word) for word in _MISSING for spell in (str, str.lower, str.upper, str.title)}
)
_SPACERS = " '\u00a0\u2009\u202f\u2019"  # between thousands, under either decimal mark

Blocks = Callable[[], Iterator[pa.Array]]


class NotNumbersError(Exception):
    """Some cells are text. ``wrong`` marks them."""

    def __init__(self, wrong: np.ndarray) -> None:
        self.wrong = wrong


class AmbiguousError(Exception):
    """The cell at ``position`` has one value under a decimal point and another under a comma."""

    def __init__(self, position: int) -> None:
        self.position = position


def parse_numbers(
    blocks: Blocks, separator: str | None, decimal: str | None, *, only_file: bool
) -> np.ndarray:
    """Parse all cells that ``blocks()`` yields into one flat float32 array, NaN where missing.

    ``decimal`` settles numbers that read two ways. Unless this is the entry's ``only_file``, it
    may have been set for another one, and must not turn this file's 8.130 into 8130.
    """
    # Thousands are marked by the other sign only where the file's dialect makes that usual.
    usual = decimal or ("," if separator == ";" else ".")
    styles = {".": "," if usual == "." else "", ",": "." if usual == "," and separator else ""}
    readings = []
    for mark in sorted(styles, key=lambda mark: mark != usual):
        with suppress(pa.ArrowInvalid):
            parsed = [(_parse(it, mark, styles[mark]), _has_marks(it)) for it in blocks()]
            readings.append(np.concatenate([values for values, _ in parsed]))
            if not any(has_marks for _, has_marks in parsed):
                break  # counts read alike under either mark
    if not readings:
        non_numbers = (
            np.concatenate([_non_numbers(block, mark, thousands) for block in blocks()])
            for mark, thousands in styles.items()
        )
        raise NotNumbersError(min(non_numbers, key=np.count_nonzero))
    present = ~np.isnan(readings[0])
    differing = (readings[0] != readings[-1]) & present
    if not differing.any():
        return readings[0]
    # A mark in every number suggests three fixed decimals: some counts would be below 1,000.
    all_marked, between_commas = differing[present].all(), separator == decimal == ","
    if all_marked and between_commas:
        return readings[-1]
    if decimal and (only_file or not (all_marked or between_commas)):
        return readings[0]
    raise AmbiguousError(int(differing.argmax()))


def count_present(cells: pa.Array) -> int:
    return len(cells) - _is_missing(cells).true_count


def _has_marks(cells: pa.Array) -> bool:
    text = bytes(cells.buffers()[-1] or b"")
    return b"." in text or b"," in text


def _parse(cells: pa.Array, mark: str, thousands: str) -> np.ndarray:
    if (missing := _is_missing(cells)).true_count:
        cells = pc.if_else(missing, None, cells)
    with suppress(pa.ArrowInvalid):  # most files need no regular expression
        if mark == ".":
            return _cast(cells)
        if not pc.any(pc.match_substring(cells, ".")).as_py():
            return _cast(pc.replace_substring(cells, ",", "."))
    if not pc.all(_is_number(cells, mark, thousands), min_count=0).as_py():
        raise pa.ArrowInvalid
    bare = pc.replace_substring_regex(cells, f"[{_SPACERS}{thousands}]", "")
    return _cast(pc.replace_substring(pc.replace_substring(bare, mark, "."), "\u2212", "-"))


def _cast(cells: pa.Array) -> np.ndarray:
    with np.errstate(over="ignore"):
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False).astype(np.float32)


def _non_numbers(cells: pa.Array, mark: str, thousands: str) -> np.ndarray:
    fine = pc.or_(_is_missing(cells), _is_number(cells, mark, thousands))
    return ~fine.to_numpy(zero_copy_only=False)


def _is_missing(cells: pa.Array) -> pa.Array:
    return pc.is_in(cells, pa.array(list(MISSING), cells.type))


def _is_number(cells: pa.Array, mark: str, thousands: str) -> pa.Array:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{_SPACERS}{thousands}]\d{{3}})+)"
    number = rf"({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+\x{{2212}}]?\d+)?"
    return pc.match_substring_regex(cells, rf"(?i)^[-+\x{{2212}}]?({number}|inf|infinity|nan)$")
