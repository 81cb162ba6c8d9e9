"""The papers' conclusions that a run tested, from the rows of conclusions.tsv."""

from typing import Any

import pandas as pd

from aggmap.report.blocks import Finding, Section, Table
from aggmap.report.wording import counted, interval, number

_MOST_NAMED = 4  # of one verdict; the section has all


def conclusion_findings(conclusions: pd.DataFrame) -> list[Finding]:
    """For each paper that was tested, the count of each verdict and what was decided."""
    papers = _tested(conclusions).groupby("paper", sort=False)
    return [_paper_finding(str(paper), rows) for paper, rows in papers]


def conclusion_sections(conclusions: pd.DataFrame) -> list[Section]:
    """A section with the conclusions that the run tested, if it tested any."""
    tested = _tested(conclusions)
    notes = cut_down_notes(tested)
    rows = [
        [
            *(row.paper, row.conclusion, row.datasets),
            f"{row.verdict}, cut down ({notes[row.cut_down]})" if row.cut_down else row.verdict,
            lead_and_interval(row),
        ]
        for row in tested.itertuples()
    ]
    caption = (
        "The lead of what each paper favours, averaged over the datasets, with its 95% interval. "
        "conclusions.tsv names each contrast, and docs/reproduction.md gives the rule."
    )
    caption += "".join(f" ({note}) {reason}." for reason, note in notes.items())
    table = Table(caption, ["Paper", "It says", "Datasets", "Verdict", "Lead"], rows, n_names=4)
    return [Section("The papers' conclusions", [table])] if rows else []


def cut_down_notes(conclusions: pd.DataFrame) -> dict[str, int]:
    """A number for each text on what was cut down, since many conclusions share one."""
    reasons = filter(None, conclusions["cut_down"].unique())
    return {reason: note for note, reason in enumerate(reasons, start=1)}


def verdict_counts(conclusions: pd.DataFrame) -> str:
    """``2 hold, 1 does not, and 3 are undecided``."""
    counts = conclusions["verdict"].value_counts()
    return (
        f"{counted(counts.get('holds', 0), 'holds', 'hold')}, "
        f"{counted(counts.get('does not hold', 0), 'does not', 'do not')}, and "
        f"{counted(counts.get('undecided', 0), 'is', 'are')} undecided"
    )


def lead_and_interval(row: Any) -> str:
    if abs(row.difference) >= 10:  # a count of features, not a score
        return f"{row.difference:.0f} ({row.ci_low:.0f} to {row.ci_high:.0f})"
    return f"{number(row.difference)} ({interval(row.ci_low, row.ci_high)})"


def _tested(conclusions: pd.DataFrame) -> pd.DataFrame:
    return conclusions[conclusions["verdict"] != "not run"]


def _paper_finding(paper: str, tested: pd.DataFrame) -> Finding:
    size = f"{counted(len(tested), 'conclusion')} tested"
    if n_cut_down := (tested["cut_down"] != "").sum():
        size += f", {n_cut_down} cut down"
    sentences = []
    for verdict in ("holds", "does not hold"):
        if said := list(tested["conclusion"][tested["verdict"] == verdict]):
            sentences.append(f"{verdict.capitalize()}: {_first_few(said)}.")
    return Finding(paper, size, f"{verdict_counts(tested)}.", " ".join(sentences))


def _first_few(conclusions: list[str]) -> str:
    """Joined by semicolons, since a conclusion has commas of its own."""
    n_further = len(conclusions) - _MOST_NAMED
    return "; ".join(conclusions[:_MOST_NAMED]) + (f"; and {n_further} more" * (n_further > 0))
