"""Reliability plots: can a method's probabilities be taken at their word?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from aggmap.report.results import Trial
from aggmap.report.style import CHANCE_LINE, Looks, panels, plain
from aggmap.report.wording import number
from aggmap.stats.predictions import Predictions

_SAMPLES_A_BIN, _FEWEST_BINS, _MOST_BINS = 20, 2, 10
_COLUMNS = 5


def reliability(predictions: pd.DataFrame, classes: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's mean probability and true share: of the positive class, or the predicted one."""
    probabilities = pd.DataFrame(Predictions(predictions, classes).probabilities)
    if len(classes) == 2:
        true, stated = predictions["label"] == classes[1], probabilities[1]
    else:
        true = predictions["label"] == predictions["predicted"]
        stated = probabilities.max(axis=1)
    n_bins = np.clip(predictions["sample"].nunique() // _SAMPLES_A_BIN, _FEWEST_BINS, _MOST_BINS)
    edges = np.quantile(stated, np.linspace(0, 1, n_bins + 1)[1:-1])
    bins = np.searchsorted(edges, stated)
    return stated.groupby(bins).mean().to_numpy(), true.groupby(bins).mean().to_numpy()


def plot_reliability(trial: Trial, looks: Looks) -> Figure:
    """A panel for each method, from the lowest Brier score up."""
    brier = trial.scores("brier")["mean"].sort_values(kind="stable")
    by_method = dict(list(trial.tables["predictions"].groupby("method")))
    figure, grid = panels(len(brier), 1.9, _COLUMNS, extra=0.4)
    figure.set_figwidth(figure.get_figwidth() * min(1, (len(brier) + 0.3) / _COLUMNS))
    for axes, (method, score) in zip(grid, brier.items(), strict=True):
        axes.plot([0, 1], [0, 1], **CHANCE_LINE)
        look = looks(method) | {"linestyle": "-", "markersize": 3.5}
        axes.plot(*reliability(by_method[method], trial.classes), **look)
        axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_title(f"{plain(looks.titles[method], most=24)}\nBrier {number(score)}", size=8)
    figure.supxlabel("Probability", size="medium")
    figure.supylabel("Share true", size="medium")
    return figure
