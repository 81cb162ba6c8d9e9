"""Why a run's numbers should not be taken at face value."""

from collections import defaultdict
from collections.abc import Iterator

from aggmap.report.blocks import Block, Section, Text
from aggmap.report.results import ExperimentResults, Results
from aggmap.report.topics.predictions import constant_predictions
from aggmap.report.topics.records import record_table
from aggmap.report.wording import heading, series

_MOST_GAPS_UNFOLDED = 12


def warnings(experiments: list[ExperimentResults]) -> list[Text]:
    """Each warning once. Among several experiments, it names those that it is about."""
    found = defaultdict(list)
    for experiment in experiments:
        for warning in _warnings(experiment):
            found[warning].append(experiment.record.name)
    return [
        Text(text, f"{label} in {series(names)}" if len(experiments) > 1 else label, warning=True)
        for (label, text), names in found.items()
    ]


def missing_work(results: Results) -> list[Block]:
    by_method = defaultdict(list)
    for gap in results.provenance.missing:
        by_method[gap.model_copy(update={"what": ""})].append(gap.what)
    if not by_method:
        return []
    gaps = [gap.model_copy(update={"what": ", ".join(what)}) for gap, what in by_method.items()]
    caption = "This work failed or has not finished, and is in no score, rank or test."
    table = record_table(caption, gaps, results)
    return [
        Text("Its conclusions may change when the rest is done.", "This report is partial", True),
        Section("What is missing", [table], folded=len(gaps) > _MOST_GAPS_UNFOLDED),
    ]


def _warnings(experiment: ExperimentResults) -> Iterator[tuple[str, str]]:
    for run in experiment.datasets:
        yield from ((f"Check {run.title}", warning) for warning in run.record.warnings)
    for run in experiment.having("summary", "predictions"):
        yield from (
            (f"Constant predictions on {run.title}", it) for it in constant_predictions(run)
        )
    if reason := heading(experiment.record.cut_down).rstrip("."):
        yield "Cut-down budgets", f"{reason}. Methods may score below their best."
    if experiment.record.protocol == "published":
        text = (
            "Splits and settings follow the original paper, to reproduce its numbers. Maps and "
            "scaling may have seen the test samples, so scores can be optimistic."
        )
        yield "Published protocol", text
