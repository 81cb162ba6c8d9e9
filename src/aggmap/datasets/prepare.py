"""From a dataset entry, built in or the user's, to the `Dataset` that all later stages read."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.datasets.blocks import block_of, each_block, read_blocks
from aggmap.datasets.builtin.firehose import read_firehose
from aggmap.datasets.builtin.smith import ensembl_ids, read_smith
from aggmap.datasets.builtin.unnamed import read_sklearn, read_unnamed
from aggmap.datasets.classes import choose_samples
from aggmap.datasets.covariates import read_batches, read_covariates
from aggmap.datasets.design import check_test_sets, read_folds, read_groups, row_digests
from aggmap.datasets.features import display_names, feature_groups, listed_features
from aggmap.datasets.in_order import name_in_order, read_unnamed_labels
from aggmap.datasets.join import join_labels, read_labels
from aggmap.datasets.leaks import refuse_leaks
from aggmap.datasets.missing import blank_codes, missing_codes
from aggmap.datasets.opening import (
    open_labels,
    open_tables,
)
from aggmap.datasets.parsing.limits import explain_memory_error
from aggmap.datasets.parsing.sheet import NUMBERED
from aggmap.datasets.record import Dataset
from aggmap.datasets.samples import Samples
from aggmap.datasets.separation import warn_of_lone_separators
from aggmap.datasets.sources import (
    firehose_path,
    geo_path,
    local_files,
    locate,
    remote_files,
)
from aggmap.datasets.stacking import read_tables
from aggmap.datasets.suspicions import find_suspicions
from aggmap.datasets.tables import read_known_features
from aggmap.datasets.transforms import apply_transform
from aggmap.datasets.validation import (
    about_cohort,
    check_cohort,
    keep_shared_features,
    match_classes,
)
from aggmap.errors import InputError, listing
from aggmap.files import sha256_of
from aggmap.spec.dataset import DatasetSpec, Expected, matching_paths
from aggmap.spec.parts import SOURCES


def prepare(entry: DatasetSpec, downloads: Path) -> Dataset:
    """Read, check and transform a dataset. No value depends on another sample's.

    Parameters
    ----------
    entry : DatasetSpec
        With ``base`` resolved. docs/tables.md lists the keys.
    downloads : Path
        The folder that holds the entry's `sources.remote_files`.

    Examples
    --------
    >>> prepare(DatasetSpec(sklearn="breast_cancer", label="label"), Path()).table.shape
    (569, 30)
    """
    with explain_memory_error(listing([*local_files(entry), *remote_files(entry)], 3)):
        return _prepare(entry, downloads)


def _prepare(entry: DatasetSpec, downloads: Path) -> Dataset:
    samples, labels, classes = _read_labelled(entry, downloads)
    if entry.caveat:
        samples.warnings.append(entry.caveat)
    if entry.drop_constant:
        _drop_constant_features(samples)
    suspicions: list[str] = []
    for block, own in each_block(samples, entry):
        if own.table and not own.has_built_in_format:
            refuse_leaks(block, labels, own)
            warn_of_lone_separators(block, labels, own)
            suspicions += [it for it in find_suspicions(block, labels, own) if it not in suspicions]
    if entry.permute is not None:
        order = np.random.RandomState(entry.permute).permutation(samples.values.shape[1])
        samples.values = samples.values.iloc[:, order]
    n_features = samples.values.shape[1]
    cohorts = _read_cohorts(entry, downloads, samples, classes) if entry.validation else {}

    table = _transformed(samples.values, entry, samples.source)
    design, folds = read_folds(samples, entry)
    if folds is not None:
        check_test_sets(samples, labels, folds)
    groups = read_groups(samples, entry, table, folds)
    _check_expected(table, labels, entry.expect, samples.source)
    channels = locate(entry.feature_groups, entry, downloads) if entry.feature_groups else None
    unlabelled = _read_unlabelled(entry, downloads, table, cohorts.values(), samples)
    if len(empty := table.columns[table.isna().all()]):
        samples.notes.append(f"These features have no value in any sample: {listing(empty, 5)}.")
    blocks = block_of(table.columns) if entry.blocks else None
    shown = samples.display_names
    dataset = Dataset(
        table=table,
        labels=labels.to_numpy(str),
        classes=classes,
        groups=None if groups is None else groups.to_numpy(str),
        design=design,
        folds=None if folds is None else folds.to_numpy(str),
        batches=read_batches(samples, entry),
        covariates=read_covariates(samples, entry),
        feature_groups=feature_groups(*channels, table.columns) if channels else blocks,
        unlabelled=unlabelled,
        notes=samples.notes + suspicions,
        suspicions=suspicions,
        dialects=samples.dialects,
        display_names={it: shown[it] for it in table.columns.tolist() if it in shown},
        names_as_written=samples.names_as_written,
        warnings=samples.warnings,
        checksums=_checksums(entry, downloads) | samples.checksums,
        image_shape=samples.image_shape,
        feature_facts=samples.feature_facts,
        missing_codes=samples.missing_codes,
        validation=cohorts,
        n_lost_features=n_features - table.shape[1],
    )
    for name, own in entry.cohort_entries.items():
        with about_cohort(name):
            check_cohort(dataset, name, entry, own)
    return dataset


def _read_labelled(
    entry: DatasetSpec,
    downloads: Path,
    optional: Sequence[str] = (),
    may_lack_classes: bool = False,
) -> tuple[Samples, pd.Series, tuple[str, ...]]:
    """The samples that the entry keeps, their labels and the classes."""
    if entry.blocks:  # any of the tables may hold a column that describes the samples
        optional = [*optional, *map(str, entry.sample_columns.values())]
    read = partial(_read, downloads=downloads, optional=optional)
    samples = read_blocks(entry, read) if entry.blocks else read(entry)
    samples.set_aside(samples.values.isna().all(axis=1), "without any value")
    return samples, *choose_samples(samples, entry, may_lack_classes)


def _read_cohorts(
    entry: DatasetSpec, downloads: Path, samples: Samples, classes: tuple[str, ...]
) -> dict[str, Dataset]:
    """The validation cohorts. ``samples`` loses the features that one of them lacks."""
    # What is no feature of the dataset is none in a cohort, whether or not it has that column.
    unused = [str(name) for name in (*entry.drop, *entry.sample_columns.values())]
    entries, read, cohorts = entry.cohort_entries, {}, {}
    for name, own in entries.items():
        with about_cohort(name):
            own_features = own.replace(drop=[*own.drop, *unused])
            read[name] = _read_labelled(own_features, downloads, unused, len(classes) > 2)
    keep_shared_features(samples, {name: cohort for name, (cohort, *_) in read.items()}, entry)
    for name, (cohort, labels, own_classes) in read.items():
        with about_cohort(name):
            table = _transformed(cohort.values, entries[name], cohort.source)
            groups = read_groups(cohort, entries[name], table, None)
            patients = None if groups is None else groups.to_numpy(str)
            made = Dataset(table, labels.to_numpy(str), own_classes, patients)
            cohorts[name] = match_classes(made, classes, "classes" in entry.validation[name])
        samples.notes += [f"Validation cohort {name!r}: {note}" for note in cohort.notes]
        samples.warnings += [f"Validation cohort {name!r}: {it}" for it in cohort.warnings]
    return cohorts


def read_new_samples(
    entry: DatasetSpec, features: Sequence[str], first_names: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Read the entry's ``predict`` table, which may lie either way round.

    ``first_names`` is as in `read_known_features`.

    Returns
    -------
    DataFrame of shape (n_samples, len(features))
        float32 and not transformed.
    """
    assert entry.predict
    with explain_memory_error(entry.predict):
        files = [(Path(path), entry.sheet) for path in matching_paths(entry.predict)]
        tables = open_tables(files, entry)
        return pd.concat([read_known_features(it, features, first_names) for it in tables])


def _read(
    entry: DatasetSpec, downloads: Path, optional: Sequence[str], known: pd.DataFrame | None = None
) -> Samples:
    """``known`` is another block's metadata, which then stands in for a label file."""
    if sum(bool(getattr(entry, key)) for key in SOURCES) != 1 or entry.label is None:
        raise InputError(f"A dataset needs `label` and exactly one of {listing(SOURCES)}.")
    tables = [locate(file, entry, downloads) for file in entry.table]
    label_files = [locate(file, entry, downloads) for file in entry.labels]
    if entry.has_built_in_format and entry.format != "smith":
        paths = ([path for path, _ in files] for files in (tables, label_files))
        return read_unnamed(str(entry.format), *paths)

    def choose(features: pd.Index) -> list[str]:
        if not entry.features:
            return features.tolist()
        path, sheet = locate(entry.features, entry, downloads)
        if entry.format == "smith":
            return ensembl_ids(path, features)
        return listed_features(path, sheet, features)

    label_tables, labels = open_labels(label_files, entry), known
    if label_tables and known is None:
        sheets = [table.sheet for table in label_tables]
        in_order = entry.labels_in_order
        labels = read_unnamed_labels(sheets) if in_order else read_labels(label_tables, entry)
    if entry.firehose:
        archives = {cohort: downloads / firehose_path(cohort) for cohort in entry.firehose}
        samples = read_firehose(archives, choose)
    elif entry.sklearn:
        samples = read_sklearn(entry.sklearn)
    elif entry.format == "smith":
        samples = read_smith(tables[0][0], entry.task)
    else:
        tables = [(downloads / geo_path(entry.geo), None)] if entry.geo else tables
        samples = read_tables(open_tables(tables, entry), label_tables, labels, entry, optional)
    if entry.format == "smith" or entry.firehose or entry.sklearn:
        samples.missing_codes = missing_codes(entry)
        samples.values = blank_codes(samples.values, samples.missing_codes)
    if entry.features:
        samples.values = samples.values[choose(samples.values.columns)]
    if entry.display_names:
        file = locate(entry.display_names, entry, downloads)
        samples.display_names |= display_names(*file, samples.values.columns)
    if labels is not None and known is None:
        labels = name_in_order(labels, samples) if entry.labels_in_order else labels
        join_labels(samples, labels, label_tables, entry)
    return samples


def _drop_constant_features(samples: Samples) -> None:
    """No fold could learn from them, so leaving them out of all folds at once leaks nothing."""
    gaps = samples.values.isna()
    varies = (samples.values.min() < samples.values.max()) | (gaps.any() & ~gaps.all())
    if not varies.any():
        raise InputError(f"{samples.source}: `drop_constant` leaves no feature.")
    if not varies.all():
        samples.notes.append(f"Left out {(~varies).sum():,} features that never vary.")
        samples.values = samples.values.loc[:, varies]


def _transformed(values: pd.DataFrame, entry: DatasetSpec, source: str) -> pd.DataFrame:
    try:
        return apply_transform(values, entry.transforms)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _read_unlabelled(
    entry: DatasetSpec,
    downloads: Path,
    table: pd.DataFrame,
    cohorts: Iterable[Dataset],
    samples: Samples,
) -> pd.DataFrame | None:
    """The further samples, less any of ``table`` or ``cohorts``: no map may see a test sample."""
    if not entry.unlabelled:
        return None
    (file,) = open_tables([locate(entry.unlabelled, entry, downloads)], entry)
    values = read_known_features(file, list(table), samples.names_as_written)
    values = blank_codes(values, samples.missing_codes)
    extra = _transformed(values, entry, file.sheet.source)
    tested = pd.concat([table, *(cohort.table for cohort in cohorts)])
    same_id = extra.index.isin(tested.index) & ~extra.index.str.fullmatch(NUMBERED)
    labelled = same_id | row_digests(extra).isin(row_digests(tested))
    if labelled.any():
        where = "the table or a validation cohort" if entry.validation else "the table"
        samples.notes.append(
            f"Left out {labelled.sum():,} unlabelled samples that are also in {where}."
        )
    return None if labelled.all() else extra[~labelled]


def _check_expected(table: pd.DataFrame, labels: pd.Series, expect: Expected, source: str) -> None:
    counts = {name: int(count) for name, count in sorted(labels.value_counts().items())}
    found = {"samples": table.shape[0], "features": table.shape[1], "classes": counts}
    for key, wanted in expect.to_dict().items():
        if key == "classes":
            wanted = {str(name): count for name, count in wanted.items()}
        if found[key] != wanted:
            raise InputError(
                f"{source} gives {key}: {found[key]}, but the entry expects {wanted}. If the "
                "files or the entry were changed on purpose, change `expect` too."
            )


def _checksums(entry: DatasetSpec, downloads: Path) -> dict[str, str]:
    paths = {name: downloads / name for name in remote_files(entry)}
    paths |= {name: Path(name) for name in local_files(entry)}
    return {name: sha256_of(path) for name, path in paths.items() if path.is_file()}
