"""Names and number formats, shared by the report's sentences, tables and figures."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from aggmap.stats.metrics import METRICS

NOTHING = "\N{EN DASH}"

METRIC_NAMES = {name: metric.title for name, metric in METRICS.items()}

_LEVEL_NAMES = {
    "umap": "AggMap (UMAP)",
    "tsne": "AggMap (t-SNE)",
    "mds": "AggMap (MDS)",
    "spectral": "AggMap (spectral)",
    "given": "Given order",
    "random": "Random order",
    "refined": "REFINED",
    "train": "the training samples",
    "all": "all samples",
}


@dataclass(frozen=True)
class Study:
    """A study's table, the column that tells its rows apart, and how to speak of both.

    A study either ``compares_levels``, or asks which method withstands the hardest level. If it
    ``compares_maps``, its levels are names, and each has a neighbour score.
    """

    table: str
    column: str
    title: str
    level_name: str
    level_phrase: str
    procedure: str
    compares_levels: bool = False
    compares_maps: bool = False

    def level(self, value: float | str) -> str:
        if not isinstance(value, str):
            return f"{value:g}"
        return f"{int(value):,} samples" if value.isdigit() else _LEVEL_NAMES.get(value, value)

    def phrase(self, value: float | str) -> str:
        return self.level_phrase.format(self.level(value) if isinstance(value, str) else value)


STUDIES = (
    Study(
        table="noise",
        column="noise_sd",
        title="Noise in test samples",
        level_name="noise SD",
        level_phrase="at a noise SD of {:g}",
        procedure="Models trained on clean samples were scored on test samples with added Gaussian "
        "noise, whose SD is a share of each feature's range; all methods met the same noise.",
    ),
    Study(
        table="channels",
        column="n_channels",
        title="Number of channels",
        level_name="number of channels",
        level_phrase="{:g}-channel maps",
        procedure="The network was retrained with the same feature tree cut into different "
        "numbers of channels.",
        compares_levels=True,
    ),
    Study(
        table="layouts",
        column="layout",
        title="Layout of the features",
        level_name="layout",
        level_phrase="{}",
        procedure="To compare layouts, the features were placed on the grid in different ways, "
        "and the network was retrained on each.",
        compares_levels=True,
        compares_maps=True,
    ),
    Study(
        table="prefit",
        column="prefit",
        title="Samples that the map sees",
        level_name="source of the map",
        level_phrase="a map of {}",
        procedure="The map was fitted on different sets of samples, without their labels, and the "
        "network was retrained on each map.",
        compares_levels=True,
        compares_maps=True,
    ),
    Study(
        table="imbalance",
        column="ratio",
        title="Class imbalance",
        level_name="class ratio",
        level_phrase="at a class ratio of {:g} to 1",
        procedure="To study class imbalance, training sets were thinned until every other class "
        "was a fixed multiple of the smallest; test sets were left unchanged.",
    ),
    Study(
        table="label_noise",
        column="shuffled_share",
        title="Wrong training labels",
        level_name="share of labels shuffled",
        level_phrase="with {:.0%} of the labels shuffled",
        procedure="To study label noise, labels were shuffled among a share of the training "
        "samples; test labels were left unchanged.",
    ),
)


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
