"""The size of a task, and one job's share of its work."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

# In place of a part: the one fold of all samples, on which final models are trained.
WHOLE_PART = "whole"


@dataclass(frozen=True)
class Part:
    """One job's share of a list of folds or fits: every ``count``-th, from the ``number``-th on."""

    number: int
    count: int

    def __str__(self) -> str:
        return f"{self.number}of{self.count}"

    @classmethod
    def parse(cls, text: str) -> "Part":
        return cls(*map(int, text.split("of")))

    @property
    def items(self) -> slice:
        return slice(self.number - 1, None, self.count)


@dataclass(frozen=True)
class TaskSize:
    """A task's table before any filter, its outer folds in each repeat, and most inner folds."""

    samples: int
    features: int
    outer: int
    inner: int
    classes: int = 2

    def save(self, file: str) -> None:
        Path(file).write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, file: str) -> Self:
        return cls(**json.loads(Path(file).read_text()))
