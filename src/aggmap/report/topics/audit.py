"""The answers to the audit's questions on the paper's protocol."""

import pandas as pd

from aggmap.paper.questions import AUDITED_METRICS, Question
from aggmap.report.blocks import Block, Finding, Section, Table, Text
from aggmap.report.wording import METRIC_NAMES, NOTHING, counted, heading, interval, number, series
from aggmap.stats.intervals import ALPHA
from aggmap.stats.significance import holm

_SIDES = {"Higher": 1, "Lower": -1}


def audit_section(questions: list[Question]) -> Section:
    sections: list[Block] = []
    for question in questions:
        answer = Text(f"{audit_finding(question).text} {question.remark}".strip())
        sections.append(Section(question.title, [answer, audit_table(question)]))
    return Section("Audit of the protocol", sections)


def audit_finding(question: Question) -> Finding:
    cases = {f"{dataset} ({setting})": rows for (dataset, setting), rows in question.cases.items()}
    found = {
        side: [name for name, rows in cases.items() if _distinguishable(question, rows, sign)]
        for side, sign in _SIDES.items()
    }
    size = counted(len(cases), "case")
    verdict = f"{question.first} cannot be told apart from {question.second}."
    if any(found.values()):
        verdict = (
            f"{'at some noise level, ' if question.under_noise else ''}{question.first} scores "
            f"higher than {question.second} in {len(found['Higher'])} of {size}, and lower in "
            f"{len(found['Lower'])}."
        )
    rows = pd.concat(cases.values())
    rows = rows[rows.index > 0] if question.under_noise else rows.loc[["accuracy"]]
    least, most = rows["difference"].min(), rows["difference"].max()
    span = f"is {number(most)}" if least == most else f"runs from {interval(least, most)}"
    sentences = [f"{side}: {series(names, most=4)}." for side, names in found.items() if names]
    sentences.append(
        f"The difference in accuracy {span}; 95% intervals reach from "
        f"{interval(rows['ci_low'].min(), rows['ci_high'].max())}."
    )
    return Finding(question.title, size, heading(verdict), " ".join(sentences))


def audit_table(question: Question) -> Table:
    what, where, columns = "Differences", "in", [METRIC_NAMES[name] for name in AUDITED_METRICS]
    if question.under_noise:
        what, where = "Differences in accuracy", "at SD"
        columns = ["least noise", "middle", "most noise"]
    cells = []
    for case, rows in question.cases.items():
        sides = (", ".join(_distinguishable(question, rows, sign)) for sign in _SIDES.values())
        cells.append([*case, *(side or NOTHING for side in sides)])
        shown = rows.iloc[[0, len(rows) // 2, -1]] if question.under_noise else rows
        for level, row in shown.iterrows():
            text = f"{number(row['difference'])}\n({interval(row['ci_low'], row['ci_high'])})"
            cells[-1].append(f"{text}\nSD {level:g}" if question.under_noise else text)
    return Table(
        f"{what}: {question.first} minus {question.second}, with 95% intervals. Higher and lower "
        "mean p < 0.05 after Holm's adjustment within the row; the intervals are not adjusted.",
        ["Dataset", question.setting, f"Higher {where}", f"Lower {where}", *map(heading, columns)],
        cells,
        n_names=4,
    )


def _distinguishable(question: Question, rows: pd.DataFrame, sign: int) -> list[str]:
    """The metrics, or the noise SDs above 0, at which the difference is shown to have that sign."""
    rows = rows[rows.index > 0] if question.under_noise else rows
    shown = rows.index[(holm(rows["p_value"]) < ALPHA) & (sign * rows["difference"] > 0)]
    return [f"{key:g}" if question.under_noise else METRIC_NAMES[key] for key in shown]
