"""What holds for every layout of the catalogue, and what is particular to each rival."""

from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from aggmap import AggMap
from aggmap.errors import InputError
from aggmap.maps.embeddings import classical_mds
from aggmap.maps.grid import first_cells
from aggmap.maps.quality import neighbour_preservation
from aggmap.maps.rivals import OrderedLayout, RandomLayout, RefinedLayout, refine_cells

CATALOGUE = yaml.safe_load(
    (Path(__file__).parents[2] / "workflow/resources/layouts.yaml").read_text()
)


def make(name, **params):
    entry = CATALOGUE[name]
    return resolve_name(entry["estimator"])(**entry.get("params", {}), random_state=0, **params)


@parametrize_with_checks([AggMap(), OrderedLayout(), RandomLayout(), RefinedLayout()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", CATALOGUE)
@pytest.mark.filterwarnings("error")
def test_small_and_degenerate_tables_lose_no_value(name, table):
    copies = pd.concat([table["m0_0"]] * 20, axis=1, keys=range(20))
    tables = [table.iloc[:, :n] for n in (1, 2, 3, 4, 5, 14)]
    tables += [table[:1], table[:2], copies, copies.join(table), table[["m0_0"]].assign(flat=1)]
    for case in tables:
        layout = make(name, scaling=None).fit(case)
        cells = layout.positions_
        assert np.isfinite(cells).all(axis=None)
        assert not cells.duplicated(["row", "column"]).any()
        assert layout.image_shape_[2] == np.clip((case.nunique() > 1).sum(), 1, 5)
        sums = layout.transform(case).sum(axis=(1, 2, 3))
        np.testing.assert_allclose(sums, case.sum(axis=1), atol=1e-4)


@pytest.mark.parametrize("name", sorted(set(CATALOGUE) - {"given"}))
@pytest.mark.parametrize("missing", [0, 0.1])
def test_the_order_of_columns_changes_no_bit(name, table, missing):
    table = table.mask(np.random.default_rng(0).random(table.shape) < missing)
    table = table.assign(flat=1.0, **{f"twin{i}": table["m0_0"] for i in range(20)})
    shuffled = table.sample(frac=1, axis=1, random_state=1)
    first, second = (make(name, scaling="standard").fit(t) for t in (table, shuffled))
    pd.testing.assert_frame_equal(first.positions_, second.positions_, check_exact=True)
    np.testing.assert_array_equal(first.transform(table), second.transform(table))


@pytest.mark.parametrize("name", CATALOGUE)
def test_all_layouts_share_their_channels(name, fitted, table):
    channels = make(name, n_channels=4).fit(table).positions_["channel"]
    pd.testing.assert_series_equal(channels, fitted.positions_["channel"])


@pytest.mark.parametrize("name", ["umap", "tsne", "mds", "spectral", "refined"])
def test_learnt_layouts_keep_the_neighbours_of_a_lattice(name, lattice):
    shuffled = lattice.sample(frac=1, axis=1, random_state=0).to_numpy()
    assert neighbour_preservation(make(name).fit(shuffled), shuffled) > 0.5  # chance is 0.05


def test_neighbour_score_is_1_for_the_lattice_and_chance_for_random_cells(lattice):
    padded = OrderedLayout(shape=(15, 14)).fit(lattice)
    assert neighbour_preservation(padded, lattice) == pytest.approx(1)
    scores = [
        neighbour_preservation(RandomLayout(random_state=seed).fit(lattice), lattice)
        for seed in range(10)
    ]
    mean_adjacent = (100 * 8 + 40 * 5 + 4 * 3) / 144
    assert np.mean(scores) == pytest.approx(mean_adjacent / 143, abs=0.01)
    assert len(set(scores)) == 10


def test_neighbour_score_gives_ties_no_more_than_chance(lattice):
    layout = OrderedLayout(metric=1 - np.eye(144)).fit(lattice)
    assert neighbour_preservation(layout, lattice) == pytest.approx(1012 / 144 / 143)
    assert np.isnan(neighbour_preservation(RandomLayout().fit(lattice[:1]), lattice[:1]))


@pytest.mark.parametrize("n", [50, 300])
def test_classical_mds_recovers_a_plane(n):
    distances = pdist(np.random.default_rng(0).normal(size=(n, 2)))
    points = classical_mds(squareform(distances).astype(np.float32), seed=0)
    np.testing.assert_allclose(pdist(points) * distances.max(), distances, atol=1e-3)


@pytest.mark.parametrize("threshold", [None, 0])
def test_the_given_order_restores_images_even_without_their_blank_pixels(threshold):
    digits = load_digits()
    images = OrderedLayout(scaling=None, variance_threshold=threshold).fit_transform(digits.data)
    np.testing.assert_array_equal(images.sum(axis=3), digits.images)


def test_a_supplied_order_fills_the_grid_row_by_row(tmp_path):
    table = pd.DataFrame([[1, 2, 3, 4, 5, 0], [0] * 6], columns=[*"abcdé", "flat"])
    order = ["é", "unmeasured", "flat", "b", "a", "b", "d", "c"]
    path = tmp_path / "genes.txt"
    path.write_text("\r\n".join(order) + "\r\n\r\n", "utf-8-sig")
    for given in (order, path, str(path)):
        layout = OrderedLayout(given, scaling=None, variance_threshold=0).fit(table)
        assert layout.transform(table).sum(axis=3)[0].tolist() == [[5, 2], [1, 4], [3, 0]]
    with pytest.raises(InputError, match=r"genes\.txt lacks 'new'"):
        OrderedLayout(path).fit(table.assign(new=1))
    with pytest.raises(InputError, match=r"Cannot read .*absent\.txt"):
        OrderedLayout(tmp_path / "absent.txt").fit(table)


def test_hill_climbing_equals_brute_force():
    distances = pdist(np.random.default_rng(0).normal(size=(23, 3)))
    cells = first_cells(23)

    def swapped(a, b):
        trial = cells.copy()
        trial[[a, b]] = cells[[b, a]]
        return trial

    for a in [*range(23)] * 2:
        trials = [swapped(a, b) for b in np.flatnonzero(abs(cells - cells[a]).max(axis=1) <= 1)]
        cells = min(trials, key=lambda trial: ((pdist(trial) - distances) ** 2).sum())
    climbed = refine_cells(first_cells(23), squareform(distances).astype(np.float32), sweeps=2)
    np.testing.assert_array_equal(climbed, cells)


def test_bounded_scalings_are_scikit_learns_clipped_min_max_and_its_root():
    train, new = np.random.default_rng(0).lognormal(size=(2, 8, 9))
    expected = MinMaxScaler(clip=True).fit(train).transform(new)
    layout = RandomLayout(scaling="clipped", random_state=0).fit(train)
    np.testing.assert_allclose(layout.with_scaling("root", train).scale(new), expected**0.5, 1e-5)
    np.testing.assert_allclose(layout.scale(new), expected, 1e-5)


def test_a_turned_map_keeps_neighbours_and_channels_but_not_cells():
    layout = OrderedLayout(shape=(14, 15)).fit(np.random.default_rng(0).normal(size=(9, 144)))
    cells = layout.positions_[["row", "column"]]
    turned = layout.turned(36).positions_
    assert np.corrcoef(pdist(cells), pdist(turned[["row", "column"]]))[0, 1] > 0.9
    assert (turned[["row", "column"]] != cells).any(axis=1).mean() > 0.9
    assert turned["channel"].equals(layout.positions_["channel"])
    quarter = layout.turned(90).geometry_.cells
    np.testing.assert_array_equal(quarter, layout.geometry_.cells[:, ::-1] * [1, -1] + [0, 11])
