"""What was read, as a record and in words, so that a wrong table shows before any training."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

if TYPE_CHECKING:
    from aggmap.datasets.record import Dataset

_N_NAMES = 3


@dataclass(frozen=True)
class Description:
    """The facts of a `Dataset`. ``print`` it, or take its `lines`.

    Attributes
    ----------
    dialects : list of str
        The tools whose files were recognised; empty for plain tables.
    n_groups : int, optional
        None if every sample stands alone.
    classes : dict
        The number of samples in each class, in the order of the classes.
    positive : str, optional
        Of two classes.
    first_features, last_features : list of str
        A few names from either end of the table, where annotations and tallies tend to hide.
    notes : list of str
        What was left out, set aside, merged or assumed.
    suspicions : list of str
        Signs that the table is not what its entry takes it for, and the dataset's warnings.

    Examples
    --------
    >>> from aggmap import read_dataset
    >>> print(*read_dataset({"base": "wdbc"}).description.lines()[:3], sep="\\n")
    Format:    plain table
    Samples:   569
    Classes:   benign 357, malignant 212 (positive)
    """

    dialects: list[str]
    n_samples: int
    n_groups: int | None
    n_features: int
    classes: dict[str, int]
    positive: str | None
    first_features: list[str]
    last_features: list[str]
    n_missing: int
    n_samples_with_missing: int
    n_features_with_missing: int
    notes: list[str]
    suspicions: list[str]

    @classmethod
    def of(cls, dataset: "Dataset") -> Self:
        features, gaps = dataset.table.columns.tolist(), np.isnan(dataset.table.to_numpy())
        return cls(
            dialects=dataset.dialects,
            n_samples=len(dataset.table),
            n_groups=None if dataset.groups is None else len(set(dataset.groups)),
            n_features=len(features),
            classes={name: int((dataset.labels == name).sum()) for name in dataset.classes},
            positive=dataset.classes[1] if len(dataset.classes) == 2 else None,
            first_features=features[:_N_NAMES],
            last_features=features[_N_NAMES:][-_N_NAMES:],
            n_missing=int(gaps.sum()),
            n_samples_with_missing=int(gaps.any(axis=1).sum()),
            n_features_with_missing=int(gaps.any(axis=0).sum()),
            notes=[note for note in dataset.notes if note not in dataset.suspicions],
            suspicions=[*dataset.suspicions, *dataset.warnings],
        )

    def lines(self) -> list[str]:
        """One fact or sentence each, behind a heading of fixed width."""
        groups = "" if self.n_groups is None else f" in {self.n_groups:,} groups"
        classes = (
            f"{name} {count:,}{' (positive)' * (name == self.positive)}"
            for name, count in self.classes.items()
        )
        gap = ["..."] * (self.n_features > 2 * _N_NAMES)
        names = [*map(repr, self.first_features), *gap, *map(repr, self.last_features)]
        facts = [
            ("Format", ", with ".join(self.dialects) or "plain table"),
            ("Samples", f"{self.n_samples:,}{groups}"),
            ("Classes", ", ".join(classes)),
            ("Features", f"{self.n_features:,}: {', '.join(names)}"),
            ("Missing", self._missing()),
            *(("Note", note) for note in self.notes),
            *(("Doubt", suspicion) for suspicion in self.suspicions),
        ]
        return [f"{heading + ':':<11}{text}" for heading, text in facts]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _missing(self) -> str:
        if not self.n_missing:
            return "none"
        share = self.n_missing / (self.n_samples * self.n_features)
        return (
            f"{self.n_missing:,} values ({share:.1%}), in {self.n_samples_with_missing:,} of the "
            f"samples and {self.n_features_with_missing:,} of the features"
        )
