"""What is built in, as the rows that ``aggmap list`` prints."""

from pathlib import Path

from aggmap.errors import listing
from aggmap.plan.catalogue import Catalogue
from aggmap.studies import STUDIES


def datasets(workflow: Path) -> list[dict[str, object]]:
    catalogue = Catalogue(workflow, {})
    rows: list[dict[str, object]] = []
    for id in catalogue.built_in["dataset"]:
        entry = catalogue.dataset(id, "strict")
        sizes = {"samples": entry.expect.samples, "features": entry.expect.features}
        rows.append({"dataset": id, **sizes, "title": entry.title})
    return rows + [
        {"dataset": name, "title": f"A group: {listing(ids, most=3)}"}
        for name, ids in catalogue.groups.items()
    ]


def methods(workflow: Path) -> list[dict[str, object]]:
    catalogue = Catalogue(workflow, {})
    ids = catalogue.built_in["method"]
    return [{"method": id, "title": catalogue.method_entry(id).title} for id in ids]


def studies(workflow: Path) -> list[dict[str, object]]:
    return [{"study": id, "question": study.words.question} for id, study in STUDIES.items()]
