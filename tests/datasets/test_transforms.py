import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from aggmap.datasets.transforms import apply_transform
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec

CLR = {"name": "clr", "pseudocount": 1}


def transformed(table, transform):
    return apply_transform(table, DatasetSpec.parse({"transform": transform}).transform)


@pytest.mark.parametrize(
    ("transform", "row", "expected"),
    [
        (None, [-1, 2], [-1, 2]),
        ("log2p1", [0, 7, np.nan], [0, 3, np.nan]),
        ({"name": "log10", "pseudocount": "1e-2"}, [0, 9.99], [-2, 1]),
        ("clr", [1, np.e**2, np.nan], [-1, 1, np.nan]),
        ("cpm", [1, 3, np.nan], [250_000, 750_000, np.nan]),
        (["cpm", "log10"], [5, 0.5, 44.5], [5, 4, np.log10(890_000)]),
        ({"name": "clip", "bound": 5}, [-9, -1, 36_893, np.nan], [-5, -1, 5, np.nan]),
        (["floor", "log2p1"], [-9, 3, np.nan], [0, 2, np.nan]),
        (CLR, [np.nan, np.nan], [np.nan, np.nan]),
    ],
)
def test_values(transform, row, expected):
    assert_allclose(transformed(pd.DataFrame([row]), transform).iloc[0], expected, rtol=1e-6)


@given(
    arrays(np.float32, (5, 12), elements=st.floats(1, 2**20, width=32)),
    st.sampled_from(["log2p1", "log10", CLR, ["cpm", "log2p1"]]),
)
def test_one_row_gives_the_same_as_a_batch(values, transform):
    table = pd.DataFrame(np.tile(values, (60, 1)))
    alone = transformed(table[-1:], transform)
    assert_array_equal(transformed(table, transform)[-1:], alone, strict=True)


@pytest.mark.parametrize(
    ("transform", "row", "message"),
    [
        (CLR, [1, -0.5], r"-0\.5 of feature 'b' in sample 's'.*log scale"),
        ("log10", [1, 0], "pseudocount"),
        ({"name": "clip"}, [1, 1], "bound"),
        ("cpm", [0, 0], "no counts"),
        ("log2", [1, 1], "Did you mean 'log2p1'"),
    ],
)
def test_refusals(transform, row, message):
    with pytest.raises(InputError, match=message):
        transformed(pd.DataFrame([row], ["s"], ["a", "b"]), transform)
