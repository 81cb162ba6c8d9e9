"""The CPU time of a whole run, from the methods' declared costs."""

from collections import Counter

from aggmap.plan import sizing
from aggmap.plan.plan import Plan
from aggmap.spec.cell import Cell


def cpu_seconds(plan: Plan) -> Counter[str]:
    """By method, or "maps". An ensemble and a user's own rule count for nothing."""
    size = plan.paths.size

    def fold_seconds(cell: Cell) -> float:
        return 0 if cell.method.rule else sizing.fold_seconds(cell, size(cell.task))

    def n_folds(cell: Cell) -> int:
        return sizing.n_folds(cell.task, size(cell.task))

    seconds: Counter[str] = Counter()
    finals = {(cell.task.dataset, cell.key) for run in plan.runs for cell in run.final}
    for key, cell in plan.cells.items():
        if not cell.members:
            seconds[cell.name] += round((n_folds(cell) + (key in finals)) * fold_seconds(cell))
    for each in plan.measurements.values():
        study, cell = each.study, each.cell
        if study.n_reruns:
            needed = study.n_reruns * sizing.rerun_seconds(cell, size(cell.task))
        else:
            n_fits = study.relative_cost * (n_folds(cell) if each.by_fold else 1)
            needed = n_fits * fold_seconds(cell)
        seconds[cell.name] += round(needed)
    for fit in plan.map_fits.values():
        n_maps = sizing.n_maps(fit, size(fit.task))
        seconds["maps"] += round(n_maps * sizing.map_seconds(fit.task, size(fit.task)))
    return seconds
