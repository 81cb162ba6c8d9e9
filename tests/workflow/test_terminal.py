"""What the terminal shows by default."""

import os
import signal
import subprocess

import pytest

pytestmark = pytest.mark.slow

CONFIG = """
name: study
run: {datasets: [d], methods: [METHOD]}
cv: {outer: 2, inner: 2}
datasets:
  d: {table: table.csv, labels: labels.csv, label: diagnosis}
methods:
  broken: {estimator: "own.py:Broken"}
  endless: {estimator: "own.py:Endless"}
  silent: {rule: silent.smk}
"""
OWN = """
import pathlib, time
from sklearn.dummy import DummyClassifier

class Broken(DummyClassifier):
    def fit(self, X, y):
        print("chatter")
        raise RuntimeError("the matrix is singular")

class Endless(DummyClassifier):
    def fit(self, X, y):
        pathlib.Path("fitting").touch()
        time.sleep(600)
"""
RULE = """
rule write_nothing:
    input: fold_table("train")
    output: fold_probabilities("silent")
    shell: "true"
"""


@pytest.fixture(scope="module")
def with_method(new_project, write_table):
    """One project for all tests, so that its table is read once."""
    project = write_table(new_project())
    project.calm = True
    project.write("own.py", OWN)
    project.write("silent.smk", RULE)

    def configure(method):
        project.write("config.yaml", CONFIG.replace("METHOD", method))
        return project

    return configure


def test_check_shows_the_data_the_design_and_the_cost_each_time(with_method):
    project = with_method("lgr")
    for output in (project.run("check"), project.run("check")):
        assert "Samples:   48\n" in output and "Features:  12: 'PC(16:0/18:1)'" in output
        assert "2-fold cross-validation, under `strict`. 24 samples are tested" in output
        assert "CPU time:  under a minute" in output and "GB" in output
        assert "jobid" not in output and "DAG" not in output


def test_a_run_ends_with_its_findings_and_the_log_keeps_the_rest(with_method):
    project = with_method("lgr")
    output = project.run()
    assert "ROC-AUC" in output and "jobid" not in output and len(output.splitlines()) < 30
    assert f"The report is {project.results / 'report.html'}\n" in output
    assert "rule evaluate_folds:" in max(project.folder.glob(".snakemake/log/*")).read_text()


@pytest.mark.parametrize(
    ("method", "cause"),
    [("broken", "\n  RuntimeError: the matrix is singular\n"), ("silent", "files are missing")],
)
def test_a_failure_ends_with_its_method_cause_and_remedy(with_method, method, cause):
    output = with_method(method).run("--latency-wait", "0", fails=True)
    before, _, after = output.partition(f"The method {method!r} failed on 'd'")
    assert cause in after and "Exception" not in before and "chatter" not in output
    assert after.splitlines()[-1].startswith(f"Correct the entry or the code of {method!r}")


def test_a_fault_in_the_config_is_one_line(with_method):
    output = with_method("lgrr").run(fails=True)
    assert output.splitlines()[1:] == ["Error: Config: unknown method 'lgrr'. Did you mean 'lgr'?"]


def test_an_interrupted_run_blames_no_method(with_method):
    project = with_method("endless")
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    # Tests that a shell started in the background ignore interrupts, and so would their children.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    running = subprocess.Popen(project.command(), cwd=project.folder, **options)
    project.wait_for("fitting", running)
    os.killpg(running.pid, signal.SIGINT)
    output = running.communicate(timeout=120)[1]
    assert output.endswith("The run was stopped. The same command goes on from here.\n"), output
    assert "Error" not in output
