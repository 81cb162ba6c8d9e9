"""A dataset's first lines: the verdict, what it rests on, and each study's answer."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from aggmap.report.blocks import Finding, Text
from aggmap.report.results import DatasetResults
from aggmap.report.topics import (
    biomarkers,
    clinic,
    cohorts,
    curves,
    inputs,
    levels,
    panels,
    permutations,
    validation,
    verdict,
)
from aggmap.report.topics.methods import design_phrase
from aggmap.report.wording import class_sizes, counted, series

# With more datasets, the answers would bury the verdicts. Each stands in its own section too.
_MOST_DATASETS_WITH_ANSWERS = 4
_MOST_MARKERS = 8


def dataset_finding(run: DatasetResults) -> Finding:
    if "summary" in run.tables:
        finding = verdict.comparison_finding(run)
    elif conclusion := next(iter(run.record.conclusions.values()), None):
        return run.finding(conclusion.verdict, conclusion.evidence)
    elif run.is_unfinished:
        return run.finding("No results yet.")
    elif run.record.pictures_only and "permutation" not in run.tables:
        return run.finding("Mapped for pictures only; no method was scored.")
    else:
        finding = run.finding("No methods were compared; the studies have the scores.")
    if len(run.experiment.datasets) > _MOST_DATASETS_WITH_ANSWERS:
        return finding
    return replace(finding, points=(*finding.points, _what_was_studied(run), *_answers(run)))


def _what_was_studied(run: DatasetResults) -> Text:
    record = run.record
    sizes = class_sizes(record.classes, most=6)
    text = f"The outcome is {record.entry['label']!r}, with {sizes} samples"
    if record.n_groups < record.n_samples:
        text += f" from {counted(record.n_groups, 'patient or group', 'patients or groups')}"
    if len(record.classes) == 2:
        text += f"; the positive class is {run.classes[-1]}"
    return Text(f"{text}. Scores were estimated {design_phrase(record)}.", "What was studied?")


def _answers(run: DatasetResults) -> Iterator[Text]:
    if answer := clinic.clinic_answer(run):
        yield Text(answer, "What would a clinic see?")
    for name, study in run.experiment.results.provenance.studies.items():
        if answer := study_answer(name, run):
            yield Text(answer, study.question or study.title)


def study_answer(name: str, run: DatasetResults) -> str:
    """In a study's own words if it has any, and else the extremes of its levels."""
    study = run.experiment.results.provenance.studies[name]
    if name in _ANSWERS:
        return _ANSWERS[name](run)
    if conclusion := run.record.conclusions.get(name):
        return f"{conclusion.verdict} {conclusion.evidence}".strip()
    if study.column and name in run.tables:
        return levels.study_finding(levels.LevelStudy(name, study), run)
    return ""


def _stable_markers(run: DatasetResults) -> str:
    if "biomarkers" not in run.tables:
        return ""
    table = run.tables["biomarkers"]
    method = run.best_of(table["method"])
    title = run.methods.titles[method]
    rows = table[(table["method"] == method) & table["stable"]]
    stable = rows.sort_values("importance", ascending=False)["feature"].unique()
    stable = list(map(run.feature_name, stable))
    if not len(stable):
        return f"No feature of {title} is stable between the folds."
    text = f"{title} has {counted(len(stable), 'stable marker')}: {series(stable, _MOST_MARKERS)}."
    trusted, why = biomarkers.agreement_finding(run, method)
    return text if trusted else f"{text} {why}"


# Answers that need more than the study's own table, which is all that `Study.conclude` sees.
# Each is empty for a dataset without the study's results.
_ANSWERS: dict[str, Callable[[DatasetResults], str]] = {
    "validation": validation.validation_answer,
    "blocks": inputs.block_answer,
    "covariates": inputs.covariate_answer,
    "batch": cohorts.batch_answer,
    "explain": _stable_markers,
    "panel": panels.panel_answer,
    "learning_curve": curves.learning_answer,
    "permutation": permutations.permutation_answer,
}
