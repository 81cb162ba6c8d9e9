"""The Shapley-explainer (Shen et al. 2022): kernel SHAP over a model's features."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from aggmap.errors import InputError, suggestion
from aggmap.explain.adapters import BACKGROUNDS, background_row
from aggmap.explain.dispatch import adapter_and_reference

# For each sample and class, kernel SHAP solves 2N + 2048 equations in N unknowns.
MOST_FEATURES = 2000
_MOST_VALUES = 2**28  # shap holds all of a sample's perturbed rows at once: 2 GB
_SEVERAL_ROWS = ("kmeans", "random", "all")


def shapley_explain(
    model: Any,
    table: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    reference: ArrayLike | None = None,
    background: str = "mean",
    n_background: int = 10,
    n_evaluations: int | None = None,
    local: bool = False,
    random_state: int = 0,
) -> pd.DataFrame:
    """Share out among the features how far each prediction lies from the background's.

    Parameters
    ----------
    model, table, reference
        As for `simply_explain`, with at most 2,000 features.
    labels : array-like of shape (n_samples,), optional
        Only for a classifier's local explanation: the class to explain in each sample. By default
        the predicted one.
    background : str, default="mean"
        One of `simply_explain`'s, or several rows, each of which costs as much again: "kmeans" or
        "random" for ``n_background`` of them, or "all". The paper's default is "min".
    n_background : int, default=10
    n_evaluations : int, default=2 * n_features + 2048
        Coalitions of features tried for each sample.
    local : bool, default=False
    random_state : int, default=0

    Returns
    -------
    DataFrame of shape (n_features, n_classes or n_targets)
        Mean absolute SHAP values, in units of probability or of the target. If ``local``, signed
        values with a column for each sample (with several targets: each sample and target).

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> table = pd.DataFrame({"dose": [0, 2, 4], "age": [30, 60, 30]})
    >>> model = LinearRegression().fit(table, 3 * table["dose"])
    >>> shapley_explain(model, table, local=True).loc["dose"].round(6).tolist()
    [-6.0, 0.0, 6.0]
    """
    if background not in (choices := [*BACKGROUNDS, *_SEVERAL_ROWS]):
        raise InputError(f"Unknown background {background!r}. {suggestion(background, choices)}")
    adapter, reference_values = adapter_and_reference(model, table, reference, background)
    n_samples, n_features = adapter.values.shape
    n_evaluations = 2 * n_features + 2048 if n_evaluations is None else n_evaluations
    n_rows = len(reference_values) if background in _SEVERAL_ROWS else 1
    n_rows = n_rows if background == "all" else min(n_rows, n_background)
    _check_size(n_features, n_evaluations, n_rows)
    codes = adapter.codes(labels) if labels is not None and adapter.classes is not None else None

    import shap

    with _seeded(random_state):
        if background == "kmeans":
            rows = shap.kmeans(reference_values, n_rows)
        elif background in _SEVERAL_ROWS:
            rows = shap.sample(reference_values, n_rows, random_state)
        else:
            rows = background_row(reference_values, background)[None]
        # By default shap keeps ten features and sets all others to zero.
        values = shap.KernelExplainer(adapter.outputs, rows).shap_values(
            adapter.values, nsamples=n_evaluations, l1_reg=False, silent=True
        )

    outputs = adapter.output_names(values.shape[2])
    if not local:
        return pd.DataFrame(np.abs(values).mean(axis=0), adapter.features, outputs)
    if adapter.classes is not None:
        codes = adapter.outputs(adapter.values).argmax(axis=1) if codes is None else codes
        values = values[np.arange(n_samples), :, codes, None]
    columns = adapter.samples
    if values.shape[2] > 1:
        columns = pd.MultiIndex.from_product([columns, outputs])
    return pd.DataFrame(np.hstack(list(values)), adapter.features, columns)


def check_shapley_width(n_features: int) -> None:
    if n_features > MOST_FEATURES:
        raise InputError(
            f"Kernel SHAP takes at most {MOST_FEATURES:,} features, not {n_features:,}. "
            "Use the Simply-explainer, or a table of fewer features."
        )


def _check_size(n_features: int, n_evaluations: int, n_rows: int) -> None:
    check_shapley_width(n_features)
    if n_evaluations < 2 * n_features:
        raise InputError(f"n_evaluations must be at least twice the {n_features:,} features.")
    if (size := n_features * n_evaluations * n_rows) > _MOST_VALUES:
        raise InputError(
            f"Kernel SHAP would need {8 * size / 1e9:.0f} GB with {n_rows:,} background rows. "
            "Use fewer of them, or a background of one row."
        )


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """shap draws from NumPy's global generator: seed it, and hand it back as it was."""
    state = np.random.get_state()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(state)  # noqa: NPY002
