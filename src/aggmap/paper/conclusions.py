"""The four papers' main conclusions, each as a paired contrast with a verdict.

A contrast is the mean over tasks of ``first`` minus ``second``, where the paper favours ``first``.
Its 95% interval takes the errors of tasks that share patients as fully correlated.

==============  =====================  =========================================
The paper says  It holds if            Otherwise it does not hold if
==============  =====================  =========================================
``better``      ``ci_low > 0``         ``ci_high < margin``
``no_worse``    ``ci_low > -margin``   ``ci_high < 0``
==============  =====================  =========================================

Anything else is undecided.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd

from aggmap.plan.plan import conclusions_file
from aggmap.plan.yaml_blocks import read_yaml
from aggmap.stats.intervals import corrected_error
from aggmap.stats.significance import Families, pooled_test

SIGNATURE_SIZE = "signature_size"

Tables = Mapping[str, list[pd.DataFrame]]


@dataclass(frozen=True)
class Conclusion:
    """``workflow/resources/published/conclusions.yaml`` explains the fields."""

    id: str
    paper: str
    conclusion: str
    config: str
    experiment: str
    data: str
    n_tasks: int
    metric: str
    first: str
    second: str
    says: Literal["better", "no_worse"] = "better"
    margin: float = 0.01
    study: str = ""
    condition: str = ""

    @property
    def contrast(self) -> str:
        where = f" at {self.condition}" if self.condition else ""
        return f"{self.metric} of {self.first} minus {self.second}{where}"


@dataclass(frozen=True)
class Outcome:
    """What one experiment found for a conclusion. ``first`` led on ``wins`` of ``n_tasks``."""

    difference: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    wins: int = 0
    n_tasks: int = 0
    datasets: str = ""
    cut_down: str = ""
    measured_in: str = ""

    @classmethod
    def from_row(cls, row: pd.Series) -> Self:
        return cls(**{field.name: row[field.name] for field in fields(cls)})


def read_conclusions(workflow: Path) -> list[Conclusion]:
    conclusions = []
    for paper, entries in read_yaml(conclusions_file(workflow)).items():
        for name, entry in entries.items():
            if not isinstance(entry["second"], dict):
                conclusions.append(Conclusion(name, paper, **entry))
                continue
            for second, words in entry["second"].items():
                own = {"second": second, "conclusion": entry["conclusion"].format(second=words)}
                conclusions.append(Conclusion(f"{name}/{second}", paper, **entry | own))
    return conclusions


def judge(conclusion: Conclusion, outcome: Outcome) -> str:
    """The verdict, by the rule above."""
    if not outcome.n_tasks:
        return "not run"
    allowance = conclusion.margin if conclusion.says == "no_worse" else 0
    if outcome.ci_low + allowance > 0:
        return "holds"
    return "does not hold" if outcome.ci_high + allowance < conclusion.margin else "undecided"


def conclusion_table(
    conclusions: Sequence[Conclusion], outcomes: Mapping[str, Outcome]
) -> pd.DataFrame:
    """A row for each conclusion. ``outcomes`` goes by id, and lacks those that were not run."""
    rows = []
    for each in conclusions:
        outcome = outcomes.get(each.id, Outcome())
        found = asdict(outcome)
        rows.append(
            {"paper": each.paper, "conclusion": each.conclusion, "data": each.data}
            | {name: found.pop(name) for name in ("difference", "ci_low", "ci_high")}
            | {"verdict": judge(each, outcome), "id": each.id, "contrast": each.contrast}
            | found
        )
    return pd.DataFrame(rows)


def find_outcomes(
    conclusions: Sequence[Conclusion], tables: Tables, families: Mapping[str, Families]
) -> dict[str, Outcome]:
    """The outcomes that a run's ``tables`` give, by id. ``families`` goes by experiment."""
    joined = {
        name: pd.concat(tables[name])
        for name in ("scores", "pairwise", "contrasts")
        if tables.get(name)
    }
    outcomes = {}
    for conclusion in conclusions:
        tests = pd.DataFrame(_task_tests(conclusion, joined))
        if len(tests):
            outcomes[conclusion.id] = _pool(conclusion, tests, families[conclusion.experiment])
    return outcomes


@dataclass(frozen=True)
class _TaskTest:
    dataset: str
    cut_down: str
    difference: float
    standard_error: float
    degrees_of_freedom: int


def _pool(conclusion: Conclusion, tests: pd.DataFrame, families: Families) -> Outcome:
    reasons = [tests["cut_down"].iloc[0]]
    if len(tests) < conclusion.n_tasks:
        reasons.insert(0, f"{len(tests)} of {conclusion.n_tasks} tasks")
    difference, low, high, _ = pooled_test(tests, families)
    return Outcome(
        difference,
        low,
        high,
        wins=int((tests["difference"].round(12) > 0).sum()),
        n_tasks=len(tests),
        datasets=", ".join(tests["dataset"]),
        cut_down="; ".join(filter(None, reasons)),
        measured_in=conclusion.experiment,
    )


def _task_tests(conclusion: Conclusion, tables: Mapping[str, pd.DataFrame]) -> Iterator[_TaskTest]:
    sizes = conclusion.metric == SIGNATURE_SIZE
    name = "scores" if sizes else "contrasts" if conclusion.study else "pairwise"
    if name in tables:
        rows = tables[name][tables[name]["experiment"] == conclusion.experiment]
        yield from (_size_tests if sizes else _score_tests)(conclusion, rows)


def _score_tests(conclusion: Conclusion, pairs: pd.DataFrame) -> Iterator[_TaskTest]:
    """The run's own paired tests, whichever way round it made them."""
    pairs = pairs[pairs["metric"] == conclusion.metric].dropna(subset="standard_error")
    sides = ["method", "other"]
    if conclusion.study:
        pairs = pairs[pairs["study"] == conclusion.study]
        pairs, sides = pairs[pairs["condition"] == conclusion.condition], ["first", "second"]
    wanted = conclusion.first, conclusion.second
    signs = {wanted: 1, wanted[::-1]: -1}
    for pair, row in zip(pairs[sides].itertuples(index=False), pairs.itertuples(), strict=True):
        if sign := signs.get(pair):
            error = row.standard_error, row.degrees_of_freedom
            yield _TaskTest(row.dataset, row.cut_down, sign * row.difference, *error)


def _size_tests(conclusion: Conclusion, scores: pd.DataFrame) -> Iterator[_TaskTest]:
    """Signature sizes, paired by fold."""
    if SIGNATURE_SIZE not in scores:
        return
    compared = scores[(scores["setting"] == "") & (scores["perturbation"] == "")]
    for (dataset, cut_down), rows in compared.groupby(["dataset", "cut_down"], sort=False):
        sizes = rows.pivot_table(SIGNATURE_SIZE, ["repeat", "fold"], "method")
        if len(sizes) > 1 and {conclusion.first, conclusion.second} <= set(sizes):
            differences = (sizes[conclusion.first] - sizes[conclusion.second]).to_numpy()
            n_folds, n_repeats = rows["fold"].nunique(), rows["repeat"].nunique()
            error = corrected_error(differences, 1 / n_folds, n_repeats)
            error = max(error, 1 / len(sizes))  # one feature in one fold
            yield _TaskTest(dataset, cut_down, differences.mean(), error, len(sizes) - n_repeats)
