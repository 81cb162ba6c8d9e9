"""The audit of the paper's protocol: a few questions, each answered by paired tests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pandas as pd

from aggmap.report.blocks import Block, Finding, Section, Table, Text
from aggmap.report.results import DatasetRun, Results
from aggmap.report.topics.leads import both_ways
from aggmap.report.wording import METRIC_NAMES, NOTHING, counted, heading, interval, number, series
from aggmap.spec.provenance import MethodRecord
from aggmap.stats.intervals import ALPHA
from aggmap.stats.significance import holm

_METRICS = ["roc_auc", "accuracy"]

# Paired differences by dataset and setting: a row for each metric, or for each noise SD.
Cases = dict[tuple[str, str], pd.DataFrame]
Pick = Callable[[DatasetRun], pd.DataFrame | None]


@dataclass(frozen=True)
class Question:
    """Each difference is ``first`` minus ``second``."""

    title: str
    first: str
    second: str
    cases: Cases
    remark: str = ""
    setting: str = "Protocol"
    under_noise: bool = False

    def finding(self) -> Finding:
        higher, lower = (
            [
                f"{dataset} ({it})"
                for (dataset, it), rows in self.cases.items()
                if self._shown(rows, sign)
            ]
            for sign in (1, -1)
        )
        size = counted(len(self.cases), "case")
        verdict = f"{heading(self.first)} cannot be told apart from {self.second}."
        if higher or lower:
            noisy = "At some noise level, " * self.under_noise
            verdict = heading(
                f"{noisy}{self.first} scores higher than {self.second} in {len(higher)} of {size}, "
                f"and lower in {len(lower)}."
            )
        sides = {"Higher": higher, "Lower": lower}
        sentences = [f"{side}: {series(it, most=4)}." for side, it in sides.items() if it]
        return Finding(self.title, size, verdict, " ".join([*sentences, self._extent()]))

    def table(self) -> Table:
        columns = [heading(METRIC_NAMES[metric]) for metric in _METRICS]
        what = "Differences"
        if self.under_noise:
            columns, what = ["Least noise", "Middle", "Most noise"], "Differences in accuracy"
        where = "at SD" if self.under_noise else "in"
        return Table(
            f"{what}: {self.first} minus {self.second}, with 95% intervals. Higher and lower "
            "mean p < 0.05 after Holm's adjustment within the row; the intervals are not adjusted.",
            ["Dataset", self.setting, f"Higher {where}", f"Lower {where}", *columns],
            [
                [
                    *case,
                    *(", ".join(self._shown(rows, sign)) or NOTHING for sign in (1, -1)),
                    *self._cells(rows),
                ]
                for case, rows in self.cases.items()
            ],
            n_names=4,
        )

    def _tested(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows.index > 0] if self.under_noise else rows

    def _shown(self, rows: pd.DataFrame, sign: int) -> list[str]:
        """The metrics or levels at which the difference is distinguishable, with that sign."""
        rows = self._tested(rows)
        shown = rows.index[(holm(rows["p_value"]) < ALPHA) & (sign * rows["difference"] > 0)]
        return [f"{it:g}" if self.under_noise else METRIC_NAMES[it] for it in shown]

    def _extent(self) -> str:
        rows = pd.concat(map(self._tested, self.cases.values()))
        rows = rows if self.under_noise else rows.loc[["accuracy"]]
        least, most = rows["difference"].min(), rows["difference"].max()
        span = f"is {number(most)}" if least == most else f"runs from {interval(least, most)}"
        return (
            f"The difference in accuracy {span}; 95% intervals reach from "
            f"{interval(rows['ci_low'].min(), rows['ci_high'].max())}."
        )

    def _cells(self, rows: pd.DataFrame) -> Iterator[str]:
        shown = rows.iloc[[0, len(rows) // 2, -1]] if self.under_noise else rows
        for level, row in shown.iterrows():
            text = f"{number(row['difference'])}\n({interval(row['ci_low'], row['ci_high'])})"
            yield f"{text}\nSD {level:g}" if self.under_noise else text


def audit_questions(results: Results) -> list[Question]:
    """Those that a run with a ``published`` experiment can answer."""
    if all(experiment.record.protocol != "published" for experiment in results.experiments):
        return []
    entries = results.provenance.methods

    def noise(is_rival: Callable[[MethodRecord, MethodRecord], bool]) -> Cases:
        return _cases(results, lambda run: _under_noise(run, entries, is_rival))

    questions = [
        Question(
            "Does the protocol matter?",
            *("the published protocol", "the strict one", _protocol_cases(results)),
            remark="The protocols differ in what the map sees, but also in their folds and "
            "settings. Scores are paired by patient. "
            "protocols.tsv has both scores, and the losses.",
            setting="Method",
        ),
        Question(
            "How much comes from pre-fitting on test samples?",
            *("a map of all samples", "a map of the training samples"),
            _cases(results, lambda run: _levels(run, "prefit", "all", "train")),
            remark="Folds and settings are the same. Only the samples behind the map and its "
            "scaling change, though a refitted map also differs by chance.",
        ),
        Question(
            "Does AggMap beat a random layout?",
            *("AggMap", "a random layout"),
            _cases(results, lambda run: _levels(run, "layouts", "umap", "random")),
            remark="Both have the same channels, so only the features' positions differ.",
        ),
        Question(
            "Do five channels resist noise better than one?",
            *("the five-channel network", "the one-channel network", noise(_has_one_channel)),
            remark="A lead that is already there without noise is no sign of resistance.",
            under_noise=True,
        ),
        Question(
            "Do five channels resist noise better than a forest?",
            *("the five-channel network", "a random forest", noise(_is_forest)),
            under_noise=True,
        ),
    ]
    return [question for question in questions if question.cases]


def audit_section(questions: list[Question]) -> Section:
    sections: list[Block] = []
    for question in questions:
        answer = Text(f"{question.finding().text} {question.remark}".strip())
        sections.append(Section(question.title, [answer, question.table()]))
    return Section("Audit of the protocol", sections)


def _protocol_cases(results: Results) -> Cases:
    if "protocols" not in results.tables:
        return {}
    titles = {run.record.id: run.title for each in results.experiments for run in each.datasets}
    cases: Cases = {}
    keys = ["dataset", "method", "cut_down", "published_experiment", "strict_experiment"]
    for (dataset, method, cut_down, *pair), rows in results.tables["protocols"].groupby(
        keys, sort=False
    ):
        setting = _labelled(results.methods.titles[method], cut_down)
        _add(cases, titles[dataset], setting, series(map(str, pair)), _by_metric(rows))
    return cases


def _cases(results: Results, pick: Pick) -> Cases:
    cases: Cases = {}
    for experiment in results.experiments:
        setting = _labelled(experiment.record.protocol, experiment.record.cut_down)
        for run in experiment.having("summary", "contrasts"):
            if (rows := pick(run)) is not None:
                _add(cases, run.title, setting, experiment.record.name, rows)
    return cases


def _labelled(setting: str, cut_down: str) -> str:
    return f"{setting}, cut down" if cut_down else setting


def _add(cases: Cases, dataset: str, setting: str, origin: str, rows: pd.DataFrame) -> None:
    """Experiments that share their cells count once. Others are told apart by name."""
    rows = rows[["difference", "ci_low", "ci_high", "p_value"]]
    if not cases.setdefault((dataset, setting), rows).equals(rows):
        cases[dataset, f"{setting}, {origin}"] = rows


def _levels(run: DatasetRun, study: str, first: str, second: str) -> pd.DataFrame | None:
    rows = _contrast(run, study, first, second)
    return _by_metric(rows) if len(rows) else None


def _under_noise(
    run: DatasetRun,
    entries: dict[str, MethodRecord],
    is_rival: Callable[[MethodRecord, MethodRecord], bool],
) -> pd.DataFrame | None:
    """The first five-channel network against its first rival, in the order of the config."""
    methods = run.tables["summary"]["method"].unique()
    for network in (it for it in methods if _channels(entries[it]) == 5):
        for rival in (it for it in methods if is_rival(entries[it], entries[network])):
            rows = _contrast(run, "noise", network, rival).query("metric == 'accuracy'")
            levels = rows["condition"].str.removeprefix("noise_sd=").astype(float)
            if (levels > 0).any():
                return rows.set_axis(levels.to_numpy()).sort_index()
    return None


def _contrast(run: DatasetRun, study: str, first: str, second: str) -> pd.DataFrame:
    """``first`` minus ``second``, whichever way round the table has them."""
    rows = both_ways(run.tables["contrasts"], "first", "second")
    return rows[(rows["study"] == study) & (rows["first"] == first) & (rows["second"] == second)]


def _by_metric(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.set_index("metric").loc[_METRICS]


def _channels(entry: MethodRecord) -> object:
    return entry.params.get("layout__n_channels") if entry.layout == "umap" else None


def _has_one_channel(entry: MethodRecord, network: MethodRecord) -> bool:
    """Whether it is ``network`` in all but its title and its single channel."""
    single = network.params | {"layout__n_channels": 1}
    twin = network.model_copy(update={"title": entry.title, "params": single})
    return entry.model_dump() == twin.model_dump()


def _is_forest(entry: MethodRecord, _network: MethodRecord) -> bool:
    return not entry.reduction and (entry.estimator or "").endswith(".RandomForestClassifier")
