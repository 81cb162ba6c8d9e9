"""What the scripts share, and what they import."""

import ast
import select
import subprocess
import sys

import pytest


def run_in_scripts(root, code):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=root / "workflow/scripts", text=True)


def test_short_jobs_import_no_slow_library(root):
    scripts = [
        "prepare_dataset",
        "split_dataset",
        "check_inputs",
        "collect_results",
        "write_report",
    ]
    imports = [
        ast.unparse(statement)
        for script in scripts
        for statement in ast.parse((root / f"workflow/scripts/{script}.py").read_text()).body
        if isinstance(statement, ast.Import | ast.ImportFrom)
    ]
    loaded = run_in_scripts(root, "\n".join([*imports, "import sys; print(*sys.modules)"]))
    assert not {"sklearn", "scipy.stats", "numba", "keras"} & set(loaded.split())


@pytest.mark.parametrize(
    ("requests", "expected"),
    [
        ([{"gpu": 1}, {"gres": "gpu:a100:1"}, {"slurm_extra": "'--gres=gpu:1'"}], True),
        ([{}, {"gpu": 0}, {"gres": "lscratch:10"}, {"slurm_extra": "--qos=nogpu"}], False),
    ],
)
def test_the_ways_to_ask_for_a_gpu(root, requests, expected):
    code = f"from job import _was_given_gpu; print(*map(_was_given_gpu, {requests}))"
    assert run_in_scripts(root, code).split() == [str(expected)] * len(requests)


def test_a_job_waits_for_one_with_the_same_output_and_for_no_other(root, tmp_path):
    (tmp_path / ".snakemake").mkdir()

    def start(output):
        code = f"""
import sys; sys.path.append({str(root / "workflow/scripts")!r}); import job
print("started", flush=True); job._wait_for_earlier_job({output!r}); print("working", flush=True)
input()"""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        process = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, **pipes)
        assert process.stdout.readline() == b"started\n"
        return process

    with start("a") as first:
        assert first.stdout.readline() == b"working\n"
        with start("a") as second, start("b") as other:
            assert other.communicate(b"\n")[0] == b"working\n"
            waits = not select.select([second.stdout], [], [], 0.2)[0]
            first.kill()
            assert second.communicate(b"\n")[0] == b"working\n"
            assert waits
