import gzip
import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import MinMaxScaler

from aggmap import AggMap
from aggmap.errors import InputError
from aggmap.maps.distances import METRICS
from aggmap.maps.quality import neighbour_preservation


def quick(**params):
    return AggMap(embedding="spectral", random_state=0, **params)


def module_of(layout):
    return layout.positions_.index.str.split("_").str[0]


def test_each_value_lands_in_its_own_cell_and_channel(fitted, table):
    images = fitted.transform(table)
    assert (images.shape, images.dtype) == ((60, 7, 6, 4), np.float32)
    row, column, channel = fitted.positions_.loc[table.columns].to_numpy(int).T[:3]
    expected = np.zeros(images.shape)
    expected[:, row, column, channel] = MinMaxScaler().fit_transform(table)
    np.testing.assert_allclose(images, expected, atol=1e-6)


def test_channels_are_the_planted_modules(fitted):
    assert adjusted_rand_score(module_of(fitted), fitted.positions_["channel"]) == 1


def test_shuffled_pixels_return_to_their_lattice(lattice):
    pixels = np.random.default_rng(0).permutation(144)
    cells = AggMap(random_state=0).fit(lattice.to_numpy()[:, pixels]).positions_[["row", "column"]]
    assert spearmanr(pdist(cells), pdist(np.column_stack(np.divmod(pixels, 12))))[0] > 0.9


@pytest.mark.parametrize("n_modules", [2, 3, 9])
@pytest.mark.filterwarnings("error")
def test_modules_that_disconnect_the_graph_each_keep_together(modules, n_modules):
    layout = AggMap(random_state=0).fit(modules(n_modules, size=25, noise=0.05))
    for _, cells in layout.positions_.groupby(module_of(layout)):
        touching = squareform(pdist(cells[["row", "column"]], "chebyshev")) == 1
        assert connected_components(touching)[0] == 1


def test_a_stray_module_leaves_the_rest_in_order(lattice, modules):
    table = lattice.join(modules(1, size=20, n_samples=200, noise=0.05))
    cells = AggMap(random_state=0).fit(table).positions_.loc[lattice.columns, ["row", "column"]]
    assert spearmanr(pdist(cells), pdist(np.indices((12, 12)).reshape(2, -1).T))[0] > 0.85


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_finds_the_modules(table, metric):
    present = (table > 0).mask(np.random.default_rng(0).random(table.shape) < 0.05)
    layout = AggMap(4, metric=metric, random_state=0).fit(present)
    assert adjusted_rand_score(module_of(layout), layout.positions_["channel"]) == 1


def test_supplied_distances_decide_the_map(table):
    parity = np.arange(40) % 2
    matrix = squareform(pdist(np.c_[10 * parity, np.arange(40) / 40]))
    labelled = pd.DataFrame(matrix, table.columns, table.columns).iloc[::-1]
    by_order, by_name = (quick(n_channels=2, metric=m).fit(table[:1]) for m in (matrix, labelled))
    assert adjusted_rand_score(parity, by_order.positions_["channel"]) == 1
    pd.testing.assert_frame_equal(by_order.positions_, by_name.positions_)


def test_scaling_uses_the_fitted_statistics_unclipped_and_missing_becomes_0():
    train = pd.DataFrame({"a": [1, 2, 3, np.nan], "b": [0, 10, 20, 10]})
    new = pd.DataFrame({"a": [5, 0], "b": [np.nan, 10]})
    for scaling, expected in [
        ("minmax", [[2, 0], [-0.5, 0.5]]),
        ("standard", [[3, 0], [-2, 0]]),
        (None, [[5, 0], [0, 10]]),
    ]:
        assert quick(scaling=scaling).fit(train).scale(new).tolist() == expected


@pytest.mark.parametrize("scaling", ["minmax", "standard"])
def test_a_constant_feature_stays_0_whatever_comes_later(table, scaling):
    constants = {"zero": 0.0, "tenth": 0.1, "absent": np.nan, "rounded": [0.3, 0.1 + 0.2] * 30}
    layout = quick(scaling=scaling).fit(table.assign(**constants))
    scaled = layout.scale(table.assign(**dict.fromkeys(constants, 1e8)))
    assert not scaled[:, np.isin(layout.features_, list(constants))].any()


def test_constant_features_go_to_the_border_and_disturb_nothing(fitted, table):
    constants = dict.fromkeys("abcd", 1.0)
    layout = clone(fitted).fit(table.assign(**constants))
    shared = ["channel", "x", "y"]
    pd.testing.assert_frame_equal(
        layout.positions_.loc[table.columns, shared], fitted.positions_[shared]
    )
    cells = layout.positions_.loc[list(constants)]
    assert (cells["row"].isin([0, 6]) | cells["column"].isin([0, 6])).all()


def test_variance_filter_keeps_what_is_above_the_threshold_and_then_the_top():
    table = pd.DataFrame({"flat": [1, 1, 1], "one": [0, 1, 2], "z": [0, 2, 4], "a": [4, 2, 0]})
    for params, kept in [
        ({}, ["a", "flat", "one", "z"]),
        ({"variance_threshold": 0}, ["a", "one", "z"]),
        ({"variance_threshold": 1}, ["a", "z"]),
        ({"max_features": 1}, ["a"]),
    ]:
        layout = quick(**params).fit(table)
        assert list(layout.features_) == kept
        np.testing.assert_array_equal(layout.transform(table[kept]), layout.transform(table))


def test_padding_puts_an_odd_row_on_top_and_an_odd_column_on_the_right(fitted, table):
    padded = AggMap(4, geometry=fitted.geometry_, shape=(10, 9)).fit_transform(table)
    expected = np.pad(fitted.transform(table), [(0, 0), (2, 1), (1, 2), (0, 0)])
    np.testing.assert_array_equal(padded, expected)


def test_another_channel_count_equals_a_fresh_fit(fitted, table):
    pd.testing.assert_frame_equal(
        fitted.with_channels(7).positions_, AggMap(7, random_state=0).fit(table).positions_
    )
    np.testing.assert_array_equal(
        fitted.with_channels(1).transform(table)[..., 0], fitted.transform(table).sum(axis=3)
    )
    assert fitted.n_channels == fitted.image_shape_[2] == 4


def test_feature_groups_replace_the_clusters(fitted, table):
    groups = ["protein", "lipid"] * 20
    for given in (groups, dict(zip(table, groups, strict=True)), pd.Series(groups, table.columns)):
        layout = AggMap(geometry=fitted.geometry_, feature_groups=given).fit(table)
        assert layout.channel_names_ == ["lipid", "protein"]
        assert layout.positions_["channel"].tolist() == [1, 0] * 20
    assert layout.with_channels(3).image_shape_[2] == 3


def test_a_given_geometry_keeps_its_cells_and_learns_a_new_scaling(fitted, table):
    other = table[:5].iloc[:, ::-1].assign(note="text") * 3
    layout = clone(AggMap(4, geometry=fitted.geometry_)).fit(other)
    assert layout.geometry_ is fitted.geometry_
    pd.testing.assert_frame_equal(layout.positions_, fitted.positions_)
    np.testing.assert_allclose(np.ptp(layout.scale(other), axis=0), 1)
    with pytest.raises(ValueError, match="read-only"):
        layout.geometry_.cells[0] = 0


def test_new_samples_are_matched_by_name(fitted, table):
    images = fitted.transform(table)
    np.testing.assert_array_equal(fitted.transform(table.iloc[:, ::-1].assign(note="x")), images)
    np.testing.assert_array_equal(fitted.transform(table[7:8]), images[7:8])
    with pytest.raises(InputError, match=r"lacks 2 of the 40 .* 'm0_3', 'm2_0'"):
        fitted.transform(table.drop(columns=["m2_0", "m0_3"]))


def test_columns_without_names_go_by_their_position_at_fit(table):
    table = table.iloc[:, ::-1]
    named, unnamed = quick(max_features=9).fit(table), quick().fit(table.to_numpy())
    np.testing.assert_array_equal(named.transform(table.to_numpy()), named.transform(table))
    assert list(unnamed.features_) == [f"x{i}" for i in range(40)]
    renamed = table.set_axis(unnamed.features_, axis=1).iloc[:, ::-1]
    np.testing.assert_array_equal(unnamed.transform(renamed), unnamed.transform(table))


def test_numbers_as_names_and_any_numeric_type_serve():
    columns = {3044: [1, None, 3], 12: [True, None, False], 5: [None, 1, 2], 7: [None] * 3}
    table = pd.DataFrame(columns).astype({3044: "Int64", 5: object})
    scaled = quick().fit(table).scale(table.rename(columns=str))
    assert scaled.T.tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(m1_2=np.inf, m3_3=-np.inf), "infinity in 'm1_2', 'm3_3'"),
        (lambda t: t.assign(m1_2="high"), "numbers, unlike 'm1_2'"),
        (lambda t: t.join(t["m0_1"].rename("x")).rename(columns={"x": "m0_1"}), "called 'm0_1'"),
    ],
)
def test_bad_columns_are_refused_by_name(fitted, table, spoil, message):
    for use in (quick().fit, fitted.transform):
        with pytest.raises(InputError, match=message):
            use(spoil(table))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"n_channels": 0}, "n_channels must be"),
        ({"max_features": 0.5}, "max_features must be"),
        ({"n_neighbors": 1}, "n_neighbors must be"),
        ({"min_dist": 2}, "min_dist must be"),
        ({"scaling": "min-max"}, "Did you mean 'minmax'"),
        ({"metric": "corelation"}, "Did you mean 'correlation'"),
        ({"metric": "precomputed"}, "the matrix of distances itself"),
        ({"metric": np.zeros((3, 3))}, "40 x 40 matrix"),
        ({"embedding": "t-sne"}, "Did you mean 'tsne'"),
        ({"solver": "scipy"}, "Choose from 'auction', 'lapjv'"),
        ({"shape": (6, 7)}, "hold the grid of 7 x 6"),
        ({"variance_threshold": 99}, "Lower the threshold"),
        ({"feature_groups": {"m0_0": "a"}}, "no group for 'm0_1'"),
        ({"feature_groups": ["a"]}, "1 names for 40 columns"),
        ({"geometry": "study.map"}, "geometry must be"),
    ],
)
def test_bad_parameters_are_explained(table, params, message):
    with pytest.raises(InputError, match=message):
        AggMap(**params).fit(table)


def test_too_many_features_are_refused_and_the_remedy_works():
    wide = np.random.default_rng(0).random((3, 50_001))
    with pytest.raises(InputError, match=r"10\.0 GB\. Set max_features to 50,000"):
        AggMap().fit(wide)
    with pytest.raises(InputError, match="lapjv can hold 35,000"):
        AggMap(solver="lapjv", max_features=35_001).fit(wide)
    assert quick(max_features=9).fit(wide).image_shape_ == (3, 3, 5)


def test_a_tall_table_is_never_whole_in_float64(fitted, monkeypatch):
    monkeypatch.setattr("aggmap.maps.features._BLOCK_VALUES", 2**16)
    pixels = np.random.default_rng(0).integers(0, 255, (10_000, 200), np.uint8)
    tracemalloc.start()
    quick().fit(pixels).scale(pixels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * pixels.size


@pytest.mark.slow
def test_more_than_4096_features(modules):
    table = modules(6, size=700, n_samples=30)
    layout = AggMap(6, embedding_params={"n_epochs": 50}, random_state=0).fit(table)
    assert layout.image_shape_ == (65, 65, 6)
    assert adjusted_rand_score(module_of(layout), layout.positions_["channel"]) == 1
    assert neighbour_preservation(layout, table) > 2 * 8 / 700  # twice a module's own chance


@pytest.mark.slow
def test_permuted_mnist_is_restored(mirror):
    with gzip.open(mirror / "mnist/train-images-idx3-ubyte.gz") as file:
        images = np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784)
    pixels = np.random.default_rng(0).permutation(784)
    layout = AggMap(variance_threshold=0, random_state=0).fit(images[:, pixels])
    origins = np.divmod(pixels[[int(name[1:]) for name in layout.features_]], 28)
    cells = layout.positions_[["row", "column"]]
    assert spearmanr(pdist(cells), pdist(np.column_stack(origins)))[0] > 0.9


@pytest.mark.slow
def test_the_map_depends_on_neither_threads_nor_process():
    script = """if True:
        import hashlib, numpy as np, aggmap
        table = np.random.default_rng(0).normal(size=(500, 300))
        table[:, :30] = table[:, :1]
        for name in ("umap", "tsne", "mds", "spectral"):
            positions = aggmap.AggMap(embedding=name, random_state=0).fit(table).positions_
            print(hashlib.sha256(positions.to_csv().encode()).hexdigest())"""
    variables = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "PYTHONHASHSEED"]
    one, two = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | dict.fromkeys(variables, threads)
        )
        for threads in "12"
    )
    assert one == two
