"""A dataset's entry in a config or in the catalogue. docs/tables.md explains the keys."""

import re
from collections.abc import Callable, Mapping
from glob import glob
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from aggmap.spec.base import (
    FilePath,
    Id,
    Integer,
    Matching,
    Number,
    OneOrMore,
    Params,
    ShortSpec,
    Spec,
    key,
)
from aggmap.spec.detection import LOGARITHMS, Detection, Imputation
from aggmap.spec.parts import (
    BlockFilters,
    Keys,
    are_parts,
    block_keys,
    cohort_keys,
    with_filters_in_blocks,
)

# A column, sheet or label as YAML read it: `1` stands for the text "1.0" too, and `yes` for "Yes".
Name = str | int | float | bool
Names = OneOrMore[Name]

_SERIES = "a GEO series such as GSE10245, or GSE4290-GPL570 for one of several platforms."
Accession = Annotated[str, Matching(r"^GSE\d+(-GPL\d+)?$", _SERIES)]
Cohort = Annotated[str, Matching(r"^[A-Z]+$", "a TCGA cohort such as BRCA.")]
InnerPath = Annotated[str, Matching(r"^\w[^/]*(/\w[^/]*)*$", "a path within the downloads folder.")]
Sha256 = Annotated[str, Matching(r"^[0-9a-f]{64}$", "a SHA-256 or null.")]

# The readers of built-in sets whose files are no ordinary tables.
BUILT_IN_FORMATS = ("idx", "islp", "abundance", "smith")
Rank = Literal["kingdom", "phylum", "class", "order", "family", "genus", "species", "strain"]
RANKS = get_args(Rank)
Position = Annotated[int, Field(ge=1)]

# The keys that leave the prepared table as it is.
AFTER_PREPARING = (
    *("title", "credit", "predict", "layout", "max_features", "min_variance"),
    *("extrapolate", "pictures_only", "published", "omics", "min_detected"),
)


class File(ShortSpec):
    """A file, or one sheet of a workbook."""

    short_key = "path"
    path: FilePath = key("The file.", ...)
    sheet: Name | None = key("Its sheet.")

    def __str__(self) -> str:
        return self.path if self.sheet is None else f"{self.path}:{self.sheet}"


def matching_paths(path: str) -> list[str]:
    """The files that the wildcard ``*`` matches, sorted, or else the path as it is."""
    if "*" not in path or Path(path).exists():
        return [path]
    return sorted(glob(path)) or [path]  # noqa: PTH207 (Path.glob takes no absolute pattern)


class Long(Spec):
    """The columns of a table that has a row for each sample and feature."""

    sample: Name | None = key("The samples. By default, the first column that is named like ids.")
    feature: Names = key(
        "The features, then any columns that tell namesakes apart.", ..., min_length=1
    )
    value: Name = key("The values.", ...)


class Download(Spec):
    """Where the files of one folder come from."""

    url: OneOrMore[str] = key(
        "One address or several to try. After a final slash comes the file's name.",
        ...,
        min_length=1,
    )
    files: dict[InnerPath, Sha256 | None] = key("Each file's SHA-256, or null if unknown.", ...)


class Transform(ShortSpec):
    """One step that changes each sample's values on their own."""

    short_key = "name"
    name: Literal["log2p1", "log10", "clr", "cpm", "clip", "floor"] = key("The transform.", ...)
    pseudocount: Number = key("For log10 and clr, what to add before taking logs.", 0, ge=0)
    bound: Number | None = key("For clip, the largest size of a value.", gt=0)
    block: str | None = key("The only block that it changes. `blocks` sets it.")

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        if (self.name == "clip") != (self.bound is not None):
            raise ValueError("`clip` and `bound` go together: `transform: {name: clip, bound: 5}`.")
        if self.pseudocount and self.name not in ("log10", "clr"):
            raise ValueError(f"only `log10` and `clr` take a `pseudocount`, not `{self.name}`.")
        return self


class FixedTestSet(Spec):
    """The samples that are tested on, and never trained on."""

    column: Name = key("The column that marks them.", ...)
    value: Names = key("What that column holds for test samples.", ...)


class Expected(Spec):
    """The size of the prepared table. It is verified, and jobs are sized by it."""

    samples: Integer | None = key("The number of samples.", ge=1)
    features: Integer | None = key("The number of features.", ge=1)
    classes: dict[Name, Integer] | None = key("The number of samples in each class.")


class PublishedSplits(Spec):
    """A paper's splits, unless they are recorded folds or a fixed test set."""

    splitter: Literal["kfold", "stratified"] | None = key("The shuffled outer splitter.")
    outer: Integer | None = key("The number of outer folds.", ge=2)
    seeds: list[Integer] | None = key("The seed of each repeat.")
    inner: Integer | None = key("The number of inner folds.", ge=2)
    inner_seed: Integer | None = key("The seed of the inner folds.")


class Published(Spec):
    """What a paper did with the dataset."""

    dataset: dict[str, Any] = key("Keys that replace the entry's own; null removes one.", {})
    cv: PublishedSplits = Field(default_factory=PublishedSplits)
    prefit: Literal["all", "train"] = key("The samples that the map and its scaling see.", "train")
    noise_range: list[Number] | None = key(
        "What test noise treats as 0 to 1. By default, each feature's range.",
        min_length=2,
        max_length=2,
    )
    explain: Params | None = key("Options of the explainer.")
    methods: dict[str, Params] = key("Changes to method entries, by id.", {})


class DatasetSpec(Spec):
    """One dataset, built in or a user's. docs/tables.md explains the keys."""

    title: str | None = key("The name in reports.")
    credit: str = key("Who made the data, and under which terms.", "")
    omics: str = key("The kind of measurements, such as proteomics.", "")
    caveat: str = key("A reason for doubt that the files do not show. It becomes a warning.", "")
    base: str | None = key("Another dataset, whose keys hold where this entry has none.")

    # Where the values are
    table: OneOrMore[File] = key(
        "The measurements. Several files are stacked, and the column `file` tells them apart.",
        [],
        min_length=1,
    )
    geo: Accession | None = key("A GEO series to download, in place of `table`.")
    firehose: list[Cohort] = key("TCGA cohorts to download, in place of `table`.", [], min_length=1)
    sklearn: Literal["breast_cancer", "digits", "iris", "wine"] | None = key(
        "A set that comes with scikit-learn, in place of `table`."
    )
    blocks: dict[Id, dict[str, Any]] = key(
        "In place of `table`: omics layers, each with the keys that differ from the entry's.",
        {},
        min_length=2,
    )
    download: dict[InnerPath, Download] = key(
        "Addresses of files that the other keys name as folder/file, by folder.", {}
    )

    # How to read them
    sheet: Name | None = key("The sheet of a workbook that has several.")
    header: Position | str | None = key("The table's header: its row's number, or its first cell.")
    long: Long | None = key("The columns of a table with a row for each sample and feature.")
    value_column: Position | str | None = key(
        "Each file is one sample, and this column, by name or position, holds its values."
    )
    samples_in: Literal["rows", "columns"] | None = key(
        "How the table lies, where the labels or their ids do not show it."
    )
    id: Literal[False] | Names = key(
        "The column that names the rows (a list if the files differ), or false for none.", []
    )
    decimal: Literal[".", ","] | None = key("The decimal mark, where 1.234 could be either.")
    id_pattern: str | None = key(
        "A regular expression whose first group is the id within a sample's name in the table."
    )
    sample_pattern: str = key(
        "A regular expression. Only names in which it is found are samples.", ""
    )
    missing: Names = key('Further values that mean "not measured". Text may hold wildcards.', [])
    duplicates: Literal["refuse", "first", "sum", "mean", "number"] = key(
        "What to do with a sample or feature name that occurs again.", "refuse"
    )
    format: str | None = key(
        "A dialect such as maxquant, which is otherwise recognised; `plain` for none. Or the "
        "reader of a built-in set whose files are no ordinary tables."
    )
    task: str = key("With `format: smith`, the task, such as BRCA_stage.", "")

    # Labels and samples
    labels: OneOrMore[File] = key(
        "The file of labels, if they are not in `table`.", [], min_length=1
    )
    label: Name | None = key("The column of classes.")
    label_pattern: str | None = key(
        "A regular expression whose first group is the label. No match is no label."
    )
    classes: (
        Annotated[list[Name], Field(min_length=2, strict=False)]
        | Annotated[dict[Name, Names], Field(min_length=2)]
        | None
    ) = key("The labels to keep, or each class with its labels. Of two, the last is positive.")
    join_on: Name | None = key(
        "The table's column that the label file's ids match, if not the sample ids."
    )
    join_on_prefix: bool = key(
        "The label file has a row a patient, and each sample's id starts with its patient's.", False
    )
    labels_in_order: bool = key(
        "Downloaded labels have no ids, and follow the order of the samples.", False
    )
    allow_unmatched: bool = key("Go on although each file has ids that the other lacks.", False)
    where: dict[Name, Names] = key(
        "Keep only samples with one of these values in each of these columns.", {}
    )

    # Holding out
    group: Name | Annotated[list[Name], Field(min_length=1)] | None = key(
        "The column of patients, whom no fold splits, or several that name them together; false "
        "if samples are independent."
    )
    group_pattern: str | None = key(
        "A regular expression whose groups are the part of `group` that names the patient."
    )
    one_per_group: bool = key("Keep only each group's first sample, by id.", False)
    folds: Name | None = key("The column of your own folds.")
    leave_out: Name | None = key("The column of cohorts to leave out in turn.")
    test: FixedTestSet | None = key("One fixed test set.")
    validation: dict[Id, dict[str, Any]] = key(
        "Cohorts to test the final models on, each with the keys that differ from the entry's.", {}
    )

    # What else is known of the samples
    covariates: Names = key("Columns such as age and sex, which are never features.", [])
    batch: Name | None = key("The column of sites, plates or runs.")

    # Features
    drop: Names = key("Columns or rows of the table to leave out; * and ? are wildcards.", [])
    drop_constant: bool = key("Leave out the features that have one value in all samples.", False)
    drop_where: dict[Name, Names] = key(
        "Leave out the file's rows that have one of these values in one of these columns.", {}
    )
    rank: Rank | None = key("Of taxa that are listed beside their parents, the rank to keep.")
    display_column: Names = key("The column of the names under which features are shown.", [])
    display_names: File | None = key("A file of features and the names under which they are shown.")
    keep: Names = key("Real features that look like an id or the label.", [])
    features: File | None = key("A file that lists the only features to use.")
    feature_pattern: str = key(
        "A regular expression. Only names in which it is found are features.", ""
    )
    feature_groups: File | None = key(
        "A file of features and their groups, which become the channels."
    )
    feature_facts: Names = key(
        "With samples in columns, columns that describe features and are to be recorded.", []
    )
    permute: Integer | None = key("The seed of one fixed shuffle of the features.", ge=0)
    transform: OneOrMore[Transform] = key("What to do to each sample's values, in order.", [])
    min_detected: Number | None = key(
        "In each fold, keep the features that are neither missing nor 0 in this share of samples.",
        gt=0,
        le=1,
    )
    impute: Imputation = key("What replaces a missing value, learnt in each fold.", "median")
    max_features: Integer | None = key(
        "In each fold, keep this many features, those of highest training variance.", ge=1
    )
    min_variance: Number | None = key(
        "In each fold, keep the features whose training variance is above this.", ge=0
    )

    # Further use
    unlabelled: File | None = key("Further samples to fit the maps on.")
    predict: FilePath | None = key("A table of new samples to score with the final models.")
    extrapolate: bool = key(
        "Score new samples even if they are nearly empty or far from all training samples.", False
    )
    layout: Params = key("Parameters of this dataset's maps.", {})
    pictures_only: bool = key("Draw the map and train nothing.", False)
    expect: Expected = Field(default_factory=Expected, description="What preparing must give.")
    published: Published | None = key("Without it, the dataset refuses the published protocol.")

    @property
    def preparation(self) -> Self:
        """The entry without the keys that leave its prepared table as it is."""
        blocks = {
            name: {key: value for key, value in own.items() if key not in AFTER_PREPARING}
            for name, own in self.blocks.items()
        }
        return self.replace(**dict.fromkeys(AFTER_PREPARING), blocks=blocks or None)

    @property
    def block_entries(self) -> dict[str, Self]:
        return self._parts("blocks", block_keys)

    @property
    def cohort_entries(self) -> dict[str, Self]:
        return self._parts("validation", cohort_keys)

    @property
    def block_filters(self) -> tuple[BlockFilters, ...]:
        return tuple(
            BlockFilters(name, block.detection, block.max_features, block.min_variance)
            for name, block in self.block_entries.items()
        )

    @property
    def transforms(self) -> list[Transform]:
        """The steps for the whole table: ``transform``, or else each block's."""
        if not self.blocks:
            return self.transform
        return [
            step.model_copy(update={"block": name})
            for name, block in self.block_entries.items()
            for step in block.transform
            if step.block in (None, name)
        ]

    def _parts(self, key: str, keys_of: Callable[[Keys, Keys], Keys]) -> dict[str, Self]:
        parts = {}
        for name, own in getattr(self, key).items():
            try:
                parts[name] = self.parse(keys_of(self.to_dict(), own))
            except ValueError as error:
                why = re.sub(r"^Config(, at|:) ", "", str(error))
                raise ValueError(f"in `{key}.{name}`, {why}") from None
        return parts

    @property
    def detection(self) -> Detection | None:
        if self.min_detected is None and self.impute == "median":
            return None
        logs = [(step.name, step.pseudocount) for step in self.transform if step.name in LOGARITHMS]
        return Detection(self.min_detected, self.impute, *(logs[-1] if logs else (None, 0)))

    @property
    def has_built_in_format(self) -> bool:
        return self.format in BUILT_IN_FORMATS

    @property
    def id_columns(self) -> list[Name]:
        return self.id or []

    @property
    def group_columns(self) -> list[Name]:
        if self.group is None or self.group is False:
            return []
        return self.group if isinstance(self.group, list) else [self.group]

    @property
    def sample_columns(self) -> dict[str, Name]:
        """The columns that describe samples, by the key that names each."""
        named = {
            "label": self.label,
            "group": next(iter(self.group_columns), None),
            **{f"group: {column}": column for column in self.group_columns[1:]},
            "folds": self.folds,
            "leave_out": self.leave_out,
            "join_on": self.join_on,
            "test": self.test.column if self.test else None,
            "batch": self.batch,
            **{f"covariates: {column}": column for column in self.covariates},
            **{f"where: {column}": column for column in self.where},
        }
        return {name: column for name, column in named.items() if column is not None}

    @model_validator(mode="before")
    @classmethod
    def _normalise(cls, given: Any) -> Any:
        """Drop the keys that are null, and move those that filter into any blocks."""
        if not isinstance(given, Mapping):
            return given
        keys = {name: value for name, value in given.items() if value is not None}
        return with_filters_in_blocks(keys) if are_parts(keys.get("blocks")) else keys

    @field_validator("table")
    @classmethod
    def _expand_wildcards(cls, files: list[File]) -> list[File]:
        return [
            file.model_copy(update={"path": path})
            for file in files
            for path in matching_paths(file.path)
        ]

    @field_validator("group_pattern", "id_pattern")
    @classmethod
    def _check_pattern(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{pattern!r} is no regular expression: {error}.") from None
        return pattern

    @field_validator("firehose")
    @classmethod
    def _refuse_repeated_cohorts(cls, cohorts: list[str]) -> list[str]:
        if len(set(cohorts)) < len(cohorts):
            raise ValueError(f"{cohorts} names a cohort twice.")
        return cohorts

    @model_validator(mode="after")
    def _check_dependent_keys(self) -> Self:
        if self.one_per_group and "group" not in self.sample_columns:
            raise ValueError("`one_per_group` needs a column under `group`.")
        if self.group_pattern is not None and not self.group_columns:
            raise ValueError("`group_pattern` needs a column under `group`, such as `sample`.")
        if self.labels_in_order and not (self.labels and self.download):
            raise ValueError(
                "`labels_in_order` is for public files under `labels` and `download`, whose "
                "checksums fix their order. Give your own label file a column of sample ids."
            )
        if self.long and self.value_column is not None:
            raise ValueError("give `long` or `value_column`, not both.")
        if self.join_on is not None and not self.labels:
            raise ValueError("`join_on` needs a file under `labels`.")
        if (found := self.detection) and found.impute == "zero" and not found.has_zero:
            raise ValueError(
                f"`impute: zero` has no value under this `{found.log}`. Use `half_minimum`."
            )
        return self

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if "all" in self.blocks:
            raise ValueError("`all` stands for all blocks together. Give the block another name.")
        if self.blocks and self.feature_groups:
            raise ValueError("`blocks` are the groups of features. Remove `feature_groups`.")
        _ = self.block_entries, self.cohort_entries
        return self
