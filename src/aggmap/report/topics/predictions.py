"""What single predictions show: recall by class, calibration, ROC curves and confusions."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from aggmap.report.blocks import Block, Section, Table
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults
from aggmap.report.style import CHANCE_LINE, INK, WIDTH, legend_beside, panels, plain
from aggmap.report.wording import counted, number
from aggmap.stats.clinic import roc_band, sensitivities
from aggmap.stats.metrics import judged_classes
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores

_MOST_CURVES, _MOST_BANDS = 7, 2
_MOST_RECALL_COLUMNS = 6
_MOST_CLASSES_WITH_COUNTS = 12
_FALSE_POSITIVE_RATES = np.linspace(0, 1, 501)
_BAND_RATES = np.r_[0:0.2:0.02, 0.2:1.01:0.05].clip(max=1)
_SAMPLES_A_BIN, _FEWEST_BINS, _MOST_BINS = 20, 2, 10
_CALIBRATION_COLUMNS = 5
_FEWEST_FOR_CONSTANT = 4


def prediction_blocks(run: DatasetResults, gallery: Gallery) -> Iterator[Block]:
    is_binary = len(run.classes) == 2
    if not is_binary:
        yield Section("Recall by class", [recall_table(run)], folded=True)
    caption = (
        f"the probability given to {run.classes[1] if is_binary else 'the predicted class'} "
        "against how often it was true, in bins of equally many test samples. On the diagonal, "
        "probabilities can be taken at their word. A lower Brier score is better."
    )
    calibration = gallery.add(plot_reliability(run), run, "calibration", caption)
    yield Section("Calibration", [calibration], folded=True)
    if run.scores("roc_auc")["mean"].notna().any():
        whose = f" of the best {_MOST_CURVES} methods" if len(run.ranking) > _MOST_CURVES else ""
        over = "folds" if is_binary else "folds and classes"
        caption = f"ROC curves{whose}, averaged over {over}."
        if is_binary:
            which = (
                f", for the best {_MOST_BANDS} methods" if len(run.ranking) > _MOST_BANDS else ""
            )
            caption += f" Bands are 95% intervals of the sensitivity at each specificity{which}."
        yield gallery.add(plot_roc(run), run, "roc", caption)
    pooled = "folds" if run.record.repeats == 1 else "folds and repeats"
    caption = (
        f"confusion matrices of the best methods, summed over {pooled}. The shade is the share "
        "of the true class."
    )
    yield gallery.add(plot_confusion(run), run, "confusion", caption)


def constant_predictions(run: DatasetResults) -> Iterator[str]:
    """A sentence for each method that gave all samples of a test fold the same probabilities."""
    for method, rows in run.tables["predictions"].groupby("method", sort=False):
        tested = Predictions(rows, run.classes)
        folds = list(tested.folds.values())
        constant = [it for it in folds if np.ptp(tested.probabilities[it], axis=0).max() < 1e-9]
        # A few samples, or samples of one class, can rightly get one answer.
        telling = [
            it for it in constant if len(it) >= _FEWEST_FOR_CONSTANT and np.ptp(tested.codes[it])
        ]
        if telling or len(constant) == len(folds):
            yield (
                f"{run.methods.titles[method]} gave every sample of a fold the same probability, "
                f"in {len(constant)} of {counted(len(folds), 'fold')}. There it made no use of the "
                "features: it found nothing, or its settings allow no fit on so few samples."
            )


def recall_table(run: DatasetResults) -> Table:
    """A row a class, from the hardest for the best method, and a column for each of the best."""
    table, methods = run.tables["classes"], run.ranking[:_MOST_RECALL_COLUMNS]
    recalls = table.pivot(index="class", columns="method", values="recall")[methods]
    sizes = table.groupby("class")["n_samples"].first()
    return Table(
        f"{run.title}: the share of each class's test samples that is called right, from the "
        f"hardest class for {run.methods.titles[methods[0]]}.",
        ["Class", "Samples", *(run.methods.titles[method] for method in methods)],
        [
            [name, f"{np.nan_to_num(sizes[name]):,.0f}", *map(number, row)]
            for name, row in recalls.sort_values(methods[0], kind="stable").iterrows()
        ],
    )


def reliability(predictions: pd.DataFrame, classes: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's mean probability and true share: of the positive class, or the predicted one."""
    probabilities = pd.DataFrame(Predictions(predictions, classes).probabilities, predictions.index)
    if len(classes) == 2:
        true, stated = predictions["label"] == classes[1], probabilities[1]
    else:
        true = predictions["label"] == predictions["predicted"]
        stated = probabilities.max(axis=1)
    n_bins = np.clip(predictions["sample"].nunique() // _SAMPLES_A_BIN, _FEWEST_BINS, _MOST_BINS)
    edges = np.quantile(stated, np.linspace(0, 1, n_bins + 1)[1:-1])
    bins = np.searchsorted(edges, stated)
    return stated.groupby(bins).mean().to_numpy(), true.groupby(bins).mean().to_numpy()


def plot_reliability(run: DatasetResults) -> Figure:
    """A panel for each method, from the lowest Brier score up."""
    brier = run.scores("brier")["mean"].sort_values(kind="stable")
    by_method = dict(list(run.tables["predictions"].groupby("method")))
    figure, grid = panels(len(brier), 1.9, _CALIBRATION_COLUMNS, extra=0.4)
    figure.set_figwidth(figure.get_figwidth() * min(1, (len(brier) + 0.3) / _CALIBRATION_COLUMNS))
    for axes, (method, score) in zip(grid, brier.items(), strict=True):
        axes.plot([0, 1], [0, 1], **CHANCE_LINE)
        style = run.methods.style(method) | {"linestyle": "-", "markersize": 3.5}
        axes.plot(*reliability(by_method[method], run.classes), **style)
        axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_title(f"{run.methods.label(method, most=24)}\nBrier {number(score)}", size=8)
    figure.supxlabel("Probability", size="medium")
    figure.supylabel("Share true", size="medium")
    return figure


def plot_roc(run: DatasetResults) -> Figure:
    """The best methods' curves, averaged over folds and classes as their areas are."""
    figure = Figure((6.6, 3.5), layout="compressed")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], **CHANCE_LINE)
    areas = run.scores("roc_auc")["mean"]
    lines, labels = [], []
    for place, (method, rows) in enumerate(best_predictions(run, _MOST_CURVES)):
        lines += axes.plot(
            np.r_[0, _FALSE_POSITIVE_RATES],
            np.r_[0, mean_roc_curve(rows, run.classes)],
            markevery=(0.04 + 0.03 * place, 0.3),
            zorder=10 - place,
            **run.methods.style(method),
        )
        if len(run.classes) == 2 and place < _MOST_BANDS:
            seed = run.experiment.results.provenance.seed
            scores = Scores(Predictions(rows, run.classes), run.record.design, seed)
            band, colour = roc_band(scores, _BAND_RATES), lines[-1].get_color()
            axes.fill_between(_BAND_RATES, *band, color=colour, alpha=0.12, linewidth=0)
        labels.append(f"{run.methods.label(method)}, {number(areas[method])}")
    axes.set(xlabel="1 \N{MINUS SIGN} specificity", ylabel="Sensitivity", aspect="equal")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    legend_beside(axes, lines, labels, title="Method, ROC-AUC")
    return figure


def mean_roc_curve(predictions: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
    """The mean sensitivity at evenly spaced false positive rates."""
    by_fold = []
    for _, fold in predictions.groupby(["repeat", "fold"]):
        curves, probabilities = [], Predictions(fold, classes).probabilities
        for code in judged_classes(len(classes)):
            positive = (fold["label"] == classes[code]).to_numpy()
            if 0 < positive.sum() < len(positive):
                stated, once = probabilities[:, code], np.ones((len(fold), 1))
                curves.append(sensitivities(positive, stated, _FALSE_POSITIVE_RATES, once)[:, 0])
        if curves:
            by_fold.append(np.mean(curves, axis=0))
    return np.mean(by_fold, axis=0)


def plot_confusion(run: DatasetResults) -> Figure:
    """The best methods' confusion matrices: the more classes, the fewer methods."""
    n_classes = len(run.classes)
    most = 4 if n_classes <= 4 else 2 if n_classes <= _MOST_CLASSES_WITH_COUNTS else 1
    shown = best_predictions(run, most)
    names = [plain(name, most=20) for name in run.classes]
    upright = max(map(len, names)) * n_classes * most > 80
    side = (WIDTH - 2) / most
    figure = Figure((2 + side * len(shown), side + 0.9 + 0.7 * upright), layout="compressed")
    grid = figure.subplots(1, len(shown), squeeze=False)[0]
    for axes, (method, rows) in zip(grid, shown, strict=True):
        counts = pd.crosstab(rows["label"].to_numpy(), rows["predicted"].to_numpy())
        counts = counts.reindex(index=run.classes, columns=run.classes, fill_value=0).to_numpy()
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
        if n_classes <= _MOST_CLASSES_WITH_COUNTS:
            for (true, called), count in np.ndenumerate(counts):
                colour = "white" if shares[true, called] > 0.6 else INK
                size = 9 if n_classes <= 4 else 7
                axes.text(called, true, count, ha="center", va="center", color=colour, size=size)
        axes.set_xticks(range(n_classes), names, rotation=90 * upright)
        axes.set_yticks(range(n_classes), names)
        axes.tick_params(length=0, labelsize=8, labelleft=axes is grid[0])
        axes.spines[:].set_visible(False)
        axes.set(xlabel="Predicted", title=run.methods.label(method, most=96 // most))
    grid[0].set_ylabel("True")
    figure.colorbar(image, ax=grid, format=PercentFormatter(1), aspect=12 * side)
    return figure


def best_predictions(run: DatasetResults, most: int) -> list[tuple[str, pd.DataFrame]]:
    by_method = dict(list(run.tables["predictions"].groupby("method")))
    return [(method, by_method[method]) for method in run.ranking if method in by_method][:most]
