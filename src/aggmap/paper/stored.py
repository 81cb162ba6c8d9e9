"""The verdicts over all stored runs. The values are stored, and are judged by today's rules."""

from pathlib import Path

import pandas as pd

from aggmap.paper.claims import Paper
from aggmap.paper.conclusions import Outcome, conclusion_table, read_conclusions
from aggmap.paper.reproduction import Measure, claim_table
from aggmap.results.reference import FinishedRun, Reference

# For each table of verdicts: the stored table of its values, and the columns that this keeps.
_VALUES = {
    "reproduction": ("claim_values", ["claim", *Measure(0).to_row()]),
    "conclusions": ("conclusion_values", ["id", "contrast", *vars(Outcome())]),
}


def store_run(run: FinishedRun, reference: Reference) -> None:
    values: dict[str, list[pd.DataFrame]] = {}
    for table, (name, columns) in _VALUES.items():
        values[name] = []
        if (rows := run.table(table)) is not None:
            measured = rows.loc[rows["verdict"] != "not run", columns]
            values[name].append(measured.rename(columns={"measured_in": "experiment"}))
    reference.add(run, values)


def verdict_tables(reference: Reference, workflow: Path) -> dict[str, pd.DataFrame]:
    """reproduction.tsv and conclusions.tsv, each row from the run that comes closest to the paper.

    Of equals, that is the run stored last. Its name is part of ``measured_in``.
    """
    measures: dict[str, list[Measure]] = {}
    for row in _latest_first(reference, "claim_values"):
        measures.setdefault(row["claim"], []).append(Measure.from_row(row))
    closest = {
        id: min(found, key=lambda it: (len(it.departures), -it.n_seeds))
        for id, found in measures.items()
    }

    conclusions, outcomes = read_conclusions(workflow), {}
    rows = _latest_first(reference, "conclusion_values")
    for each in conclusions:
        same = (row for row in rows if (row["id"], row["contrast"]) == (each.id, each.contrast))
        if found := [Outcome.from_row(row) for row in same]:
            outcomes[each.id] = min(found, key=lambda it: (bool(it.cut_down), -it.n_tasks))
    return {
        "reproduction": claim_table(Paper(workflow).claims, closest),
        "conclusions": conclusion_table(conclusions, outcomes),
    }


def _latest_first(reference: Reference, name: str) -> list[pd.Series]:
    rows = reference.read(name)[::-1]
    rows = rows.assign(measured_in=rows["run"] + "/" + rows["experiment"])
    return [row for _, row in rows.iterrows()]
