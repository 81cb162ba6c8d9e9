"""The report: one HTML page that needs no other file, and a folder of its figures."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import matplotlib.style
from jinja2 import Environment, PackageLoader, StrictUndefined

from aggmap.report.analysis_sections import analysis_sections
from aggmap.report.audit_sections import audit_questions, audit_section
from aggmap.report.blocks import Block, Gallery, Section, Text
from aggmap.report.claim_sections import claim_finding, claim_section, conclusion_sections
from aggmap.report.feature_sections import feature_sections
from aggmap.report.findings import caveats, experiment_findings
from aggmap.report.manuscript import Manuscript
from aggmap.report.results import Results
from aggmap.report.score_sections import score_sections
from aggmap.report.style import STYLE, Looks
from aggmap.report.tables import data_table, entry_table, missing_table, new_sample_table

_MOST_EXPERIMENTS_UNFOLDED = 2


def write_report(results: Path, tables: Path, provenance: Path, page: Path, figures: Path) -> None:
    """Write a run's report.

    Parameters
    ----------
    results : Path
        The folder that the provenance's paths start from.
    tables, provenance : Path
        The run's folder of tables, and its ``provenance.json``.
    page : Path
        The HTML file to write.
    figures : Path
        The folder to fill with each figure as SVG and PDF.
    """
    run = Results.load(tables, provenance)
    figures.mkdir(parents=True, exist_ok=True)
    on_paper, sections = [], conclusion_sections(run.overall.get("conclusions"))
    if (claims := run.overall.get("reproduction")) is not None:
        on_paper.append(claim_finding(claims))
        sections.append(claim_section(claims))
    if questions := audit_questions(run):
        on_paper += [question.finding() for question in questions]
        sections.append(audit_section(questions))
    # A long list of each experiment's findings would bury those on the paper.
    paper_only = bool(on_paper) and len(run.experiments) > _MOST_EXPERIMENTS_UNFOLDED
    with matplotlib.style.context(["default", STYLE]):
        sections += _experiment_sections(run, results, figures, with_findings=paper_only)
    sections += _closing_sections(run)
    findings = {"The paper, checked": on_paper} if on_paper else {}
    if not paper_only:
        findings |= {each.name: experiment_findings(each, run) for each in run.experiments}

    manuscript = Manuscript(run.provenance)
    paragraphs = {each.name: manuscript.paragraph(each) for each in run.experiments}
    environment = Environment(
        loader=PackageLoader("aggmap.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    html = environment.get_template("page.html").render(
        provenance=run.provenance,
        config=json.dumps(run.provenance["config"], indent=2, ensure_ascii=False),
        missing=missing_table(run),
        caveats=caveats(run),
        findings=findings,
        sections=sections,
        paragraphs=paragraphs,
        references=manuscript.references,
        checksums=_checksums(run),
        kind_of=lambda block: type(block).__name__,
        figure_numbers=count(1),
        table_numbers=count(1),
    )
    page.write_text(html, encoding="utf-8")


def _experiment_sections(
    run: Results, results: Path, figures: Path, with_findings: bool
) -> Iterator[Section]:
    several = len(run.experiments) > 1
    looks, gallery = Looks(run.method_titles), Gallery(figures, name_experiments=several)
    for experiment in run.experiments:
        sections = [
            *score_sections(experiment, looks, gallery),
            *feature_sections(experiment, run.provenance["methods"], results, gallery),
        ]
        if len(run.experiments) > _MOST_EXPERIMENTS_UNFOLDED:
            sections = [replace(section, folded=True) for section in sections]
        sections = analysis_sections(experiment, results, gallery) + sections
        if not several:
            yield from sections
        elif sections:
            warnings = [Text(text, label, warning=True) for label, text in caveats(run, experiment)]
            found = [
                Text(f"{it.verdict} {it.evidence}", lead_in=it.subject)
                for it in experiment_findings(experiment, run)
                if with_findings and experiment.having("summary")
            ]
            yield Section(experiment.name, [*warnings, *found, *sections])


def _closing_sections(run: Results) -> Iterator[Section]:
    trials = [trial for experiment in run.experiments for trial in experiment.trials]
    if models := run.provenance["final_models"]:
        opening = Text(
            "These models were refitted on all labelled samples, so they have no test score of "
            "their own. The comparison estimates how each method does on samples like those."
        )
        blocks: list[Block] = [opening, entry_table("The saved models.", models, run)]
        blocks += [new_sample_table(it) for it in trials if "new_samples" in it.tables]
        yield Section("Final models", blocks)
    if unavailable := run.provenance["unavailable"]:
        caption = "What was asked for but cannot be had for a method."
        yield Section("Not available", [entry_table(caption, unavailable, run)])
    if trials:
        notes = [
            Text(" ".join(trial.facts["notes"]), lead_in=trial.title)
            for trial in trials
            if trial.facts["notes"]
        ]
        yield Section("Data", [data_table(trials), *dict.fromkeys(notes)])


def _checksums(run: Results) -> list[tuple[str, str]]:
    trials = (trial for experiment in run.experiments for trial in experiment.trials)
    return sorted({pair for trial in trials for pair in trial.facts["checksums"].items()})
