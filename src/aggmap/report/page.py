"""The report: one HTML page that needs no other file, and a folder of its figures."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import matplotlib.style
from jinja2 import Environment, PackageLoader, StrictUndefined

from aggmap.report.blocks import Block, Gallery, Section, Text
from aggmap.report.feature_sections import feature_sections
from aggmap.report.findings import caveats, experiment_findings
from aggmap.report.manuscript import Manuscript
from aggmap.report.results import Results
from aggmap.report.score_sections import score_sections
from aggmap.report.style import STYLE, Looks
from aggmap.report.tables import data_table, entry_table, missing_table, new_sample_table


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
    with matplotlib.style.context(["default", STYLE]):
        sections = list(_experiment_sections(run, results, figures))
    sections += _closing_sections(run)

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
        findings={each.name: experiment_findings(each, run) for each in run.experiments},
        sections=sections,
        paragraphs=paragraphs,
        references=manuscript.references,
        checksums=_checksums(run),
        kind_of=lambda block: type(block).__name__,
        figure_numbers=count(1),
        table_numbers=count(1),
    )
    page.write_text(html, encoding="utf-8")


def _experiment_sections(run: Results, results: Path, figures: Path) -> Iterator[Section]:
    several = len(run.experiments) > 1
    looks, gallery = Looks(run.method_titles), Gallery(figures, name_experiments=several)
    for experiment in run.experiments:
        sections = [
            *score_sections(experiment, looks, gallery),
            *feature_sections(experiment, run.provenance["methods"], results, gallery),
        ]
        if not several:
            yield from sections
        elif sections:
            warnings = [Text(text, label, warning=True) for label, text in caveats(run, experiment)]
            yield Section(experiment.name, [*warnings, *sections])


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
