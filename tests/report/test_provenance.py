"""Which packages a run is credited with."""

import importlib
import sys
from contextlib import chdir

import numpy as np
import pytest

from aggmap.plan.job_records import imported_packages, record_job
from aggmap.report.topics.records import provenance_section


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a package ``toy`` in a folder of its own, at the front of the path."""

    def install(version, name="toy-learn", module="toy", metadata=True):
        site = tmp_path / f"site-{name}-{version}"
        (site / module).mkdir(parents=True)
        (site / module / "__init__.py").write_text(f"__version__ = '{version}.dev'")
        if metadata:
            (info := site / f"{name.replace('-', '_')}-{version}.dist-info").mkdir()
            (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
            (info / "RECORD").write_text(f"{module}/__init__.py,,\n")
        monkeypatch.syspath_prepend(site)

    yield install
    sys.modules.pop("toy", None)


def test_only_what_is_imported_counts_and_of_two_copies_the_imported_one(install):
    install("1.0")
    assert "toy-learn" not in imported_packages()
    importlib.import_module("toy")
    install("2.0")
    packages = imported_packages()
    assert (packages["toy-learn"], packages["numpy"]) == ("1.0", np.__version__)
    assert {"python", "aggmap-bench", "scikit-learn"} <= packages.keys()
    assert "types-pyyaml" not in packages  # its folder is yaml-stubs


def test_a_checkout_that_hides_an_installed_copy_is_given_by_its_own_version(install):
    install("1.0")
    install("3.0", metadata=False)
    importlib.import_module("toy")
    assert {k: v for k, v in imported_packages().items() if "toy" in k} == {"toy": "3.0.dev"}


def test_an_upgrade_between_jobs_is_shown_fit_by_fit(project, install):
    project.dataset().skilled({"A": 3, "B": 3}).finish(cv={"outer": 2})
    for cell, version in zip(project.plan.cells.values(), ["1.0", "2.0"], strict=True):
        install(version)
        importlib.import_module("toy")
        (folds,) = project.plan.paths.folds(cell)
        with chdir(project.folder):
            record_job("tune_folds", f"{folds}-removed", [], {"method": cell.name})
            record_job(
                "evaluate", folds, [f"{folds}-removed"], {"dataset": "d", "method": cell.name}
            )
        del sys.modules["toy"]
    install("9.0")  # what is there at the time of the report was never used

    results = project.collect()
    _, warning, by_fit, *_ = provenance_section(results).blocks
    assert warning.text == "The jobs did not all import the same version of toy-learn."
    folds = "repeat0-fold0, repeat0-fold1"
    assert by_fit.blocks[0].rows == [
        ["evaluate", "d", "A", folds, "toy-learn 1.0"],
        ["evaluate", "d", "B", folds, "toy-learn 2.0"],
        ["tune_folds", "", "A", "", "toy-learn 1.0"],
        ["tune_folds", "", "B", "", "toy-learn 2.0"],
    ]
    assert results.provenance.versions["toy-learn"] == "1.0, 2.0"
