"""A dataset as it was read, before its labels and its design are settled."""

from dataclasses import dataclass, field

import pandas as pd

from aggmap.datasets.missing import MissingCodes
from aggmap.datasets.parsing.grid import refuse_unsaved_formulas
from aggmap.datasets.parsing.names import require_name


@dataclass
class Samples:
    """Measurements, and the text that describes each sample, before any is chosen as the label.

    Attributes
    ----------
    source : str
        The files, as messages name them.
    values : DataFrame of shape (n_samples, n_features)
    metadata : DataFrame of shape (n_samples, n_columns)
        Text, "" where unknown.
    notes, warnings, checksums, image_shape, feature_facts, missing_codes, dialects, display_names
        As in `Dataset`, so far as they are known yet.
    dropped : list of str
        The names that the entry's ``drop`` removed.
    names_as_written : dict
        As in `Dataset`.
    default_group : str, optional
        The column that serves as ``group`` unless the entry has that key.
    """

    source: str
    values: pd.DataFrame
    metadata: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    image_shape: list[int] = field(default_factory=list)
    feature_facts: dict[str, dict[str, str]] = field(default_factory=dict)
    missing_codes: MissingCodes = field(default_factory=list)
    dialects: list[str] = field(default_factory=list)
    display_names: dict[str, str] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    names_as_written: dict[str, str] = field(default_factory=dict)
    default_group: str | None = None

    def column(self, name: object, key: str) -> pd.Series:
        """The metadata that the entry's ``key`` names. If no column is "sample", the ids are."""
        metadata = self.metadata
        if "sample" not in metadata:
            metadata = metadata.assign(sample=metadata.index)
        column = metadata[require_name(name, metadata, key, f"{self.source} has no column")]
        refuse_unsaved_formulas(column.tolist(), self.source)
        return column

    def set_aside(self, unwanted: pd.Series, why: str) -> None:
        """Remove samples, and count them in a note that ends with ``why``."""
        if count := int(unwanted.sum()):
            self.notes.append(f"Set aside {count:,} sample{'s' * (count > 1)} {why}.")
            self.values, self.metadata = self.values[~unwanted], self.metadata[~unwanted]
