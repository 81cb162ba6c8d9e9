"""The audit's questions on the paper's protocol, each with the paired tests that answer it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from aggmap.spec.provenance import MethodRecord, Provenance
from aggmap.stats.significance import both_ways

AUDITED_METRICS = ["roc_auc", "accuracy"]

# Paired differences by dataset and setting: a row for each metric, or for each noise SD.
Cases = dict[tuple[str, str], pd.DataFrame]
IsRival = Callable[[MethodRecord, MethodRecord], bool]


@dataclass(frozen=True)
class Question:
    """Each difference is ``first`` minus ``second``. ``setting`` says what tells cases apart."""

    title: str
    first: str
    second: str
    cases: Cases
    remark: str = ""
    setting: str = "Protocol"
    under_noise: bool = False


def audit_questions(provenance: Provenance, tables: Mapping[str, pd.DataFrame]) -> list[Question]:
    """Those that a run with a ``published`` experiment can answer."""
    if all(experiment.protocol != "published" for experiment in provenance.experiments):
        return []

    def cases(pick: Callable[..., pd.DataFrame | None], *arguments: object) -> Cases:
        contrasts = tables.get("contrasts")
        return {} if contrasts is None else _cases(provenance, contrasts, partial(pick, *arguments))

    questions = [
        Question(
            "Does the protocol matter?",
            "the published protocol",
            "the strict one",
            _protocol_cases(provenance, tables["protocols"]) if "protocols" in tables else {},
            remark="The protocols differ in what the map sees, but also in their folds and "
            "settings. Scores are paired by patient. protocols.tsv has both scores and the losses.",
            setting="Method",
        ),
        Question(
            "How much comes from pre-fitting on test samples?",
            "a map of all samples",
            "a map of the training samples",
            cases(_levels, "prefit", "all", "train"),
            remark="Folds and settings are the same. Only the samples behind the map and its "
            "scaling change, though a refitted map also differs by chance.",
        ),
        Question(
            "Does AggMap beat a random layout?",
            "AggMap",
            "a random layout",
            cases(_levels, "layouts", "umap", "random"),
            remark="Both have the same channels, so only the features' positions differ.",
        ),
        Question(
            "Do five channels resist noise better than one?",
            "the five-channel network",
            "the one-channel network",
            cases(_under_noise, provenance.methods, _has_one_channel),
            remark="A lead that is already there without noise is no sign of resistance.",
            under_noise=True,
        ),
        Question(
            "Do five channels resist noise better than a forest?",
            "the five-channel network",
            "a random forest",
            cases(_under_noise, provenance.methods, _is_forest),
            under_noise=True,
        ),
    ]
    return [question for question in questions if question.cases]


def _protocol_cases(provenance: Provenance, protocols: pd.DataFrame) -> Cases:
    titles = dict(pair for each in provenance.experiments for pair in each.dataset_titles.items())
    cases: Cases = {}
    keys = ["dataset", "method", "cut_down", "published_experiment", "strict_experiment"]
    for (dataset, method, cut_down, *pair), rows in protocols.groupby(keys, sort=False):
        setting = _labelled(provenance.method_titles[method], cut_down)
        _add(cases, titles[dataset], setting, " and ".join(pair), _by_metric(rows))
    return cases


def _cases(
    provenance: Provenance,
    contrasts: pd.DataFrame,
    pick: Callable[[pd.DataFrame], pd.DataFrame | None],
) -> Cases:
    """``pick`` takes one dataset's contrasts, each both ways round."""
    cases: Cases = {}
    for experiment in provenance.experiments:
        setting = _labelled(experiment.protocol, experiment.cut_down)
        own = both_ways(contrasts[contrasts["experiment"] == experiment.name], "first", "second")
        for dataset, title in experiment.dataset_titles.items():
            if (rows := pick(own[own["dataset"] == dataset])) is not None:
                _add(cases, title, setting, experiment.name, rows)
    return cases


def _labelled(setting: str, cut_down: str) -> str:
    return f"{setting}, cut down" if cut_down else setting


def _add(cases: Cases, dataset: str, setting: str, origin: str, rows: pd.DataFrame) -> None:
    """Experiments that share their cells count once. Others are told apart by name."""
    rows = rows[["difference", "ci_low", "ci_high", "p_value"]]
    if not cases.setdefault((dataset, setting), rows).equals(rows):
        cases[dataset, f"{setting}, {origin}"] = rows


def _levels(study: str, first: str, second: str, contrasts: pd.DataFrame) -> pd.DataFrame | None:
    rows = _between(contrasts, study, first, second)
    return _by_metric(rows) if len(rows) else None


def _under_noise(
    methods: Mapping[str, MethodRecord], is_rival: IsRival, contrasts: pd.DataFrame
) -> pd.DataFrame | None:
    """The first five-channel network against its first rival, in the order of the config."""
    for network in (name for name in methods if _channels(methods[name]) == 5):
        for rival in (name for name in methods if is_rival(methods[name], methods[network])):
            rows = _between(contrasts, "noise", network, rival).query("metric == 'accuracy'")
            levels = rows["condition"].str.removeprefix("noise_sd=").astype(float)
            if (levels > 0).any():
                return rows.set_axis(levels.to_numpy()).sort_index()
    return None


def _between(rows: pd.DataFrame, study: str, first: str, second: str) -> pd.DataFrame:
    return rows[(rows["study"] == study) & (rows["first"] == first) & (rows["second"] == second)]


def _by_metric(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.set_index("metric").loc[AUDITED_METRICS]


def _channels(entry: MethodRecord) -> object:
    return entry.params.get("layout__n_channels") if entry.layout == "umap" else None


def _has_one_channel(entry: MethodRecord, network: MethodRecord) -> bool:
    """Whether it is ``network`` in all but its title and its single channel."""
    single = network.params | {"layout__n_channels": 1}
    twin = network.model_copy(update={"title": entry.title, "params": single})
    return entry.model_dump() == twin.model_dump()


def _is_forest(entry: MethodRecord, _network: MethodRecord) -> bool:
    return not entry.reduction and (entry.estimator or "").endswith(".RandomForestClassifier")
