"""The prepared form of any dataset: what every later stage reads."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from aggmap.archive import Arrays, StrPath, add_prefix, read_archive, strip_prefix, write_archive
from aggmap.datasets.description import Description
from aggmap.datasets.missing import MissingCodes

# How samples are held out: by folds that we draw, by the dataset's own folds, by leaving out one
# cohort at a time, or by one fixed test set.
Design = Literal["cv", "folds", "cohorts", "fixed"]

_KIND, _VERSION = "dataset", 2
_JSON_FIELDS = (
    *("design", "notes", "warnings", "checksums", "image_shape", "feature_facts"),
    *("missing_codes", "n_lost_features", "dialects", "display_names", "suspicions"),
    "names_as_written",
)
_TEXT_ARRAYS = ("labels", "groups", "folds", "feature_groups", "batches")


@dataclass(frozen=True)
class Dataset:
    """A table with its labels and the facts that decide how it may be split.

    Attributes
    ----------
    table : DataFrame of shape (n_samples, n_features)
        float32, already transformed, NaN where missing. Sample and feature names are unique text.
    labels : ndarray of str, shape (n_samples,)
    classes : tuple of str
        In the order of probability columns. Of two, the last is the positive class.
    groups : ndarray of str, shape (n_samples,), optional
        Samples of one group (a patient, or identical rows) are never split.
    design : {"cv", "folds", "cohorts", "fixed"}
    folds : ndarray of str, shape (n_samples,), optional
        Unless ``design`` is "cv": the fold in which each sample is tested, or "" for none.
    feature_groups : ndarray of str, shape (n_features,), optional
        The user's channels.
    unlabelled : DataFrame, optional
        Further samples with the same features and transform, for fitting maps.
    notes : list of str
        Sentences on what was set aside, merged or assumed in reading.
    warnings : list of str
        Sentences that give a reason to doubt any result on these data.
    checksums : dict
        The SHA-256 of each input file.
    image_shape : list of int
        The height and width if the features are pixels, and else empty.
    feature_facts : dict
        For each column under the entry's ``feature_facts``, its text for each feature.
    missing_codes : list of float, or one for each block
        The numbers that were read as missing values.
    dialects : list of str
        The tools whose files were recognised.
    display_names : dict
        By feature, the name under which it is shown, where it has one.
    names_as_written : dict
        Under ``duplicates: number``: by feature and in the file's order, its name without a number.
    suspicions : list of str
        Those of ``notes`` that suggest a fault in the table or its entry.
    batches : ndarray of str, shape (n_samples,), optional
        Each sample's site, plate or run.
    covariates : DataFrame of shape (n_samples, n_covariates), optional
        Columns of floats or of text, NaN where unknown. They are not among the features.
    validation : dict
        Cohorts that are only tested on, by name, with the same features and classes.
    n_lost_features : int
        How many features were left out because one of those cohorts lacks them.
    """

    table: pd.DataFrame
    labels: np.ndarray
    classes: tuple[str, ...]
    groups: np.ndarray | None = None
    design: Design = "cv"
    folds: np.ndarray | None = None
    feature_groups: np.ndarray | None = None
    unlabelled: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    image_shape: list[int] = field(default_factory=list)
    feature_facts: dict[str, dict[str, str]] = field(default_factory=dict)
    missing_codes: MissingCodes = field(default_factory=list)
    dialects: list[str] = field(default_factory=list)
    display_names: dict[str, str] = field(default_factory=dict)
    suspicions: list[str] = field(default_factory=list)
    batches: np.ndarray | None = None
    covariates: pd.DataFrame | None = None
    validation: dict[str, "Dataset"] = field(default_factory=dict)
    n_lost_features: int = 0
    names_as_written: dict[str, str] = field(default_factory=dict)

    @property
    def description(self) -> Description:
        """What was read. ``print`` it."""
        return Description.of(self)

    @property
    def codes(self) -> np.ndarray:
        """Each sample's class, as a position in `classes`."""
        return pd.Index(self.classes).get_indexer(self.labels)

    @property
    def group_ids(self) -> np.ndarray:
        """Each sample's group. Without `groups`, each sample is its own, named by its id."""
        return self.table.index.to_numpy(str) if self.groups is None else self.groups

    @property
    def cohorts(self) -> dict[str, np.ndarray]:
        """Each sample's ``left_out`` cohort and its ``batch``, where known. The same count once."""
        found = {}
        if self.design == "cohorts" and self.folds is not None:
            found["left_out"] = self.folds
        if self.batches is not None and not np.array_equal(self.batches, found.get("left_out", [])):
            found["batch"] = self.batches
        return found

    def with_display_names(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of results with ``display_name`` after its ``feature``, if features have any."""
        if not self.display_names or "feature" not in table:
            return table
        table, names = table.copy(), table["feature"].map(self.display_names).fillna("")
        table.insert(table.columns.get_loc("feature") + 1, "display_name", names)
        return table

    def save(self, path: StrPath) -> None:
        write_archive(path, _KIND, _VERSION, *self._state(), compress=False)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls._from_state(*read_archive(path, _KIND, _VERSION))

    def _state(self) -> tuple[dict[str, Any], Arrays]:
        arrays = {
            name: np.asarray(getattr(self, name), dtype=str)
            for name in _TEXT_ARRAYS
            if getattr(self, name) is not None
        }
        settings = {
            "features": list(self.table.columns),
            "classes": self.classes,
            "covariates": None if self.covariates is None else self.covariates.to_dict("list"),
            **{name: getattr(self, name) for name in _JSON_FIELDS},
        }
        for name, table in (("table", self.table), ("unlabelled", self.unlabelled)):
            if table is not None:
                arrays[name] = table.to_numpy(np.float32)
                arrays[f"{name}_samples"] = table.index.to_numpy(str)
        cohorts = {}
        for name, cohort in self.validation.items():
            cohorts[name], own = cohort._state()
            arrays |= add_prefix(f"validation/{name}/", own)
        return settings | {"validation": cohorts}, arrays

    @classmethod
    def _from_state(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        tables = {
            name: pd.DataFrame(
                arrays.pop(name), arrays.pop(f"{name}_samples"), settings["features"], copy=False
            )
            for name in ("table", "unlabelled")
            if name in arrays
        }
        stored: dict[str, Any] = {name: settings[name] for name in _JSON_FIELDS if name in settings}
        stored |= tables | {name: arrays[name] for name in _TEXT_ARRAYS if name in arrays}
        stored["validation"] = {
            name: cls._from_state(own, strip_prefix(f"validation/{name}/", arrays))
            for name, own in settings.get("validation", {}).items()
        }
        if covariates := settings.get("covariates"):
            stored["covariates"] = pd.DataFrame(covariates, tables["table"].index)
        return cls(classes=tuple(settings["classes"]), **stored)
