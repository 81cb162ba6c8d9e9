"""From a column of text to classes: which samples stay, and what each is called."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from math import inf

import pandas as pd

from aggmap.datasets.grouping import group_names
from aggmap.datasets.parsing.names import as_number, canonical_form, find_name, require_name
from aggmap.datasets.samples import Samples
from aggmap.datasets.vocabulary import means_no_label, reference_rank
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import DatasetSpec, Name


def choose_samples(
    samples: Samples, entry: DatasetSpec, may_lack_classes: bool
) -> tuple[pd.Series, tuple[str, ...]]:
    """Set aside the samples that the entry excludes. Return the others' labels and the classes."""
    for name, wanted in entry.where.items():
        column = samples.column(name, "where")
        others = ~column.isin(values_of(column, wanted, "where", samples.source))
        samples.set_aside(others, f"with {column.name} = {listing(column[others].unique(), 5)}")

    labels = _labels(samples, entry)
    samples.set_aside(labels == "", "without a label")
    labels = labels[labels != ""]
    where = f"{samples.source}, column {labels.name!r}"
    if entry.classes is None:
        labels = _without_unknown(samples, labels, entry)
        _refuse_continuous(labels, where)
        class_of = {label: label for label in _in_default_order(set(labels))}
        _refuse_spelling_variants(labels, class_of, set(), where)
    else:
        class_of = _chosen_classes(entry.classes, labels, samples.source, may_lack_classes)
        _refuse_spelling_variants(labels, class_of, set(class_of), where)
        others = ~labels.isin(list(class_of))
        samples.set_aside(others, f"labelled {listing(sorted(set(labels[others])))}")

    if entry.one_per_group:
        groups = group_names(samples, entry)
        later = groups.sort_index().duplicated().reindex(groups.index)
        samples.set_aside(later, f"to leave one for each {groups.name}")

    labels = labels.loc[samples.metadata.index].map(class_of)
    classes = tuple(name for name in dict.fromkeys(class_of.values()) if (labels == name).any())
    if len(classes) < 2:
        found = f"only the class {classes[0]!r}" if classes else "no labels"
        raise InputError(f"{where} leaves {found}. Two classes are needed: check `label`.")
    if entry.classes is None:
        _add_class_notes(classes, samples)
    return labels, classes


def values_of(column: pd.Series, wanted: list[Name], key: str, source: str) -> list[str]:
    """The values of ``column`` that the entry lists under ``key``, each of which must occur."""
    present = column.unique().tolist()
    lack = f"{source}: column {column.name!r} has no value"
    return [require_name(value, present, key, lack) for value in wanted]


def _labels(samples: Samples, entry: DatasetSpec) -> pd.Series:
    labels = samples.column(entry.label, "label")
    if entry.label_pattern is None:
        return labels
    try:
        pattern = re.compile(entry.label_pattern)
    except re.error as error:
        raise InputError(f"`label_pattern` is not a regular expression: {error}.") from None
    part = min(pattern.groups, 1)
    return labels.map(lambda label: (found[part] or "") if (found := pattern.search(label)) else "")


def _without_unknown(samples: Samples, labels: pd.Series, entry: DatasetSpec) -> pd.Series:
    """Set aside the samples labelled "NA" or the like, before or after ``label_pattern``."""
    for column in (samples.column(entry.label, "label"), labels):
        present = column.loc[samples.metadata.index]
        distinct = present.unique().tolist()
        words = sorted(label for label in distinct if means_no_label(label, distinct))
        why = f"labelled {listing(words, 5)}, which means no label unless `classes` lists it"
        samples.set_aside(present.isin(words), why)
    return labels.loc[samples.metadata.index]


def _chosen_classes(
    classes: list[Name] | dict[Name, list[Name]], labels: pd.Series, source: str, may_lack: bool
) -> dict[str, str]:
    """Each label that stays, with its class, in the order of the classes."""
    present = labels.unique().tolist()
    lists = classes.values() if isinstance(classes, dict) else [classes]
    claimed = {find_name(it, present) for members in lists for it in members}
    unclaimed = [label for label in present if label not in claimed]

    def is_meant(member: Name) -> bool:
        """A cohort may lack grade 4, but a label that resembles an unclaimed one is a typo."""
        resembles = get_close_matches(str(member), unclaimed, cutoff=0.8)
        return bool(find_name(member, present) or resembles)

    if not isinstance(classes, dict):
        wanted = list(filter(is_meant, classes)) if may_lack else classes
        return {label: label for label in values_of(labels, wanted or classes, "classes", source)}
    class_of: dict[str, str] = {}
    for name, members in classes.items():
        meant = list(filter(is_meant, members))
        for label in values_of(labels, meant if meant or may_lack else members, "classes", source):
            if class_of.setdefault(label, str(name)) != str(name):
                raise InputError(f"`classes` puts {label!r} in two classes. Keep it in one.")
    return class_of


def _refuse_continuous(labels: pd.Series, where: str) -> None:
    distinct = set(labels)
    numbers = [as_number(label) for label in distinct]
    fractional = any(number is not None and not number.is_integer() for number in numbers)
    many = None not in numbers and len(distinct) > (5 if fractional else 20)
    if (many and labels.value_counts().median() < 10) or len(distinct) > max(5, len(labels) / 2):
        raise InputError(
            f"{where} has {len(distinct):,} different values among {len(labels):,} samples "
            f"({listing(labels.unique(), 4)}), so it looks like a measurement or an id, not "
            "like classes. Name another `label`, bin this one, or list the `classes`."
        )


def _refuse_spelling_variants(
    labels: pd.Series, class_of: Mapping[str, str], listed: set[str], where: str
) -> None:
    distinct = pd.Series(labels.unique())
    for _, group in distinct.groupby(distinct.map(canonical_form)):
        variants = sorted(group)
        if len(variants) > 1 and not listed.issuperset(variants) and class_of.keys() & variants:
            raise InputError(
                f"{where} has the labels {listing(variants)}, which differ only in how they are "
                f"written. Correct the file, or name each under `classes`: "
                f"`classes: {{{variants[0]!r}: {variants}, ...}}` merges them."
            )


def _in_default_order(labels: set[str]) -> list[str]:
    """A reference class first, so that it is not the positive one; then numbers; then words."""

    def place(label: str) -> tuple[int, float, str]:
        number = as_number(label)
        return reference_rank(label, labels), inf if number is None else number, label.casefold()

    return sorted(labels, key=place)


def _add_class_notes(classes: tuple[str, ...], samples: Samples) -> None:
    if len(classes) == 2:
        samples.notes.append(f"The positive class is {classes[1]!r}; `classes` sets the order.")
        return
    samples.warnings += [
        f"{name!r} is taken as a class. If it means unknown, list the others under `classes`."
        for name in classes
        if name.casefold() == "none"
    ]
