import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from aggmap import AggMap
from aggmap.errors import InputError
from aggmap.maps import grid
from aggmap.maps.geometry import Geometry
from aggmap.maps.layout import Layout, layout_from_state
from aggmap.maps.rivals import OrderedLayout, RandomLayout, RefinedLayout

SAVED = Path(__file__).parent / "saved"


@pytest.mark.parametrize(
    "layout",
    [
        AggMap(3, shape=(9, 9), embedding_params={"n_epochs": 20}, random_state=np.int64(1)),
        AggMap(metric=1 - np.eye(40), embedding="mds"),
        OrderedLayout(scaling="standard", max_features=20),
        RandomLayout(feature_groups=np.arange(40) % 3, random_state=1),
        RefinedLayout(scaling=None, random_state=0),
    ],
    ids=lambda layout: type(layout).__name__,
)
def test_a_loaded_map_transforms_and_refits_as_the_saved_one(layout, table, tmp_path):
    layout.fit(table).save(tmp_path / "study.map")
    loaded = Layout.load(tmp_path / "study.map")
    assert type(loaded) is type(layout)
    for twin in (loaded, clone(loaded).fit(table), pickle.loads(pickle.dumps(layout))):
        pd.testing.assert_frame_equal(twin.positions_, layout.positions_)
        np.testing.assert_array_equal(twin.transform(table.to_numpy()), layout.transform(table))


def test_a_file_cannot_name_a_class_of_its_own(fitted, table):
    settings, arrays = fitted.state()
    loaded = layout_from_state(settings | {"class": "my_lab.SpiralLayout"}, arrays)
    assert type(loaded) is Layout
    np.testing.assert_array_equal(loaded.transform(table), fitted.transform(table))


def test_a_geometry_is_saved_alone_and_is_not_mistaken_for_a_map(fitted, table, tmp_path):
    fitted.geometry_.save(tmp_path / "fold")
    layout = AggMap(4, geometry=Geometry.load(tmp_path / "fold")).fit(table)
    np.testing.assert_array_equal(layout.transform(table), fitted.transform(table))
    with pytest.raises(InputError, match="holds a saved map geometry"):
        AggMap.load(tmp_path / "fold")


def test_version_1_files_still_open():
    table = pd.DataFrame({"a": [0, 1, 2], "b": [0, 2, 5], "c": [4, 0, 1], "flat": [7, 7, 7]})
    refitted = AggMap(2, geometry=Geometry.load(SAVED / "version_1.geometry")).fit(table)
    for layout in (AggMap.load(SAVED / "version_1.map"), refitted):
        image = layout.transform(table)[1]
        np.testing.assert_allclose(image, [[[0.4, 0.0], [0.0, 0.0]], [[0.5, 0.0], [0.0, 0.0]]])


def test_a_map_of_18000_features_takes_under_5_mb(tmp_path):
    rng, n = np.random.default_rng(0), 18_000
    names = tuple(f"ENSG{number:011}" for number in rng.choice(10**9, n, replace=False))
    chain = np.c_[np.r_[0, n : 2 * n - 2], 1:n, np.sort(rng.random(n - 1)), 2 : n + 1]
    cells = np.column_stack(np.divmod(rng.permutation(n), 134))
    geometry = Geometry(names, np.ones(n, bool), chain, rng.random((n, 2)), cells, (135, 134))
    layout = AggMap(geometry=geometry).fit(pd.DataFrame(rng.random((3, n)), columns=names))
    layout.save(tmp_path / "wide.map")
    assert (tmp_path / "wide.map").stat().st_size < 5e6


@pytest.mark.parametrize(
    ("asked", "installed", "ran"),
    [("lapjv", True, "lapjv"), ("lapjv", False, "auction"), ("auction", True, "auction")],
)
def test_the_solver_that_ran_is_kept_with_the_map(monkeypatch, tmp_path, asked, installed, ran):
    monkeypatch.setattr(grid, "find_spec", lambda name: installed)
    monkeypatch.setattr(grid, "_lapjv", lambda points, targets: np.arange(len(points)))
    table = np.random.default_rng(0).normal(size=(20, 12))
    geometry = AggMap(embedding="spectral", solver=asked).fit(table).geometry_
    assert np.array_equal(geometry.cells, grid.first_cells(12)) == (ran == "lapjv")
    geometry.save(tmp_path / "map")
    assert AggMap(geometry=Geometry.load(tmp_path / "map")).fit(table).geometry_.solver == ran


@pytest.mark.parametrize("kind", [AggMap, OrderedLayout, RandomLayout, RefinedLayout])
def test_a_layout_that_was_pickled_without_later_parameters_has_their_defaults(kind):
    old = kind()
    for name in ("imputer", "n_starts"):
        vars(old).pop(name, None)
    assert pickle.loads(pickle.dumps(old)).get_params() == kind().get_params()
