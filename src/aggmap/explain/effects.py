"""The workflow's default explainer: how far each feature moves a model's output."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from aggmap.explain.adapters import ROUNDING, ModelAdapter, background_row
from aggmap.explain.dispatch import adapter_and_reference


def effect_explain(
    model: Any, table: ArrayLike, *, reference: ArrayLike | None = None, local: bool = False
) -> pd.DataFrame:
    """Score each feature by the mean absolute change in output when it is put to its mean.

    Trees are scored by their SHAP values instead, and networks and nearest neighbours by their
    slopes. No label is needed. Any feature that the model uses scores above 0, even noise.

    Parameters
    ----------
    model, table, reference
        As for `simply_explain`.
    local : bool, default=False
        Give each sample's signed effects on its predicted class, or on the first target. They are
        above 0 where the sample's value raises the output.

    Returns
    -------
    DataFrame of shape (n_features, n_classes or n_targets), or (n_features, n_samples) if local
        In log-odds of the class against the rest for linear models, SVMs, naive Bayes, boosted
        trees and networks. In probability for other classifiers, and in its own units for a target.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> table = pd.DataFrame({"dose": [0, 2, 4], "age": [30, 60, 30]})
    >>> model = LinearRegression().fit(table, 3 * table["dose"])
    >>> effect_explain(model, table)[0].round(6).to_dict()
    {'dose': 4.0, 'age': 0.0}
    """
    adapter, values = adapter_and_reference(model, table, reference, "mean", exact=False)
    return (_local_effects if local else mean_effects)(adapter, background_row(values, "mean"))


def mean_effects(adapter: ModelAdapter, background: np.ndarray) -> pd.DataFrame:
    """The mean absolute size of an adapter's changes, by feature and output."""
    n_outputs = adapter.outputs(adapter.values[:1]).shape[1]
    totals = np.zeros((n_outputs, len(background)))
    for _, features, effects in _signed_effects(adapter, background):
        for total, effect in zip(totals, np.abs(effects), strict=True):
            total += np.bincount(features, effect, len(total))
    return pd.DataFrame(
        totals.T / len(adapter.values), adapter.features, adapter.output_names(n_outputs)
    )


def _local_effects(adapter: ModelAdapter, background: np.ndarray) -> pd.DataFrame:
    explained = np.zeros(len(adapter.values), int)
    if adapter.classes is not None:
        explained = adapter.outputs(adapter.values).argmax(axis=1)
    local = np.zeros((len(background), len(explained)))
    for samples, features, effects in _signed_effects(adapter, background):
        local[features, samples] += effects[explained[samples], np.arange(len(samples))]
    return pd.DataFrame(local, adapter.features, adapter.samples)


def _signed_effects(
    adapter: ModelAdapter, background: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Samples (n,), features (n,), and what each value adds to the outputs, (n_outputs, n)."""
    for samples, features, before, after in adapter.changes(background):
        # With the few outputs as rows, NumPy works along the many features.
        before, after = before.T, np.ascontiguousarray(after.T)
        if adapter.gives_logits:
            before, after = _log_odds(before), _log_odds(after)
        effects = before - after
        effects[np.abs(effects) <= ROUNDING * np.abs(before)] = 0
        yield samples, features, effects


def _log_odds(logits: np.ndarray) -> np.ndarray:
    """Of each class against the rest, from (n_classes, n). Exact however sure the model is."""
    if len(logits) == 2:
        return logits - logits[::-1]
    # Row i of `below` pools the classes up to i, and of `above` those after i.
    below = np.logaddexp.accumulate(logits[:-1])
    above = np.logaddexp.accumulate(logits[:0:-1])[::-1]
    return logits - np.vstack([above[:1], np.logaddexp(below[:-1], above[1:]), below[-1:]])
