"""The findings and main tables as Markdown, for a manuscript or a notebook."""

import re
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from aggmap.report.analyses import ANALYSES
from aggmap.report.audit_sections import audit_questions, audit_section
from aggmap.report.blocks import Section, Text
from aggmap.report.claim_sections import claim_section, conclusion_sections
from aggmap.report.findings import agreement_finding, caveats, experiment_findings
from aggmap.report.results import Experiment, Results
from aggmap.report.tables import (
    Table,
    biomarker_table,
    lead_table,
    mean_lead_table,
    missing_table,
    rank_table,
    recall_table,
    score_table,
    study_tables,
)
from aggmap.report.wording import STUDIES

# What would start emphasis, code, a link, HTML, mathematics or a new cell.
# An underscore within a word starts nothing.
_MARKUP = re.compile(r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


def write_markdown(tables: Path, provenance: Path, target: Path) -> None:
    """Write the findings and main tables of the run that left ``tables`` and ``provenance``."""
    run = Results.load(tables, provenance)
    parts = [f"# {_escape(run.provenance['name'])}"]
    if missing := missing_table(run):
        parts += ["> **Partial report.**", _table(missing)]
    for experiment in run.experiments:
        parts += _experiment(experiment, run)
    for section in conclusion_sections(run.overall.get("conclusions")):
        parts += _section(section)
    if "reproduction" in run.overall:
        parts += _section(claim_section(run.overall["reproduction"]))
    if questions := audit_questions(run):
        parts += _section(audit_section(questions))
    target.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def _experiment(experiment: Experiment, run: Results) -> Iterator[str]:
    if len(run.experiments) > 1:
        yield f"## {_escape(experiment.name)}"
    for label, warning in caveats(run, experiment):
        yield f"> **{label}.** {_escape(warning)}"
    for finding in experiment_findings(experiment, run):
        words = _escape(f"{finding.verdict} {finding.evidence}")
        yield f"**{_escape(finding.subject)}.** {words}"
    if experiment.ranks is not None:
        yield _table(rank_table(experiment.ranks, run.method_titles))
    if experiment.leads is not None and len(experiment.leads):
        yield _table(mean_lead_table(experiment.leads, run.method_titles))
    for trial in experiment.trials:
        for analysis in (it for it in ANALYSES if it.table in trial.tables):
            yield from map(_table, analysis.account(trial)[2])
    for trial in experiment.having("summary"):
        yield f"#{'#' * min(len(run.experiments), 2)} {_escape(trial.title)}"
        tables = [score_table(trial), score_table(trial, main=False), lead_table(trial)]
        if len(trial.classes) > 2 and "classes" in trial.tables:
            tables.append(recall_table(trial))
        for study in STUDIES:
            if study.table in trial.tables:
                tables += study_tables(study, trial)
        yield from (_table(table) for table in tables if table.rows)
        if "biomarkers" in trial.tables:
            for method in trial.tables["biomarkers"]["method"].unique():
                yield _escape(agreement_finding(trial, method)[1])
                yield _table(biomarker_table(trial, method))


def _section(section: Section, level: int = 2) -> Iterator[str]:
    yield f"{'#' * level} {_escape(section.title)}"
    for block in section.blocks:
        match block:
            case Section():
                yield from _section(block, level + 1)
            case Table():
                yield _table(block)
            case Text():
                yield _escape(block.text)


def _table(table: Table) -> str:
    if not table.rows:
        return f"*{_escape(table.caption)}* There are none."
    header, *rows = ([_escape(cell) for cell in row] for row in [table.header, *table.rows])
    sides = ["left" if place < table.n_names else "right" for place in range(len(header))]
    grid = tabulate(rows, header, tablefmt="pipe", colalign=sides, disable_numparse=True)
    return f"*{_escape(table.caption)}*\n\n{grid}"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
