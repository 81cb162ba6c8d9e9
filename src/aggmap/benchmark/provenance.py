"""What a reader needs in order to repeat a run, or to doubt it."""

import platform
import re
import subprocess
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from aggmap.benchmark.splits import Splits
from aggmap.datasets.record import Dataset
from aggmap.plan.environment import installed_versions
from aggmap.plan.experiments import Trial
from aggmap.plan.specs import Entry


def describe_software() -> Entry:
    return {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "revision": _revision(),
        "processor": _processor(),
        "versions": {"python": platform.python_version(), **installed_versions()},
    }


def describe_dataset(trial: Trial, dataset: Dataset, splits: Splits) -> Entry:
    task = trial.task
    return {
        "id": task.dataset,
        "title": task.entry.title or task.dataset,
        "credit": task.entry.credit,
        "n_samples": len(dataset.table),
        "n_features": dataset.table.shape[1],
        "n_groups": len(set(dataset.group_ids)),
        "missing_share": float(dataset.table.isna().to_numpy().mean()),
        "classes": {name: int((dataset.labels == name).sum()) for name in dataset.classes},
        "design": dataset.design,
        "repeats": task.splitting.repeats,
        "outer": len(splits.outer) // task.splitting.repeats,
        "inner": len(set((splits.outer or [splits.whole])[0].inner)),
        "tune_by": trial.arms[0].cell.tune_by if trial.arms else None,
        "notes": dataset.notes,
        "warnings": dataset.warnings,
        "checksums": dataset.checksums,
        "pictures_only": not trial.arms,
        "entry": task.entry.to_dict(),
        "map": None,
        "examples": None,
    }


def describe_hardware(scores: Iterable[pd.DataFrame]) -> list[Entry]:
    """How many outer folds of each method were fitted with each backend and device."""
    folds: Counter[tuple[str, ...]] = Counter()
    for cell in scores:
        fits = cell[cell["device"] != ""].drop_duplicates(["repeat", "fold"])
        folds.update(zip(fits["method"], fits["backend"], fits["device"], strict=True))
    return [
        {"method": method, "backend": backend, "device": device, "n_folds": count}
        for (method, backend, device), count in folds.items()
    ]


def _revision() -> str | None:
    """The commit of the checkout that the library runs from, if it does."""
    checkout = Path(__file__).parents[3]
    if not (checkout / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.check_output(command, cwd=checkout, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _processor() -> str:
    """Linux names the model only in /proc."""
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    return named[1] if named else platform.processor()
