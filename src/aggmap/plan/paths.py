"""Where a run keeps its intermediate files: patterns for rules, and their filled-in forms."""

from pathlib import Path

from aggmap.datasets.sources import remote_files
from aggmap.plan.experiments import Measurement
from aggmap.plan.sizing import cell_parts, map_parts, rerun_parts, tuning_parts
from aggmap.plan.task_size import task_size
from aggmap.spec.cell import Cell, MapFit, Task
from aggmap.spec.digest import settings_digest
from aggmap.spec.sizes import WHOLE_PART, Part, TaskSize

DOWNLOADS = Path("downloads")


class WorkPaths:
    """Each ``key`` is a digest of all the settings behind the file."""

    def __init__(self, work: Path):
        self.root = work.as_posix()
        cell = "{dataset}/{method}/{key}"
        self.RECEIPTS = f"{self.root}/downloads"
        self.RECEIPT = f"{self.RECEIPTS}/{{dataset}}/{{key}}.verified"
        self.DATA = f"{self.root}/data/{{dataset}}/{{key}}.dataset"
        self.SPLITS = f"{self.root}/splits/{{dataset}}/{{key}}.tsv"
        self.SIZE = f"{self.root}/splits/{{dataset}}/{{key}}.size.json"
        self.CHECKED = f"{self.root}/inputs.checked"
        self.MAPS = f"{self.root}/maps/{{dataset}}/{{key}}/{{part}}"
        self.TUNED = f"{self.root}/tuning/{cell}/{{part}}/{{fits}}"
        self.FOLDS = f"{self.root}/cells/{cell}/{{part}}"
        self.MEASURED = f"{self.root}/{{study}}/{cell}/{{options}}/{{part}}"
        self.FINAL = f"{self.root}/final/{cell}.model"
        self.NEW_SAMPLES = f"{self.root}/final/{cell}/{{options}}.tsv"
        self.LEADING_FEATURES = f"{self.root}/final/{cell}/{{options}}.features.tsv"
        self.EXCHANGE = f"{self.root}/exchange/{cell}/{{fold}}"
        self.IMPORTED = f"{self.root}/cells/{cell}/imported"

    def receipts(self, task: Task) -> list[str]:
        """None for a dataset that downloads nothing."""
        receipt = self.RECEIPT.format(dataset=task.dataset, key=task.data_key)
        return [receipt] if remote_files(task.entry) else []

    def data(self, task: Task) -> str:
        return self.DATA.format(dataset=task.dataset, key=task.data_key)

    def splits(self, task: Task) -> str:
        return self.SPLITS.format(dataset=task.dataset, key=task.key)

    def size(self, task: Task) -> TaskSize:
        return task_size(task, self.SIZE.format(dataset=task.dataset, key=task.key))

    def maps(self, map_fit: MapFit | None) -> list[str]:
        if map_fit is None:
            return []
        wildcards = {"dataset": map_fit.task.dataset, "key": map_fit.key}
        parts = map_parts(map_fit, self.size(map_fit.task))
        return [self.MAPS.format(**wildcards, part=part) for part in parts]

    def tuned(self, cell: Cell, part: str) -> list[str]:
        """The inner fits of a part's folds, where they are long enough for jobs of their own."""
        shares = tuning_parts(cell, self.size(cell.task))
        return [self.of(self.TUNED, cell, part=part, fits=fits) for fits in shares]

    def folds(self, cell: Cell) -> list[str]:
        """Folders that together hold one folder for each outer fold."""
        if cell.method.rule:
            return [self.of(self.IMPORTED, cell)]
        return [self.of(self.FOLDS, cell, part=part) for part in self._parts(cell)]

    def measured(self, measurement: Measurement) -> list[str]:
        """A folder for each job that trained the cell's folds or shares reruns, or else one."""
        cell, name, key = measurement.cell, measurement.study.name, measurement.key
        parts = self._parts(cell) if measurement.by_fold else [WHOLE_PART]
        if n_reruns := measurement.study.n_reruns:
            parts = rerun_parts(cell, self.size(cell.task), n_reruns)
        return [self.of(self.MEASURED, cell, study=name, options=key, part=part) for part in parts]

    def final(self, cell: Cell) -> str:
        return self.of(self.FINAL, cell)

    def new_samples(self, cell: Cell) -> str:
        return self.of(self.NEW_SAMPLES, cell, options=settings_digest(cell.task.entry.predict))

    def leading_features(self, cell: Cell) -> str:
        options = settings_digest(cell.task.entry.predict)
        return self.of(self.LEADING_FEATURES, cell, options=options)

    def _parts(self, cell: Cell) -> list[Part]:
        return cell_parts(cell, self.size(cell.task))

    @staticmethod
    def of(pattern: str, cell: Cell, **more: object) -> str:
        return pattern.format(dataset=cell.task.dataset, method=cell.name, key=cell.key, **more)
