import re
import subprocess
import sys
from collections import Counter

import pytest


class Project:
    """A user's working directory, in which the workflow is run as a user would run it."""

    def __init__(self, root, folder):
        self.root, self.folder = root, folder
        self.results = folder / "results" / "study"

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def command(self, *arguments, cores=2):
        config = self.folder / "config.yaml"
        return [
            *(sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores)),
            *("--snakefile", self.root / "Snakefile", "--directory", self.folder),
            *(("--configfile", config) if config.exists() else ()),
        ]

    def run(self, *arguments, fails=False, cores=2):
        command = self.command(*arguments, cores=cores)
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert (done.returncode != 0) == fails, output
        return output

    def pending(self):
        """How many jobs of each rule a run would start."""
        return Counter(re.findall(r"^(?:local)?rule (\w+):", self.run("--dry-run"), re.MULTILINE))


@pytest.fixture
def project(root, tmp_path):
    folder = tmp_path / "étude 1"
    folder.mkdir()
    return Project(root, folder)


@pytest.fixture
def with_table(project, make_dataset):
    """The project with a table, its labels in another order, and new samples."""
    dataset = make_dataset(48, classes=("viral", "bacterial"))
    table = 2 ** dataset.table.rename_axis("id")
    table.to_csv(project.folder / "table.csv")
    table.assign(diagnosis=dataset.labels)[["diagnosis"]][::-1].to_csv(
        project.folder / "labels.csv"
    )
    new = 2 ** make_dataset(6, seed=1).table.add_prefix("new", axis=0)
    new.iloc[:, ::-1].to_csv(project.folder / "new.csv")
    return project
