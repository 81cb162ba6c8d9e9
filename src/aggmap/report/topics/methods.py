"""A Methods paragraph for a manuscript, written from the run's `Provenance` alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from aggmap.report.blocks import Block, NumberedList, Section, Text
from aggmap.report.topics.fitting import fitting_sentences, transform_words
from aggmap.report.wording import counted, series
from aggmap.spec.provenance import DatasetRecord, ExperimentRecord, Provenance
from aggmap.stats.intervals import N_RESAMPLES
from aggmap.stats.metrics import Metrics
from aggmap.stats.own_metrics import all_metrics
from aggmap.stats.scoring import FEWEST_FOLDS_FOR_SPREAD, needs_bootstrap

_AGGMAP = "Shen et al. (2022) Nucleic Acids Res 50:e45"
_CLOPPER = "Clopper and Pearson (1934) Biometrika 26:404"
_DEMSAR = "Demšar (2006) J Mach Learn Res 7:1"
_HOLM = "Holm (1979) Scand J Stat 6:65"
_NADEAU = "Nadeau and Bengio (2003) Mach Learn 52:239"
_SHAP = "Lundberg and Lee (2017) Adv Neural Inf Process Syst 30:4765"

# The packages that are named if a job imported them.
_SOFTWARE = {
    "aggmap-bench": None,
    "scikit-learn": "Pedregosa et al. (2011) J Mach Learn Res 12:2825",
    **dict.fromkeys(("umap-learn", "keras", "tensorflow", "jax", "sktime", "lightgbm", "shap")),
    **dict.fromkeys(("xgboost", "xgboost-cpu")),
    "snakemake": "Mölder et al. (2021) F1000Res 10:33",
}

Datasets = dict[str, DatasetRecord]  # by title


def methods_section(provenance: Provenance) -> Section:
    manuscript = Manuscript(provenance)
    blocks: list[Block] = [Text("Written from the record of this run, to be pasted into a paper.")]
    for experiment in provenance.experiments:
        text = Text(manuscript.paragraph(experiment))
        blocks.append(Section(experiment.name, [text]) if len(provenance.experiments) > 1 else text)
    return Section("Methods", [*blocks, NumberedList(manuscript.references)])


@dataclass
class Manuscript:
    """Writes a paragraph for each experiment, and numbers the references as it cites them."""

    provenance: Provenance
    references: list[str] = field(default_factory=list)

    @property
    def _metrics(self) -> Metrics:
        return all_metrics(self.provenance.metrics)

    def paragraph(self, experiment: ExperimentRecord) -> str:
        titles = experiment.dataset_titles
        datasets = {titles[dataset.id]: dataset for dataset in experiment.datasets}
        sentences: list[str] = []
        if scored := {title: each for title, each in datasets.items() if each.metrics}:
            sentences += self._comparison(experiment, scored)
            sentences += self._statistics(experiment, scored)
        if pictured := {title: each for title, each in datasets.items() if each.pictures_only}:
            sentences.append(
                f"The features of {self._datasets(pictured)} were arranged into maps"
                f"{self._cite(_AGGMAP)} using all samples, for illustration only."
            )
        done = {table for dataset in experiment.datasets for table in dataset.tables}
        sentences += [it.procedure for name, it in self.provenance.studies.items() if name in done]
        for explainer in dict.fromkeys(
            each.explainer for each in scored.values() if each.explainer
        ):
            how = self._explainer(explainer, experiment)
            sentences.append(f"Feature importance was measured {how}, and averaged over folds.")
        if reason := experiment.cut_down:
            sentences.append(f"Computing budgets were cut down ({reason.rstrip('.')}).")
        if any(gap.experiment == experiment.name for gap in self.provenance.missing):
            sentences.append("Part of the planned analysis had not finished and is not reported.")
        software = series(
            f"{name} {self.provenance.versions[name].replace(', ', ' or ')}{self._cite(source)}"
            for name, source in _SOFTWARE.items()
            if name in self.provenance.versions
        )
        sentences.append(f"The analysis used {software}, with seed {self.provenance.seed}.")
        return " ".join(filter(None, sentences))

    def _comparison(self, experiment: ExperimentRecord, datasets: Datasets) -> Iterator[str]:
        entries, all_titles = self.provenance.methods, self.provenance.method_titles
        titles = {name: all_titles[name] for each in datasets.values() for name in each.fits}
        methods = series(title + self._cite(entries[name].cite) for name, title in titles.items())
        verb = (
            "compared" if any("pairwise" in it.tables for it in datasets.values()) else "evaluated"
        )
        yield f"We {verb} {methods} on {self._datasets(datasets)}."
        if listed := [title for title, each in datasets.items() if each.listed_features]:
            yield f"The features of {series(listed)} were those of a list given beforehand."
        transforms = _by_dataset(datasets, lambda dataset: transform_words(dataset.transforms))
        yield f"Each sample's values were {transforms}."

        designs = _by_dataset(datasets, design_phrase)
        yield f"Performance was estimated {designs}, with the same splits for every method."
        if experiment.protocol == "strict":
            yield "All of the workflow's further steps were fitted without the test samples."
        else:
            yield (
                f"Splits, settings and preprocessing followed the published protocol"
                f"{self._cite(_AGGMAP)}, under which feature maps and their scaling may be fitted "
                "on test samples too, though never on their labels."
            )
        yield from fitting_sentences(datasets, titles, self._metrics)
        if experiment.one_map:
            yield "One map, fitted on the samples of all datasets, served them all."
        for title, dataset in datasets.items():
            if dataset.n_unlabelled and dataset.map:
                extra = counted(dataset.n_unlabelled, "unlabelled sample")
                yield f"The maps of {title} were also fitted on {extra}."

    def _statistics(self, experiment: ExperimentRecord, datasets: Datasets) -> Iterator[str]:
        def approach(dataset: DatasetRecord) -> str:
            citation = self._cite(_NADEAU)
            corrected = f"corrected for overlapping training sets{citation}"
            if not needs_bootstrap(dataset.design, dataset.outer):
                return corrected + ", with repeats adding no samples" * (dataset.repeats > 1)
            unit = "groups" if dataset.n_groups < dataset.n_samples else "samples"
            source = f"estimated from {N_RESAMPLES:,} bootstrap resamples of the test {unit}"
            if dataset.design == "cohorts" and dataset.outer >= FEWEST_FOLDS_FOR_SPREAD:
                source += " or from the spread between cohorts, whichever gave the wider interval,"
            if dataset.outer > 1:
                return f"{source} and {corrected}"
            return f"{source} and, for comparisons, widened for the training set's size{citation}"

        metric = _by_dataset(datasets, lambda dataset: self._metrics[dataset.metrics[0]].title)
        yield (
            f"The primary metric was {metric}. We report means over test folds with 95% t "
            f"intervals, whose standard errors were {_by_dataset(datasets, approach)}; an interval "
            f"narrower than the exact binomial one{self._cite(_CLOPPER)} was widened to it."
        )
        if any("pairwise" in dataset.tables for dataset in datasets.values()):
            yield (
                "Methods were compared by paired two-sided t-tests with standard errors of the "
                "same kind (never below one sample's worth of score), and Holm's adjustment over "
                f"all pairs{self._cite(_HOLM)}."
            )
        if (ranking := experiment.ranking) and ranking.n_independent > 1:
            tests = "Friedman's and Nemenyi's tests" if ranking.n_methods > 2 else "a sign test"
            yield f"Ranks over datasets were compared by {tests}{self._cite(_DEMSAR)}."
            if ranking.n_independent < ranking.n_datasets:
                yield "Datasets that share samples counted once, with their mean ranks."

    def _explainer(self, explainer: str, experiment: ExperimentRecord) -> str:
        if explainer == "effect":
            return (
                "on held-out samples as the mean absolute change in the model's output when a "
                "feature was replaced by its training mean (estimated from slopes for networks "
                "and nearest neighbours, and from TreeSHAP values for forests and boosted trees)"
            )
        if explainer == "shapley":
            return f"on held-out samples by kernel SHAP{self._cite(_SHAP)}"
        if experiment.protocol == "published":
            return f"as in the published protocol{self._cite(_AGGMAP)}"
        return (
            "on held-out samples as the rise in loss when a feature was replaced by a "
            f"background value{self._cite(_AGGMAP)}"
        )

    def _datasets(self, datasets: Datasets) -> str:
        return series(
            f"{title} ({counted(dataset.n_samples, 'sample')}, "
            f"{counted(dataset.n_features, 'feature')} before any filter, "
            f"{counted(len(dataset.classes), 'class', 'classes')}){self._cite(dataset.credit)}"
            for title, dataset in datasets.items()
        )

    def _cite(self, source: str | None) -> str:
        if not source:
            return ""
        if source not in self.references:
            self.references.append(source)
        return f"\N{NO-BREAK SPACE}[{self.references.index(source) + 1}]"


def _by_dataset(datasets: Datasets, describe: Callable[[DatasetRecord], str]) -> str:
    """One description if it holds for all datasets; otherwise each, with those it holds for."""
    titles: dict[str, list[str]] = {}
    for title, dataset in datasets.items():
        titles.setdefault(describe(dataset), []).append(title)
    if len(titles) == 1:
        return next(iter(titles))
    return series(f"{description} (for {series(names)})" for description, names in titles.items())


def design_phrase(dataset: DatasetRecord) -> str:
    our_splits = not dataset.published_splits
    design = {
        "cv": f"by {'stratified ' if our_splits else ''}{dataset.outer}-fold cross-validation",
        "folds": f"on {counted(dataset.outer, 'predefined fold')}",
        "cohorts": f"by leaving out each of {dataset.outer} cohorts in turn",
        "fixed": "on a fixed test set",
    }[dataset.design]
    if dataset.design == "cv" and our_splits and dataset.n_groups < dataset.n_samples:
        design += " that kept each group of related samples in one fold"
    if dataset.repeats > 1:
        seeds = "" if dataset.design == "cv" else " with new seeds"
        design += f", repeated {dataset.repeats} times{seeds}"
    return design
