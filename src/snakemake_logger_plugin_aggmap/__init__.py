"""The logger that the default profile names. It keeps Snakemake's narration off the terminal.

`aggmap.terminal` shows progress and results in its place. Every Snakemake in the environment
imports this package, so it imports nothing of ours.
"""

import logging
import re
import sys

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

# With any of these, the user asks for Snakemake's own output.
_OPTIONS = ("printshellcmds", "verbose", "debug_dag", "show_failed_logs", "dryrun", "quiet")
_LONG_WAITS = ("Creating conda environment", "Will exit after", "Terminating processes")
_ABOUT_A_FAILED_JOB = re.compile(
    "MissingOutputException|Exiting because a job|At least one job did not complete"
)
# Where in the workflow's own code a user's mistake came to light.
_PLACE = re.compile(r'\AWorkflowError[^\n]*:\n|\n  File "[^\n]*')


class LogHandler(LogHandlerBase):
    """Show warnings at once, and at the end any error that no job is to blame for."""

    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._has_started = False
        self._remarks: list[str] = []
        self._errors: list[logging.LogRecord] = []

    @property
    def writes_to_stream(self) -> bool:
        """If not, Snakemake prints as it would without this plugin."""
        return not any(getattr(self.common_settings, option) for option in _OPTIONS)

    def emit(self, record: logging.LogRecord) -> None:
        if not self.writes_to_stream:
            return
        event, message = getattr(record, "event", None), record.getMessage()
        if event == LogEvent.WORKFLOW_STARTED:
            self._has_started = True
        elif event in (LogEvent.JOB_ERROR, LogEvent.GROUP_ERROR):
            self._errors = [error for error in self._errors if error.thread != record.thread]
        elif record.levelno >= logging.ERROR:
            if not _ABOUT_A_FAILED_JOB.search(message):
                self._errors.append(record)
        elif record.levelno == logging.WARNING or message.startswith(_LONG_WAITS):
            _show(message)
        elif not self._has_started:
            self._remarks.append(message)

    def close(self) -> None:
        for error in self._errors:
            message = error.getMessage()
            is_ours = message.startswith("WorkflowError")
            _show(f"Error: {_PLACE.sub('', message)}" if is_ours else message)
        # Options such as --report and --list-rules start no run, and answer in such remarks.
        if not self._has_started and not self._errors:
            for remark in self._remarks:
                _show(remark)
        self._remarks, self._errors = [], []  # Python closes every handler again as it exits
        super().close()


def _show(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, sys.stderr)  # above the progress bar, if there is one
