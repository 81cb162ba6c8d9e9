"""A methods paragraph for a manuscript, composed from what the provenance says was run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from aggmap.report.analyses import ANALYSES
from aggmap.report.results import Experiment, Facts, Trial
from aggmap.report.wording import STUDIES, counted, series
from aggmap.stats.intervals import N_RESAMPLES

_AGGMAP = "Shen et al. (2022) Nucleic Acids Res 50:e45"
_CLOPPER = "Clopper and Pearson (1934) Biometrika 26:404"
_DEMSAR = "Demšar (2006) J Mach Learn Res 7:1"
_HOLM = "Holm (1979) Scand J Stat 6:65"
_NADEAU = "Nadeau and Bengio (2003) Mach Learn 52:239"
_SHAP = "Lundberg and Lee (2017) Adv Neural Inf Process Syst 30:4765"
_SKLEARN = "Pedregosa et al. (2011) J Mach Learn Res 12:2825"
_SNAKEMAKE = "Mölder et al. (2021) F1000Res 10:33"

_SOFTWARE = {"aggmap-bench": None, "scikit-learn": _SKLEARN, "snakemake": _SNAKEMAKE}


@dataclass
class Manuscript:
    """Writes a paragraph for each experiment, and numbers the references as it cites them."""

    provenance: Facts
    references: list[str] = field(default_factory=list)

    def paragraph(self, experiment: Experiment) -> str:
        sentences: list[str] = []
        if trials := experiment.having("summary"):
            sentences += self._comparison(experiment, trials)
            sentences += self._statistics(experiment, trials)
            sentences += self._studies(experiment)
        if pictured := [trial for trial in experiment.trials if trial.facts["pictures_only"]]:
            sentences.append(
                f"The features of {self._datasets(pictured)} were arranged into maps"
                f"{self._cite(_AGGMAP)} using all samples, for illustration only."
            )
        analysed = {name for trial in experiment.trials for name in trial.tables}
        sentences += [it.procedure for it in ANALYSES if it.table in analysed]
        if reason := experiment.facts["cut_down"]:
            sentences.append(f"Computing budgets were cut down ({reason.rstrip('.')}).")
        if any(gap["experiment"] == experiment.name for gap in self.provenance["missing"]):
            sentences.append("Part of the planned analysis had not finished and is not reported.")
        versions = self.provenance["versions"]
        software = series(
            f"{name} {versions[name]}{self._cite(source)}"
            for name, source in _SOFTWARE.items()
            if name in versions
        )
        sentences.append(f"The analysis used {software}, with seed {self.provenance['seed']}.")
        return " ".join(sentences)

    def _comparison(self, experiment: Experiment, trials: list[Trial]) -> Iterator[str]:
        scored = {method for trial in trials for method in trial.ranking}
        entries = {it: self.provenance["methods"][it] for it in experiment.facts["methods"]}
        entries = {method: entry for method, entry in entries.items() if method in scored}
        titles = trials[0].method_titles
        methods = series(
            titles[it] + self._cite(entry.get("cite")) for it, entry in entries.items()
        )
        verb = "compared" if len(entries) > 1 else "evaluated"
        yield f"We {verb} {methods} on {self._datasets(trials)}."

        strict = experiment.facts["protocol"] == "strict"
        designs = _by_dataset(trials, lambda trial: _design(trial.facts, strict))
        yield f"Performance was estimated {designs}, with the same splits for every method."
        if not strict:
            yield (
                f"Splits, settings and preprocessing followed the published protocol"
                f"{self._cite(_AGGMAP)}, under which feature maps and their scaling may be fitted "
                "on test samples too, though never on their labels."
            )
            if experiment.facts.get("one_map"):
                yield "One map, fitted on the samples of all datasets, served them all."
        elif own := [entry for entry in entries.values() if not entry.get("rule")]:
            maps = any(entry.get("layout") for entry in own)
            yield (
                f"All preprocessing{', including the feature maps,' * maps} that learns from data "
                "was fitted without the test samples."
            )
            if any(entry.get("grid") for entry in own):
                yield (
                    f"Hyperparameters were chosen {_by_dataset(trials, _tuning)} of the training "
                    "samples, on all of which each model was then refitted."
                )
            if any(entry.get("tune_epochs") for entry in own):
                yield "Epoch counts were chosen from validation curves on inner folds."
            if any(
                entry.get("estimator", "").endswith(".AggMapNetPlusClassifier") for entry in own
            ):
                yield (
                    "In AggMapNet+, any networks were those of the inner folds and were not "
                    "refitted; its scaling, ridge penalty and the weights of its paths were chosen "
                    "on the same folds."
                )
            if any("members" in entry for entry in own):
                yield (
                    "An ensemble averaged its members' probabilities, with non-negative weights "
                    "that minimised the Brier score of their inner out-of-fold predictions, "
                    "averaged over bootstrap resamples."
                )
        if external := [titles[it] for it, entry in entries.items() if entry.get("rule")]:
            yield f"{series(external)} ran as external code, which was not given the test labels."

    def _statistics(self, experiment: Experiment, trials: list[Trial]) -> Iterator[str]:
        def approach(trial: Trial) -> str:
            if trial.facts["design"] in ("cv", "folds") and trial.facts["outer"] > 1:
                return f"corrected for overlapping training sets{self._cite(_NADEAU)}"
            unit = "groups" if _is_grouped(trial.facts) else "samples"
            return f"estimated from {N_RESAMPLES:,} bootstrap resamples of the test {unit}"

        metric = _by_dataset(trials, lambda trial: trial.known_metrics[trial.metric].title)
        yield (
            f"The primary metric was {metric}. We report means over test folds with 95% t "
            f"intervals, whose standard errors were {_by_dataset(trials, approach)}; an interval "
            f"narrower than the exact binomial one{self._cite(_CLOPPER)} was widened to it."
        )
        if experiment.having("pairwise"):
            yield (
                "Methods were compared by paired two-sided t-tests with standard errors of the "
                "same kind (never below one sample's worth of score), and Holm's adjustment over "
                f"all pairs{self._cite(_HOLM)}."
            )
        if experiment.ranks is not None and experiment.ranks["n_independent"].iloc[0] > 1:
            tests = "Friedman's and Nemenyi's tests" if len(experiment.ranks) > 2 else "a sign test"
            yield f"Ranks over datasets were compared by {tests}{self._cite(_DEMSAR)}."
            if (experiment.ranks["n_independent"] < experiment.ranks["n_datasets"]).any():
                yield "Datasets that share samples counted once, with their mean ranks."

    def _studies(self, experiment: Experiment) -> Iterator[str]:
        yield from (study.procedure for study in STUDIES if experiment.having(study.table))
        if not experiment.having("biomarkers"):
            return
        options = experiment.facts["options"]["explain"]
        is_published = experiment.facts["protocol"] == "published"
        explainer = options.get("explainer", "simply" if is_published else "effect")
        if explainer == "effect":
            how = (
                "on held-out samples as the mean absolute change in the model's output when a "
                "feature was replaced by its training mean (estimated from slopes for networks "
                "and nearest neighbours, and from TreeSHAP values for forests and boosted trees)"
            )
        elif explainer == "shapley":
            how = f"on held-out samples by kernel SHAP{self._cite(_SHAP)}"
        elif is_published:
            how = f"as in the published protocol{self._cite(_AGGMAP)}"
        else:
            how = (
                "on held-out samples as the rise in loss when a feature was replaced by a "
                f"background value{self._cite(_AGGMAP)}"
            )
        yield f"Feature importance was measured {how}, and averaged over folds."

    def _datasets(self, trials: list[Trial]) -> str:
        return series(
            f"{trial.title} ({counted(trial.facts['n_samples'], 'sample')}, "
            f"{counted(trial.facts['n_features'], 'feature')}, "
            f"{counted(len(trial.classes), 'class', 'classes')}){self._cite(trial.facts['credit'])}"
            for trial in trials
        )

    def _cite(self, source: str | None) -> str:
        if not source:
            return ""
        if source not in self.references:
            self.references.append(source)
        return f"\N{NO-BREAK SPACE}[{self.references.index(source) + 1}]"


def _by_dataset(trials: list[Trial], describe: Callable[[Trial], str]) -> str:
    """One description if it holds for all datasets; otherwise each, with those it holds for."""
    titles: dict[str, list[str]] = {}
    for trial in trials:
        titles.setdefault(describe(trial), []).append(trial.title)
    if len(titles) == 1:
        return next(iter(titles))
    return series(f"{description} (for {series(names)})" for description, names in titles.items())


def _design(facts: Facts, strict: bool) -> str:
    outer, repeats = facts["outer"], facts["repeats"]
    design = {
        "cv": f"by {'stratified ' * strict}{outer}-fold cross-validation",
        "folds": f"on {counted(outer, 'predefined fold')}",
        "cohorts": f"by leaving out each of {outer} cohorts in turn",
        "fixed": "on a fixed test set",
    }[facts["design"]]
    if facts["design"] == "cv" and strict and _is_grouped(facts):
        design += " that kept each group of related samples in one fold"
    if repeats > 1:
        design += f", repeated {repeats} times" + " with new seeds" * (facts["design"] != "cv")
    return design


def _tuning(trial: Trial) -> str:
    metric = trial.known_metrics[trial.facts["tune_by"]]
    return f"by {metric.title} in {trial.facts['inner']} inner folds"


def _is_grouped(facts: Facts) -> bool:
    return facts["n_groups"] < facts["n_samples"]
