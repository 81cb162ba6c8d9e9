"""Names and number formats, shared by the report's sentences, tables and figures."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from aggmap.stats.metrics import METRICS

NOTHING = "\N{EN DASH}"
# Ranks as in "g__Blautia", or at least three levels as in "Bacteria|Firmicutes|Clostridia".
_LINEAGE = re.compile(r"[a-z]__.*[a-z]__|([A-Za-z]{4}[^|;]*[|;] ?){2}[A-Za-z]{4}")

METRIC_NAMES = {name: metric.title for name, metric in METRICS.items()}  # the built-in ones


def heading(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def number(value: float) -> str:
    """Three decimals, or more where a score would wrongly read as exactly 0 or 1."""
    if np.isnan(value):
        return NOTHING
    finest = round(value, 5)
    decimals = next((n for n in (3, 4) if round(value, n) not in (0, 1) or finest in (0, 1)), 5)
    return f"{value:z.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def interval(low: float, high: float, tight: bool = False) -> str:
    if np.isnan(low):
        return "unknown"
    return ("\N{EN DASH}" if tight and low >= 0 else " to ").join(map(number, (low, high)))


def estimate(row: pd.Series) -> str:
    """A table cell: the row's mean, with its interval on a second line."""
    if np.isnan(row["mean"]):
        return NOTHING
    return f"{number(row['mean'])}\n({interval(row['ci_low'], row['ci_high'], tight=True)})"


def with_interval(row: pd.Series) -> str:
    """The row's mean and its interval, within a sentence."""
    return f"{number(row['mean'])} (95% interval {interval(row['ci_low'], row['ci_high'])})"


def formatted(values: pd.Series, form: str) -> list[str]:
    return [NOTHING if pd.isna(value) else format(value, form) for value in values]


def yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"


def p_value(value: float) -> str:
    if np.isnan(value):
        return NOTHING
    # Near the threshold, rounding must not seem to contradict the verdict.
    return "< 0.001" if value < 0.001 else f"{value:.3f}" if value < 0.1 else f"{value:.2f}"


def p_clause(value: float) -> str:
    return f"p = {p_value(value)}".replace("= <", "<").replace(" ", "\N{NO-BREAK SPACE}")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def series(items: Iterable[str], most: int | None = None) -> str:
    """``a, b and c``, or past ``most`` items ``a, b and 5 others``."""
    names = list(items)
    if most and len(names) > most + 1:
        names[most:] = [f"{len(names) - most} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def class_sizes(classes: Mapping[str, int], most: int) -> str:
    """``5 a, 6 b and 7 c``, or past ``most`` classes ``5 a, 6 b and 150 other``."""
    sizes = [f"{count:,} {name}" for name, count in classes.items()]
    if len(sizes) > most + 1:
        sizes[most:] = [f"{sum(list(classes.values())[most:]):,} other"]
    return series(sizes)


def short_name(name: str, most: int = 48) -> str:
    """A feature's name within ``most`` letters. A lineage or path keeps its last, finest parts.

    >>> short_name("k__Bacteria|p__Fusobacteria|g__Fusobacterium|s__nucleatum", 32)
    '…g__Fusobacterium|s__nucleatum'
    >>> short_name("P02649;E7ERP7;E9PEV4;H0Y7L5", 16)
    'P02649;E…;H0Y7L5'
    """
    if len(name) <= most:
        return name
    n_first = 0 if _LINEAGE.search(name) else most // 2
    last = name[n_first + 1 - most :]
    if not n_first:  # from the start of a part, if one fits
        last = re.sub(r"^[^|;]*[|;] ?(?=.{8})", "", last)
    return f"{name[:n_first]}\N{HORIZONTAL ELLIPSIS}{last}"
