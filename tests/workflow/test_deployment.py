"""The same tables on a cluster, in conda's environment, and from within another workflow."""

import fcntl
import os
import re
import subprocess
from pathlib import Path

import pytest

CONFIG = """
name: study
run: {datasets: [wdbc], methods: [METHODS], studies: [noise]}
cv: {outer: 2, inner: 2}
methods: {aggmapnet: {params: {epochs: 2, kernel_size: 3}}}
"""
# The test cluster keeps no accounts, and nobody else waits for its answers.
QUICK_SLURM = (
    *("--slurm-status-command", "squeue", "--latency-wait", "5"),
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
)


def local_tables(new_project, methods):
    local = new_project()
    local.write("config.yaml", CONFIG.replace("METHODS", methods))
    local.run("collect_results")
    return local.tables()


def slurm_jobs(fields, *options):
    command = ["squeue", "--noheader", "--format", fields, *options]
    return [line.split("|") for line in subprocess.check_output(command, text=True).splitlines()]


@pytest.mark.slow
@pytest.mark.skipif("AGGMAP_TEST_SLURM" not in os.environ, reason="run it under .ci/with-slurm")
def test_slurm_gives_the_local_tables_and_retries_a_cancelled_job(new_project, monkeypatch):
    expected = local_tables(new_project, "aggmapnet, lgr")
    project = new_project("cluster")
    project.write("config.yaml", CONFIG.replace("METHODS", "aggmapnet, lgr"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(project.folder / "login-node"))
    monkeypatch.setenv("HOME", "/dev/null/home")  # not even root can write there
    running = project.start(
        *("--profile", project.root / "profiles/slurm", *QUICK_SLURM),
        # The node's GPU is a stand-in, which a network would refuse.
        *("--set-resources", "evaluate_folds:gpu=1"),
    )
    project.wait_for("results/*/work/cells/*/aggmapnet/*/*.unfinished", running)
    (network,) = [id for id, what in slurm_jobs("%i|%k") if "evaluate_network" in what]
    subprocess.run(["scancel", network], check=True)
    assert running.wait() == 0

    project.assert_tables_equal(expected)
    assert (project.results / "report.html").exists()
    assert list(project.folder.glob(".snakemake/cache/numba/*/*auction*"))
    jobs = slurm_jobs("%k|%T|%m|%l|%f|%b", "--states", "all", "--sort", "i")
    first, second = [job for job in jobs if "evaluate_network" in job[0]]
    assert (first[1], second[1]) == ("CANCELLED", "COMPLETED")
    assert int(second[2].rstrip("M")) == 2 * int(first[2].rstrip("M"))
    assert len(jobs) < sum(project.pending("--forceall").values()) - 1


@pytest.mark.slow
@pytest.mark.skipif("AGGMAP_TEST_CONDA" not in os.environ, reason="needs conda and ten minutes")
def test_conda_gives_the_local_tables(new_project):
    project = new_project("conda")
    project.write("config.yaml", CONFIG.replace("METHODS", "aggmapnet, lgr"))
    project.run("--sdm", "conda")
    (python,) = project.folder.glob(".snakemake/conda/*/bin/python")
    home = subprocess.check_output([python, "-c", "import aggmap; print(aggmap.__file__)"])
    assert Path(home.decode().strip()).is_relative_to(project.root)
    project.assert_tables_equal(local_tables(new_project, "aggmapnet, lgr"))


@pytest.mark.slow
def test_another_workflow_imports_ours_as_a_module(project, new_project):
    project.write("study.yaml", CONFIG.replace("METHODS", "lgr"))
    example = (project.root / "examples/module/Snakefile").read_text()
    project.write("Snakefile", example.replace("../..", str(project.root)))
    project.snakefile = project.folder / "Snakefile"
    project.results.mkdir(parents=True)
    with (project.results / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another run is writing to results/study" in project.run(fails=True)
    assert "The results are in" in project.run()
    project.assert_tables_equal(local_tables(new_project, "lgr"))
    assert "roc_auc" in (project.folder / "auc.tsv").read_text()


def test_a_gpu_can_be_given_to_the_networks_alone(project):
    project.write(
        "config.yaml", CONFIG.replace("METHODS]", "aggmapnet, lgr], final: [aggmapnet, lgr]")
    )
    requests = ("evaluate_network:gpu=1", "fit_final_network:gpu=1")
    jobs = project.run("--dry-run", "--set-resources", *requests).split("\nrule ")[1:]
    with_gpu = [job for job in jobs if "gpu=1" in job]
    assert {job.partition(":")[0] for job in with_gpu} == {"evaluate_network", "fit_final_network"}
    assert {re.search(r"method=(\w+)", job)[1] for job in with_gpu} == {"aggmapnet"}


@pytest.mark.slow
def test_a_network_that_asked_for_a_gpu_does_not_train_without_one(project, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    project.write("config.yaml", CONFIG.replace("METHODS", "yu_mlp"))
    output = project.run("--set-resources", "evaluate_network:gpu=1", fails=True)
    assert "asked for a GPU, but tensorflow finds none" in output
    assert not list(project.results.glob("work/cells/*/*/*/*"))
