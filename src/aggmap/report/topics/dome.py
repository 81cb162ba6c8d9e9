"""The DOME checklist for supervised learning in biology, from the run's `Provenance` alone."""

from collections.abc import Iterator

from aggmap.report.blocks import Block, Section, Table, Text
from aggmap.report.topics.fitting import fitting_sentences, transform_words
from aggmap.report.topics.methods import design_phrase
from aggmap.report.wording import class_sizes, counted, series
from aggmap.spec.provenance import DatasetRecord, ExperimentRecord, Provenance
from aggmap.stats.own_metrics import all_metrics

_FOR_AUTHORS = "For the authors to add:"

Items = Iterator[tuple[str, str]]


def dome_section(provenance: Provenance) -> Iterator[Section]:
    opening = Text(
        "The items of the DOME recommendations (Walsh et al. (2021) Nat Methods 18:1122), as far "
        "as the record of this run answers them."
    )
    checklists: list[Block] = []
    for experiment in provenance.experiments:
        for dataset in (each for each in experiment.datasets if each.fits):
            title = experiment.dataset_titles[dataset.id]
            where = f" in {experiment.name}" if len(provenance.experiments) > 1 else ""
            table = checklist(provenance, experiment, dataset)
            checklists.append(Section(f"Checklist for {title}{where}", [table], folded=True))
    if checklists:
        yield Section("DOME checklist", [opening, *checklists])


def checklist(
    provenance: Provenance, experiment: ExperimentRecord, dataset: DatasetRecord
) -> Table:
    topics = {
        "Data": _data(dataset),
        "Optimization": _optimization(provenance, dataset, experiment),
        "Model": _model(provenance, dataset),
        "Evaluation": _evaluation(provenance, dataset, experiment),
    }
    rows = [[f"{topic}: {item}", text] for topic, items in topics.items() for item, text in items]
    caption = f"{experiment.dataset_titles[dataset.id]}: data, optimization, model and evaluation."
    return Table(caption, ["Item", "This run"], rows, n_names=2)


def _data(dataset: DatasetRecord) -> Items:
    classes = class_sizes(dataset.classes, most=10)
    source = f"Source: {dataset.credit}." if dataset.credit else f"{_FOR_AUTHORS} their origin."
    yield (
        "provenance",
        f"{counted(dataset.n_samples, 'sample')} ({classes}) and "
        f"{counted(dataset.n_features, 'feature')}, with {100 * dataset.missing_share:.2g}% of the "
        f"values missing. {source}",
    )
    yield "splits", f"Scores were estimated {design_phrase(dataset)}."
    redundancy = "Each sample was taken as independent of all others."
    if dataset.n_groups < dataset.n_samples:
        redundancy = f"The samples form {counted(dataset.n_groups, 'group')}, which no fold splits."
    if dataset.published_splits:
        redundancy = "The published protocol's splits do not keep related samples together."
    if batch := dataset.entry.get("batch"):
        redundancy += f" Scores are also given within each batch of {batch!r}."
    yield "redundancy between splits", " ".join([redundancy, *dataset.warnings])
    yield (
        "availability",
        f"provenance.json has the checksums of {counted(len(dataset.checksums), 'input file')}, "
        f"and predictions.tsv.gz each sample's test fold. {_FOR_AUTHORS} where to get the data.",
    )


def _optimization(
    provenance: Provenance, dataset: DatasetRecord, experiment: ExperimentRecord
) -> Items:
    titles = {name: provenance.method_titles[name] for name in dataset.fits}
    fits = {titles[name]: list(own.values()) for name, own in dataset.fits.items() if own}
    yield "algorithm", f"{series(titles.values())}."
    ensembles = series(title for title, own in fits.items() if own[0].kind == "ensemble")
    combined = [f"{ensembles} averaged other methods."] if ensembles else []
    if "covariates" in dataset.tables:
        combined.append("Held-out predictions of the training samples were joined to covariates.")
    yield "meta-predictions", " ".join(combined) or "No method takes another's predictions."
    fitting = fitting_sentences({dataset.title: dataset}, titles, all_metrics(provenance.metrics))
    transformed = f"Each sample's values were {transform_words(dataset.transforms)}."
    yield "data encoding and features", " ".join([transformed, *fitting])
    searched = [
        f"{series(own[0].searched)} for {title}" for title, own in fits.items() if own[0].searched
    ]
    yield (
        "parameters and regularization",
        f"Inner folds chose {'; '.join(searched)}. Each fold's choice is in scores.tsv."
        if searched
        else "No grid was searched. What a method tunes by itself is described above.",
    )
    more = "more" if dataset.n_features > dataset.n_samples else "no more"
    guard = "All that was fitted or chosen was so without the test samples."
    if experiment.protocol != "strict":
        guard = "Under the published protocol, maps and scaling may have seen the test samples."
    checks = series(_studies(provenance, dataset, "permutation", "learning_curve"))
    further = f" On over- and underfitting, see the {checks}." if checks else ""
    yield "fitting", f"The table has {more} features than samples. {guard}{further}"
    yield (
        "configuration",
        f"provenance.json has the config, each grid and the seed, {provenance.seed}.",
    )


def _model(provenance: Provenance, dataset: DatasetRecord) -> Items:
    found = (
        [f"Feature importance was measured by the {dataset.explainer} explainer."]
        if dataset.explainer
        else []
    )
    if "coefficients" in dataset.tables:
        found.append("coefficients.tsv has the formula of each linear panel.")
    yield "interpretability", " ".join(found) or "No model was explained."
    yield (
        "output",
        f"Classification, with a probability for each of {len(dataset.classes)} classes.",
    )
    processor = f", on {provenance.processor}" if provenance.processor else ""
    yield "execution time", f"scores.tsv has the CPU seconds of each fold{processor}."
    saved = series((it.path for it in provenance.final_models if it.dataset == dataset.id), most=4)
    version = provenance.versions.get("aggmap-bench", "")
    yield (
        "availability",
        f"{f'aggmap-bench {version}'.strip()} is open source. "
        + (f"Final models: {saved}." if saved else "No final model was saved."),
    )


def _evaluation(
    provenance: Provenance, dataset: DatasetRecord, experiment: ExperimentRecord
) -> Items:
    external = "Models were also scored on validation cohorts, on which nothing was chosen."
    if "validation" not in dataset.tables:
        external = "No validation cohort in files of its own was used."
    yield "method", f"See the splits above. {external}"
    metric = all_metrics(provenance.metrics)[dataset.metrics[0]].title
    clinic = ", and clinic.tsv predictive values and calibration" * ("clinic" in dataset.tables)
    yield (
        "performance measures",
        f"The primary metric was {metric}. The tables have others{clinic}.",
    )
    rivals = f"{len(dataset.fits)} methods were compared on the same splits, and each with chance."
    if "pairwise" not in dataset.tables:
        rivals = "Scores were compared with chance, and with no other method."
    if "covariates" in dataset.tables:
        rivals += " The covariates alone served as a baseline."
    if experiment.cut_down:
        rivals += f" Budgets were cut down ({experiment.cut_down.rstrip('.')})."
    yield "comparison", rivals
    yield "confidence", "Scores have 95% intervals and differences paired tests: see the Methods."
    yield "availability", "predictions.tsv.gz has every test prediction behind the scores."


def _studies(provenance: Provenance, dataset: DatasetRecord, *names: str) -> list[str]:
    return [provenance.studies[name].title.lower() for name in names if name in dataset.tables]
