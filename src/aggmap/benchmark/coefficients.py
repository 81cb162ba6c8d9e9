"""A fitted model as a formula, if its log-odds are a weighted sum of the features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from aggmap.explain.inputs import undetected_values

INTERCEPT = "(intercept)"

_MOST_FEATURES = 1000
_STEP = 0.25  # in SDs: small enough that no probability rounds to 0 or 1
_TOLERANCE = 1e-3  # in probability


def linear_coefficients(
    model: Any, table: pd.DataFrame, classes: Sequence[str]
) -> pd.DataFrame | None:
    """The log-odds of each later class against the first, in the units of the training ``table``.

    They are read off the model's predictions, so they include its scaling and calibration. None
    unless they give back its probabilities for all training samples.

    Returns
    -------
    DataFrame
        ``class, feature, coefficient``, with a row for the intercept. ``per_sd`` is the coefficient
        times the feature's SD, and ``if_missing`` the value that stands in for a missing one.
    """
    if table.shape[1] > _MOST_FEATURES:
        return None
    table = table.astype(float)
    low = pd.Series(undetected_values(model), table.columns, float)
    if_missing = low.fillna(table.median()).fillna(0)
    filled = table.fillna(if_missing)
    centre, spread = filled.mean().to_numpy(), filled.std().to_numpy()
    steps = _STEP * np.where(spread > 0, spread, 1)
    probes = pd.DataFrame(np.vstack([centre, centre + np.diag(steps)]), columns=table.columns)
    logs = np.log(np.maximum(model.predict_proba(probes), np.finfo(float).tiny), dtype=float)
    log_odds = logs - logs[:, :1]
    slopes = (log_odds[1:] - log_odds[0]) / steps[:, None]
    intercepts = log_odds[0] - centre @ slopes
    by_formula = softmax(intercepts + filled.to_numpy() @ slopes, axis=1)
    if not np.allclose(by_formula, model.predict_proba(table), rtol=0, atol=_TOLERANCE):
        return None
    columns = (
        {
            "class": name,
            "feature": [INTERCEPT, *table.columns],
            "coefficient": np.r_[intercepts[code], slopes[:, code]],
            "per_sd": np.r_[np.nan, slopes[:, code] * spread],
            "if_missing": np.r_[np.nan, if_missing],
        }
        for code, name in enumerate(classes)
        if code
    )
    return pd.concat(map(pd.DataFrame, columns), ignore_index=True)
