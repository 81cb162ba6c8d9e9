"""How the models were fitted, in sentences for the Methods, from what each fit recorded."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby

from aggmap.report.wording import counted, series
from aggmap.spec.dataset import Transform
from aggmap.spec.fit_record import FitRecord, Step
from aggmap.spec.provenance import DatasetRecord
from aggmap.stats.metrics import Metrics

_TRANSFORMS = {
    "log2p1": "transformed to log2(x + 1)",
    "log10": "transformed to their log10",
    "clr": "transformed to centred log-ratios",
    "cpm": "scaled to counts per million",
    "floor": "raised to 0 where negative",
}
_VARIANTS = {
    "median": "the feature's median",
    "minimum": "the feature's minimum",
    "half_minimum": "half of the feature's least detected value",
    "by_block": "a value learnt for each feature by its block's rule",
    "mean": "the feature's mean",
    "standard": "standardised",
    "minmax": "scaled by their minimum and range",
    "clipped": "scaled and clipped to [0, 1]",
    "root": "scaled and clipped to [0, 1] and square-rooted",
    "none": "left unscaled",
    "CappedPCA": "principal component analysis",
    "FoldChangeFilter": "fold-change selection",
    "umap": "UMAP",
    "tsne": "t-SNE",
    "mds": "multidimensional scaling",
    "spectral": "spectral embedding",
    "OrderedLayout": "a given order",
    "RandomLayout": "a random order",
    "RefinedLayout": "REFINED",
}


def transform_words(transforms: Sequence[Transform]) -> str:
    def words(step: Transform) -> str:
        if step.bound is not None:
            return f"clipped to \N{PLUS-MINUS SIGN}{step.bound:g}"
        text = _TRANSFORMS[step.name]
        return f"{text} (pseudocount {step.pseudocount:g})" if step.pseudocount else text

    by_block = [
        ", then ".join(map(words, steps)) + (f" in the block {block}" if block else "")
        for block, steps in groupby(transforms, key=lambda step: step.block)
    ]
    return series(by_block) or "not transformed"


def fitting_sentences(
    datasets: Mapping[str, DatasetRecord], titles: Mapping[str, str], metrics: Metrics
) -> Iterator[str]:
    """``datasets`` are by title, and ``titles`` by method."""
    preprocessing, tuning = [], []
    for method, title in titles.items():
        # Datasets that differ only in their counts share a description, which gives a range.
        alike: defaultdict[object, dict[str, DatasetRecord]] = defaultdict(dict)
        for name, dataset in datasets.items():
            if fits := list(dataset.fits.get(method, {}).values()):
                steps = _effective_steps(dataset, method)
                shape = [(step.kind, step.min_variance) for step, *_ in steps]
                alike[*shape, bool(dataset.missing_share)][name] = dataset
                tuning.append((title, [name], _tuning(fits, metrics)))
        for group in alike.values():
            preprocessing.append((title, [*group], _preprocessing([*group.values()], method)))
    for statements in (preprocessing, tuning):
        yield from _sentences(statements, len(datasets))


def _sentences(statements: list[tuple[str, list[str], str]], n_datasets: int) -> Iterator[str]:
    """Each statement is a method, datasets and words. Those with the same words are merged."""
    datasets_of: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for method, datasets, words in statements:
        datasets_of[method, words] += datasets
    methods_of = defaultdict(list)
    for (method, words), datasets in datasets_of.items():
        where = f" on {series(datasets)}" if len(datasets) < n_datasets else ""
        methods_of[where, words].append(method)
    for (where, words), methods in methods_of.items():
        if words:
            yield f"For {series(methods)}{where}, {words}."


def _effective_steps(dataset: DatasetRecord, method: str) -> Iterator[tuple[Step, ...]]:
    """Each step as all the folds fitted it, unless it had nothing to do in any fold."""
    fits = dataset.fits[method].values()
    before = [dataset.n_features] * len(fits)
    for steps in zip(*(fit.steps for fit in fits), strict=True):
        kind, after = steps[0].kind, [step.n_features for step in steps]
        dropped_none = kind in ("blocks", "detect", "filter", "panel", "select") and after == before
        if not dropped_none and (kind != "impute" or dataset.missing_share):
            yield steps
        before = after


def _preprocessing(datasets: list[DatasetRecord], method: str) -> str:
    """For datasets on which the same steps had an effect."""
    fits = [fit for dataset in datasets for fit in dataset.fits[method].values()]
    if fits[0].kind == "ensemble":
        return ""
    by_step = zip(*(_effective_steps(dataset, method) for dataset in datasets), strict=True)
    clauses = [_step_words(list(chain(*steps))) for steps in by_step]
    if datasets[0].missing_share and all(step.kind != "impute" for step in fits[0].steps):
        clauses.append("missing values were left to the model")
    received = f"each model received {_range([fit.n_features for fit in fits], 'feature')}"
    return f"{series(clauses)}; {received}" if clauses else received


def _step_words(steps: list[Step]) -> str:
    kept, threshold = _range([step.n_features for step in steps], "feature"), steps[0].min_variance
    how = " or ".join(dict.fromkeys(_VARIANTS.get(step.variant, step.variant) for step in steps))
    above = "" if threshold is None else f" (all above {threshold:g})"
    channels = _range([step.n_channels for step in steps], "channel")
    return {
        "blocks": f"the blocks' own filters kept {kept}",
        "detect": f"a filter kept the {kept} detected in at least {how} of the samples",
        "filter": f"a filter kept the {kept} of highest variance{above}",
        "panel": f"forward selection on ranks chose a panel of {kept}",
        "impute": f"missing values were replaced by {how}",
        "scale": f"features were {how}",
        "reduce": f"{how} gave {kept}",
        "select": f"an ANOVA F-test selected {kept}",
        "map": f"maps of {channels} were laid out by {how}",
    }[steps[0].kind]


def _tuning(fits: list[FitRecord], metrics: Metrics) -> str:
    first, clauses = fits[0], []
    if first.kind == "ensemble":
        return "the members' probabilities were averaged with equal weights"
    if first.kind == "external":
        return "fitting was left to external code, which was not given the test labels"
    folds = f"{_range([fit.n_inner_folds for fit in fits], 'inner fold')} of the training samples"
    if used := first.n_tuning_folds:
        folds = f"the first of {folds}" if used == 1 else f"the first {used} of {folds}"
    if first.searched and first.tuned_by:
        clauses.append(f"hyperparameters were chosen by {metrics[first.tuned_by].title}")
    if first.tuned_epochs:
        clauses.append("the number of epochs was chosen from validation curves")
    if first.kind == "inner_models":
        clauses.append("the scaling, the ridge penalty and the weights of the paths were chosen")
        return f"{series(clauses)} in {folds}, and any networks were those of these folds"
    if not clauses:
        return first.own_tuning or "no grid of hyperparameters was searched"
    return f"{series(clauses)} in {folds}, on all of which the model was then refitted"


def _range(counts: list[int | None], noun: str) -> str:
    known = [count or 0 for count in counts]
    start = f"{min(known):,} to " if min(known) < max(known) else ""
    return start + counted(max(known), noun)
