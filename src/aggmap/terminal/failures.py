"""Why a job failed, as its log tells, and what to do next."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from aggmap.errors import InputError
from aggmap.terminal.steps import Step

_TRACEBACK = "Traceback (most recent call last):\n"
_INPUT_ERROR = f"{InputError.__module__}.{InputError.__name__}: "
_KILLED = re.compile(r"SIGKILL|exit status 137|OUT_OF_MEMORY")
_OUT_OF_MEMORY = "It was killed, which usually means that memory ran out."
_MOST_LINES, _TAIL_LINES, _MOST_CAUSES = 25, 5, 3


@dataclass(frozen=True)
class Failure:
    """``reported`` is Snakemake's account, which is all there is if the job said nothing."""

    step: Step
    reported: str = ""

    def cause(self) -> str:
        if _KILLED.search(self.reported):
            return _OUT_OF_MEMORY
        log = Path(self.step.log)
        text = log.read_text("utf-8", errors="replace") if log.is_file() else ""
        # The exception is the first line that is not indented. `job` ends it with a blank line.
        after = text.rpartition(_TRACEBACK)[2] if _TRACEBACK in text else ""
        if found := re.search(r"(?ms)^\S.*?(?=\n\n|\Z)", after):
            return "\n".join(found[0].splitlines()[:_MOST_LINES])
        parts = (self.reported.partition('\n  File "')[0], text)
        lines = [line for part in parts for line in part.strip().splitlines()[-_TAIL_LINES:]]
        return "\n".join(lines) or "It ended without saying why."


def explain_failures(failures: Sequence[Failure]) -> str:
    """A paragraph for each of the first few causes. The last line says what to do."""
    by_cause: dict[tuple[str, str], list[Step]] = {}
    for failure in failures:
        by_cause.setdefault((failure.step.method, failure.cause()), []).append(failure.step)
    causes = [(cause, steps) for (_, cause), steps in by_cause.items()]
    paragraphs = [_explain(*each) for each in causes[:_MOST_CAUSES]]
    if others := [str(steps[0]) for _, steps in causes[_MOST_CAUSES:]]:
        paragraphs.insert(0, f"These also failed: {'; '.join(dict.fromkeys(others))}.")
    return "\n\n".join(paragraphs)


def _explain(cause: str, steps: Sequence[Step]) -> str:
    step = steps[0]
    headline = f"The run failed while {step}"
    if step.method:
        headline = f"The method {step.method!r} failed on {step.dataset!r}, in the rule {step.rule}"
    if len(steps) > 1:
        headline += f" ({len(steps):,} jobs failed alike)"
    lines = [f"{headline}:", indent(cause.removeprefix(_INPUT_ERROR), "  ")]
    if step.log and not cause.startswith(_INPUT_ERROR):
        lines.append(f"Its log is {step.log}")
    lines.append(f"{_remedy(cause, step)} Then run the same command: finished work is kept.")
    if step.method:
        lines[-1] += " With --keep-going, the other methods finish regardless."
    return "\n".join(lines)


def _remedy(cause: str, step: Step) -> str:
    if cause.startswith(_INPUT_ERROR):
        return "Correct this."
    if cause == _OUT_OF_MEMORY or "MemoryError" in cause:
        return "Use fewer --cores, give the dataset `max_features`, or find more memory."
    if step.method:
        return f"Correct the entry or the code of {step.method!r}, or take it out of the config."
    return "If the log shows no fault of your files or your machine, please report it."
