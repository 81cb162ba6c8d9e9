import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter

import pandas as pd
import pytest

from aggmap.tsv import read_tsv


class Project:
    """A user's working directory, in which the workflow is run as a user would run it."""

    def __init__(self, root, folder):
        self.root, self.folder = root, folder
        self.snakefile = root / "Snakefile"
        self.results = folder / "results" / "study"
        self.calm = False

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def command(self, *arguments, cores=2):
        config = self.folder / "config.yaml"
        arguments += () if self.calm else ("--printshellcmds",)  # Snakemake's full output
        return [
            *(sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores)),
            *("--snakefile", self.snakefile, "--directory", self.folder),
            *(("--configfile", config) if config.exists() else ()),
        ]

    def run(self, *arguments, fails=False, cores=2):
        command = self.command(*arguments, cores=cores)
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert (done.returncode != 0) == fails, output
        return output

    def start(self, *arguments):
        return subprocess.Popen(self.command(*arguments), cwd=self.folder, start_new_session=True)

    def wait_for(self, pattern, running):
        while not list(self.folder.glob(pattern)):
            assert running.poll() is None, f"The run ended without {pattern}"
            time.sleep(0.05)

    def kill_at(self, pattern, *arguments):
        """Start a run, and kill it with all its jobs once a file like ``pattern`` exists."""
        running = self.start(*arguments)
        self.wait_for(pattern, running)
        os.killpg(running.pid, signal.SIGKILL)
        running.wait()

    def pending(self, *arguments):
        """How many jobs of each rule a run would start."""
        output = self.run(*arguments, "--dry-run")
        return Counter(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE))

    def tables(self):
        """Every table by name, without what two equal runs do not share."""
        return {
            file.name: read_tsv(file).drop(columns=["experiment", "fit_seconds"], errors="ignore")
            for file in (self.results / "tables").iterdir()
        }

    def assert_tables_equal(self, expected):
        found = self.tables()
        assert found.keys() == expected.keys() > {"predictions.tsv.gz", "summary.tsv"}
        for name, table in expected.items():
            pd.testing.assert_frame_equal(found[name], table, check_exact=True, obj=name)


@pytest.fixture(scope="session")
def new_project(root, tmp_path_factory):
    def make(name="étude 1"):
        folder = tmp_path_factory.mktemp("project") / name
        folder.mkdir()
        return Project(root, folder)

    return make


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def write_table(make_dataset):
    """Gives a project a table, its labels in another order, and new samples."""

    def write(project):
        dataset = make_dataset(48, classes=("viral", "bacterial"))
        table = 2 ** dataset.table.rename_axis("id")
        table.to_csv(project.folder / "table.csv")
        labels = table.assign(diagnosis=dataset.labels)[["diagnosis"]]
        labels[::-1].to_csv(project.folder / "labels.csv")
        new = 2 ** make_dataset(6, seed=1).table.add_prefix("new", axis=0)
        new.iloc[:, ::-1].to_csv(project.folder / "new.csv")
        return project

    return write


@pytest.fixture
def with_table(project, write_table):
    return write_table(project)
