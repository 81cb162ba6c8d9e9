"""However work is cut into jobs, and however often they are killed, the tables are the same."""

import os
import re
import signal
import time

import psutil
import pytest

TABLES = "collect_results"

# It notes each fit in fits.txt. While the file `fragile` exists, a job dies in its third fit.
METHOD = """
import os, time
from pathlib import Path
from sklearn.linear_model import LogisticRegression

class Fragile(LogisticRegression):
    def fit(self, X, y):
        os.environ["FITS"] = os.environ.get("FITS", "") + "."
        if Path("fragile").exists() and len(os.environ["FITS"]) == 3:
            os.kill(os.getpid(), 9)
        if Path("slow").exists():
            Path("slow").rename(f"{os.getpid()}.pid")
            time.sleep(600)
        with open("fits.txt", "a") as fits:
            fits.write(".")
        return super().fit(X, y)
"""
CONFIG = """
name: study
run: {datasets: [own], methods: [fragile], final: [fragile]}
cv: {outer: 2, inner: 2}
datasets: {own: {table: table.csv, labels: labels.csv, label: diagnosis, transform: log2p1}}
methods:
  fragile: {estimator: "method.py:Fragile", grid: {C: [0.01, 1]}, cost: {per_sample: 0}}
"""
# In two outer folds and for the final model: 2 settings x 2 inner folds, and the refit.
N_FITS = 3 * 5


def set_up(project, config=CONFIG):
    project.write("method.py", METHOD)
    project.write("config.yaml", config)
    return project


def n_fits(project):
    return len((project.folder / "fits.txt").read_text())


def leftovers(project):
    work = project.results / "work"
    return [*work.glob("**/*.unfinished"), *work.glob("tuning/**/*.pickle")]


@pytest.fixture(scope="module")
def undisturbed(new_project, write_table):
    project = set_up(write_table(new_project()))
    project.run(TABLES)
    assert n_fits(project) == N_FITS
    return project.tables()


@pytest.mark.parametrize(("options", "ceiling"), [((), 720), (("max_runtime=90",), 90)])
def test_no_job_asks_for_more_than_the_ceiling(project, options, ceiling):
    project.write("config.yaml", "name: s\nrun: {datasets: [tcga_t], methods: [aggmapnet, tac]}")
    output = project.run("--dry-run", *(("--resources", *options) if options else ()))
    assert max(map(int, re.findall(r"\bruntime=(\d+)", output))) == ceiling
    assert re.search(r"^tune_network +50$", output, re.MULTILINE)


@pytest.mark.slow
def test_work_that_is_cut_into_single_fits(with_table, undisturbed):
    project = set_up(with_table, CONFIG.replace("per_sample: 0", "per_sample: 1000"))
    output = project.run(TABLES)
    assert output.count("rule tune_folds:") == 3 * 4
    project.assert_tables_equal(undisturbed)
    assert n_fits(project) == N_FITS
    assert not leftovers(project)
    assert "Nothing to be done" in project.run(TABLES)


@pytest.mark.slow
def test_a_job_is_retried_for_as_long_as_it_advances(with_table, undisturbed):
    project = set_up(with_table)
    project.write("fragile", "")
    output = project.run(TABLES, "--retries", "1")
    assert output.count("Trying to restart") == 4 + 2  # two fits an attempt, of 10 and of 5
    project.assert_tables_equal(undisturbed)
    assert n_fits(project) == N_FITS
    assert not leftovers(project)


@pytest.mark.slow
def test_progress_is_dropped_when_the_code_or_the_data_changes(with_table):
    project = set_up(with_table, CONFIG.replace(", final: [fragile]", ""))
    project.write("fragile", "")
    rows = (project.folder / "table.csv").read_text().splitlines()

    def saved_after_a_kill():
        project.run(TABLES, fails=True)
        return len(list(project.results.glob("work/cells/**/inner*.pickle")))

    assert saved_after_a_kill() == 2
    project.write("method.py", f"{METHOD}\nEDITED = True")
    assert saved_after_a_kill() == 2
    project.write("table.csv", "\n".join([rows[0], *rows[:0:-1]]))
    assert saved_after_a_kill() == 2
    assert saved_after_a_kill() == 4


@pytest.mark.slow
def test_a_job_ends_when_snakemake_alone_is_killed(with_table, undisturbed):
    project = set_up(with_table)
    project.write("slow", "")
    running = project.start(TABLES)
    project.wait_for("*.pid", running)
    job = psutil.Process(int(next(project.folder.glob("*.pid")).stem))
    os.kill(running.pid, signal.SIGKILL)
    running.wait()
    deadline = time.monotonic() + 20
    while job.is_running() and job.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    project.run(TABLES)
    project.assert_tables_equal(undisturbed)


@pytest.mark.slow
def test_a_first_run_plans_by_the_tables_own_cohorts(with_table):
    config = CONFIG.replace("log2p1", "log2p1, leave_out: site").replace(", final: [fragile]", "")
    project = set_up(with_table, config.replace("per_sample: 0", "per_sample: 1"))
    header, *rows = (project.folder / "labels.csv").read_text().splitlines()
    sited = [f"{row},site{number // 12}" for number, row in enumerate(rows)]
    project.write("labels.csv", "\n".join([f"{header},site", *sited]))
    assert project.run(TABLES).count("rule evaluate_folds:") == 4
