import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, is_valid_linkage, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score

from aggmap.maps import grid
from aggmap.maps.grid import assign_cells, first_cells, grid_shape
from aggmap.maps.tree import cut_tree, grow_tree

seeds = st.integers(0, 1000)


@given(seeds, st.integers(2, 60))
def test_tree_and_cut_equal_scipy(seed, n):
    condensed = 1 + np.random.default_rng(seed).permutation(n * (n - 1) // 2).astype(np.float32)
    tree, expected = grow_tree(squareform(condensed)), linkage(condensed, "complete")
    np.testing.assert_array_equal(tree, expected)
    assert adjusted_rand_score(cut_tree(tree, 5), fcluster(expected, 5, "maxclust")) == 1


@given(seeds, st.integers(2, 40), st.integers(1, 50))
def test_ties_still_give_a_complete_linkage_and_the_channels_asked_for(seed, n, n_clusters):
    distances = squareform(pdist(np.random.default_rng(seed).integers(0, 3, (n, 2)), "cityblock"))
    tree = grow_tree(distances.astype(np.float32))
    assert is_valid_linkage(tree)
    members = [[leaf] for leaf in range(n)]
    for a, b, height, _ in tree.astype(int):
        assert height == distances[np.ix_(members[a], members[b])].max()
        members.append(members[a] + members[b])
    assert set(cut_tree(tree, n_clusters)) == set(range(min(n, n_clusters)))


def test_grid_shapes_are_the_published_ones():
    shapes = [grid_shape(n) for n in (1, 2, 30, 88, 1486, 5162, 10_381, 17_970)]
    assert shapes == [(1, 1), (2, 1), (6, 5), (10, 9), (39, 39), (72, 72), (102, 102), (135, 134)]


def cost_and_optimum(points, cells):
    steps = np.maximum(np.array(grid_shape(len(points))) - 1, 1)
    assert sorted(cells.tolist()) == first_cells(len(points)).tolist()
    costs = cdist(points, (cells / steps)[:, ::-1], "sqeuclidean")
    return costs.trace(), costs[linear_sum_assignment(costs)].sum()


@pytest.mark.parametrize("solver", grid.SOLVERS)
@given(seeds, st.integers(1, 150), st.sampled_from(["cloud", "clumps", "duplicates", "line"]))
def test_assignment_costs_no_more_than_scipys(solver, seed, n, kind):
    rng = np.random.default_rng(seed)
    cloud, spots = rng.normal(size=(n, 2)), rng.integers(0, 3, (n, 2))
    points = {
        "cloud": cloud * 5 + 3,
        "clumps": spots + cloud / 100,
        "duplicates": spots * 1.0,
        "line": cloud * [1, 0],
    }[kind]
    cost, optimum = cost_and_optimum(points, assign_cells(points, solver))
    assert cost == pytest.approx(optimum, rel=1e-6)


def test_the_auction_serves_where_lapjv_is_absent(monkeypatch):
    monkeypatch.setattr(grid, "find_spec", lambda name: None)
    monkeypatch.delattr(grid, "_lapjv")
    points = np.random.default_rng(0).normal(size=(30, 2))
    np.testing.assert_array_equal(assign_cells(points, "lapjv"), assign_cells(points))


def test_a_broken_embedding_is_not_assigned():
    with pytest.raises(ValueError, match="not finite"):
        assign_cells(np.array([[0, 1], [np.nan, 2]]))
