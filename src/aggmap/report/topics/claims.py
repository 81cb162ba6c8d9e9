"""The numbers that Shen et al. report: which this run covers, and how."""

from string import ascii_lowercase

import numpy as np
import pandas as pd

from aggmap.paper.reproduction import TOLERANCES, VERDICTS
from aggmap.report import wording
from aggmap.report.blocks import Block, Finding, Section, Table, Text
from aggmap.report.wording import counted, heading, interval, number, series

METRIC_NAMES = wording.METRIC_NAMES | {
    "ssim": "SSIM",
    "overlap": "share",
    "wins": "tasks won",
    "signature_size": "features",
}
_RULE = (
    "A claim is reproduced if the published value lies within the range of our map and network "
    "seeds, or within a tolerance of their mean: {score:g} for a score, {ssim:g} for SSIM, "
    "{correlation:g} for a correlation, {overlap:g} for the share of a top list and {wins:g} for "
    "tasks won. Otherwise it differs. It is not comparable if the data, splits, map or method were "
    "not those of config/paper.yaml, or if our data or metric cannot be the paper's."
).format(**TOLERANCES)


def claim_finding(claims: pd.DataFrame) -> Finding:
    reproduced, differ, incomparable, not_run = (sum(claims["verdict"] == it) for it in VERDICTS)
    verdict = "No claim of the paper was measured as the paper did."
    if reproduced + differ:
        judged = counted(reproduced + differ, "comparable claim")
        verdict = f"{reproduced} of {judged} {'is' if reproduced == 1 else 'are'} reproduced."
    evidence = f"Not comparable: {incomparable}. Not run: {not_run}."
    if differ:
        topics = _topics(claims[claims["verdict"] == "differs"]).unique()
        evidence = f"Our values differ for {differ}, under {series(topics)}. {evidence}"
    return Finding("Shen et al. (2022)", counted(len(claims), "claim"), verdict, evidence)


def claim_section(claims: pd.DataFrame) -> Section:
    """The claims that have a value, by topic. A topic with nothing comparable is folded away."""
    finding = claim_finding(claims)
    blocks: list[Block] = [
        Text(f"{finding.text} reproduction.tsv lists all, with sources."),
        Text(_RULE),
    ]
    covered = claims[claims["verdict"] != "not run"]
    topics = []
    for topic, rows in covered.groupby(_topics(covered), sort=False):
        counts = rows["verdict"].value_counts()
        tally = ", ".join(f"{counts[it]} {it}" for it in VERDICTS if it in counts)
        title = f"{topic}: {tally.replace('differs', 'differing')}"
        folded = bool((rows["verdict"] == "not comparable").all())
        topics.append(Section(title, [_table(topic, rows)], folded))
    topics.sort(key=lambda it: it.folded)
    return Section("The paper's claims", [*blocks, *topics])


def _table(topic: str, rows: pd.DataFrame) -> Table:
    """Many claims share a reason, so each is given once, under a letter."""
    letters = dict(zip(rows["why"].unique(), _letters(), strict=False))
    reasons = " ".join(f"({letter}) {why}" for why, letter in letters.items())
    return Table(
        f"{topic}: published values, and ours with 95% intervals for new patients. {reasons}",
        ["Claim", "Metric", "Verdict", "Published", "Ours", "Over seeds"],
        [
            [
                heading(row["description"].partition(": ")[2]),
                METRIC_NAMES.get(row["metric"], row["metric"]),
                f"{row['verdict']}\N{NO-BREAK SPACE}({letters[row['why']]})",
                _value(row["metric"], row["published"]),
                _value(row["metric"], row["ours"], row["ci_low"], row["ci_high"]),
                _seed_range(row),
            ]
            for _, row in rows.iterrows()
        ],
        n_names=3,
    )


def _value(metric: str, value: float, low: float = np.nan, high: float = np.nan) -> str:
    text = f"{value:.0f}" if metric == "wins" else number(value)
    return text if np.isnan(low) else f"{text}\n({interval(low, high, tight=True)})"


def _seed_range(row: pd.Series) -> str:
    if row["n_seeds"] < 2:
        return wording.NOTHING
    return f"{interval(row['seed_low'], row['seed_high'], tight=True)}\n({row['n_seeds']} seeds)"


def _topics(claims: pd.DataFrame) -> pd.Series:
    return claims["description"].str.split(": ").str[0]


def _letters() -> list[str]:
    return [first + second for first in ("", *ascii_lowercase) for second in ascii_lowercase]
