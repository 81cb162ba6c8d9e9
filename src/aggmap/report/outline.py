"""The report's topics in their order. It is written once, as HTML and as Markdown."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import matplotlib.style

from aggmap.paper.questions import audit_questions
from aggmap.report.blocks import Block, Finding, Outline, Section, Text
from aggmap.report.brief import FINDINGS, to_brief
from aggmap.report.gallery import Gallery
from aggmap.report.render import to_html, to_markdown
from aggmap.report.results import ExperimentResults, Results
from aggmap.report.style import STYLE
from aggmap.report.topics import (
    audit,
    biomarkers,
    caveats,
    clinic,
    cohorts,
    comparison,
    components,
    conclusions,
    curves,
    dome,
    leaderboard,
    levels,
    maps,
    measures,
    methods,
    panels,
    permutations,
    ranks,
    records,
    validation,
)
from aggmap.report.topics.findings import dataset_finding, study_answer

_MOST_EXPERIMENTS_UNFOLDED = 2  # in a report on the paper, which is about its claims
_MOST_DATASETS_UNFOLDED = 10
_WITH_OWN_TOPIC = ("validation", "batch", "panel", "learning_curve", "permutation")


def write_report(folder: Path) -> None:
    """Add ``report.html``, ``tables.md``, ``findings.txt`` and ``figures/`` to a run's folder."""
    gallery = Gallery(folder / "figures")
    gallery.folder.mkdir(exist_ok=True)
    with matplotlib.style.context(["default", STYLE]):
        report = outline(Results.load(folder), gallery)
    (folder / "report.html").write_text(to_html(report), encoding="utf-8")
    (folder / "tables.md").write_text(to_markdown(report), encoding="utf-8")
    (folder / FINDINGS).write_text(to_brief(report), encoding="utf-8")


def outline(results: Results, gallery: Gallery) -> Outline:
    provenance = results.provenance
    on_paper, sections = _on_the_paper(results)
    findings = [Section("The papers, checked", [*on_paper])] if on_paper else []
    is_long = bool(on_paper) and len(results.experiments) > _MOST_EXPERIMENTS_UNFOLDED
    for experiment in results.experiments:
        opening: list[Block] = [*caveats.warnings([experiment])]
        if is_long:  # the findings of so many would bury those on the paper
            if experiment.having("summary"):
                opening += experiment_findings(experiment)
        else:
            found = experiment_findings(experiment) or [Text("No results yet.")]
            findings.append(Section(experiment.record.name, found))
        topics = list(_experiment_sections(experiment, gallery, folded=is_long))
        if len(results.experiments) == 1:
            sections += topics
        elif topics:
            sections.append(Section(experiment.record.name, [*opening, *topics]))

    return Outline(
        title=provenance.name,
        kind="Partial benchmark report" if provenance.missing else "Benchmark report",
        byline=f"{provenance.created[:10]} · seed {provenance.seed} · made with aggmap-bench",
        warnings=[*caveats.missing_work(results), *caveats.warnings(results.experiments)],
        sections=[
            Section("Findings", [*findings] if len(findings) > 1 else findings[0].blocks),
            *sections,
            *records.data_sections(results),
            methods.methods_section(provenance),
            *dome.dome_section(provenance),
            records.provenance_section(results),
        ],
    )


def _on_the_paper(results: Results) -> tuple[list[Finding], list[Section]]:
    findings, sections, tables = [], [], results.tables
    if "conclusions" in tables:
        findings += conclusions.conclusion_findings(tables["conclusions"])
        sections += conclusions.conclusion_sections(tables["conclusions"])
    if "reproduction" in tables:
        from aggmap.report.topics import claims  # it imports the planner, which others need not

        findings.append(claims.claim_finding(tables["reproduction"]))
        sections.append(claims.claim_section(tables["reproduction"]))
    if questions := audit_questions(results.provenance, tables):
        findings += map(audit.audit_finding, questions)
        sections.append(audit.audit_section(questions))
    return findings, sections


def experiment_findings(experiment: ExperimentResults) -> list[Block]:
    """The answers over all datasets, and then those on each, folded away if there are many."""
    overall: list[Block] = [*leaderboard.leaderboard_findings(experiment)]
    if ranking := experiment.record.ranking:
        results = experiment.results
        titles, metric_title = results.methods.titles, results.metrics[ranking.metric].title
        overall.insert(0, ranks.rank_finding(ranks.mean_ranks(experiment), titles, metric_title))
    on_each: list[Block] = [*map(dataset_finding, experiment.datasets)]
    if overall and len(on_each) > _MOST_DATASETS_UNFOLDED:
        return [*overall, Section("Each dataset", on_each, folded=True)]
    return overall + on_each


def _experiment_sections(
    experiment: ExperimentResults, gallery: Gallery, folded: bool
) -> Iterator[Section]:
    studies = experiment.results.provenance.studies
    generic = [name for name in studies if name not in _WITH_OWN_TOPIC]
    scored = [name for name in generic if studies[name].column]
    for name in (name for name in generic if name not in scored):
        yield from measures.study_section(name, experiment, gallery)
    sections = [
        *leaderboard.leaderboard_section(experiment, gallery),
        *comparison.comparison_section(experiment, gallery),
        *clinic.clinic_section(experiment, gallery),
        *components.component_section(experiment, gallery),
        *validation.validation_section(experiment, gallery),
        *cohorts.cohort_section(experiment, gallery),
        *(
            part
            for name in scored
            for part in levels.study_section(name, experiment, gallery, study_answer)
        ),
        *biomarkers.biomarker_section(experiment, gallery),
        *panels.panel_section(experiment, gallery),
        *curves.learning_section(experiment, gallery),
        *permutations.permutation_section(experiment, gallery),
        *maps.map_section(experiment, gallery),
    ]
    yield from (replace(section, folded=folded) for section in sections)
