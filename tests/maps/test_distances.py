import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import nan_euclidean_distances

from aggmap.errors import InputError
from aggmap.maps.distances import (
    METRICS,
    feature_distances,
    nearest_neighbours,
    supplied_distances,
)


def counts(seed, n_samples=40, n_features=8, missing=0.0):
    rng = np.random.default_rng(seed)
    values = rng.poisson(1.0, (n_samples, n_features)).astype(float)
    return pd.DataFrame(np.where(rng.random(values.shape) < missing, np.nan, values))


def by_scipy(table, metric):
    values = table.to_numpy().T
    return squareform(pdist(values != 0 if metric in ("jaccard", "dice") else values, metric))


@pytest.mark.parametrize("metric", METRICS)
def test_equal_scipy_across_tiles(metric):
    table = counts(0, n_features=1100)
    distances = feature_distances(table, metric)
    assert distances.dtype == np.float32
    np.testing.assert_array_equal(distances, distances.T)
    np.testing.assert_allclose(distances, by_scipy(table, metric), atol=2e-6)


@pytest.mark.parametrize("metric", sorted(set(METRICS) - {"euclidean"}))
def test_each_pair_uses_its_shared_samples(metric):
    table = counts(1, missing=0.3)
    expected = [[by_scipy(table[[a, b]].dropna(), metric)[0, 1] for a in table] for b in table]
    np.testing.assert_allclose(feature_distances(table, metric), expected, atol=1e-6)


def test_euclidean_distance_makes_up_for_missing_samples():
    table = counts(2, missing=0.3)
    np.testing.assert_allclose(
        feature_distances(table, "euclidean"), nan_euclidean_distances(table.T), atol=1e-5
    )


@given(st.integers(0, 1000), st.integers(3, 20), st.sampled_from([0, 0.1, 0.6]))
def test_correlation_equals_pandas_and_is_1_where_undefined(seed, n_samples, missing):
    table = counts(seed, n_samples, missing=missing)
    expected = (1 - table.corr(min_periods=3).fillna(0)) * (1 - np.eye(8))
    np.testing.assert_allclose(feature_distances(table), expected, atol=1e-5)


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize(("scale", "shift"), [(1e-60, 0), (1e60, 0), (1, 1e9)])
def test_correlation_ignores_units(scale, shift, missing):
    table = counts(3, missing=missing)
    np.testing.assert_allclose(
        feature_distances(table * scale + shift), feature_distances(table), atol=1e-5
    )


def test_constant_features_are_unrelated_to_everything():
    table = counts(4).assign(zero=0.0, tenth=0.1, third=1 / 3)
    for variant in (table, table.assign(absent=np.nan)):
        unrelated = 1 - np.eye(variant.shape[1])
        np.testing.assert_array_equal(feature_distances(variant)[8:], unrelated[8:])


def test_a_feature_that_is_constant_on_the_shared_samples_is_unrelated():
    table = pd.DataFrame({"a": [0.1, 0.1, 0.1, 5, 6, 7, 9], "b": [1, 2, 4, *[np.nan] * 4]})
    assert feature_distances(table)[0, 1] == 1


def test_an_outlier_outside_the_shared_samples_changes_nothing():
    table = pd.DataFrame({"a": [1, 2, 4, 8, 1e12], "b": [1, 2, 4, 8, np.nan]})
    assert feature_distances(table)[0, 1] == pytest.approx(0, abs=1e-6)


def test_features_without_shared_samples_are_the_farthest_in_euclidean_distance():
    table = pd.DataFrame({"a": [0, np.nan], "b": [np.nan, 0], "c": [30, 10]})
    distances = feature_distances(table, "euclidean")
    assert distances[0, 1] == distances[0, 2] == pytest.approx(30 * 2**0.5)


def test_each_feature_is_its_own_first_neighbour_even_among_duplicates():
    distances = feature_distances(pd.concat([counts(5, n_features=30)] * 4, axis=1), "euclidean")
    indices, lengths = nearest_neighbours(distances, 6)
    np.testing.assert_array_equal(indices[:, 0], np.arange(120))
    np.testing.assert_array_equal(lengths, np.sort(distances)[:, :6])


def test_a_supplied_matrix_is_read_by_name_and_left_alone():
    matrix = pd.DataFrame([[0, 1, 2], [1, 0, 3], [2, 3, 0]], [*"abc"], [*"abc"], np.float32)
    distances = supplied_distances(matrix[[*"bca"]], ["c", "a"])
    assert distances.tolist() == [[0, 2], [2, 0]]
    assert not np.shares_memory(supplied_distances(matrix, [*"abc"]), matrix.to_numpy())
    with pytest.raises(InputError, match="lack 'd'"):
        supplied_distances(matrix, ["a", "d"])


@pytest.mark.parametrize(
    "values",
    [
        [[0, 1], [2, 0]],
        [[0, -1], [-1, 0]],
        [[1, 0.5], [0.5, 1]],
        [[0, np.nan], [np.nan, 0]],
        [[0, np.inf], [np.inf, 0]],
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_matrix_that_holds_no_distances_is_refused(values):
    with pytest.raises(InputError, match="unlike those of 'a', 'b'"):
        supplied_distances(pd.DataFrame(values, [*"ab"], [*"ab"]), [*"ab"])
