import shutil

import pytest

from aggmap.plan import digest

STAGES = {
    "prepare": ("prepare_dataset.py", (), ()),
    "maps": ("fit_maps.py", ("aggmap.maps.aggmap",), ()),
    "aggmapnet": ("evaluate_folds.py", ("aggmap.models.aggmapnet", "aggmap.maps.aggmap"), ()),
    "svm": ("evaluate_folds.py", ("aggmap.models.svm",), ("aggmap.maps",)),
    "explain": ("explain_folds.py", (), ()),
    "report": ("write_report.py", (), ()),
}


@pytest.fixture
def stages_changed_by(root, tmp_path, monkeypatch):
    package = shutil.copytree(root / "src/aggmap", tmp_path / "aggmap")
    monkeypatch.setattr(digest, "_PACKAGE", package)

    def digests():
        digest._read.cache_clear()
        scripts = root / "workflow/scripts"
        return {
            stage: digest.source_digest.__wrapped__(scripts / script, *more)
            for stage, (script, *more) in STAGES.items()
        }

    def edit(file, addition):
        before = digests()
        (package / file).write_text((package / file).read_text() + addition)
        return {stage for stage, after in digests().items() if after != before[stage]}

    return edit


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("report/page.py", {"report"}),
        ("models/svm.py", {"svm"}),
        ("explain/simply.py", {"explain"}),
        ("datasets/prepare.py", {"prepare"}),
    ],
)
def test_an_edit_reaches_only_the_stages_that_use_the_code(stages_changed_by, file, stages):
    assert stages_changed_by(file, "\nEDITED = True\n") == stages


def test_an_edit_deep_in_the_imports_counts_but_a_comment_does_not(stages_changed_by):
    assert stages_changed_by("models/training.py", "\n# A remark.\n") == set()
    changed = stages_changed_by("models/training.py", "\nEDITED = True\n")
    assert "aggmapnet" in changed
    assert not {"svm", "maps", "prepare"} & changed
