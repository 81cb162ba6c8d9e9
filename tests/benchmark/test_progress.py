"""A fold gives the same bits whether it runs at once, in several jobs, or between kills."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from aggmap import effect_explain
from aggmap.benchmark import progress as progress_module
from aggmap.benchmark.evaluate import fold_fitter, train, tune_ahead
from aggmap.benchmark.fitting import Fitter
from aggmap.benchmark.map_fitting import mapped_rows, save_map
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.progress import Progress
from aggmap.benchmark.splits import make_splits
from aggmap.models.neural import checkpoint
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Cell, Splitting, Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.sizes import Part
from aggmap.studies.measures.importance import explain_fold

TASK = Task("toy", "strict", DatasetSpec(), Splitting(outer=3, inner=2))
CHANGES = {
    "lgr": {},
    "lgb": {"grid": {"num_leaves": [2, 4], "n_estimators": [3, 6]}},
    "mlp": {"params": {"max_iter": 5}},
    "aggmapnet": {"layout": "random", "params": {"epochs": 2, "kernel_size": 3}},
    "aggmapnet_plus": {"layout": "random", "params": {"epochs": 2}},
}
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


class Killed(BaseException):
    pass


@pytest.fixture(scope="module", params=CHANGES)
def work(request, root, make_dataset, tmp_path_factory):
    """The arguments of `train`, and what it gives undisturbed."""
    method = Catalogue(root / "workflow", {}).method(request.param, TASK, CHANGES[request.param])
    cell, dataset = Cell(TASK, request.param, method), make_dataset(n_features=50)
    fold, maps = make_splits(dataset, TASK).outer[0], tmp_path_factory.mktemp("maps")
    if cell.map_fit:
        save_map(cell.map_fit, mapped_rows(cell.map_fit, dataset, fold), fold, maps)
    arguments = cell, dataset, fold, fold_geometry(cell, fold, [maps]), 1
    return arguments, train(*arguments)


def assert_same(found, expected, table):
    assert found.chosen == expected.chosen
    pd.testing.assert_frame_equal(
        found.inner_predictions, expected.inner_predictions, check_exact=True
    )
    np.testing.assert_array_equal(*(it.model.predict_proba(table) for it in (found, expected)))


def test_kills_change_nothing(work, tmp_path, monkeypatch):
    arguments, expected = work
    saved, replace = [], Path.replace

    def save_and_die(partial, target):
        replace(partial, target)
        saved.append(Path(target))
        if len(saved) % 2 == 0:
            raise Killed

    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(Path, "replace", save_and_die)
    found = None
    while found is None:
        assert len(saved) < 100, "the attempts do not advance"
        with suppress(Killed):
            found = train(*arguments, Progress(tmp_path))
    assert_same(found, expected, arguments[1].table)
    steps = [file for file in saved if file.suffix == ".pickle"]
    assert len(saved) > 2
    assert len(steps) == len(set(steps))
    assert (len(saved) > len(steps)) == arguments[0].method.is_network


def test_inner_fits_of_other_jobs_change_nothing_and_are_not_repeated(work, tmp_path, monkeypatch):
    arguments, expected = work
    folders = [tmp_path / str(number) for number in (3, 1, 2)]
    for folder in folders:
        folder.mkdir()
        fitter = fold_fitter(*arguments, Progress(folder))
        tune_ahead(*arguments[:3], fitter, Part(int(folder.name), 3))
    monkeypatch.delattr(Fitter, "validate")
    assert_same(train(*arguments, Progress(tmp_path, folders)), expected, arguments[1].table)


def test_a_step_that_is_read_counts_the_time_that_it_took(tmp_path, monkeypatch):
    monkeypatch.setattr(progress_module.time, "process_time", count(step=7).__next__)
    assert Progress(tmp_path).once("step", abs, -1) == 1
    monkeypatch.setattr(progress_module.time, "process_time", lambda: 0)
    resumed = Progress(tmp_path)
    assert (resumed.once("step", abs, -2), resumed.cpu_seconds()) == (1, 7)


def test_effects_in_saved_blocks_are_those_of_all_samples(make_dataset, tmp_path):
    dataset = make_dataset(450)
    labelled = dataset.table, dataset.codes
    model = LogisticRegression().fit(*labelled)
    found = explain_fold(model, *labelled, *labelled, dataset.classes, {}, 0, Progress(tmp_path))
    expected = effect_explain(model, dataset.table).stack()
    np.testing.assert_allclose(found["importance"], expected, rtol=1e-5)
    assert len(list(tmp_path.iterdir())) == 3
