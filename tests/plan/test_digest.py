"""An edit reruns every stage whose results it can change, and no other."""

import inspect
import shutil
import sys
from functools import cache
from pathlib import Path

import pytest

from aggmap.benchmark.evaluate import save_fold, train
from aggmap.benchmark.splits import make_splits
from aggmap.plan import digest
from aggmap.plan.plan import Plan

NO_MAP = {"skip": ("aggmap.benchmark.mapping", "aggmap.maps.geometry"), "metric": "brier"}
AGGMAP = "aggmap.maps.aggmap.AggMap"
NETWORK = "aggmap.models.aggmapnet.AggMapNetClassifier"
STAGES = {
    "prepare": ("prepare_dataset.py", (), {}),
    "split": ("split_dataset.py", (), {}),
    "maps": ("fit_maps.py", (AGGMAP,), {}),
    "aggmapnet": ("evaluate_folds.py", (NETWORK, AGGMAP), {"metric": "brier"}),
    "short name": ("evaluate_folds.py", ("aggmap.AggMapNetClassifier",), NO_MAP),
    "own file": ("evaluate_folds.py", ("own.py:make",), NO_MAP),
    "svm": ("evaluate_folds.py", ("aggmap.models.svm.RadialSVC",), NO_MAP),
    "noise": ("measure_study.py", ("aggmap.studies.noise.Noise",), {}),
    "explain": ("measure_study.py", ("aggmap.studies.explain.Explain",), {}),
    "tables": ("collect_results.py", (), {"reports": True}),
    "report": ("write_report.py", (), {"reports": True}),
}
NETWORKS = {"aggmapnet", "short name", "own file"}
TRAINING = {*NETWORKS, "svm"}
REPORTING = {"tables", "report"}
STATEMENT = "\nprint()\n"


@pytest.fixture(scope="module")
def copied(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    (folder / "own.py").write_text("from aggmap import AggMapNetClassifier as make\n")
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(root / "src/aggmap", folder / "aggmap", ignore=ignored)


@pytest.fixture(scope="module")
def read():
    """Parses the copy's modules once, apart from the library's own cache."""
    return cache(digest._read_module.__wrapped__)


@pytest.fixture
def stages_changed_by(root, copied, read, monkeypatch):
    """Replaces ``old`` in a file of the library's copy or, without that, appends to it."""
    monkeypatch.setattr(digest, "_PACKAGE", copied)
    monkeypatch.chdir(copied.parent)
    originals = {}

    def digests():
        # Only edited files are parsed again.
        fresh = {name: read.__wrapped__(name) for name in originals}
        monkeypatch.setattr(digest, "_read_module", lambda name: fresh.get(name) or read(name))
        scripts, compute = root / "workflow/scripts", digest.source_digest.__wrapped__
        return {
            stage: compute(scripts / script, addresses, **more)
            for stage, (script, addresses, more) in STAGES.items()
        }

    def edit(file, new, old=""):
        before, text = digests(), (copied / file).read_text()
        assert old in text
        originals.setdefault("aggmap." + file[:-3].replace("/", "."), (file, text))
        (copied / file).write_text(text.replace(old, new) if old else text + new)
        return {stage for stage, after in digests().items() if after != before[stage]}

    yield edit
    for file, text in originals.values():
        (copied / file).write_text(text)


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("report/render.py", {"report"}),
        ("models/svm.py", {"svm"}),
        ("datasets/prepare.py", {"prepare"}),
        ("studies/measures/noise.py", {"noise"}),
        ("explain/simply.py", {"explain"}),
    ],
)
def test_an_edit_reaches_only_the_stages_that_use_the_code(stages_changed_by, file, stages):
    assert stages_changed_by(file, STATEMENT) == stages


@pytest.mark.parametrize("file", ["models/training.py", "models/neural/architectures.py"])
def test_an_edit_of_the_network_reaches_it_under_every_name(stages_changed_by, file):
    changed = stages_changed_by(file, STATEMENT)
    assert changed >= NETWORKS and not changed & {"svm", "maps", "prepare", "noise"}


def test_a_network_without_a_layout_of_the_engines_still_follows_its_own(stages_changed_by):
    changed = stages_changed_by("maps/geometry.py", STATEMENT)
    assert changed >= {*NETWORKS, "maps"} and "svm" not in changed


def test_relative_imports_and_re_exports_are_followed(stages_changed_by):
    stages_changed_by(
        "models/lasso.py", "\nfrom .som import *\nfrom .yu import YuNetwork as Again\n"
    )
    assert stages_changed_by("models/svm.py", "\nfrom .lasso import Again\nprint(Again)\n")
    assert "svm" in stages_changed_by("models/yu.py", "epochs: int = 7", "epochs: int = 200")
    assert "svm" in stages_changed_by("models/som.py", STATEMENT)


@pytest.mark.parametrize(
    ("file", "new", "old"),
    [
        ("models/training.py", "\n# A remark.\n", ""),
        ("models/training.py", "\n\ndef unused():\n    return 1\n", ""),
        ("models/training.py", "X_val needs y_val", "X_val and y_val go together"),
        ("benchmark/estimators.py", "is not an estimator", "is no scikit-learn estimator"),
        ("benchmark/feasibility.py", "may merge the class", "can merge the class"),
        (
            "benchmark/fitting.py",
            "hold values that are no numbers",
            "include missing or infinite values",
        ),
        ("benchmark/seeds.py", '"""Seeds.', '"""Seeds that follow'),
        ("studies/explain.py", "if False:", 'if self.explainer == "shapley":'),
        ("spec/dataset.py", "The column of labels.", "The column of classes."),
    ],
)
def test_words_and_unused_code_rerun_nothing(stages_changed_by, file, new, old):
    assert not stages_changed_by(file, new, old)


NEW_METRIC = "def _new(test):\n    return 0\n\n\n_BUILT_IN = [\n    Metric('new', 'new', _new),\n"


@pytest.mark.parametrize(
    ("file", "new", "old"),
    [
        ("stats/metrics.py", NEW_METRIC, "_BUILT_IN = [\n"),
        ("tsv.py", '"cohort", "settings_key"', '"settings_key"'),
        ("studies/noise.py", "Noisy tests", "Noise in test samples"),
        ("stats/biomarkers.py", STATEMENT, ""),
        ("plan/experiments.py", STATEMENT, ""),
    ],
)
def test_what_only_tables_and_the_report_use_retrains_nothing(stages_changed_by, file, new, old):
    assert {"tables"} <= stages_changed_by(file, new, old) <= REPORTING


def test_the_metric_that_tunes_counts(stages_changed_by):
    changed = stages_changed_by("stats/metrics.py", '"brier", *[],', '"brier",')
    assert changed == TRAINING | REPORTING


def test_text_that_is_no_sentence_counts(stages_changed_by):
    assert stages_changed_by("benchmark/evaluate.py", '"model seed"', '"model"') >= TRAINING


def test_the_limits_on_wide_tables_count(stages_changed_by):
    assert stages_changed_by("spec/method.py", "< self.above", "<= self.above") >= TRAINING


@pytest.mark.parametrize("method", ["lgr_pca", "svm", "deep_som"])
def test_every_function_that_a_fit_calls_is_in_its_digest(root, make_dataset, tmp_path, method):
    run = {"datasets": ["wdbc"], "methods": [method], "cv": {"outer": 2, "inner": 2}}
    config = {"name": "x", "run": run, "datasets": {"wdbc": {"max_features": 8}}}
    (cell,), dataset = Plan(config, root / "workflow").cells.values(), make_dataset()
    fold, called = make_splits(dataset, cell.task).outer[0], set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        save_fold(train(cell, dataset, fold), dataset, fold, tmp_path)
    finally:
        sys.setprofile(None)

    script = digest._read_file(root / "workflow/scripts/evaluate_folds.py")
    classes = [tuple(address.rsplit(".", 1)) for address in cell.method.addresses]
    roots = [*script.imports, *classes, ("aggmap.stats.metrics", "Metric brier")]
    covered = {
        (module.file, line)
        for module, node in digest._reach(roots, NO_MAP["skip"], reports=False)
        for line in range(
            node.lineno - len(getattr(node, "decorator_list", ())), node.end_lineno + 1
        )
    }
    ours = {
        (Path(code.co_filename), code.co_firstlineno)
        for code in called
        if Path(code.co_filename).is_relative_to(digest._PACKAGE)
        and code.co_flags & inspect.CO_OPTIMIZED  # functions, not what an import runs
        and not code.co_name.startswith("<")
    }
    assert len(ours) > 30
    assert ours - covered == set()
