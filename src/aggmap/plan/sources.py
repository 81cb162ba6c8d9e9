"""What a dataset's results were made from, kept beside them in case Snakemake's records are lost.

Those records tell which stage an edit reaches. These tell only whether anything changed.
"""

import json
from pathlib import Path

from aggmap.files import atomic_write
from aggmap.plan.digest import file_digest, library_digest
from aggmap.plan.plan import Plan, dataset_files, layout_files, measurement_files, method_files
from aggmap.spec.cell import Task


def record_sources(plan: Plan, *, replace: bool) -> None:
    for task in plan.prepared.values():
        file = _record_file(plan, task)
        if replace or not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(file) as partial:
                partial.write_text(json.dumps(_sources(plan, task)))


def sources_changed(plan: Plan, task: Task) -> bool:
    """Whether the library, or a user's file that was used then and is used now, is different."""
    if not (file := _record_file(plan, task)).exists():
        return False
    recorded = json.loads(file.read_text())
    return any(recorded.get(name, now) != now for name, now in _sources(plan, task).items())


def _record_file(plan: Plan, task: Task) -> Path:
    return Path(plan.paths.data(task)).with_suffix(".sources")


def _sources(plan: Plan, task: Task) -> dict[str, str]:
    files = dataset_files(task)
    for cell in plan.cells.values():
        if cell.task.dataset == task.dataset:
            files += method_files(cell) + (layout_files(cell.map_fit) if cell.map_fit else [])
    for measurement in plan.measurements.values():
        if measurement.cell.task.dataset == task.dataset:
            files += measurement_files(measurement)
    return {"": library_digest(plan.workflow), **{file: file_digest(file) for file in files}}
