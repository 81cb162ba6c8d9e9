"""Explain one outer fold's fitted model."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from inspect import signature
from operator import add, mul
from typing import Any

import numpy as np
import pandas as pd

from aggmap.benchmark.narrowing import narrowed
from aggmap.benchmark.progress import UNSAVED, Progress
from aggmap.errors import InputError, suggestion
from aggmap.explain.effects import effect_explain
from aggmap.explain.shapley import shapley_explain
from aggmap.explain.simply import simply_explain

_EXPLAINERS: dict[str, Callable[..., pd.DataFrame]] = {
    "effect": effect_explain,
    "simply": simply_explain,
    "shapley": shapley_explain,
}
_SAMPLES_A_STEP: dict[Any, int] = {effect_explain: 200, shapley_explain: 20}
_SET_HERE = {"model", "table", "labels", "reference", "local", "random_state"}


def explain_fold(
    model: Any,
    train: pd.DataFrame,
    train_codes: np.ndarray,
    test: pd.DataFrame,
    test_codes: np.ndarray,
    classes: Sequence[str],
    options: Mapping[str, Any],
    seed: int,
    progress: Progress = UNSAVED,
) -> pd.DataFrame:
    """Every feature's importance for every class. Backgrounds come from the training rows.

    Parameters
    ----------
    model : fitted classifier
        Its ``classes_`` are positions in ``classes``, as are the codes.
    options : mapping
        ``explainer`` ("effect", "simply" or "shapley"), ``on`` ("test" or "train") and the
        explainer's own keywords. Empty means the effects on the test rows.

    Returns
    -------
    DataFrame with columns feature, class, importance
        A feature that the model never saw has importance 0.
    """
    options = dict(options)
    explainer = _pick("explainer", options.pop("explainer", "effect"), _EXPLAINERS)
    parts = {"test": (test, test_codes), "train": (train, train_codes)}
    table, codes = _pick("part to explain", options.pop("on", "test"), parts)
    accepted = [name for name in signature(explainer).parameters if name not in _SET_HERE]
    for name in options:
        _pick(f"option of {explainer.__name__}", name, dict.fromkeys(accepted))
    if options.get("log") and not options.get("standardise"):
        raise InputError("`log` needs `standardise` here: only scores above 0 count as important.")
    if explainer is simply_explain:
        options["labels"] = codes
    if explainer is shapley_explain:
        options["random_state"] = seed

    # What a filter drops cannot matter, and may be most of the table.
    model, used = narrowed(model, train, is_panel=False)
    scores = explain_in_steps(explainer, model, table[used], train[used], options, progress)
    scores = scores.reindex(index=train.columns, columns=range(len(classes)), fill_value=0.0)
    scores = scores.set_axis(list(classes), axis="columns").rename_axis("feature", axis="index")
    long = scores.rename_axis("class", axis="columns").stack()
    return long.rename("importance").reset_index()


def explain_in_steps(
    explainer: Callable[..., pd.DataFrame],
    model: Any,
    table: pd.DataFrame,
    reference: pd.DataFrame,
    options: Mapping[str, Any],
    progress: Progress,
) -> pd.DataFrame:
    """Global scores. Those that are a mean over samples are made and saved block by block."""
    size = _SAMPLES_A_STEP.get(explainer, len(table))
    means, shares = [], []
    for start in range(0, len(table), size):
        block = table[start : start + size]
        keywords = {**options, "reference": reference}
        if "random_state" in options:  # so that the blocks' sampling errors average out
            keywords["random_state"] = (options["random_state"] + start) % 2**32
        step = partial(explainer, model, block, **keywords)
        means.append(progress.once(f"{explainer.__name__}-{start}", step))
        shares.append(len(block) / len(table))
    return reduce(add, map(mul, means, shares))


def _pick(what: str, name: str, choices: Mapping[str, Any]) -> Any:
    if name not in choices:
        raise InputError(f"Unknown {what}: {name!r}. {suggestion(name, choices)}")
    return choices[name]
