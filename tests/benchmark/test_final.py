"""Final models: files of format version 1, and what they refuse."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aggmap import FinalModel
from aggmap.errors import InputError

SAVED = Path(__file__).parent / "saved"
EXPECTED = json.loads((SAVED / "version_1.json").read_text())
TABLE = pd.DataFrame(EXPECTED["table"])


@pytest.mark.parametrize("method", ["aggmapnet", "lgr"])
def test_a_version_1_file_still_predicts_what_it_did(method):
    model = FinalModel.load(SAVED / f"version_1_{method}.model", allow_pickle=method == "lgr")
    np.testing.assert_allclose(model.predict_proba(TABLE)["case"], EXPECTED[method], atol=1e-5)


def test_a_sample_without_any_value_gets_no_class():
    model = FinalModel.load(SAVED / "version_1_lgr.model", allow_pickle=True)
    with pytest.raises(InputError, match="'blank' have no value"):
        model.predict(TABLE.reindex([0, "blank"]))
