"""What every reader returns."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from aggmap.datasets.names import require
from aggmap.datasets.workbook import refuse_unsaved_formulas


@dataclass
class Samples:
    """Measurements, and the text that describes each sample, before any is chosen as the label.

    Attributes
    ----------
    source : str
        The files, as messages name them.
    values : DataFrame of shape (n_samples, n_features)
    fields : DataFrame of shape (n_samples, n_fields)
        Text, "" where unknown.
    notes : list of str
        Sentences for the report.
    facts : dict
        Further JSON-ready facts for the dataset's record.
    warnings : list of str
        Reasons to doubt the results, for the top of the report.
    """

    source: str
    values: pd.DataFrame
    fields: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def column(self, name: object, key: str) -> pd.Series:
        """The field that the entry's ``key`` names. "sample" is the ids, unless a field is."""
        fields = self.fields
        if "sample" not in fields:
            fields = fields.assign(sample=fields.index)
        column = fields[require(name, fields, key, f"{self.source} has no column")]
        refuse_unsaved_formulas(column.tolist(), self.source)
        return column

    def set_aside(self, unwanted: pd.Series, why: str) -> None:
        """Remove samples, and count them in a note that ends with ``why``."""
        if count := int(unwanted.sum()):
            self.notes.append(f"Set aside {count:,} sample{'s' * (count > 1)} {why}.")
            self.values, self.fields = self.values[~unwanted], self.fields[~unwanted]
