"""The closing sections: final models, the data, and where everything came from."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from aggmap.report.blocks import Block, Code, Section, Table, Text
from aggmap.report.results import DatasetResults, Results
from aggmap.report.topics.panels import coefficient_sections
from aggmap.report.wording import NOTHING, heading, series
from aggmap.spec.provenance import FinalModelRecord, Gap

_MOST_NEW_SAMPLES, _MOST_LEADING = 200, 3


def data_sections(results: Results) -> Iterator[Section]:
    runs = [run for experiment in results.experiments for run in experiment.datasets]
    if models := results.provenance.final_models:
        opening = Text(
            "These models were refitted on all labelled samples, so they have no test score of "
            "their own. The comparison estimates how each method does on samples like those. "
            "The file of a blend, an SVM or nearest neighbours holds training samples, as their "
            "ranks or values: share it only as you would share the data."
        )
        blocks: list[Block] = [opening, record_table("The saved models.", models, results)]
        for run in runs:
            if "coefficients" in run.tables:
                blocks += coefficient_sections(run)
            if "new_samples" in run.tables:
                blocks.append(_new_sample_table(run))
            if "new_sample_features" in run.tables:
                blocks.append(Section("Why these calls", [_leading_table(run)], folded=True))
        yield Section("Final models", blocks)
    if unavailable := results.provenance.unavailable:
        caption = "What was asked for but cannot be had for a method."
        yield Section("Not available", [record_table(caption, unavailable, results)])
    if runs:
        notes = [Text(" ".join(run.record.notes), run.title) for run in runs if run.record.notes]
        yield Section("Data", [_data_table(runs), *dict.fromkeys(notes)])


def provenance_section(results: Results) -> Section:
    provenance = results.provenance
    revision = f", from source revision {provenance.revision}" if provenance.revision else ""
    blocks: list[Block] = [
        Text(
            f"Written {provenance.created} with seed {provenance.seed}{revision}. Beside this "
            "page, provenance.json holds the full record, tables/ every number and figures/ every "
            "figure as SVG and PDF."
        ),
        *_differing_versions(results),
    ]
    datasets = (dataset for each in provenance.experiments for dataset in each.datasets)
    checksums = sorted({pair for dataset in datasets for pair in dataset.checksums.items()})
    if checksums:
        table = Table("The files that were read.", ["File", "SHA-256"], [*map(list, checksums)], 2)
        blocks.append(Section("Input files and their checksums", [table], folded=True))
    config = Code(json.dumps(provenance.config, indent=2, ensure_ascii=False))
    versions = [list(pair) for pair in provenance.versions.items()]
    packages = Table("The packages that the jobs imported.", ["Package", "Version"], versions, 2)
    blocks.append(Section("Resolved config", [config], folded=True))
    blocks.append(Section("Package versions", [packages], folded=True))
    return Section("Provenance", blocks)


def record_table(
    caption: str, records: Sequence[Gap | FinalModelRecord], results: Results
) -> Table:
    """A column for each field that says something, and methods under their titles."""
    rows = [record.model_dump() for record in records]
    for row in rows:
        row["method"] = results.model_title(row["method"])
    fields = [name for name in rows[0] if any(row[name] for row in rows)]
    if len(results.experiments) == 1 and "experiment" in fields:
        fields.remove("experiment")
    cells = [[row[name] for name in fields] for row in rows]
    return Table(caption, list(map(heading, fields)), cells, n_names=len(fields))


def _differing_versions(results: Results) -> list[Block]:
    """Job by job, the packages of which the run used more than one version."""
    mixed = [name for name, version in results.provenance.versions.items() if ", " in version]
    by_job: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for software in results.provenance.software:
        used = [f"{name} {software.packages[name]}" for name in mixed if name in software.packages]
        for job in software.jobs if used else ():
            method = results.methods.titles.get(job.method, job.method)
            by_job[job.rule, job.dataset, method, ", ".join(used)] += job.folds
    rows = [
        [*job, ", ".join(dict.fromkeys(folds)), versions]
        for (*job, versions), folds in sorted(by_job.items())
    ]
    warning = f"The jobs did not all import the same version of {series(mixed)}."
    header = ["Rule", "Dataset", "Method", "Folds", "Versions"]
    table = Table("What each job imported of these packages.", header, rows, len(header))
    return [Text(warning, warning=True), Section("Versions by fit", [table], True)] if mixed else []


def _new_sample_table(run: DatasetResults) -> Table:
    table = run.tables["new_samples"]
    samples, methods = table["sample"].unique(), table["method"].unique()
    shown = samples[:_MOST_NEW_SAMPLES]
    calls = {
        (row["sample"], row["method"]): f"{row['predicted']}\n({row['p_' + row['predicted']]:.2f})"
        for _, row in table[table["sample"].isin(shown)].iterrows()
        if row["predicted"]
    }
    caption = f"{run.title}: each new sample's predicted class, with its probability."
    if len(refused := table[table["predicted"] == ""]):
        caption += (
            " A model makes no call where a sample's values for the features that it reads "
            f"{' or '.join(refused['refused'].unique())}."
        )
    if len(shown) < len(samples):
        caption += f" These are the first {len(shown)} of {len(samples):,} in new_samples.tsv."
    rows = [[name, *(calls.get((name, method), NOTHING) for method in methods)] for name in shown]
    return Table(caption, ["Sample", *map(run.experiment.results.model_title, methods)], rows)


def _leading_table(run: DatasetResults) -> Table:
    table = run.tables["new_sample_features"]
    method = run.best_of(table["method"])
    table = table[(table["method"] == method) & (table["rank"] <= _MOST_LEADING)]
    level = np.select(
        [table["value"].isna(), table["value"] > table["training_mean"]], ["missing", "high"], "low"
    )
    table = table.assign(
        text=table["feature"].map(run.feature_name)
        + " is "
        + level
        + " ("
        + table["effect"].map("{:+.2f}".format)
        + ")"
    )
    by_sample = table.groupby(["sample", "predicted"], sort=False)["text"].agg(", ".join)
    return Table(
        f"{run.title}: the features that moved each call of "
        f"{run.experiment.results.model_title(method)} most, as high or low against the training "
        "mean. An effect above 0 speaks for the call. new_sample_features.tsv has more.",
        ["Sample", "Call", "Leading features"],
        [[*call, text] for call, text in by_sample.iloc[:_MOST_NEW_SAMPLES].items()],
        n_names=3,
    )


def _data_table(runs: Sequence[DatasetResults]) -> Table:
    rows = (
        (
            run.title,
            ", ".join(f"{name} ({n:,})" for name, n in run.record.classes.items()),
            *(f"{n:,}" for n in (run.record.n_samples, run.record.n_groups, run.record.n_features)),
            f"{100 * run.record.missing_share:.2g}%",
        )
        for run in runs
    )
    return Table(
        "The data as read, before any filter. A group, such as one patient's samples, is one "
        "independent unit.",
        ["Dataset", "Classes", "Samples", "Groups", "Features", "Missing values"],
        [list(row) for row in dict.fromkeys(rows)],
        n_names=2,
    )
