import traceback

import pytest

from aggmap.errors import InputError
from aggmap.report.blocks import Finding, Outline, Section, Table, Text
from aggmap.report.brief import to_brief
from aggmap.terminal.failures import Failure, explain_failures
from aggmap.terminal.progress import Progress
from aggmap.terminal.steps import Step


@pytest.mark.parametrize("slowness", [0.2, 1, 5])
def test_the_time_left_learns_how_wrong_the_estimates_are(slowness):
    progress, each = Progress(cores=2), 100 * slowness
    progress.expect({id: Step("evaluate_folds", seconds=97) for id in range(40)})
    for id in range(10):
        progress.start(id, now=id // 2 * each)
        progress.finish(id, now=(id // 2 + 1) * each)
    assert progress.seconds_left(5 * each) == pytest.approx(15 * each, rel=0.1)
    assert progress.share_done(5 * each) == pytest.approx(0.25, rel=0.1)


def test_one_long_job_is_not_shared_among_cores():
    progress = Progress(cores=16)
    progress.expect({0: Step("evaluate_network", "d", "aggmapnet", seconds=7200)})
    progress.start(0, now=0)
    assert (
        progress.status(now=3600) == "0 of 1 jobs, about 60 minutes left: training aggmapnet on d"
    )


def test_no_time_is_promised_before_the_tables_are_read():
    progress = Progress()
    progress.expect({0: Step("prepare_dataset", "d"), 1: Step("collect_results")})
    progress.start(0, now=0)
    assert progress.status(now=1) == "0 of 2 jobs: reading d"


@pytest.fixture
def failure(tmp_path):
    def make(error=None, method="mine", printed="", reported=""):
        log = tmp_path / f"{len(list(tmp_path.iterdir()))}.log"
        if error:
            try:
                raise error from KeyError("deeper")
            except Exception:
                printed += f"{traceback.format_exc()}\nnoise at exit\n"
        log.write_text(printed)
        return Failure(Step("evaluate_folds", "d", method, log=str(log)), reported)

    return make


def test_the_cause_is_the_last_exception_with_all_its_lines(failure):
    found = failure(ValueError("bad\n  input"), printed="chatter\n")
    assert found.cause() == "ValueError: bad\n  input"


def test_a_fault_in_the_input_needs_no_log(failure):
    text = explain_failures([failure(InputError("Name another `label`."), method="")])
    assert "\n  Name another `label`.\n" in text and ".log" not in text


def test_other_programs_are_quoted_and_a_kill_points_to_memory(failure):
    assert failure(printed="Error in library(glmnet)\n").cause() == "Error in library(glmnet)"
    killed = failure(reported="Command 'python x' died with <Signals.SIGKILL: 9>.")
    assert "Use fewer --cores" in explain_failures([killed]).splitlines()[-1]


def test_many_failures_stay_short_and_name_every_method(failure):
    failures = [failure(ValueError("bad"), f"m{number}") for number in range(5) for _ in range(9)]
    text = explain_failures(failures)
    assert all(f"m{number}" in text for number in range(5))
    assert "9 jobs failed alike" in text and len(text.splitlines()) < 20


def test_findings_are_cut_short_but_never_hide_the_warnings():
    findings = [Finding(f"d{number}", "9 samples", "It wins.") for number in range(46)]
    section = Section("Findings", [Table("", [], []), *findings])
    text = to_brief(Outline("", "", "", [Text("A leak.", warning=True)], [section]))
    assert text.startswith("d0 (9 samples)\n  It wins.\n")
    assert text.endswith("The report has 34 more.\n\nWarning: A leak.\n")
