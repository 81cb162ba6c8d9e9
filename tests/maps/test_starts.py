"""Several starts of UMAP, of which the least folded is kept."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn.utils import resample

from aggmap import AggMap
from aggmap.benchmark.seeds import derive_seed
from aggmap.datasets.prepare import prepare
from aggmap.errors import InputError
from aggmap.maps.quality import neighbour_distance
from aggmap.plan.catalogue import Catalogue

TRUE_CELLS = np.indices((12, 12)).reshape(2, -1).T


@pytest.fixture
def seeds_tried(monkeypatch):
    """In place of UMAP: the true lattice for seed 2, and one with a half flipped for the others."""
    seeds = []

    def embed(method, distances, seed, **params):
        seeds.append(seed)
        points = TRUE_CELLS[: len(distances)].astype(float)
        if seed != 2:
            points[72:, 1] = 11 - points[72:, 1]
        return points

    monkeypatch.setattr("aggmap.maps.aggmap.embed", embed)
    return seeds


def test_the_score_of_a_line():
    line = np.array([[0, 0], [0, 1], [0, 3], [0, 7]])
    assert neighbour_distance(line, cdist(line, line), 2) == (1 + 1 + 2 + 4) / 4


def test_the_unfolded_start_is_kept(lattice, seeds_tried):
    table = lattice.set_axis([f"p{i:03}" for i in range(144)], axis="columns")
    cells = AggMap(n_starts=4, random_state=0).fit(table).geometry_.cells
    assert seeds_tried == [0, 1, 2, 3]
    assert pdist(cells) == pytest.approx(pdist(TRUE_CELLS))


@pytest.mark.parametrize(("n_samples", "n_starts"), [(999, 1), (1000, 5)])
def test_small_tables_have_one_start(seeds_tried, n_samples, n_starts):
    AggMap(random_state=0).fit(pd.DataFrame(np.random.default_rng(0).random((n_samples, 9))))
    assert len(seeds_tried) == n_starts


def test_a_count_that_is_none_is_refused(table):
    with pytest.raises(InputError, match="n_starts"):
        AggMap(n_starts=0).fit(table)


@pytest.mark.slow
def test_a_folded_map_of_mnist_is_not_kept(root, mirror):
    mnist = prepare(Catalogue(root / "workflow", {}).dataset("mnist_permuted", "strict"), mirror)
    train, seed = mnist.folds == "", derive_seed(0, "restructuring")
    draw = {"n_samples": 30_000, "stratify": mnist.codes[train], "random_state": seed}
    images = resample(mnist.table[train], replace=False, **draw)
    positions = AggMap(variance_threshold=0, random_state=32).fit(images).positions_
    truth = [[int(number) for number in name.split("_")[1:]] for name in positions.index]
    correlation = spearmanr(pdist(truth), pdist(positions[["row", "column"]])).statistic
    print(f"Grid distances correlate with true ones at {correlation:.2f}.")
    assert correlation > 0.85


def test_a_map_that_was_pickled_without_n_starts_has_all_its_parameters():
    layout = AggMap()
    del layout.n_starts
    assert layout.get_params() == AggMap().get_params()
