"""The record from which every score is computed: class probabilities, sample by sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from aggmap.errors import InputError, listing

_PREFIX = "p_"


@dataclass(frozen=True)
class Predictions:
    """A table with the columns ``repeat, fold, sample, group, label, predicted, p_<class>``.

    ``group`` names the patient, or else repeats the sample. Of two classes the last is positive.
    """

    table: pd.DataFrame
    classes: Sequence[str]

    @classmethod
    def from_probabilities(
        cls, leading: Mapping[str, ArrayLike], probabilities: np.ndarray, classes: Sequence[str]
    ) -> Self:
        """``leading`` holds the columns that say which samples these are."""
        columns = {_PREFIX + name: it for name, it in zip(classes, probabilities.T, strict=True)}
        predicted = np.array(classes)[probabilities.argmax(axis=1)]
        return cls(pd.DataFrame({**leading, "predicted": predicted, **columns}), classes)

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        """For a table of one dataset, whose columns give the classes."""
        return cls(table, [it.removeprefix(_PREFIX) for it in table if it.startswith(_PREFIX)])

    def with_probabilities(self, probabilities: np.ndarray) -> Self:
        """Other predictions of the same samples."""
        known = self.table[["repeat", "fold", "sample", "group", "label"]]
        return self.from_probabilities(dict(known.items()), probabilities, self.classes)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Of shape (n_rows, n_classes)."""
        return np.column_stack([self.table[_PREFIX + it].to_numpy(float) for it in self.classes])

    @cached_property
    def codes(self) -> np.ndarray:
        """Each row's true class, as a column of `probabilities`."""
        codes = pd.Index(self.classes).get_indexer(self.table["label"])
        if len(unknown := self.table["label"][codes < 0].unique()):
            raise InputError(
                f"The labels {listing(unknown)} are not among {listing(self.classes)}."
            )
        return codes

    @cached_property
    def groups(self) -> np.ndarray:
        """Each row's group, numbered from 0 in the order of the groups' names."""
        return np.unique(self.table["group"].to_numpy(str), return_inverse=True)[1]

    def class_recalls(self) -> pd.DataFrame:
        """Each class's size, and the share of its pooled predictions that are right."""
        by_class = self.table.assign(right=pd.col("label") == pd.col("predicted")).groupby("label")
        order = pd.Index(self.classes, name="class")
        recalls = by_class["sample"].nunique().reindex(order, fill_value=0).to_frame("n_samples")
        return recalls.assign(recall=by_class["right"].mean()).reset_index()

    @cached_property
    def folds(self) -> dict[tuple[int, int], np.ndarray]:
        """The positions of each fold's rows, by its repeat and number, in order."""
        return dict(sorted(self.table.groupby(["repeat", "fold"]).indices.items()))
