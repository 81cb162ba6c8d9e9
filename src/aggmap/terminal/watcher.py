"""Follows a run through the events that Snakemake logs for its logger plugins.

Snakemake ignores ``onstart``, ``onsuccess`` and ``onerror`` in a workflow that is imported as a
module, and calls none of them if nothing is to be done. The events come in either case.
"""

import logging
import re
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from aggmap.plan.plan import Plan
from aggmap.terminal.display import StatusLine, say
from aggmap.terminal.ending import closing_words, warnings_of
from aggmap.terminal.failures import Failure, explain_failures
from aggmap.terminal.progress import Progress
from aggmap.terminal.steps import Step

_MISSING_OUTPUT = re.compile(r"MissingOutputException.*\nJob (\d+)")
_TICK_SECONDS = 1
_PATIENCE_SECONDS = 30  # a run that goes on this long after a failure explains it at once


@dataclass(frozen=True)
class Hooks:
    """What only the workflow can do or know.

    Attributes
    ----------
    start, stop
        Called before the first job and after the last, if there is any.
    unfinished
        The jobs that are not done, by id.
    n_jobs
        Their number, with those that are done. It is cheap to ask for.
    outputs
        The files that the targets need.
    """

    start: Callable[[], None]
    stop: Callable[[], None]
    unfinished: Callable[[], Mapping[int, Step]]
    n_jobs: Callable[[], int]
    outputs: Callable[[], set[str]]


class RunWatcher(logging.Handler):
    """Calls the hooks, and has the last word. Progress is shown only if ``calm``.

    If ``quiet``, it speaks of failures alone.
    """

    def __init__(self, plan: Plan, hooks: Hooks, *, calm: bool, quiet: bool = False):
        super().__init__()
        self._plan, self._hooks, self._calm, self._quiet = plan, hooks, calm, quiet
        self._progress, self._line = Progress(), StatusLine()
        self._n_jobs = 0
        self._began: float | None = None
        self._ended = threading.Event()
        self._has_succeeded = self._was_stopped = False
        self._failures: dict[int, Failure] = {}
        self._unexplained: dict[int, float] = {}  # when each failed
        self._last_error: dict[int | None, str] = {}  # by thread

    def emit(self, record: Any) -> None:
        event, message = getattr(record, "event", None), str(record.msg)
        progress, now = self._progress, time.monotonic()
        if event == "resources_info":
            progress.cores = getattr(record, "cores", progress.cores)
        elif event == "run_info" and self._began is None:
            self._begin(now)
        elif event == "job_info":
            self._start_job(record, now)
        elif event == "job_finished" and record.job_id in progress.started:
            self._finish_job(record.job_id, now)
        elif event == "job_error" and record.jobid in progress.started:
            reported = self._last_error.pop(record.thread, "") or record.rule_msg or ""
            self._fail_job(record.jobid, reported, now)
        elif event == "progress":
            self._has_succeeded = record.done == record.total
        elif record.levelno >= logging.ERROR:
            self._has_succeeded, self._last_error[record.thread] = False, message
            # No event says that a job has failed by leaving out a file.
            if (found := _MISSING_OUTPUT.match(message)) and int(found[1]) in progress.started:
                self._fail_job(int(found[1]), message, now)
        elif message.startswith("Nothing to be done"):
            self._has_succeeded = True
        elif message.startswith(("Terminating processes", "Will exit after")):
            self._was_stopped = True

    def close(self) -> None:
        """Snakemake calls this after its own last word."""
        if self._ended.is_set():
            return
        self.acquire()
        self._ended.set()
        self._line.clear()
        self.release()
        if self._began is not None:
            self._hooks.stop()
        if self._was_stopped:
            say("\nThe run was stopped. The same command goes on from here.", sys.stderr)
        elif self._failures:
            say(f"\n{explain_failures(list(self._failures.values()))}", sys.stderr)
        elif self._has_succeeded and not self._quiet:
            words = closing_words(self._plan, self._hooks.outputs())
            if words:
                say(f"\n{words}", sys.stdout)
        super().close()

    def _begin(self, now: float) -> None:
        self._hooks.start()
        self._began = now
        if self._calm:
            threading.Thread(target=self._keep_showing, daemon=True).start()

    def _start_job(self, record: Any, now: float) -> None:
        progress, id = self._progress, record.jobid
        # Once a table has been split, its jobs join the run.
        if self._n_jobs != self._hooks.n_jobs() or id not in progress.steps:
            self._n_jobs = self._hooks.n_jobs()
            progress.expect(self._hooks.unfinished())
        step = progress.steps.get(id, Step(record.rule_name))
        progress.steps[id] = replace(step, log=next(iter(record.log), ""))
        progress.start(id, now)
        self._failures.pop(id, None)  # this is another attempt
        self._unexplained.pop(id, None)
        progress.n_failed = len(self._failures)
        if step.prints:
            self._line.clear()

    def _finish_job(self, id: int, now: float) -> None:
        progress = self._progress
        was_check = progress.steps[id].rule == "check_inputs"
        progress.finish(id, now)
        # Before training, while it is still cheap to stop.
        goes_on = any(not step.reads_inputs for step in progress.steps.values())
        if was_check and goes_on and not self._quiet and (text := warnings_of(self._plan)):
            say(text, sys.stderr)

    def _fail_job(self, id: int, reported: str, now: float) -> None:
        progress = self._progress
        self._failures[id], self._unexplained[id] = Failure(progress.steps[id], reported), now
        del progress.started[id]
        progress.n_failed = len(self._failures)

    def _keep_showing(self) -> None:
        while not self._ended.wait(_TICK_SECONDS):
            self.acquire()
            try:
                self._show(time.monotonic())
            finally:
                self.release()

    def _show(self, now: float) -> None:
        progress = self._progress
        if self._began is None or self._ended.is_set():
            return
        if self._unexplained and now - min(self._unexplained.values()) > _PATIENCE_SECONDS:
            say(explain_failures([self._failures[id] for id in self._unexplained]), sys.stderr)
            self._unexplained.clear()
        if any(step.prints for step in progress.running):
            self._line.clear()
        elif progress.running:
            self._line.show(progress.share_done(now), progress.status(now), now - self._began)
