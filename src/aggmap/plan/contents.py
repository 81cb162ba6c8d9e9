"""What is built in, as the rows that ``aggmap list`` prints."""

from collections.abc import Iterable
from pathlib import Path

from aggmap.errors import InputError, listing, suggestion
from aggmap.plan.catalogue import Catalogue
from aggmap.studies import STUDIES

Rows = list[dict[str, object]]

_MOST_UNFOLDED = 5  # members of a group of datasets, or variants of a method


def rows_of(name: str, workflow: Path) -> Rows:
    """All of one kind with its large groups and families folded, or the members of one of those."""
    catalogue = Catalogue(workflow, {})
    families = _families(catalogue)
    if name == "datasets":
        return _datasets(catalogue)
    if name == "methods":
        return _methods(catalogue, families)
    if name == "studies":
        return [{"study": id, "question": study.words.question} for id, study in STUDIES.items()]
    if name in catalogue.groups:
        return _dataset_rows(catalogue, catalogue.groups[name])
    if name in families:
        return _method_rows(catalogue, [name, *families[name]])
    choices = ["datasets", "methods", "studies", *catalogue.groups, *families]
    raise InputError(f"There is no list {name!r}. {suggestion(name, choices)}")


def _datasets(catalogue: Catalogue) -> Rows:
    """A dataset has no row of its own if only large groups hold it."""
    groups = catalogue.groups
    large = {id for ids in groups.values() if len(ids) > _MOST_UNFOLDED for id in ids}
    small = {id for ids in groups.values() if len(ids) <= _MOST_UNFOLDED for id in ids}
    rows = _dataset_rows(
        catalogue, (id for id in catalogue.built_in["dataset"] if id not in large - small)
    )
    return rows + [
        {"dataset": name, "title": f"A group of {len(ids)}: {listing(ids, most=2)}"}
        for name, ids in groups.items()
    ]


def _dataset_rows(catalogue: Catalogue, ids: Iterable[str]) -> Rows:
    entries = {id: catalogue.dataset(id, "strict") for id in ids}
    return [
        {"dataset": id, "samples": it.expect.samples, "features": it.expect.features}
        | {"title": it.title}
        for id, it in entries.items()
    ]


def _families(catalogue: Catalogue) -> dict[str, list[str]]:
    """Each method that has many variants named after it, with those variants."""
    entries = catalogue.built_in["method"]
    variants = {
        base: [id for id, it in entries.items() if it.get("base") and id.startswith(f"{base}_")]
        for base in entries
    }
    return {base: ids for base, ids in variants.items() if len(ids) > _MOST_UNFOLDED}


def _methods(catalogue: Catalogue, families: dict[str, list[str]]) -> Rows:
    folded = {id for ids in families.values() for id in ids}
    rows = _method_rows(catalogue, (id for id in catalogue.built_in["method"] if id not in folded))
    for row in rows:
        if variants := families.get(str(row["method"])):
            row["title"] = f"{row['title']}, and {len(variants)} variants such as {variants[0]}"
    return rows


def _method_rows(catalogue: Catalogue, ids: Iterable[str]) -> Rows:
    return [{"method": id, "title": catalogue.method_entry(id).title} for id in ids]
