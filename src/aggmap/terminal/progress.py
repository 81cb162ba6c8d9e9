"""How far a run has come, and how long it has left."""

from collections.abc import Mapping

from aggmap.terminal.steps import Step

_START_SECONDS = 3  # for a job's interpreter and imports
# The estimates are trusted as much as this many seconds of finished jobs.
_PRIOR_SECONDS = 20
_LEAST_SHARE_LEFT = 0.1  # of the time that a job has taken, once it outlasts its estimate


class Progress:
    """The jobs of a run, by id. Their estimates are scaled by how long the finished ones took.

    Examples
    --------
    >>> progress = Progress(cores=2)
    >>> progress.expect({id: Step("evaluate_folds", "d", "lgr", seconds=297) for id in range(4)})
    >>> progress.start(0, now=0)
    >>> progress.status(now=0)
    '0 of 4 jobs, about 10 minutes left: training lgr on d'
    """

    def __init__(self, cores: int = 1):
        self.cores = cores
        self.steps: dict[int, Step] = {}  # all that are not done
        self.started: dict[int, float] = {}
        self.n_done = self.n_failed = 0
        self._estimated = self._taken = 0.0

    def expect(self, steps: Mapping[int, Step]) -> None:
        """Replace the jobs that have not started."""
        self.steps = {**steps, **{id: self.steps[id] for id in self.started}}

    def start(self, id: int, now: float) -> None:
        self.started[id] = now
        self.cores = max(self.cores, len(self.started))  # a cluster does not say

    def finish(self, id: int, now: float) -> None:
        self._taken += now - self.started.pop(id, now)
        self._estimated += _START_SECONDS + self.steps.pop(id).seconds
        self.n_done += 1

    @property
    def running(self) -> list[Step]:
        return [self.steps[id] for id in self.started]

    def share_done(self, now: float) -> float:
        spent = self._taken + sum(now - start for start in self.started.values())
        return spent / ((spent + sum(self._seconds_of_each(now))) or 1)

    def seconds_left(self, now: float) -> float:
        each = self._seconds_of_each(now)
        return max([sum(each) / self.cores, *each])

    def status(self, now: float) -> str:
        parts = [f"{self.n_done:,} of {self.n_done + len(self.steps):,} jobs"]
        if self.n_failed:
            parts.append(f"{self.n_failed:,} failed")
        # Until the tables are read, their jobs are not planned. After a failure, few may run.
        elif not any(step.reads_inputs for step in self.steps.values()):
            parts.append(f"{duration(self.seconds_left(now))} left")
        doing = list(dict.fromkeys(map(str, self.running)))
        more = f" and {len(doing) - 1} more" * (len(doing) > 1)
        return ", ".join(parts) + (f": {doing[0]}{more}" if doing else "")

    def _seconds_of_each(self, now: float) -> list[float]:
        pace = (self._taken + _PRIOR_SECONDS) / (self._estimated + _PRIOR_SECONDS)
        left = []
        for id, step in self.steps.items():
            spent = now - self.started.get(id, now)
            whole = pace * (_START_SECONDS + step.seconds)
            left.append(max(whole - spent, _LEAST_SHARE_LEFT * spent))
        return left


def duration(seconds: float) -> str:
    """No more precise than an estimate is.

    Examples
    --------
    >>> duration(20), duration(70), duration(5000), duration(400_000)
    ('under a minute', 'about 1 minute', 'about 83 minutes', 'about 5 days')
    """
    if seconds < 60:
        return "under a minute"
    unit, length = "minute", 60
    if seconds >= 90 * 60:
        unit, length = ("hour", 3600) if seconds < 72 * 3600 else ("day", 86400)
    count = round(seconds / length)
    return f"about {count:,} {unit}{'s' * (count > 1)}"
