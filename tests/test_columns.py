"""Frames of other libraries than pandas are matched by name too."""

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression

from aggmap import simply_explain
from aggmap.errors import InputError
from aggmap.maps.rivals import OrderedLayout


@pytest.fixture(params=["pyarrow", "polars"])
def convert(request):
    if request.param == "pyarrow":
        return lambda table: pa.table(table.to_dict("list"))
    polars = pytest.importorskip("polars")
    return lambda table: polars.DataFrame(table.to_dict("list"))


def test_a_layout_matches_them_by_name(make_dataset, convert):
    table = make_dataset().table.astype(np.float64)
    expected = OrderedLayout(n_channels=2).fit_transform(table)
    for fitted_on in (table, convert(table)):
        layout = OrderedLayout(n_channels=2).fit(fitted_on)
        assert list(layout.feature_names_in_) == list(table)
        assert_array_equal(layout.transform(convert(table.iloc[:, ::-1])), expected)
        with pytest.raises(InputError, match="lacks 1 of the 12 features needed: 'f3'"):
            layout.transform(convert(table.rename(columns={"f3": "other"})))


def test_an_explainer_matches_them_by_name(make_dataset, convert):
    dataset = make_dataset()
    table = dataset.table.astype(np.float64)
    model = LogisticRegression().fit(table, dataset.labels)
    backwards = convert(table.iloc[:, ::-1])
    found = simply_explain(model, backwards, dataset.labels, reference=backwards)
    assert found.equals(simply_explain(model, table, dataset.labels))
