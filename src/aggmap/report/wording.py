"""Names and number formats, shared by the report's sentences, tables and figures."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

NOTHING = "\N{EN DASH}"

METRIC_NAMES = {
    "roc_auc": "ROC-AUC",
    "pr_auc": "PR-AUC",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "kappa": "Cohen's kappa",
    "mcc": "MCC",
    "log_loss": "log loss",
    "brier": "Brier score",
}

_LAYOUT_NAMES = {
    "umap": "AggMap (UMAP)",
    "tsne": "AggMap (t-SNE)",
    "mds": "AggMap (MDS)",
    "spectral": "AggMap (spectral)",
    "given": "Given order",
    "random": "Random order",
    "refined": "REFINED",
}


@dataclass(frozen=True)
class Study:
    """A study's table, the column that tells its rows apart, and how to speak of both."""

    table: str
    column: str
    title: str
    level_name: str
    procedure: str
    # Whether it asks which level is best, and not which method withstands the hardest level.
    compares_levels: bool = False

    def level(self, value: float | str) -> str:
        return _LAYOUT_NAMES.get(value, value) if isinstance(value, str) else f"{value:g}"


STUDIES = (
    Study(
        *("noise", "noise_sd", "Noise in test samples", "noise SD"),
        "Models trained on clean samples were scored on test samples with added Gaussian noise, "
        "whose SD is given as a share of each feature's range; all methods met the same noise.",
    ),
    Study(
        *("channels", "n_channels", "Number of channels", "number of channels"),
        "The network was retrained with the same feature tree cut into different numbers of "
        "channels.",
        compares_levels=True,
    ),
    Study(
        *("layouts", "layout", "Layout of the features", "layout"),
        "The network was retrained with the features placed on the grid in different ways.",
        compares_levels=True,
    ),
    Study(
        *("imbalance", "ratio", "Class imbalance", "class ratio"),
        "Training sets were thinned to fixed ratios between each other class and the smallest, "
        "with test sets left unchanged.",
    ),
    Study(
        *("label_noise", "shuffled_share", "Wrong training labels", "share of labels shuffled"),
        "Labels were shuffled among a share of the training samples, with test labels left "
        "unchanged.",
    ),
)


def heading(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def number(value: float) -> str:
    """Three decimals, or more where a score would wrongly read as exactly 0 or 1."""
    if np.isnan(value):
        return NOTHING
    value = round(value, 5) + 0.0
    decimals = next((n for n in (3, 4) if round(value, n) not in (0, 1) or value in (0, 1)), 5)
    return f"{value:.{decimals}f}".replace("-", "\N{MINUS SIGN}")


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
