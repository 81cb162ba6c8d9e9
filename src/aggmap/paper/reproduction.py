"""Each claim of the paper beside a run's own value, with a verdict.

- **not run**: the run has no value for the claim.
- **not comparable**: its dataset entry, splits, map samples or method differ from those of the
  experiment in ``config/paper.yaml``, or our data or metric cannot be the paper's.
- **reproduced**: the published value lies within `TOLERANCES` of our mean over map and network
  seeds, or within the range of those seeds' values.
- **differs**: it does neither.

A comparable value has the paper's own samples and folds. So the interval for new patients, which is
still reported, has no say in the verdict.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import scipy

from aggmap.paper.claims import Claim, Paper, Reading
from aggmap.plan.experiments import DatasetRun

VERDICTS = ("reproduced", "differs", "not comparable", "not run")
TOLERANCES = {"score": 0.01, "correlation": 0.05, "ssim": 0.05, "overlap": 0.2, "wins": 1}

_TABLES = {"": "summary", "explain": "biomarkers"}
_MOST_DEPARTURES = 4
_PLAIN_COLUMNS = ("n_seeds", "seed_low", "seed_high", "measured_in")
_SEPARATOR = " | "


@dataclass(frozen=True)
class Measure:
    """Our value with its interval, and the ways in which it was not measured as the paper's.

    Of several seeds, ``value``, ``low`` and ``high`` are means, and the lowest and highest value
    are ``seed_low`` and ``seed_high``. ``measured_in`` names the experiment.
    """

    value: float
    low: float = np.nan
    high: float = np.nan
    departures: tuple[str, ...] = ()
    n_seeds: int = 1
    seed_low: float = np.nan
    seed_high: float = np.nan
    measured_in: str = ""

    def to_row(self) -> dict[str, object]:
        row: dict[str, object] = {"ours": self.value, "ci_low": self.low, "ci_high": self.high}
        row |= {name: getattr(self, name) for name in _PLAIN_COLUMNS}
        return row | {"departures": _SEPARATOR.join(self.departures)}

    @classmethod
    def from_row(cls, row: pd.Series) -> Self:
        departures = tuple(filter(None, row["departures"].split(_SEPARATOR)))
        plain = {name: row[name] for name in _PLAIN_COLUMNS}
        return cls(row["ours"], row["ci_low"], row["ci_high"], departures, **plain)


def reproduction_table(
    paper: Paper, runs: Sequence[DatasetRun], tables: Mapping[str, list[pd.DataFrame]]
) -> pd.DataFrame:
    """A row for each claim. ``tables`` holds the parts of each table that ``runs`` gave."""
    finder = _ClaimFinder(paper, runs, tables)
    return claim_table(paper.claims, {claim.id: finder.measure(claim) for claim in paper.claims})


def claim_table(claims: Sequence[Claim], measures: Mapping[str, Measure | None]) -> pd.DataFrame:
    """A row for each claim, with the verdict on its measure. ``measures`` goes by id."""
    rows = []
    for claim in claims:
        measure = measures.get(claim.id)
        verdict, why = judge(claim, measure)
        ours = (measure or Measure(np.nan, n_seeds=0)).to_row()
        about = ("description", "dataset", "method", "metric", "published", "source")
        rows.append(
            {"claim": claim.id}
            | {name: getattr(claim, name) for name in about}
            | {name: ours.pop(name) for name in ("ours", "ci_low", "ci_high")}
            | {"verdict": verdict, "why": " ".join(filter(None, [why, claim.caveat, claim.note]))}
            | ours
        )
    return pd.DataFrame(rows)


def judge(claim: Claim, ours: Measure | None) -> tuple[str, str]:
    """The verdict, by the rule above, and a sentence on why."""
    if ours is None:
        return "not run", f"It needs the experiment {claim.experiment} of paper.yaml."
    if ours.departures:
        named, others = ours.departures[:_MOST_DEPARTURES], ours.departures[_MOST_DEPARTURES:]
        return "not comparable", f"Ours has {'; '.join(named)}{'; and more' if others else ''}."
    if claim.caveat:
        return "not comparable", ""
    tolerance = _tolerance(claim.metric)
    close = round(abs(ours.value - claim.published), 9) <= tolerance
    reached = round(ours.seed_low, 9) <= claim.published <= round(ours.seed_high, 9)
    why = f"{'Within' if close else 'More than'} {tolerance:g} {'of' if close else 'from'}"
    why += " the published value"
    if ours.n_seeds > 1:
        why += f", which lies {'inside' if reached else 'outside'} the range of our seeds"
    return "reproduced" if close or reached else "differs", f"{why}."


def _tolerance(metric: str) -> float:
    return TOLERANCES.get(metric, TOLERANCES["score"])


class _ClaimFinder:
    """Looks claims up in a run's tables."""

    def __init__(
        self, paper: Paper, runs: Sequence[DatasetRun], tables: Mapping[str, list[pd.DataFrame]]
    ):
        self.paper, self.runs = paper, runs
        needed = {_TABLES.get(claim.study, claim.study) for claim in paper.claims}
        self.rows = {
            (name, *place): rows
            for name in needed
            if tables.get(name)
            for place, rows in pd.concat(tables[name]).groupby(["experiment", "dataset"])
        }

    def measure(self, claim: Claim) -> Measure | None:
        if claim.metric == "wins":
            return self._wins(claim)
        if not (each := self._on_each_dataset(claim)):
            return None
        if len(each) == 1:
            return each[0]
        return _pooled(float(np.mean([it.value for it in each])), each)

    def _wins(self, claim: Claim) -> Measure | None:
        """On how many datasets AggMapNet has a higher ROC-AUC than the claim's method."""
        ours, rival = (
            self._on_each_dataset(replace(claim, metric="roc_auc", method=method))
            for method in ("aggmapnet", claim.method)
        )
        if not (ours and rival):
            return None
        return _pooled(
            sum(a.value > b.value for a, b in zip(ours, rival, strict=True)), ours + rival
        )

    def _on_each_dataset(self, claim: Claim) -> list[Measure]:
        """A measure for every dataset of the claim's group, or none at all."""
        members = self.paper.catalogue.dataset_ids
        datasets, measures = members([claim.dataset]), []
        stand_ins = members([claim.stand_in]) if claim.stand_in else [""] * len(datasets)
        for dataset, stand_in in zip(datasets, stand_ins, strict=True):
            if not (measure := self._closest(replace(claim, dataset=dataset, stand_in=stand_in))):
                return []
            measures.append(measure)
        return measures

    def _closest(self, claim: Claim) -> Measure | None:
        """Over all seeds that were run as the paper's was, or else the closest other value."""
        found = list(self._measures(claim))
        by_seeds: dict[tuple[object, ...], Measure] = {}
        for reading, measure in found:
            if not measure.departures:
                by_seeds.setdefault(reading.seeds, measure)
        if len(by_seeds) > 1:
            return _over_seeds(list(by_seeds.values()))
        return next(iter(by_seeds.values()), found[0][1] if found else None)

    def _measures(self, claim: Claim) -> Iterator[tuple[Reading, Measure]]:
        for reading, departures in self.paper.answers(claim, self.runs):
            if (measure := self._read(reading, claim)) and not np.isnan(measure.value):
                name, cut_down = reading.run.experiment.name, reading.run.experiment.cut_down
                if departures and reading.cell.task.protocol == "strict" and cut_down:
                    departures.append(f"a cut-down budget ({cut_down})")
                yield reading, replace(measure, departures=tuple(departures), measured_in=name)

    def _read(self, reading: Reading, claim: Claim) -> Measure | None:
        study, level, run = reading.study, reading.level, reading.run
        table = _TABLES.get(study, study)
        rows = self.rows.get((table, run.experiment.name, run.task.dataset))
        if rows is None:
            return None
        wanted: dict[str, object] = {"metric": claim.metric} if "metric" in rows else {}
        words = run.studies[study].words if study in run.studies else None
        if not (words and words.compares_levels):
            wanted["method"] = reading.cell.name
        if words and words.column:
            wanted[words.column] = level
        elif study == "classes":
            wanted["class"] = level
        elif "condition" in rows:
            wanted["condition"] = level
        for column, value in wanted.items():
            rows = rows[rows[column] == value]
        return _measure(rows, claim) if len(rows) else None


def _measure(rows: pd.DataFrame, claim: Claim) -> Measure:
    row = rows.iloc[0]
    if "value" in row:
        return Measure(row["value"])
    if claim.study == "explain":
        top = rows["feature"][rows["rank"] <= claim.level]
        return Measure(top.isin(claim.features).sum() / claim.level)
    if claim.study == "classes" and row["n_samples"] > 0:
        size = int(row["n_samples"])
        test = scipy.stats.binomtest(round(row["recall"] * size), size)
        return Measure(row["recall"], *test.proportion_ci())
    return Measure(*row.reindex(["mean", "ci_low", "ci_high"]))


def _over_seeds(measures: list[Measure]) -> Measure:
    values = [it.value for it in measures]
    mean, low, high = np.mean([(it.value, it.low, it.high) for it in measures], axis=0)
    return Measure(
        mean,
        low,
        high,
        n_seeds=len(values),
        seed_low=min(values),
        seed_high=max(values),
        measured_in=measures[0].measured_in,
    )


def _pooled(value: float, parts: list[Measure]) -> Measure:
    """It has no interval: tasks that share patients are not independent."""
    departures = dict.fromkeys(words for part in parts for words in part.departures)
    return Measure(value, departures=tuple(departures), measured_in=parts[0].measured_in)
