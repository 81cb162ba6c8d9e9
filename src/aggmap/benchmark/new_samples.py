"""A final model's two tables for the samples under a dataset's ``predict``."""

import numpy as np
import pandas as pd

from aggmap.benchmark.final import FinalModel
from aggmap.datasets.missing import blank_codes
from aggmap.stats.predictions import Predictions

_LEADING = ["sample", "predicted", "rank", "feature", "value", "training_mean", "effect"]


def score_new_samples(
    final: FinalModel, table: pd.DataFrame, extrapolate: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The predictions and the leading features. ``table`` has the model's ``features``.

    Which columns a panel or a filter keeps is unknown until it is fitted, so no early check can
    tell whom it will refuse. Such a sample gets no call here, and ``refused`` says why.
    """
    refusals = _refusals(final, table, extrapolate)
    is_judged = refusals == ""
    probabilities = np.full((len(table), len(final.classes)), np.nan)
    leading = pd.DataFrame(columns=_LEADING)
    if len(judged := table[is_judged]):
        probabilities[is_judged] = final.predict_proba(judged, extrapolate=True)
        leading = final.leading_features(judged[: final.n_to_explain], extrapolate=True)
    calls = Predictions.from_probabilities({"sample": table.index}, probabilities, final.classes)
    if is_judged.all():
        return calls.table, leading
    predicted = calls.table["predicted"].where(is_judged, "")
    return calls.table.assign(predicted=predicted, refused=refusals), leading


def _refusals(final: FinalModel, table: pd.DataFrame, extrapolate: bool) -> np.ndarray:
    """For each sample, words that go on from "its values", or ""."""
    has_value = blank_codes(table, final.missing_codes).notna().any(axis=1).to_numpy()
    refusals = np.where(has_value, "", "are all missing").astype(object)
    if final.ranges and not extrapolate and has_value.any():
        prepared = final.prepare(table[has_value], extrapolate=True)
        refusals[has_value] = final.ranges.faults(prepared)
    return refusals
