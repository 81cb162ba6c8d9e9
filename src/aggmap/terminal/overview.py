"""What the target `check` shows: what was read, how it is split, and what the run will cost."""

from collections import Counter
from dataclasses import replace

from aggmap.benchmark.splits import Splits
from aggmap.datasets.record import Dataset
from aggmap.plan import limits
from aggmap.plan.estimate import cpu_seconds
from aggmap.plan.plan import Plan
from aggmap.spec.cell import Task
from aggmap.terminal.ending import WARNING
from aggmap.terminal.progress import duration

_DESIGNS = {
    "cv": "{n}-fold cross-validation",
    "folds": "{n} given folds",
    "cohorts": "{n} cohorts, each left out in turn",
    "fixed": "one fixed test set",
}
_MOST_NAMED = 5


def dataset_overview(task: Task, dataset: Dataset, splits: Splits) -> str:
    description = dataset.description
    facts = replace(description, suspicions=[]).lines()
    facts.append(f"Design:    {design_sentence(task, dataset, splits)}")
    warnings = [f"{WARNING}Dataset {task.dataset!r}: {text}" for text in description.suspicions]
    return "\n".join([f"Dataset {task.dataset!r}", *(f"  {fact}" for fact in facts), *warnings])


def design_sentence(task: Task, dataset: Dataset, splits: Splits) -> str:
    if not splits.outer:
        return "pictures only; nothing is trained"
    size, repeats = splits.size(dataset), len({fold.repeat for fold in splits.outer})
    design = _DESIGNS[dataset.design].format(n=size.outer)
    design += f", repeated {repeats} times" * (repeats > 1)
    design += ", with each group in one fold" * (size.samples > len(set(dataset.group_ids)))
    fewest, *_, most = sorted([len(fold.test) for fold in splits.outer] * 2)
    tested = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return (
        f"{design}, under `{task.protocol}`. {tested} samples are tested at a time, and settings "
        f"are tuned on {size.inner} inner folds."
    )


def cost_overview(plan: Plan) -> str:
    seconds: Counter[str] = cpu_seconds(plan)
    total = seconds.total()
    costly = [(name, part) for name, part in seconds.most_common(_MOST_NAMED) if part >= 60]
    shares = ", ".join(f"{name} {part / total:.0%}" for name, part in costly)
    memory = [limits.memory_mb([task], plan.paths) for task in plan.tasks.values()]
    memory += [
        limits.memory_mb(fit.prefit.pool or [fit.task], plan.paths, maps=True)
        for fit in plan.map_fits.values()
    ]
    lines = [
        "The whole run, roughly",
        f"  Methods:   {', '.join(plan.methods) or 'none'}",
        f"  CPU time:  {duration(total)}{f' ({shares})' * (len(seconds) > 1 and bool(costly))}",
        f"  Memory:    up to {max(memory) / 1000:.1f} GB for each of --cores",
    ]
    if unknown := [name for name, entry in plan.methods.items() if entry.rule]:
        lines.append(f"  Note:      That leaves out the rules of {', '.join(unknown)}.")
    return "\n".join(lines)
