"""What each job imported and read, kept under ``work/jobs/`` by the path of its first output."""

import json
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Self

from aggmap.plan.digest import file_digest
from aggmap.plan.environment import name_and_version


@dataclass(frozen=True)
class JobRecord:
    """``folds`` names the outer folds in the output, and ``checksums`` the user's files read."""

    rule: str
    output: str
    inputs: list[str]
    dataset: str
    method: str
    folds: list[str]
    packages: dict[str, str]
    checksums: dict[str, str]

    @classmethod
    def load(cls, output: str) -> Self | None:
        """None for a file that no job of ours made."""
        file = _record_file(output)
        return cls(**json.loads(file.read_bytes())) if file.is_file() else None


def record_job(
    rule: str,
    output: str,
    inputs: Iterable[str],
    wildcards: Mapping[str, str],
    checksummed: Sequence[str] = (),
) -> None:
    """Call this when the job's work is done, and so all of its imports are."""
    record = JobRecord(
        rule,
        output,
        list(inputs),
        dataset=wildcards.get("dataset", ""),
        method=wildcards.get("method", ""),
        folds=sorted({path.stem for path in Path(output).glob("repeat*-fold*")}),
        packages=imported_packages(),
        checksums={name: file_digest(name) for name in checksummed},
    )
    file = _record_file(output)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(asdict(record)), encoding="utf-8")


def jobs_behind(outputs: Iterable[str]) -> Iterator[JobRecord]:
    """The jobs that made ``outputs``, those that made their inputs, and so on."""
    waiting = sorted(outputs)
    seen = set(waiting)
    while waiting:
        if record := JobRecord.load(waiting.pop()):
            yield record
            waiting += sorted(set(record.inputs) - seen)
            seen.update(record.inputs)


def imported_packages() -> dict[str, str]:
    """The version of Python and of each package that this process has imported.

    A module's metadata is read from the folder that it was imported from, so another copy
    elsewhere on the path is never credited. Without metadata, its ``__version__`` counts.
    """
    by_folder, versions = defaultdict(set), {}
    for name, module in list(sys.modules.items()):
        # Not getattr, with which a lazy module would import more.
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and "." not in name and name not in sys.stdlib_module_names:
            path = Path(file)
            by_folder[path.parents[1] if path.stem == "__init__" else path.parent].add(name)
    for folder, modules in by_folder.items():
        unclaimed = set(modules)
        for distribution in distributions(path=[str(folder)]):
            own = modules & _top_level_modules(distribution)
            if own and (found := name_and_version(distribution)):
                versions[found[0]] = found[1]
                unclaimed -= own
        for name in unclaimed:
            if isinstance(version := vars(sys.modules[name]).get("__version__"), str):
                versions["aggmap-bench" if name == "aggmap" else name] = version
    return {"python": platform.python_version(), **dict(sorted(versions.items()))}


def _top_level_modules(distribution: Distribution) -> set[str]:
    """As in `importlib.metadata.packages_distributions`, which takes a second for all packages."""
    listed = distribution.read_text("top_level.txt") or distribution.read_text("RECORD") or ""
    return set(re.findall(r"^\w+(?=[/.]|$)", listed, re.M))


def _record_file(output: str) -> Path:
    """Apart from the output, so that it outlives a temporary one and its folder."""
    parts = Path(f"{output}.json").parts
    return Path(*parts[:3], "jobs", *parts[3:])  # results/<name>/work/jobs/...
