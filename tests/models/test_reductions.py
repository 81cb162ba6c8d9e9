import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from aggmap.errors import InputError
from aggmap.models.reductions import CappedPCA, FoldChangeFilter


@given(st.integers(2, 30), st.integers(1, 40))
def test_pca_keeps_the_rank_and_so_every_distance(n_samples, n_features):
    table = np.random.default_rng(0).normal(size=(n_samples, n_features))
    scores = CappedPCA().fit_transform(table)
    assert scores.shape[1] == min(n_samples - 1, n_features)
    np.testing.assert_allclose(pdist(scores), pdist(table))


def test_pca_stops_at_its_limit_and_at_the_rank():
    table = np.random.default_rng(0).normal(size=(100, 6)).astype(np.float32)
    assert CappedPCA(4).fit_transform(table).shape == (100, 4)
    redundant = np.column_stack([table, table[:, 0] + table[:, 1], np.ones(100)])
    assert len(CappedPCA().fit(redundant).get_feature_names_out()) == 6


@pytest.mark.parametrize("centre", ["mean", "median"])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_fold_change_matches_pandas(centre, n_classes):
    table = pd.DataFrame(np.random.default_rng(0).lognormal(size=(80, 200)))
    labels = np.arange(80) % n_classes
    centres = table.groupby(labels).agg(centre)
    kept = FoldChangeFilter(0.5, centre).fit(table, labels).get_support()
    assert 10 < kept.sum() < 200
    np.testing.assert_array_equal(kept, centres.max() - centres.min() > 0.5)


def test_fold_change_keeps_the_best_when_nothing_passes():
    table = np.outer([0, 0, 1, 1], [0.1, 0.3, -0.4, 0.2])
    selector = FoldChangeFilter(cutoff=5, min_features=2).fit(table, list("aabb"))
    assert selector.get_support(indices=True).tolist() == [1, 2]


def test_unknown_centre_is_refused():
    with pytest.raises(InputError, match="Did you mean 'median'"):
        FoldChangeFilter(centre="medain").fit(np.eye(2), [0, 1])
