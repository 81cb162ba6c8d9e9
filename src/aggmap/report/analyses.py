"""Studies of a map or an explainer itself, in words and tables. They have no test scores."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from aggmap.report.results import Trial
from aggmap.report.tables import Table
from aggmap.report.wording import counted, heading, number

_MEASURE_NAMES = {
    "n_images": "Images",
    "n_features": "Features",
    "ssim": "SSIM",
    "correlation": "Pearson r",
    "distance_correlation": "Distance correlation",
    "channel_mutual_information": "Channels: mutual information",
    "channel_rand_index": "Channels: Rand index",
    "channel_purity": "Channels: purity",
    "neighbour_agreement": "Neighbours alike",
    "neighbour_agreement_by_chance": "By chance",
    "simply_seconds": "Simply, CPU seconds",
    "shapley_seconds": "Shapley, CPU seconds",
}

# The finding in one sentence, the evidence for it, and the tables behind both.
Account = tuple[str, str, list[Table]]


@dataclass(frozen=True)
class Analysis:
    table: str
    title: str
    procedure: str
    account: Callable[[Trial], Account]


def measures(trial: Trial, table: str, prefix: str = "") -> pd.DataFrame:
    """A column a metric, and a row for each condition that starts with ``prefix``, less that."""
    rows = trial.tables[table]
    rows = rows[rows["condition"].str.startswith(prefix)]
    grid = rows.pivot(index="condition", columns="metric", values="value")
    grid = grid.reindex(index=rows["condition"].unique(), columns=rows["metric"].unique())
    return grid.rename(index=lambda condition: condition.removeprefix(prefix))


def measure_name(metric: str) -> str:
    return _MEASURE_NAMES.get(metric, heading(metric.replace("_", " ")))


def _restructuring(trial: Trial) -> Account:
    by_size = measures(trial, "restructuring", "fraction=")
    by_epochs = measures(trial, "restructuring", "umap_epochs=")
    ordered = by_size.sort_values("n_images")
    least, most = ordered.iloc[0], ordered.iloc[-1]
    verdict = (
        f"A map of {counted(int(most['n_images']), 'image')} gives back the pictures with an SSIM "
        f"of {number(most['ssim'])}, where 1 is perfect."
    )
    evidence = (
        "Distances between pixels on its grid correlate with the true ones at "
        f"{number(most['distance_correlation'])}."
    )
    if len(ordered) > 1:
        evidence += (
            f" With {counted(int(least['n_images']), 'image')}, the two measures are "
            f"{number(least['ssim'])} and {number(least['distance_correlation'])}."
        )
    tables = [
        _table(f"{trial.title}: by the images that the map sees.", "Fraction", by_size),
        _table(f"{trial.title}: by UMAP's epochs, at half its learning rate.", "Epochs", by_epochs),
    ]
    return verdict, evidence, tables


def _annotation(trial: Trial) -> Account:
    table = measures(trial, "annotation")
    verdict = " ".join(
        f"{row['neighbour_agreement']:.0%} of neighbouring features share their {name}, against "
        f"{row['neighbour_agreement_by_chance']:.0%} by chance."
        for name, row in table.iterrows()
    )
    evidence = " ".join(
        f"Channels and {name} have an adjusted mutual information of "
        f"{number(row['channel_mutual_information'])}, where 0 is chance and 1 a perfect match."
        for name, row in table.iterrows()
    )
    caption = (
        f"{trial.title}: the map against what is known of the features. Mutual information and "
        "Rand index are adjusted for chance. Purity is the share of features that are of their "
        "channel's commonest kind."
    )
    return verdict, evidence, [_table(caption, "Known", table)]


def _explainers(trial: Trial) -> Account:
    table = measures(trial, "explainers")
    if "global" in table.index:
        row = table.loc["global"]
        verdict = f"Simply's and Shapley's importances correlate at {number(row['correlation'])}."
        evidence = (
            f"For {counted(int(row['n_features']), 'feature')}, they took "
            f"{row['simply_seconds']:,.1f} and {row['shapley_seconds']:,.1f} CPU seconds."
        )
        return verdict, evidence, []

    def likeness(explainer: str) -> str:
        return number(table.loc[f"explainer={explainer};noise_sd=0", "correlation"])

    verdict = (
        f"Explanations correlate with the clean map at {likeness('simply')} for Simply and "
        f"{likeness('shapley')} for Shapley."
    )
    evidence = (
        "Without the threshold that the paper applies to Simply alone, it reaches "
        f"{likeness('simply_unthresholded')}. These are means over one image a class."
    )
    names = table.index.str.removeprefix("explainer=").str.replace(";noise_sd=", ", noise ")
    caption = f"{trial.title}: the likeness of explanations to the clean map."
    named = table.set_axis(names.str.replace("_", ", ").map(heading))
    return verdict, evidence, [_table(caption, "Explainer", named)]


def _table(caption: str, first: str, grid: pd.DataFrame) -> Table:
    def cell(metric: str, value: float) -> str:
        return f"{value:,.0f}" if metric.startswith("n_") else number(value)

    rows = [[name, *(cell(*each) for each in row.items())] for name, row in grid.iterrows()]
    return Table(caption, [first, *map(measure_name, grid.columns)], rows)


ANALYSES = (
    Analysis(
        "restructuring",
        "Putting pixels back",
        "Maps were fitted on training images without the pixels' positions. Mapped test images "
        "were compared with the originals by structural similarity (SSIM), after the one rotation "
        "or reflection and shift that best aligned the map, and distances between pixels by "
        "Spearman's correlation.",
        _restructuring,
    ),
    Analysis(
        "annotation",
        "The map and what is known",
        "The map's channels, and features in cells that share a side, were compared with an "
        "annotation of the features that the map was not given.",
        _annotation,
    ),
    Analysis(
        "explainers",
        "Simply against Shapley",
        "One fitted network was explained by the Simply-explainer and by kernel SHAP, with the "
        "paper's backgrounds.",
        _explainers,
    ),
)
