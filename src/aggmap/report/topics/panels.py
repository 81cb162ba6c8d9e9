"""How few features suffice, which ones the folds choose, and a linear panel's formula."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.gallery import Gallery
from aggmap.report.results import DatasetResults, ExperimentResults
from aggmap.report.topics.cohorts import Cohort
from aggmap.report.topics.curves import NEGLIGIBLE, Curve
from aggmap.report.topics.fitting import transform_words
from aggmap.report.topics.validation import validation_cohorts
from aggmap.report.wording import (
    NOTHING,
    counted,
    estimate,
    formatted,
    heading,
    number,
    series,
    with_interval,
)
from aggmap.stats.biomarkers import STABLE_SHARE
from aggmap.stats.intervals import clearly_above_chance

_PANEL = Curve("panel", "n_features", "features", logarithmic=True)
_MOST_FEATURES_LISTED, _MOST_NAMED, _MOST_COEFFICIENTS = 20, 5, 60


def panel_section(experiment: ExperimentResults, gallery: Gallery) -> Iterator[Section]:
    return experiment.study_section(_PANEL.study, partial(_details, gallery=gallery))


def panel_answer(run: DatasetResults) -> str:
    """The smallest panel that beats chance and comes within `NEGLIGIBLE` of all features."""
    if _PANEL.study not in run.tables:
        return ""
    scores, behind = _PANEL.scores(run, run.metric), _PANEL.shortfalls(run)
    if behind.empty or scores["level"].iloc[-1] != "all":
        return "No panel has been compared with all features."
    is_informative = [
        clearly_above_chance(row.ci_low, row.chance, row.p_chance, len(scores))
        for row in scores[:-1].itertuples()
    ]
    if (candidates := behind[is_informative]).empty:
        return f"No panel of {_PANEL.method_title(run)} is shown to beat chance."
    close = candidates.index[candidates["mean"] <= NEGLIGIBLE]
    size = close[0] if len(close) else candidates["mean"].idxmin()
    verdict = f"No panel comes within {NEGLIGIBLE} of all features"
    if len(close):
        hedge = "" if behind.loc[size, "ci_high"] <= NEGLIGIBLE else "Perhaps "
        verdict = hedge + counted(size, "feature")
    loss = behind.loc[size]
    lead = pd.Series(
        {"mean": -loss["mean"], "ci_low": -loss["ci_high"], "ci_high": -loss["ci_low"]}
    )
    return (
        f"{verdict}: with {size:,}, {_PANEL.method_title(run)} reaches a mean {run.metric_title} "
        f"of {number(scores['mean'][size])}, against {number(scores['mean'].iloc[-1])} with all "
        f"{scores.index[-1]:,}, a difference of {with_interval(lead)}. "
        f"{_recurring(run, size)} This size was picked by its test score, which flatters it."
        f"{_external_scores(run, size)}"
    )


def coefficient_sections(run: DatasetResults) -> Iterator[Section]:
    """One for each final model that has a formula."""
    for name, rows in run.tables["coefficients"].groupby("method", sort=False):
        title = run.experiment.results.model_title(name)
        caption = (
            f"{run.title}: the log-odds of a class against {run.classes[0]} are the intercept plus "
            f"each coefficient times the value ({transform_words(run.record.transforms)})."
        )
        if len(rows) > _MOST_COEFFICIENTS:
            rows, caption = rows[:_MOST_COEFFICIENTS], f"{caption} coefficients.tsv has the rest."
        columns = {
            "Feature": map(run.feature_name, rows["feature"]),
            "Class": rows["class"],
            "Coefficient": formatted(rows["coefficient"], ".5g"),
            "Per SD": map(number, rows["per_sd"]),
            "Value if missing": formatted(rows["if_missing"], ".5g"),
        }
        yield Section(f"Coefficients of {title}", [Table.of(caption, columns, 2)], folded=True)


def _details(run: DatasetResults, gallery: Gallery) -> list[Block]:
    blocks = [Text(panel_answer(run)), *_PANEL.blocks(run, gallery)]
    if "panel_features" in run.tables:
        blocks += [_selection_table(run), *_validation_table(run)]
    return blocks


def _cohorts(run: DatasetResults, size: int) -> list[Cohort]:
    """The validation cohorts as the final panel of that size scores them, if there is one."""
    return validation_cohorts(run, f"{run.tables['panel']['method'].iloc[0]}.panel{size}")


def _external_scores(run: DatasetResults, size: int) -> str:
    scores = series(
        (f"{with_interval(it.scores.loc[run.metric])} in {it.name}" for it in _cohorts(run, size)),
        _MOST_NAMED,
    )
    return scores and f" In validation, the final panel of that size reaches {scores}."


def _validation_table(run: DatasetResults) -> Iterator[Table]:
    rows = [
        [str(size), cohort.name, *(estimate(cohort.scores.loc[it]) for it in run.record.metrics)]
        for size in _shares(run).columns
        for cohort in _cohorts(run, size)
    ]
    if rows:
        caption = (
            f"{run.title}: the final panels in the validation cohorts, with 95% intervals. A size "
            "that is picked from this table needs a further cohort."
        )
        titles = (heading(run.known_metrics[metric].title) for metric in run.record.metrics)
        yield Table(caption, ["Features", "Cohort", *titles], rows, n_names=2)


def _shares(run: DatasetResults) -> pd.DataFrame:
    """Features x sizes, from the feature that is chosen most."""
    rows = run.tables["panel_features"].astype({"n_features": int})
    shares = rows.pivot(index="feature", columns="n_features", values="selected_share").fillna(0)
    return shares.loc[shares.sum(axis=1).sort_values(ascending=False, kind="stable").index]


def _recurring(run: DatasetResults, size: int) -> str:
    shares = _shares(run)[size]
    names = series(map(run.feature_name, shares.index[shares >= STABLE_SHARE]), _MOST_NAMED)
    if run.record.outer == 1:
        return f"With one test set, nothing shows how stable the choice of {names} is."
    if not names:
        return f"No feature is chosen in {STABLE_SHARE:.0%} of the folds."
    return f"At least {STABLE_SHARE:.0%} of the folds choose {names}."


def _selection_table(run: DatasetResults) -> Table:
    shares = _shares(run)[:_MOST_FEATURES_LISTED]
    subject, form = "the features in the one training set's panel of each size.", "yes"
    if run.record.outer > 1:
        form = "{:.0%}"
        subject = (
            "the share of the folds whose panel of each size has the feature. Correlated features "
            "take turns, and folds share most samples, so that luck recurs too."
        )
    return Table(
        f"{run.title}: {subject} panel_features.tsv has the full list.",
        ["Feature", *map(str, shares.columns)],
        [
            [run.feature_name(name), *(form.format(share) if share else NOTHING for share in row)]
            for name, row in shares.iterrows()
        ],
    )
